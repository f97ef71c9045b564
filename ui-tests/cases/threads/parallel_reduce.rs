use rayon::prelude::*;
use tangent::grad;

#[grad]
fn f(x: &[f64]) -> f64 {
    x.par_iter().map(|v| v * v).reduce(|| 0.0, f64::max)
}

fn main() {}
