mod library {
    pub fn square(x: f64) -> f64 {
        x.powi(2)
    }
}

use library::*;

#[tangent::grad]
fn square(x: f64) -> f64 {
    x * x
}

#[tangent::grad]
fn f(x: f64) -> f64 {
    square(x)
}

fn main() {}
