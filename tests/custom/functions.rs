//! Templates for free functions.

use crate::support::entry_points;
use std::f64::consts::FRAC_2_SQRT_PI;
use tangent::{Differentiable, adjoint, grad};

mod special {
    pub use libm::erf;
    use std::f64::consts::FRAC_2_SQRT_PI;

    #[tangent::adjoint(erf)]
    fn erf_adjoint(y: f64, x: f64) {
        d[x] = d[y] * FRAC_2_SQRT_PI * (-x * x).exp();
    }
}

#[test]
fn another_crates_function_under_another_name() {
    use special::erf as error_function;
    #[grad(order = 3)]
    fn f(x: &[f64]) -> f64 {
        error_function(x[0] * x[1]) + special::erf(x[0]) * x[0]
    }
    entry_points!(f).check_against_differences(&[0.5, 1.25]);
}

#[test]
fn a_c_function_behind_a_wrapper() {
    unsafe extern "C" {
        fn erfc(x: f64) -> f64;
    }
    fn tail(x: f64) -> f64 {
        // SAFETY: `erfc` takes any number.
        unsafe { erfc(x) }
    }
    #[adjoint(tail)]
    fn tail_adjoint(y: f64, x: f64) {
        d[x] = -d[y] * FRAC_2_SQRT_PI * (-x * x).exp();
    }
    #[grad(order = 3)]
    fn f(x: &[f64]) -> f64 {
        x.iter().map(|&x| tail(x)).product()
    }
    entry_points!(f).check_against_differences(&[0.5, -0.25, 1.0]);
}

fn norm(x: &[f64], power: i32) -> f64 {
    x.iter().map(|x| x.powi(power)).sum::<f64>().powf(1.0 / f64::from(power))
}

#[adjoint(norm)]
fn norm_adjoint(y: f64, x: &[f64], power: i32) {
    for i in 0..x.len() {
        d[x][i] = d[y] * (x[i] / y).powi(power - 1);
    }
}

#[test]
fn a_slice_that_changes_after_the_call() {
    #[grad(order = 3)]
    fn f(x: &[f64]) -> f64 {
        let mut v = x.to_vec();
        let first = norm(&v, 2);
        v[0] *= first;
        norm(&v, 4) + norm(&x[1..], 2) * norm(x, 2)
    }
    entry_points!(f).check_against_differences(&[0.5, 1.25, -0.75]);
}

#[test]
fn a_value_that_does_not_reach_the_result_contributes_zero() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        norm(&x[..2], 2).max(x[2])
    }
    entry_points!(f).check(&[0.0, 0.0, 1.0], &[0.0, 0.0, 1.0], 0.0);
}

#[test]
fn structs_and_repeated_assignments() {
    #[derive(Clone, Differentiable)]
    struct Line {
        slope: f64,
        offsets: [f64; 2],
    }
    fn height(line: &Line, x: f64, scale: f64) -> f64 {
        scale * (line.slope * x + 2.0 * line.offsets[1])
    }
    #[adjoint(height)]
    fn height_adjoint(y: f64, line: &Line, x: f64, scale: f64) {
        let seed = d[y] * scale;
        d[line].slope = seed * x;
        d[line.offsets[1]] = seed;
        d[line].offsets[1] = seed;
        d[x] += seed * line.slope;
    }
    #[grad(order = 3)]
    fn f(x: &[f64]) -> f64 {
        let line = Line { slope: x[0], offsets: [x[1], x[2]] };
        height(&line, x[0] * x[1], 3.0) * line.slope
    }
    entry_points!(f).check_against_differences(&[0.5, 1.25, -0.75]);
}

fn running_sums(x: Vec<f64>) -> Vec<f64> {
    (0..x.len()).map(|end| x[..=end].iter().sum()).collect()
}

#[adjoint(running_sums)]
fn running_sums_adjoint(y: &[f64], x: Vec<f64>) {
    d[x] = (0..y.len()).map(|start| d[y][start..].iter().sum()).collect();
}

#[test]
fn a_vector_result_of_a_consumed_argument() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let sums = running_sums(x.to_vec());
        sums[0] * sums[1]
    }
    assert_eq!(f::value_and_grad(&[2.0, 3.0, 5.0]), (10.0, vec![7.0, 2.0, 0.0]));
}

#[test]
fn a_generic_template() {
    use num_traits::Float;
    fn cube<T: Float>(x: T) -> T {
        x * x * x
    }
    #[adjoint(cube)]
    fn cube_adjoint<T: Float>(y: T, x: T) {
        d[x] = d[y] * (x + x + x) * x;
    }
    #[grad]
    fn f(x: f32) -> f32 {
        cube(x)
    }
    assert_eq!(f::grad(2.0), 12.0);
}

