//! Loops whose indices are multiples of the counter. Independent iterations are not turned around.

use tangent::grad;

#[grad]
fn every_other(x: &[f64]) -> f64 {
    let mut y = x.to_vec();
    for j in 0..x.len() / 2 {
        y[2 * j] = 3.0 * y[2 * j] + x[j];
    }
    y[2] * y[4]
}

#[grad]
fn from_half_the_index(x: &[f64]) -> f64 {
    let mut y = x.to_vec();
    for j in 0..x.len() / 2 {
        y[2 * j] = 3.0 * y[j] + x[j];
    }
    y[2] * y[4]
}

check! {
    ".rev()"
    applies: from_half_the_index;
    stays_out: every_other;
}
