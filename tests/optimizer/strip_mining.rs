//! Fused loops that run some iterations, and then their adjoints.

use tangent::grad;

#[grad]
fn lens(camera: &[f64], point: &[f64]) -> (f64, f64) {
    let mut local = [0.0; 3];
    for i in 0..3 {
        local[i] = camera[i] * point[0] + camera[i + 1] * point[1] - camera[i + 2] * point[2];
    }
    let (u, v) = (local[0] / (4.0 + local[2]), local[1] / (4.0 + local[2]));
    let zoom = if u > 0.0 { 1.0 + camera[0] * (u * u + v * v) } else { u * v };
    (zoom * u + camera[3], zoom * v + camera[4])
}

#[grad(tune = true)]
fn more_than_a_batch(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 2..2 * x.len() {
        let (u, v) = lens(&x[i % 2..], &x[i % (x.len() - 2)..]);
        total += (u - 0.1).powi(2) + u * v;
    }
    total.sqrt()
}

#[grad(tune = true)]
fn rereads_its_scratch(x: &[f64]) -> f64 {
    let (mut total, mut point) = (0.0, x[..3].to_vec());
    for i in 0..x.len() {
        for c in 0..3 {
            point[c] = x[i] * x[c];
        }
        let (u, v) = lens(x, &point);
        total += u * v;
        total += u;
    }
    total
}

#[grad(tune = true)]
fn records_in_a_branch(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() - 2 {
        let (u, v) = lens(x, &x[i..]);
        total += if u > v { (u * v).exp() } else { u };
    }
    total
}

#[grad(tune = true)]
fn short_body(x: &[f64]) -> f64 {
    x.iter().map(|v| v.exp()).sum()
}

check! {
    "rt::Batch"
    applies: more_than_a_batch;
    stays_out: records_in_a_branch rereads_its_scratch short_body;
}
