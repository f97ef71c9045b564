//! Calls that get several ranges of one sequence.

use tangent::grad;

#[grad(tune = false)]
fn mix(a: &[f64], b: &[f64]) -> f64 {
    a[0] * b[1].sin() + a[1] * b[0]
}

#[grad(tune = false)]
fn update(a: &[f64], b: &[f64], out: &mut [f64]) {
    out[0] *= mix(a, b);
    out[1] = a[0];
}

#[grad(tune = false)]
fn apart_then_overlapping_then_equal(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..4 {
        total += mix(&x[i..i + 2], &x[3..5]) * (i + 1) as f64;
    }
    total
}

#[grad(tune = false)]
fn written_beside_overlapping_reads(x: &[f64]) -> f64 {
    let mut y = x.to_vec();
    let (inputs, out) = y.split_at_mut(4);
    update(&inputs[0..2], &inputs[1..3], out);
    update(&inputs[0..2], &inputs[2..4], out);
    y[4] * y[5]
}

#[grad(tune = false)]
fn halves(x: &[f64]) -> f64 {
    mix(&x[..2], &x[2..])
}

#[grad(tune = false)]
fn whole_beside_a_range(x: &[f64]) -> f64 {
    mix(x, &x[1..])
}

#[grad(tune = false)]
fn constant_at_this_call(x: &[f64]) -> f64 {
    halves(&[1.0, 2.0, 3.0, 4.0]) * halves(x)
}

check! {
    "lend_ranges"
    applies: apart_then_overlapping_then_equal written_beside_overlapping_reads halves;
    stays_out: whole_beside_a_range constant_at_this_call;
}
