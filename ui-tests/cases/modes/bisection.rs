#![deny(deprecated)]

use tangent::grad;

#[grad]
fn square_root(p: f64) -> f64 {
    let (mut low, mut high) = (0.0, p.max(1.0));
    for _ in 0..60 {
        let middle = 0.5 * (low + high);
        if middle * middle < p { low = middle } else { high = middle }
    }
    low
}

#[grad]
fn nearest(p: f64) -> f64 {
    let (mut best, mut least) = (0.0, f64::INFINITY);
    for step in 0..100 {
        let x = 0.1 * f64::from(step);
        if (x - p).abs() < least {
            (best, least) = (x, (x - p).abs());
        }
    }
    best
}

/// Its trial points move with `p`, so it is not warned of.
#[grad]
fn false_position(p: f64) -> f64 {
    let (mut low, mut high, mut x) = (0.0, 2.0, 0.0);
    for _ in 0..60 {
        x = (low * high + p) / (low + high);
        if x * x < p { low = x } else { high = x }
    }
    x
}

fn main() {}
