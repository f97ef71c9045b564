use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Doubled(f64);

impl From<f64> for Doubled {
    fn from(value: f64) -> Doubled {
        Doubled(2.0 * value)
    }
}

#[grad]
fn f(outcome: Result<f64, f64>) -> Result<f64, Doubled> {
    Ok(outcome?)
}

fn main() {}
