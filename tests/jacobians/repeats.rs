//! The sweeps behind one matrix must run the same function, to rounding.

use crate::support::{about_one, assert_close, assert_panics, draw};
use tangent::{Pattern, grad};

const DIFFERENTLY: &str = "the function ran differently when it was repeated";

#[grad(wrt(x))]
fn scaled(x: &[f64], rows: usize, factor: fn() -> f64) -> Vec<f64> {
    let k = factor();
    (0..rows).map(|i| k * x[i] - 1.0).collect()
}

#[grad(wrt(x), order = 2)]
fn term(x: f64, factor: fn() -> f64) -> f64 {
    factor() * x * x
}

#[grad(wrt(x), order = 2)]
fn bowl(x: &[f64], factor: fn() -> f64) -> f64 {
    term(x[0], factor) + term(x[1], factor)
}

fn diagonal(n: usize) -> Pattern {
    Pattern::new(n, n, (0..n).map(|i| (i, i)))
}

#[test]
fn other_values_are_refused() {
    assert_panics("output 0 was", || scaled::jacobian(&[1.0; 10], 10, draw));
    assert_panics("output 0 was", || scaled::jacobian(&[1.0; 10], 1, draw));
    assert_panics("output 0 was", || scaled::sparse_jacobian(&[1.0; 10], 10, draw, &diagonal(10)));
}

#[test]
fn so_are_other_derivatives_at_the_same_values() {
    assert_panics(DIFFERENTLY, || scaled::jacobian(&[0.0; 10], 10, draw));
    assert_panics(DIFFERENTLY, || scaled::jacobian(&[0.0; 20], 2, draw));
    assert_panics(DIFFERENTLY, || scaled::sparse_jacobian(&[0.0; 10], 10, draw, &diagonal(10)));
    assert_panics(DIFFERENTLY, || bowl::hessian(&[0.0; 2], draw));
    assert_panics(DIFFERENTLY, || bowl::sparse_hessian(&[0.0; 2], draw, &diagonal(2)));
}

#[test]
fn last_bits_may_vary_even_where_they_are_all_of_the_value() {
    let jacobian = scaled::jacobian(&[1.0; 10], 10, about_one);
    assert_close("the diagonal", &[jacobian[(0, 0)], jacobian[(9, 9)]], &[1.0; 2], 1e-14);
    let sparse = scaled::sparse_jacobian(&[1.0; 10], 10, about_one, &diagonal(10));
    assert_close("the diagonal", sparse.values(), &[1.0; 10], 1e-14);
    assert_close("the Hessian", bowl::hessian(&[1.0; 2], about_one).as_slice(), &[2.0, 0.0, 0.0, 2.0], 1e-14);
}
