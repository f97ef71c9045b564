use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Differentiable)]
struct Charge(f64);

impl std::ops::Neg for Charge {
    type Output = Charge;
    fn neg(self) -> Charge {
        Charge(-self.0)
    }
}

#[grad]
fn f(charge: Charge) -> f64 {
    (-charge).0
}

fn main() {}
