//! Patterns, exactly. That none misses an entry is checked for every method by the tester.

use crate::tester::{entries, record};
use tangent::Pattern;
use tangent::tape::Var;

fn tridiagonal(n: usize) -> Pattern {
    Pattern::new(n, n, (1..n).flat_map(|i| [(i - 1, i - 1), (i - 1, i), (i, i - 1), (i, i)]))
}

#[test]
fn a_pattern_sorts_its_entries_and_drops_repeats() {
    let pattern = Pattern::new(3, 4, [(2, 3), (1, 0), (0, 3), (2, 3)]);
    assert_eq!((pattern.rows(), pattern.cols()), (3, 4));
    assert_eq!(pattern.column_starts(), [0, 1, 1, 1, 3]);
    assert_eq!(pattern.row_indices(), [1, 0, 2]);
    assert_eq!(Pattern::new(0, 0, []).column_starts(), [0]);
}

#[test]
#[should_panic = "entry (3, 0) is outside a 3 by 4 pattern"]
fn a_pattern_refuses_an_entry_outside() {
    Pattern::new(3, 4, [(3, 0)]);
}

#[test]
fn a_jacobian_pattern_follows_derivatives_and_ignores_values() {
    let f = |x: &[Var]| [x[0] * x[2], x[1].floor() + x[3], Var::constant(1.0), x[0].max(x[1]), x[2]];
    let pattern = record(f, &[0.0, 1.0, 0.0, 2.0]).jacobian_pattern();
    assert_eq!(pattern, Pattern::new(5, 4, [(0, 0), (0, 2), (1, 3), (3, 0), (3, 1), (4, 2)]));
}

#[test]
fn a_hessian_pattern_has_only_the_pairs_that_interact() {
    let pattern = |f: fn(&[Var]) -> Var| entries(&record(|x| [f(x)], &[1.0, 2.0, 3.0]).hessian_pattern());
    assert_eq!(pattern(|x| 2.0 * x[0] - x[1].abs() / 3.0 + x[2].max(x[0])), []);
    assert_eq!(pattern(|x| x[0] * x[1] + x[2]), [(0, 1), (1, 0)]);
    assert_eq!(pattern(|x| x[0] / x[1]), [(0, 1), (1, 0), (1, 1)]);
    assert_eq!(pattern(|x| x[0].mul_add(x[1], x[2])), [(0, 1), (1, 0)]);
    assert_eq!(pattern(|x| (x[0] + x[2]).exp()), [(0, 0), (0, 2), (2, 0), (2, 2)]);
    assert_eq!(pattern(|x| [x[0].sin(), x[1] * x[1], x[2].sin().floor()][1..].iter().sum()), [(1, 1)]);
}

#[test]
fn long_chains_have_banded_patterns() {
    let x = vec![0.5; 50_000];
    let valley = record(|x| [argmin_testfunctions::rosenbrock(x)], &x);
    assert!(valley.hessian_pattern() == tridiagonal(x.len()));
    assert_eq!(valley.jacobian_pattern().row_indices().len(), x.len());

    let stencil = |x: &[Var]| -> Vec<Var> {
        (0..x.len()).map(|i| x[i.saturating_sub(1)] - x[i].exp() + x[(i + 1).min(x.len() - 1)]).collect()
    };
    assert!(record(stencil, &x).jacobian_pattern() == tridiagonal(x.len()));
}
