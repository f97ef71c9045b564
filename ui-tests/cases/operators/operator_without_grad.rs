use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Differentiable)]
struct Mass(f64);

impl std::ops::Add for Mass {
    type Output = Mass;
    fn add(self, other: Mass) -> Mass {
        Mass(self.0 + other.0)
    }
}

#[grad]
fn f(mass: Mass) -> f64 {
    (mass + mass).0
}

fn main() {}
