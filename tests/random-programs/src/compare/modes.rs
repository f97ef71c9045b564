//! The entry points that are compared.

use super::inputs::{Input, Varying, flat};
use crate::oracle::precision::Float;

/// What a mode computes.
#[derive(Clone, Copy, PartialEq)]
pub enum Quantity {
    Gradient,
    /// Along the input's direction.
    Slope,
    /// The Hessian times the input's direction.
    Curvature,
    /// The same, from the whole Hessian.
    Hessian,
}

/// A name, and a function that gives the value, if the mode does, and the derivatives.
pub type Mode<F> = (&'static str, Quantity, fn(&Input<F>) -> (Option<F>, Vec<f64>));

/// A matrix, by rows, times a vector. A column does not count where the vector is 0.
pub fn product<F: Float>(matrix: &[impl Float], vector: &Varying<F>) -> Vec<f64> {
    let (matrix, vector): (Vec<f64>, _) = (matrix.iter().map(|&entry| entry.into()).collect(), flat(vector));
    let times = |row: &[f64]| row.iter().zip(&vector).filter(|(_, b)| **b != 0.0).map(|(a, b)| a * b).sum();
    matrix.chunks(vector.len()).map(times).collect()
}

/// Not 1, which would pass code that ignores the seed.
pub const SEED: f32 = -2.0;

pub fn unseeded<F: Float>(gradient: &Varying<F>) -> Vec<f64> {
    flat(gradient).iter().map(|entry| entry / f64::from(SEED)).collect()
}

#[doc(hidden)]
#[macro_export]
macro_rules! lean_modes {
    ($f:path, $F:ty) => {{
        use $crate::compare::{Input, Mode, Quantity::*, SEED, flat, unseeded};
        use $f as f;
        let modes: [Mode<$F>; 3] = [
            ("value_and_grad", Gradient, |Input { at: (x, y, s), c, k, .. }| {
                let (value, gradient) = f::value_and_grad(x, *y, s, c, *k);
                (Some(value), flat(&gradient))
            }),
            ("forward and backward", Gradient, |Input { at: (x, y, s), c, k, .. }| {
                let (value, tape) = f::forward(x, *y, s, c, *k);
                (Some(value), unseeded(&f::backward(tape, x, *y, s, c, *k, SEED.into())))
            }),
            ("jvp", Slope, |Input { at: (x, y, s), along: (d_x, d_y, d_s), c, k }| {
                let (value, slope) = f::jvp(x, *y, s, c, *k, d_x, *d_y, d_s);
                (Some(value), vec![slope.into()])
            }),
        ];
        modes
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! all_modes {
    ($f:path, $F:ty) => {{
        use $crate::compare::{Input, Mode, Quantity::*, SEED, flat, product, unseeded};
        use $f as f;
        let modes: [Mode<$F>; 5] = [
            ("vjp", Gradient, |Input { at: (x, y, s), c, k, .. }| {
                let (value, gradient) = f::vjp(x, *y, s, c, *k, SEED.into());
                (Some(value), unseeded(&gradient))
            }),
            ("grad_into", Gradient, |Input { at: (x, y, s), along, c, k }| {
                let mut out = along.clone();
                (Some(f::grad_into(x, *y, s, c, *k, &mut out.0, &mut out.1, &mut out.2)), flat(&out))
            }),
            ("jacobian", Gradient, |Input { at: (x, y, s), c, k, .. }| {
                (None, f::jacobian(x, *y, s, c, *k).as_slice().iter().map(|&entry| entry.into()).collect())
            }),
            ("hvp", Curvature, |Input { at: (x, y, s), along: (d_x, d_y, d_s), c, k }| {
                (None, flat(&f::hvp(x, *y, s, c, *k, d_x, *d_y, d_s)))
            }),
            ("hessian", Hessian, |Input { at: (x, y, s), along, c, k }| {
                (None, product(f::hessian(x, *y, s, c, *k).as_slice(), along))
            }),
        ];
        [&$crate::lean_modes!($f, $F)[..], &modes].concat()
    }};
}
