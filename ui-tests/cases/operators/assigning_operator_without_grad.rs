use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Differentiable)]
struct Mass(f64);

impl std::ops::AddAssign for Mass {
    fn add_assign(&mut self, other: Mass) {
        self.0 += other.0;
    }
}

#[grad]
fn f(mut mass: Mass) -> f64 {
    mass += mass;
    mass.0
}

fn main() {}
