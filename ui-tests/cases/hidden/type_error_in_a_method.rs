use tangent::{Differentiable, grad};

#[derive(Clone, Differentiable)]
struct Spring(f64);

#[grad(order = 2)]
impl Spring {
    fn force(&self, count: usize) -> f64 {
        self.0 * count
    }
}

fn main() {}
