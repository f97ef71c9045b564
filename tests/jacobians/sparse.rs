//! Sparse Jacobians and Hessians.

use tangent::{Matrix, Pattern, SparseMatrix, grad};

#[grad]
fn diffusion(u: &[f64]) -> Vec<f64> {
    let at = |i: usize| if i < u.len() { u[i] } else { 0.0 };
    (0..u.len()).map(|i| at(i.wrapping_sub(1)) - u[i] * u[i] + 3.0 * at(i + 1)).collect()
}

fn band(n: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..n).flat_map(move |i| (i.saturating_sub(1)..n.min(i + 2)).map(move |j| (i, j)))
}

fn ramp(n: usize) -> Vec<f64> {
    (1..=n).map(|i| i as f64).collect()
}

#[track_caller]
fn assert_same(sparse: &SparseMatrix, dense: &Matrix) {
    for (row, col) in (0..dense.rows()).flat_map(|row| (0..dense.cols()).map(move |col| (row, col))) {
        assert_eq!(sparse.get(row, col), dense[(row, col)], "at ({row}, {col})");
    }
}

#[test]
fn a_tridiagonal_jacobian_takes_three_directions() {
    let n = 100_000;
    let jacobian = diffusion::sparse_jacobian(&ramp(n), &Pattern::new(n, n, band(n)));
    assert_eq!(jacobian.directions(), 3);
    assert_eq!(jacobian.values()[..5], [-2.0, 1.0, 3.0, -4.0, 1.0]);
    assert_eq!(jacobian.get(n - 1, n - 1), -2.0 * n as f64);
}

#[test]
fn full_rows_are_swept_backward() {
    #[grad]
    fn arrow(x: &[f64]) -> Vec<f64> {
        let mut y: Vec<f64> = x.iter().map(|each| each * x[0]).collect();
        y[3] = x.iter().map(|x| x * x).sum();
        y
    }
    let (n, x) = (40, ramp(40));
    let pattern = Pattern::new(n, n, (0..n).flat_map(|i| [(i, i), (i, 0), (3, i)]));
    let jacobian = arrow::sparse_jacobian(&x, &pattern);
    assert_eq!(jacobian.directions(), 3);
    assert_same(&jacobian, &arrow::jacobian(&x));
}

#[test]
fn scattered_patterns_agree_with_the_dense_jacobian() {
    #[grad]
    fn gathered(x: &[f64], rows: usize, entries: &[(usize, usize)]) -> Vec<f64> {
        let mut y = vec![0.0; rows];
        for &(row, col) in entries {
            y[row] += x[col] * x[col] * (row + 1) as f64;
        }
        y
    }
    for (rows, cols, count) in [(1, 9, 4), (9, 1, 4), (7, 30, 60), (30, 7, 60), (25, 25, 90), (3, 3, 0)] {
        let entries: Vec<_> = (0..count).map(|k| (k * k / 7 % rows, (k * 11 + k / 5) % cols)).collect();
        let (x, pattern) = (ramp(cols), Pattern::new(rows, cols, entries.clone()));
        assert_same(
            &gathered::sparse_jacobian(&x, rows, &entries, &pattern),
            &gathered::jacobian(&x, rows, &entries),
        );
    }
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "the Jacobian has an entry at (41, 42), which the pattern misses")]
fn a_debug_build_finds_a_missed_entry() {
    diffusion::sparse_jacobian(&ramp(90), &Pattern::new(90, 90, band(90).filter(|&entry| entry != (41, 42))));
}

#[test]
#[should_panic(expected = "the pattern is 2 by 2, but the Jacobian is 3 by 3")]
fn a_pattern_of_another_shape_is_refused() {
    diffusion::sparse_jacobian(&ramp(3), &Pattern::new(2, 2, []));
}

/// A chain of springs, each of which also feels `hub`.
#[grad(order = 2)]
fn energy(hub: f64, x: &[f64]) -> Result<f64, String> {
    let links = x.windows(2).map(|pair| (pair[1] - pair[0]).powi(2) * pair[0]).sum::<f64>();
    if hub < 0.0 {
        Err("negative".to_owned())
    } else {
        Ok(links + x.iter().map(|x| hub * hub * x).sum::<f64>())
    }
}

fn arrow_and_band(n: usize) -> impl Iterator<Item = (usize, usize)> {
    band(n).chain((0..n).flat_map(|i| [(0, i), (i, 0)]))
}

#[test]
fn a_hessian_with_a_full_row_takes_few_directions() {
    let (x, pattern) = (ramp(30), Pattern::new(31, 31, arrow_and_band(31)));
    let hessian = energy::sparse_hessian(2.0, &x, &pattern).unwrap();
    assert_eq!(hessian.directions(), 5);
    for col in 0..31 {
        let unit: Vec<f64> = (0..31).map(|i| f64::from(i == col)).collect();
        let (first, rest) = energy::hvp(2.0, &x, unit[0], &unit[1..]).unwrap();
        assert_eq!(
            (0..31).map(|row| hessian.get(row, col)).collect::<Vec<_>>(),
            [vec![first], rest].concat()
        );
    }
    assert_eq!(energy::sparse_hessian(-1.0, &x, &pattern), Err("negative".to_owned()));
}

#[test]
#[cfg(debug_assertions)]
#[should_panic(expected = "which the pattern misses")]
fn a_debug_build_finds_a_missed_entry_of_a_hessian() {
    let _ = energy::sparse_hessian(200.0, &ramp(2), &Pattern::new(3, 3, band(3)));
}

#[test]
#[should_panic(expected = "a Hessian's pattern is symmetric, but this one has (1, 0) and not (0, 1)")]
fn half_a_pattern_is_refused() {
    let _ =
        energy::sparse_hessian(2.0, &ramp(2), &Pattern::new(3, 3, arrow_and_band(3).filter(|(i, j)| i >= j)));
}
