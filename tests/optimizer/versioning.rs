//! Loops that read one run of a sequence and write another.

use tangent::grad;

/// The two runs coincide, overlap and lie apart in turn.
#[grad]
fn eliminate(x: &[f64]) -> f64 {
    let (mut a, n) = (x.to_vec(), x.len() / 2);
    for shift in 0..=n {
        let factor = 0.1 * a[0];
        for j in 0..n {
            a[shift + j] -= factor * a[j];
        }
    }
    a.iter().enumerate().map(|(i, v)| v * (i % 3) as f64).sum()
}

#[grad]
fn three_runs(x: &[f64]) -> f64 {
    let (mut a, n) = (x.to_vec(), x.len() / 3);
    for j in 0..n {
        a[2 * n + j] -= a[n + j] * a[j];
    }
    a[2 * n] * a[2 * n + 1]
}

check! {
    "rt::are_disjoint("
    applies: eliminate;
    stays_out: three_runs;
}
