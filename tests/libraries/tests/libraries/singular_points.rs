//! Rotations at the identity and near a half turn, repeated eigenvalues, and the centres and ends of distributions.

use crate::support::assert_close;
use nalgebra::{Matrix2, Matrix3, Matrix4x3, Rotation3, UnitQuaternion, Vector3};
use statrs::distribution::{ContinuousCDF, Discrete, Poisson, StudentsT};
use tangent::spectral::*;
use tangent::{Differentiable, grad};

#[grad]
fn there_and_back(axis: Vector3<f64>) -> [Vector3<f64>; 2] {
    [UnitQuaternion::from_scaled_axis(axis).scaled_axis(), Rotation3::from_scaled_axis(axis).scaled_axis()]
}

#[test]
fn a_logarithm_undoes_the_exponential() {
    let identity = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0].repeat(2);
    for angle in [0.0, 1e-9, 1e-3, 0.03, 3.1, std::f64::consts::PI - 1e-7] {
        let jacobian = there_and_back::jacobian(Vector3::new(0.6, 0.0, -0.8) * angle);
        let by_rows: Vec<f64> = (0..18).map(|k| jacobian[(k / 3, k % 3)]).collect();
        assert_close(&format!("at the angle {angle}"), &by_rows, &identity, 1e-9);
    }
}

#[grad]
fn by_values(a: Matrix3<f64>) -> f64 {
    a.symmetric_eigen().eigenvalues.map(f64::exp).sum() + a.svd(true, true).singular_values.sum()
}

#[grad]
fn by_lone_vector(a: Matrix3<f64>) -> f64 {
    let parts = a.symmetric_eigen();
    let top = parts.eigenvectors.column(parts.eigenvalues.imax());
    top[0] * top[2]
}

#[grad]
fn by_polar_factor(a: Matrix3<f64>) -> f64 {
    let parts = a.svd(true, true);
    (parts.u.unwrap() * parts.v_t.unwrap())[(1, 0)] + a.pseudo_inverse(1e-9).unwrap()[(2, 2)]
}

#[grad]
fn by_root(a: Matrix3<f64>) -> f64 {
    let parts = a.symmetric_eigen();
    (parts.eigenvectors
        * Matrix3::from_diagonal(&parts.eigenvalues.map(f64::sqrt))
        * parts.eigenvectors.transpose())[(1, 0)]
}

