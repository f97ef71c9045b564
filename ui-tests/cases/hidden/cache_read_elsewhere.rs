use std::cell::OnceCell;
use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Decay {
    rate: f64,
    #[constant]
    factor: OnceCell<f64>,
}

#[grad]
impl Decay {
    fn factor(&self) -> f64 {
        *self.factor.get_or_init(|| self.rate.exp())
    }

    fn squared(&self) -> f64 {
        self.factor() * self.factor.get().unwrap()
    }
}

fn main() {}
