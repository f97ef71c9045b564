use tangent::grad;

struct Stalled {
    best: f64,
}

#[grad]
fn solve(x: f64) -> Result<f64, Stalled> {
    Err(Stalled { best: x * x })
}

#[grad]
fn f(x: f64) -> f64 {
    solve(x).unwrap_or_else(|error| error.best)
}

fn main() {}
