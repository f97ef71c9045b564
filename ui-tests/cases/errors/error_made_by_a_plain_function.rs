use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Negative(f64);

fn validate(x: f64) -> Result<(), Negative> {
    if x < 0.0 { Err(Negative(x)) } else { Ok(()) }
}

#[grad]
fn f(x: f64) -> f64 {
    if let Err(Negative(value)) = validate(x) { value * value } else { x }
}

fn main() {}
