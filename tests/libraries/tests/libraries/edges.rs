//! Kinks, singularities, infinities and extreme scales. Cases share functions, which keeps the build short.

use crate::support::unit;
use nalgebra::{DMatrix, DVector, Isometry3, Matrix2, Matrix3, Rotation2, Vector2, Vector3};
use ndarray::{Array1, Axis, array};
use num_complex::Complex64;
use std::f64::consts::{FRAC_1_SQRT_2, PI};
use tangent::grad;
use tangent::special::{ln_gamma, log_sum_exp, sigmoid};

const INFINITY: f64 = f64::INFINITY;

#[derive(Clone, Copy, Debug)]
enum Case {
    Norm,
    SquaredNorm,
    SquaredDistance,
    NormOfSquares,
    DistanceToItself,
    TenthNorm,
    Normalized,
    Largest,
    SquaredLargest,
    Angle,
    Bending,
    Stretches,
    LargestEigenvalue,
    CosineOfRoot,
    UnusedRootInPose,
    UnusedRootInProduct,
    RootTimesItself,
    Logistic,
    InverseOfSum,
    Tanh,
    SquaredAbs,
    SquaredStd,
    SquaredRoot,
    RootOfSquare,
    UnusedRoot,
    InverseOfPole,
    GrowthOfPole,
    Entropy,
    ComplexPower,
    ComplexAsinh,
    ComplexRatio,
    SquaredComplexRoot,
    OnCuts,
    Routes,
    LogSum,
    LogSumOfLog,
    Sigmoid,
    InverseGamma,
}
use Case::*;

#[grad(order = 2)]
fn on_matrices(x: &[f64], #[constant] case: Case) -> f64 {
    let v = Vector2::new(x[0], x[1]);
    match case {
        Norm => v.norm(),
        SquaredNorm => v.norm().powi(2),
        SquaredDistance => v.metric_distance(&Vector2::new(1.0, x[0])).powi(2),
        NormOfSquares => v.component_mul(&v).norm(),
        DistanceToItself => (-(v - Vector2::new(x[0], x[1])).norm() / x[0]).exp() + x[0] * x[1],
        TenthNorm => v.lp_norm(10),
        Normalized => v.normalize().y,
        Largest => v.amax(),
        SquaredLargest => v.amax().powi(2) - v.norm_squared(),
        Angle => v.angle(&Vector2::new(x[2], x[3])),
        Bending => (v.angle(&Vector2::new(-1.0, 0.0)) - PI).powi(2),
        Stretches => {
            let values = Matrix2::new(x[0], x[1], x[1], x[2]).symmetric_eigenvalues();
            (values[0] - 1.0).powi(2) + (values[1] - 1.0).powi(2)
        }
        LargestEigenvalue => {
            let values = Matrix3::new(x[0], 0.0, 0.0, x[1], 1.0, 0.0, 0.0, x[1], 1.0).symmetric_eigenvalues();
            values[0].max(values[1]).max(values[2])
        }
        CosineOfRoot => Rotation2::new(x[0].sqrt()).matrix()[(0, 0)],
        UnusedRootInPose => {
            Isometry3::new(Vector3::new(x[1], x[0].sqrt(), 0.0), Vector3::zeros()).translation.vector.x
        }
        UnusedRootInProduct => {
            let a = DMatrix::from_fn(6, 6, |i, _| if i == 0 { x[0].sqrt() } else { x[1] });
            (a * DMatrix::<f64>::repeat(6, 6, 1.0))[(1, 1)]
        }
        _ => {
            let a = DMatrix::from_element(6, 6, x[0].sqrt());
            (&a * &a)[(0, 0)]
        }
    }
}

