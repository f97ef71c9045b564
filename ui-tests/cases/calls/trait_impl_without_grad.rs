use tangent::{Differentiable, grad};

#[grad]
trait Energy {
    fn energy(&self) -> f64;
}

#[derive(Differentiable)]
struct Spring(f64);

impl Energy for Spring {
    fn energy(&self) -> f64 {
        self.0 * self.0
    }
}

fn main() {}
