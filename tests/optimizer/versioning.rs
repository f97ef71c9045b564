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

mod nested {
    use super::*;

    #[grad]
    fn eliminated(x: &[f64]) -> f64 {
        let n = x.len().min(9);
        let mut rows: Vec<Vec<f64>> = (0..n).map(|i| (0..n).map(|j| x[(i * j + j) % n]).collect()).collect();
        for i in 0..n {
            // Some rows are swapped with themselves, and added to themselves.
            let other = (3 * i) % n;
            rows.swap(i, (2 * i) % n);
            let factor = 0.3 * rows[i][0].cos();
            for k in 1..n {
                rows[i][k] -= factor * rows[other][k];
            }
        }
        rows.iter().enumerate().map(|(i, row)| row[i].sin()).sum()
    }

    check!("are_two_rows" applies: eliminated; stays_out: ;);

    #[test]
    fn forward_mode_cuts_the_rows_and_moves_them() {
        let code = eliminated::JVP_EMITTED;
        assert!(code.contains("are_two_rows") && !code.contains("duplicate"), "{code}");
    }
}
