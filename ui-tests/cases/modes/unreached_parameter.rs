#![deny(deprecated)]

use tangent::grad;

#[grad(wrt(x, limit))]
fn f(x: f64, limit: f64) -> f64 {
    let excess = x - limit;
    if excess > 0.0 { x * tangent::constant(limit) } else { x }
}

fn main() {}