#[grad(order = 2)]
fn on_arrays(x: &[f64], #[constant] case: Case) -> f64 {
    let a = Array1::from_vec(x.to_vec());
    match case {
        Logistic => (1.0 / ((-a).exp() + 1.0)).sum(),
        InverseOfSum => 1.0 / (a.exp() * x[2]).sum() + x[2] * x[2],
        Tanh => a.tanh().sum(),
        SquaredAbs => a.abs().pow2().sum(),
        SquaredStd => a.std(0.0).powi(2),
        SquaredRoot => a.sqrt().pow2().sum(),
        RootOfSquare => a.pow2().sqrt().sum(),
        UnusedRoot => (-a.sqrt()).mapv(|root| 2.0 * root)[1],
        GrowthOfPole => (Array1::from_elem(1, -x[0].ln())).exp().recip().sum(),
        InverseOfPole => a.recip().recip().sum(),
        _ => (&a * &a.ln()).sum(),
    }
}

#[grad(order = 2)]
fn on_numbers(x: &[f64], #[constant] case: Case) -> f64 {
    let z = Complex64::new(x[0], x[1]);
    match case {
        ComplexPower => z.powf(tangent::constant(x[2])).re,
        ComplexAsinh => z.asinh().re,
        ComplexRatio => (z / Complex64::new(x[2], 0.0)).re,
        SquaredComplexRoot => z.sqrt().powi(2).re,
        OnCuts => {
            z.asin().im
                + 2.0 * z.acos().im
                + 4.0 * z.acosh().re
                + 8.0 * (z * Complex64::new(0.0, 1.0)).asinh().re
        }
        Routes => log_sum_exp(&[log_sum_exp(&[x[0] - INFINITY, x[1] - INFINITY]), x[0], x[1]]),
        LogSum => log_sum_exp(x),
        LogSumOfLog => -log_sum_exp(&[x[0].ln(), x[1]]),
        Sigmoid => sigmoid(x[0]),
        _ => (-ln_gamma(x[0])).exp(),
    }
}

/// The gradient by each mode, and the Hessian.
fn derivatives(case: Case, x: &[f64]) -> [Vec<f64>; 3] {
    macro_rules! of {
        ($f:ident) => {
            [
                $f::grad(x, case),
                (0..x.len()).map(|i| $f::jvp(x, case, &unit(x.len(), i)).1).collect(),
                (0..x.len()).flat_map(|i| $f::hvp(x, case, &unit(x.len(), i))).collect(),
            ]
        };
    }
    match case as u8 {
        n if n < Logistic as u8 => of!(on_matrices),
        n if n < ComplexPower as u8 => of!(on_arrays),
        _ => of!(on_numbers),
    }
}

/// Each entry by itself, so that a tiny one counts.
fn is_close(found: f64, expected: f64) -> bool {
    found == expected || (found - expected).abs() <= 1e-12 * expected.abs()
}

#[track_caller]
fn assert_entries(case: Case, found: &[f64], expected: &[f64], accepts: fn(f64, f64) -> bool) {
    let fits = found.len() == expected.len() && found.iter().zip(expected).all(|(&a, &b)| accepts(a, b));
    assert!(fits, "{case:?} gives {found:?}, expected {expected:?}");
}

#[track_caller]
fn assert_gradient(case: Case, x: &[f64], expected: &[f64]) {
    derivatives(case, x)[..2].iter().for_each(|found| assert_entries(case, found, expected, is_close));
}

#[track_caller]
fn assert_hessian(case: Case, x: &[f64], expected: &[f64]) {
    assert_entries(case, &derivatives(case, x)[2], expected, is_close);
}

#[track_caller]
fn assert_hessian_or_nan(case: Case, x: &[f64], expected: &[f64]) {
    assert_entries(case, &derivatives(case, x)[2], expected, |a, b| a.is_nan() || (a - b).abs() < 1e-7);
}

#[test]
fn a_kink_is_flat_and_a_tie_is_shared() {
    assert_gradient(Norm, &[0.0, 0.0], &[0.0, 0.0]);
    assert_gradient(Largest, &[0.0, 0.0], &[0.0, 0.0]);
    assert_gradient(Largest, &[2.0, -2.0], &[0.5, -0.5]);
    for parallel in [[0.1, 0.0, 0.7, 0.0], [0.1, 0.3, 0.7, 2.1], [0.1, 0.3, -0.7, -2.1]] {
        assert_gradient(Angle, &parallel, &[0.0; 4]);
    }
}