#[test]
fn a_template_replaces_a_built_in_derivative_under_a_new_name() {
    #[adjoint(f64::round, name = round_through)]
    fn straight_through(y: f64, x: f64) {
        d[x] = d[y];
    }
    #[grad]
    fn f(x: &[f64]) -> f64 {
        round_through(x[0]) * x[1] + x[0].round()
    }
    entry_points!(f).check(&[2.25, 3.0], &[3.0, 2.0], 0.0);
}

#[grad]
mod network {
    fn softplus(x: f64) -> f64 {
        x.max(0.0) + (-x.abs()).exp().ln_1p()
    }

    #[tangent::adjoint(softplus)]
    fn softplus_adjoint(y: f64, x: f64) {
        d[x] = d[y] / (1.0 + (-x).exp());
    }

    pub fn unit(x: &[f64]) -> f64 {
        softplus(x[0])
    }
}

#[test]
fn a_template_replaces_the_derivative_that_its_module_would_give() {
    // The kinks of `max` and `abs` would give 1.
    entry_points!(network::unit).check(&[0.0], &[0.5], 0.0);
}

#[test]
#[should_panic(
    expected = "the template assigns a derivative with a length or variant 1 where its value has 2"
)]
fn a_derivative_of_the_wrong_length_is_refused() {
    fn first(x: &[f64]) -> f64 {
        x[0]
    }
    #[adjoint(first)]
    fn first_adjoint(y: f64, x: &[f64]) {
        d[x] = vec![d[y]];
    }
    #[grad]
    fn f(x: &[f64]) -> f64 {
        first(x)
    }
    f::grad(&[1.0, 2.0]);
}

#[test]
fn templates_that_call_each_other_ask_for_their_order() {
    use libm::{j0, j1};
    #[adjoint(j0, order = 3)]
    fn j0_adjoint(y: f64, x: f64) {
        d[x] = -d[y] * j1(x);
    }
    #[adjoint(libm::j1, order = 3)]
    fn j1_adjoint(y: f64, x: f64) {
        d[x] = d[y] * (j0(x) - y / x);
    }
    #[grad(order = 3)]
    fn f(x: &[f64]) -> f64 {
        j0(x[0] * x[1]) * j1(x[1])
    }
    entry_points!(f).check_against_differences(&[0.5, 1.25]);
}

#[test]
fn a_first_order_template_may_call_anything() {
    use libm::{cosh, sinh};
    #[adjoint(sinh)]
    fn sinh_adjoint(y: f64, x: f64) {
        d[x] = d[y] * cosh(x);
    }
    #[grad(order = 1)]
    fn f(x: f64) -> f64 {
        sinh(x)
    }
    assert_eq!((f::grad(1.0), f::jvp(1.0, 2.0).1), (cosh(1.0), 2.0 * cosh(1.0)));
}

#[test]
fn constants_of_any_kind_and_other_ways_to_write_a_derivative() {
    fn weighted(x: &[f64], shift: &f64, weights: &[f64], calls: &mut usize, label: &str) -> f64 {
        *calls += label.len();
        x.iter().zip(weights).map(|(x, w)| w * (x + shift).powi(2)).sum()
    }
    #[adjoint(weighted)]
    fn weighted_adjoint(y: f64, x: &[f64], shift: &f64, weights: &[f64], calls: &mut usize, label: &str) {
        assert!(!label.is_empty());
        for ((slope, x), w) in d[x].iter_mut().zip(x).zip(weights) {
            *slope += 2.0 * d[y] * w * (x + shift);
        }
        d[shift] = d[x].iter().sum();
    }
    #[grad(order = 2)]
    fn f(x: &[f64]) -> f64 {
        let mut calls = 0;
        weighted(x, &x[1].sin(), &[2.0, 3.0], &mut calls, "f") * calls as f64
    }
    entry_points!(f).check_against_differences(&[0.5, 1.25]);
}

#[test]
fn a_template_takes_the_calls_that_spell_its_path() {
    #[adjoint(libm::cbrt)]
    fn cbrt_adjoint(y: f64, x: f64) {
        d[x] = d[y] / (3.0 * y * y);
    }
    #[grad(order = 3)]
    fn f(x: &[f64]) -> f64 {
        libm::cbrt(x[0] * x[1]) + libm::cbrt(2.0)
    }
    entry_points!(f).check_against_differences(&[0.5, 1.25]);
}

#[test]
fn a_scalar_template_has_the_orders_of_what_it_calls() {
    #[grad(order = 3)]
    fn bell(x: f64) -> f64 {
        (-x * x).exp()
    }
    fn area(x: f64) -> f64 {
        libm::erf(x) / std::f64::consts::FRAC_2_SQRT_PI
    }
    #[adjoint(area)]
    fn area_adjoint(y: f64, x: f64) {
        d[x] = d[y] * bell(x);
    }
    #[grad(order = 3)]
    fn f(x: &[f64]) -> f64 {
        area(x[0] * x[1])
    }
    entry_points!(f).check_against_differences(&[0.5, 1.25]);
}
