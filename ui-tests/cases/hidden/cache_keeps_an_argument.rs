use std::cell::OnceCell;
use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Decay {
    rate: f64,
    first: OnceCell<f64>,
}

#[grad]
impl Decay {
    fn at(&self, time: f64) -> f64 {
        *self.first.get_or_init(|| self.rate * time)
    }
}

fn main() {}
