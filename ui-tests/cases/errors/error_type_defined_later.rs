use tangent::{Differentiable, grad};

#[grad]
fn square(x: f64) -> f64 {
    x * x
}

#[grad]
fn solve(x: f64) -> Result<f64, Stalled> {
    Err(Stalled { best: square(x) })
}

#[derive(Differentiable)]
struct Stalled {
    best: f64,
}

fn main() {}