#[test]
fn the_square_of_a_kink_has_its_curvature() {
    assert_hessian(SquaredNorm, &[0.0, 0.0], &[2.0, 0.0, 0.0, 2.0]);
    assert_hessian(SquaredDistance, &[1.0, 1.0], &[4.0, -2.0, -2.0, 2.0]);
    assert_hessian(SquaredAbs, &[0.0, 0.0], &[2.0, 0.0, 0.0, 2.0]);
    assert_hessian(SquaredStd, &[0.1, 0.1], &[0.5, -0.5, -0.5, 0.5]);
    assert_hessian(SquaredLargest, &[0.0, 0.0], &[0.0; 4]);
    assert_hessian(Bending, &[2.0, 0.0], &[0.0, 0.0, 0.0, 0.5]);
    assert_hessian(DistanceToItself, &[1.0, 2.0], &[0.0, 1.0, 1.0, 0.0]);
    assert_hessian_or_nan(Bending, &[2.0, 1e-10], &[0.0, 0.0, 0.0, 0.5]);
    assert_hessian_or_nan(NormOfSquares, &[0.0, 0.0], &[2.0, 0.0, 0.0, 2.0]);
}

#[test]
fn equal_eigenvalues_give_no_wrong_curvature() {
    assert_gradient(Stretches, &[2.0, 0.0, 2.0], &[2.0, 0.0, 2.0]);
    for x in [[1.0, 0.0, 1.0], [2.0, 0.0, 2.0], [2.0, 3e-16, 2.0], [2.0, 1e-13, 2.0 + 1e-13]] {
        assert_hessian_or_nan(Stretches, &x, &[2.0, 0.0, 0.0, 0.0, 4.0, 0.0, 0.0, 0.0, 2.0]);
    }
    assert_hessian(LargestEigenvalue, &[3.0, 0.0], &[0.0, 0.0, 0.0, 1.0]);
}

#[test]
fn an_overflow_passes_no_derivative() {
    assert_gradient(Logistic, &[-800.0, 0.0], &[0.0, 0.25]);
    assert_hessian(Logistic, &[-800.0, 800.0], &[0.0; 4]);
    let x = [800.0, 900.0, 3.0];
    assert_gradient(InverseOfSum, &x, &[0.0, 0.0, 6.0]);
    assert_eq!(on_arrays::jvp(&x, InverseOfSum, &[1.0, -1.0, -1.0]).1, -6.0);
    assert_eq!(on_arrays::hvp(&x, InverseOfSum, &[1.0, -1.0, -1.0]), [0.0, 0.0, -2.0]);
    assert_gradient(Routes, &[0.5, 0.5], &[0.5, 0.5]);
    assert_hessian(Routes, &[0.5, 0.5], &[0.25, -0.25, -0.25, 0.25]);
    assert_hessian(LogSum, &[-INFINITY, 1.0], &[0.0; 4]);
}

#[test]
fn a_zero_nearer_the_input_or_an_unused_value_stops_an_infinite_slope() {
    assert_gradient(RootOfSquare, &[0.0, -2.0], &[0.0, -1.0]);
    assert_gradient(RootOfSquare, &[1e-200, -2.0], &[0.0, -1.0]);
    assert_gradient(UnusedRoot, &[0.0, 4.0], &[0.0, -0.5]);
    assert_gradient(UnusedRootInPose, &[0.0, 4.0], &[0.0, 1.0]);
    assert_gradient(UnusedRootInProduct, &[0.0, 4.0], &[0.0, 6.0]);
}

#[test]
fn no_other_singularity_gives_a_finite_wrong_slope() {
    let slopes = [
        (SquaredRoot, 1.0),
        (InverseOfPole, 1.0),
        (GrowthOfPole, 1.0),
        (CosineOfRoot, -0.5),
        (RootTimesItself, 6.0),
        (SquaredComplexRoot, 1.0),
        (LogSumOfLog, -1.0),
        (InverseGamma, 1.0),
    ];
    for (case, slope) in slopes {
        for found in &derivatives(case, &[0.0, 0.0])[..2] {
            assert_entries(case, &found[..1], &[slope], |a, b| !a.is_finite() || is_close(a, b));
        }
    }
}

