use tangent::{Differentiable, grad};

#[derive(Clone, Differentiable)]
struct Spring(f64);

impl Spring {
    fn energy(&self) -> f64 {
        self.0 * self.0
    }
}

#[grad]
trait Energy {
    fn energy(&self) -> f64;
}

#[grad]
impl Energy for Spring {
    fn energy(&self) -> f64 {
        2.0 * self.energy()
    }
}

fn main() {}
