//! Sparse Jacobians and Hessians.

use crate::support::assert_panics;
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
#[should_panic(expected = "the Jacobian has an entry at (41, 42), which the pattern misses")]
fn a_missed_entry_is_found() {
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
#[should_panic(expected = "which the pattern misses")]
fn a_missed_entry_of_a_hessian_is_found() {
    let _ = energy::sparse_hessian(200.0, &ramp(2), &Pattern::new(3, 3, band(3)));
}

#[test]
#[should_panic(expected = "a Hessian's pattern is symmetric, but this one has (1, 0) and not (0, 1)")]
fn half_a_pattern_is_refused() {
    let _ =
        energy::sparse_hessian(2.0, &ramp(2), &Pattern::new(3, 3, arrow_and_band(3).filter(|(i, j)| i >= j)));
}

/// Each term is a row, a column, and the factor of that input's square root.
#[grad(wrt(x))]
fn roots<T: num_traits::Float>(x: &[T], terms: &[(usize, usize, T)]) -> Vec<T> {
    let mut y = vec![T::zero(); 3];
    for &(row, col, factor) in terms {
        y[row] = y[row] + factor * x[col].sqrt();
    }
    y
}

/// The full pattern passes, and one without the last term does not.
#[track_caller]
fn finds_the_last<T: tangent::Scalar>(x: [T; 3], terms: &[(usize, usize, T)]) {
    let pattern = |count: usize| Pattern::new(3, 3, terms[..count].iter().map(|&(row, col, _)| (row, col)));
    let (row, col, _) = terms[terms.len() - 1];
    assert_ne!(roots::sparse_jacobian(&x, terms, &pattern(terms.len())).get(row, col), T::zero());
    assert_panics(&format!("at ({row}, {col}), which the pattern misses"), || {
        roots::sparse_jacobian(&x, terms, &pattern(terms.len() - 1))
    });
}

#[test]
fn scales_do_not_hide_a_missed_entry() {
    finds_the_last([1.0; 3], &[(0, 0, 1e30), (1, 1, 1e-30), (1, 2, 1e-32)]);
    finds_the_last([1.0; 3], &[(0, 0, 1e30), (2, 1, 1e-30)]);
    finds_the_last([1.0, 1e40, 1.0], &[(0, 0, 1.0), (1, 1, 1e20), (0, 1, 1.0)]);
    finds_the_last([1.0; 3], &[(0, 0, 1.0), (1, 1, 1e-20), (0, 1, 1e-20)]);
    finds_the_last([1.0_f32; 3], &[(0, 0, 1.0), (1, 1, 1.0), (0, 1, 1e-3)]);
}

#[test]
fn nor_do_entries_that_are_not_finite() {
    finds_the_last([0.0, 1.0, 1.0], &[(0, 0, 1.0), (0, 1, 1.0), (0, 2, 1.0)]);
    finds_the_last([1.0, 0.0, 1.0], &[(0, 0, 1.0), (1, 1, 1.0), (0, 1, 1.0)]);
    finds_the_last([1.0, -1.0, 1.0], &[(0, 0, 1.0), (0, 1, 1.0)]);
}

#[test]
fn terms_that_cancel_neither_alarm_nor_hide_an_entry() {
    #[grad(wrt(x))]
    fn f(x: &[f64], coupling: f64) -> Vec<f64> {
        let last = x.len() - 1;
        let mut y: Vec<f64> =
            (0..last).map(|i| (1e6 * x[i + 1] + x[i]) * x[last] / x[last] - 1e6 * x[i + 1]).collect();
        y[150] += coupling * x[3];
        y
    }
    let x: Vec<f64> = ramp(201).iter().map(|i| 2.0 + i.sin()).collect();
    let pattern = Pattern::new(200, 201, (0..200).flat_map(|i| [(i, i), (i, i + 1)]));
    assert!((f::sparse_jacobian(&x, 0.0, &pattern).get(7, 7) - 1.0).abs() < 1e-6);
    assert_panics("at (150, 3)", || f::sparse_jacobian(&x, 1e-4, &pattern));
}
