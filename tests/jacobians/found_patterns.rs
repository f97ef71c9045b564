//! Sparse matrices whose pattern is not given.

use crate::support::assert_panics;
use tangent::{Pattern, SparseMatrix, grad};

/// Each term is a row and two columns, whose product it adds where the first is positive.
#[grad(wrt(x))]
fn products(x: &[f64], rows: usize, terms: &[[usize; 3]]) -> Vec<f64> {
    let mut y = vec![0.0; rows];
    for &[row, a, b] in terms {
        if x[a] > 0.0 {
            y[row] += x[a] * x[b];
        }
    }
    y
}

/// Small integers, so that every sum is exact.
fn point(len: usize) -> Vec<f64> {
    (0..len).map(|at| (1 + at % 7) as f64).collect()
}

#[track_caller]
fn found(x: &[f64], rows: usize, terms: &[[usize; 3]], given: &Pattern) -> SparseMatrix {
    let matrix = products::sparse_jacobian(x, rows, terms, given);
    let mut expected = std::collections::BTreeMap::new();
    for &[row, a, b] in terms.iter().filter(|it| x[it[1]] > 0.0) {
        *expected.entry((row, a)).or_insert(0.0) += x[b];
        *expected.entry((row, b)).or_insert(0.0) += x[a];
    }
    assert_eq!(matrix.pattern(), &Pattern::new(rows, x.len(), expected.keys().copied()));
    expected
        .into_iter()
        .for_each(|((row, col), value)| assert_eq!(matrix.get(row, col), value, "at ({row}, {col})"));
    matrix
}

#[test]
fn a_grid_that_wraps_around_takes_few_directions() {
    let (side, n) = (20, 400);
    let around = |at: usize| {
        [(at + side) % n, (at + n - side) % n, at / side * side + (at + 1) % side].map(|it| [at, at, it])
    };
    let terms: Vec<_> = (0..n).flat_map(around).collect();
    assert!(found(&point(n), n, &terms, &Pattern::unknown()).directions() <= 8);
}

#[test]
fn so_does_a_band_with_a_full_row_and_a_full_column() {
    let terms: Vec<_> = (1..300).flat_map(|at| [[at, at, at - 1], [at, at, 0], [0, at, at]]).collect();
    assert!(found(&point(300), 300, &terms, &Pattern::unknown()).directions() <= 5);
}

#[test]
fn scattered_entries_are_found_in_any_shape() {
    let mut random = fastrand::Rng::with_seed(1);
    for (rows, cols, count) in
        [(0, 0, 0), (3, 3, 0), (1, 90, 9), (90, 1, 9), (9, 9, 200), (500, 700, 1200), (200, 400, 1500)]
    {
        let terms: Vec<_> = (0..count).map(|_| [rows, cols, cols].map(|end| random.usize(..end))).collect();
        found(&point(cols), rows, &terms, &Pattern::unknown());
    }
}

#[test]
fn a_found_pattern_grows_where_another_branch_is_taken() {
    let (mut x, terms): (_, Vec<_>) = (point(50), (0..50).map(|at| [at, at, at * 7 % 50]).collect());
    x[20] = -1.0;
    let first = found(&x, 50, &terms, &Pattern::unknown());
    let second = found(&point(50), 50, &terms, first.pattern());
    assert_eq!(second.values().len(), first.values().len() + 2);
    assert_eq!(products::sparse_jacobian(&x, 50, &terms, second.pattern()).pattern(), second.pattern());
    assert_panics("the pattern is 50 by 50, but the Jacobian is 50 by 51", || {
        found(&point(51), 50, &terms, second.pattern())
    });
}

#[test]
fn a_hessian_is_found_with_both_triangles() {
    #[grad(order = 2)]
    fn energy(x: &[f64]) -> f64 {
        (1..x.len()).map(|at| x[at] * x[at - 1] * x[at * 5 % x.len()]).sum()
    }
    let x = point(80);
    let (sparse, dense) = (energy::sparse_hessian(&x, &Pattern::unknown()), energy::hessian(&x));
    let all = (0..80).flat_map(|row| (0..80).map(move |col| (row, col)));
    all.clone().for_each(|(row, col)| assert_eq!(sparse.get(row, col), dense[(row, col)]));
    assert_eq!(sparse.pattern(), &Pattern::new(80, 80, all.filter(|&at| dense[at] != 0.0)));
}

#[test]
fn entries_that_are_tiny_or_infinite_are_found() {
    #[grad]
    fn roots(x: &[f64]) -> Vec<f64> {
        (0..x.len()).map(|at| x[at].sqrt() + x[at * 3 % x.len()]).collect()
    }
    let mut x = point(100);
    (x[7], x[11]) = (0.0, 1e40);
    let matrix = roots::sparse_jacobian(&x, &Pattern::unknown());
    assert_eq!([matrix.get(7, 7), matrix.get(7, 21), matrix.get(11, 11)], [f64::INFINITY, 1.0, 0.5e-20]);
}
