use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Mass(f64);

impl From<f64> for Mass {
    fn from(value: f64) -> Mass {
        Mass(2.0 * value)
    }
}

#[grad]
fn f(x: f64) -> f64 {
    let mass: Mass = x.into();
    mass.0
}

fn main() {}
