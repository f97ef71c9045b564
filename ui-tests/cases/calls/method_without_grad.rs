use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Spring(f64);

impl Spring {
    fn energy(&self) -> f64 {
        self.0 * self.0
    }
}

#[grad]
fn f(spring: &Spring) -> f64 {
    spring.energy()
}

fn main() {}