#[test]
fn repeated_values_give_the_derivative_or_nan() {
    let (identity, stretched) = (Matrix3::identity(), Matrix3::from_diagonal(&Vector3::new(1.0, 1.0, 3.0)));
    assert_close(
        "values",
        by_values::grad(identity).as_slice(),
        (identity * (1.0 + 1_f64.exp())).as_slice(),
        1e-14,
    );
    assert_close(
        "a lone vector",
        &by_lone_vector::grad(stretched).to_scalars(),
        &[0.0, 0.0, 0.5, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
        1e-14,
    );
    assert_close(
        "a polar factor",
        &by_polar_factor::grad(identity).to_scalars(),
        &[0.0, 0.5, 0.0, -0.5, 0.0, 0.0, 0.0, 0.0, -1.0],
        1e-14,
    );
    assert!(by_root::grad(identity)[(1, 0)].is_nan());
}

#[grad(order = 3)]
fn root(a: Matrix3<f64>) -> Matrix3<f64> {
    a.map_eigenvalues(tangent::constant(|x: Jet| x.sqrt()))
}

#[grad(order = 3)]
fn root_squared(x: &[f64]) -> f64 {
    let root = root(Matrix3::new(x[0], 9.0, 9.0, x[1], x[3], 9.0, x[2], x[4], x[5]));
    let square = root * root;
    square[(0, 1)] * square[(2, 2)] * square[(2, 1)] + square[(1, 0)] * square[(0, 0)]
}

#[grad(order = 3)]
fn without_root(x: &[f64]) -> f64 {
    x[1] * x[5] * x[4] + x[1] * x[0]
}

#[test]
fn a_matrix_function_has_three_derivatives_at_any_gap() {
    let (u, v) = (crate::point(6), [0.3, -0.7, 0.2, 0.9, 0.5, -0.4]);
    let turn = Rotation3::from_scaled_axis(Vector3::new(0.3, -0.5, 0.8)).into_inner();
    for gap in [0.0, 1e-15, 1e-12, 1e-8, 1e-6, 1e-4, 1e-3, 1e-2, 0.5] {
        for (turn, last) in [(Matrix3::identity(), 2.0 + 3.0 * gap), (turn, 2.0 + 3.0 * gap), (turn, 5.0)] {
            let a = turn * Matrix3::from_diagonal(&Vector3::new(2.0, 2.0 + gap, last)) * turn.transpose();
            let x = [a.m11, a.m21, a.m31, a.m22, a.m32, a.m33];
            let what = format!("at the gap {gap} below {last}");
            assert_close(&what, &root_squared::grad(&x), &without_root::grad(&x), 1e-9);
            assert_close(&what, &[root_squared::jvp(&x, &u).1], &[without_root::jvp(&x, &u).1], 1e-9);
            assert_close(&what, &root_squared::hvp(&x, &u), &without_root::hvp(&x, &u), 1e-6);
            assert_close(&what, &root_squared::third(&x, &u, &v), &without_root::third(&x, &u, &v), 1e-4);
        }
    }
}

#[grad]
fn positive_part(a: Matrix2<f64>) -> f64 {
    a.map_eigenvalues(tangent::constant(|x: Jet| x.max(Jet::of(0.0)) + 100.0))[(1, 0)]
}

#[test]
fn a_matrix_function_keeps_its_kinks_and_poles() {
    assert_close(
        "across a kink",
        &[positive_part::grad(Matrix2::new(-1e-4, 0.0, 0.0, 3e-4)).m21],
        &[0.75],
        1e-8,
    );
    let (singular, seed) =
        (Matrix3::from_diagonal(&Vector3::new(0.0, 4.0, 4.0)), Vector3::y() * Vector3::x().transpose());
    let along = |direction| root::jvp(singular, direction).1;
    assert_eq!((along(seed).m21, along(Vector3::z() * Vector3::y().transpose()).m32), (0.5, 0.25));
    assert!(along(Matrix3::identity()).m11.is_nan());
}

#[grad]
fn truncated(x: &[f64]) -> f64 {
    crate::matrices::weigh(Matrix4x3::from_column_slice(x).pseudo_inverse(1.0).unwrap().as_slice())
}

#[test]
fn a_truncated_pseudo_inverse_has_its_derivative_at_repeated_values() {
    let turn = Rotation3::from_scaled_axis(Vector3::new(0.3, -0.5, 0.8)).into_inner();
    for values in [[2.0, 2.0, 0.0], [2.0, 2.0, 0.5], [2.0, 0.5, 0.5], [2.0, 0.0, 0.0]] {
        let a = Matrix4x3::from_partial_diagonal(&values) * turn;
        tangent::check!(truncated(a.as_slice()));
        assert!(truncated::grad(a.as_slice()).iter().all(|it| it.is_finite()));
    }
}

#[grad]
fn at_ends(t: f64, rate: f64) -> f64 {
    StudentsT::new(0.0, 1.0, 2.0).unwrap().cdf(t) + Poisson::new(rate).unwrap().pmf(0)
}

#[test]
fn a_distribution_has_its_slope_at_its_centre_and_its_end() {
    let (by_t, by_rate) = at_ends::grad(0.0, 2.0);
    assert_close("the slopes", &[by_t, by_rate], &[0.125_f64.sqrt(), -(-2_f64).exp()], 1e-14);
}

#[grad]
fn narrow(x: f32) -> f32 {
    tangent::special::ln_normal_cdf(x) + libm::lgammaf(-x) + glam::Vec3::new(x, 0.0, 0.0).length()
}

#[test]
fn f32_has_rules_too() {
    assert_close("the slope", &[narrow::grad(-1.0).into()], &[1.525_135_276 + 0.577_215_665 - 1.0], 1e-6);
}
