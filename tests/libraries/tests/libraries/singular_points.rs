//! Rotations at the identity and near a half turn, repeated eigenvalues, and the centres and ends of distributions.

use crate::support::assert_close;
use nalgebra::{Matrix3, Rotation3, UnitQuaternion, Vector3};
use statrs::distribution::{ContinuousCDF, Discrete, Poisson, StudentsT};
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