#[test]
fn no_rule_leaves_the_range_where_the_derivative_does_not() {
    for scale in [1e-200, 1e-160, 1e200] {
        assert_gradient(Norm, &[3.0 * scale, 4.0 * scale], &[0.6, 0.8]);
        assert_gradient(TenthNorm, &[scale, -scale], &[0.5_f64.powf(0.9), -0.5_f64.powf(0.9)]);
        assert_gradient(Normalized, &[scale, scale], &[-0.5, 0.5].map(|d| d * FRAC_1_SQRT_2 / scale));
        assert_gradient(Angle, &[scale, 0.0, 0.0, 2.0], &[0.0, -1.0 / scale, -0.5, 0.0]);
        assert_gradient(ComplexRatio, &[scale, 0.0, scale], &[1.0 / scale, 0.0, -1.0 / scale]);
    }
    assert_entries(Entropy, &on_arrays::grad(&[1e-320], Entropy), &[1e-320_f64.ln() + 1.0], is_close);
    assert_gradient(ComplexPower, &[1e-200, 0.0, 2.0], &[2e-200, 0.0, 0.0]);
    assert_hessian(Tanh, &[800.0, -INFINITY], &[0.0; 4]);
}

#[test]
fn no_rule_cancels() {
    assert_gradient(ComplexAsinh, &[-1e7, 0.0], &[1.0 / 1e7_f64.hypot(1.0), 0.0]);
    assert_hessian(ComplexPower, &[3e-20, 1e-20, 1.0], &[0.0; 9]);
    assert_gradient(Angle, &[1.0, 0.0, 1.0, 1e-20], &[0.0, -1.0, -1e-20, 1.0]);
    assert_hessian(Tanh, &[1e-10, 30.0], &[-2e-10, 0.0, 0.0, -8.0 * (-60.0_f64).exp()]);
    assert_hessian(Sigmoid, &[1e-10, 0.0], &[-1e-10 / 8.0, 0.0, 0.0, 0.0]);
    assert_hessian(LogSum, &[0.0, -50.0], &[1.0, -1.0, -1.0, 1.0].map(|sign| sign * (-50.0_f64).exp()));
}

#[test]
fn on_a_cut_the_slope_is_that_of_the_librarys_value() {
    for x in [[2.0, 0.0], [2.0, -0.0], [-2.0, 0.0], [-2.0, -0.0]] {
        let along = crate::support::differences(|re| on_numbers(&[re[0], x[1]], OnCuts), &x[..1]);
        crate::support::assert_close("the slope", &on_numbers::grad(&x, OnCuts)[..1], &along, 1e-8);
    }
}

#[grad]
fn variance(a: &Array1<f32>) -> f32 {
    a.var(0.0)
}

#[grad(wrt(w))]
fn long_sums(w: f32, a: &Array1<f32>) -> [f32; 4] {
    let (scaled, column) = (a * w, a.view().insert_axis(Axis(1)));
    let shifted = DVector::from_element(a.len(), w);
    [scaled.sum(), scaled.dot(a), column.dot(&array![w]).sum(), 0.1 * shifted.sum()]
}

#[test]
fn long_single_precision_sums_do_not_drift() {
    let n = 100_000;
    let tenths = Array1::from_elem(n, 0.1_f32);
    let expected = [1e4, 1e3, 1e4, 1e4];
    let reverse =
        [0, 1, 2, 3].map(|k| long_sums::vjp(1.0, &tenths, std::array::from_fn(|i| f32::from(i == k))).1);
    for found in [reverse, long_sums::jvp(1.0, &tenths, 1.0).1] {
        assert!(found.iter().zip(expected).all(|(a, b)| (a / b - 1.0).abs() < 1e-5), "{found:?}");
    }

    let a = Array1::from_shape_fn(n, |i| 1e6 + (i % 2) as f32);
    let slopes = variance::grad(&a) * n as f32;
    assert!(slopes.iter().zip([-1.0, 1.0].iter().cycle()).all(|(a, b)| (a - b).abs() < 1e-5));
}
