#![deny(deprecated)]

use tangent::grad;

#[grad(wrt(x, y))]
fn f(x: f64, y: f64) -> f64 {
    x * tangent::constant(y)
}

fn main() {}
