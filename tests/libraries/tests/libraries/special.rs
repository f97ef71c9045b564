use crate::support::{assert_close, entry_points};
use tangent::grad;
use tangent::special::*;

crate::differentiated! {
    order = 3;

    fn error_functions(x: 3) {
        erf(x[0]) * erfc(x[1]) * normal_cdf(x[2])
    }

    fn gamma_functions_on_both_sides_of_zero(x: 3) {
        ln_gamma(x[0]) * ln_gamma(x[1] - 2.0) + digamma(x[1] - 2.0) * digamma(30.0 * x[2]) + digamma(x[0])
    }

    fn logistic_functions(x: 4) {
        softplus(x[0]) * sigmoid(x[1]) + logit(0.5 * x[2]) * xlogy(x[1], x[3]) + log_sum_exp(x) * logit(0.1 * x[0])
    }
}

#[grad]
fn tails(x: &[f64]) -> f64 {
    softplus(x[0]) + 1e20 * sigmoid(x[1]) + log_sum_exp(&x[2..4]) + xlogy(0.0, x[4])
}

#[test]
fn the_tails_neither_overflow_nor_cancel() {
    let expected = [1.0, 1e20 * (-46.0_f64).exp(), 0.5, 0.5, 0.0];
    entry_points!(tails).check(&[800.0, 46.0, 1e17, 1e17, 0.0], &expected, 1e-14);
}

#[test]
fn digamma_has_its_known_values() {
    const EULER: f64 = 0.577_215_664_901_532_9;
    let half = -EULER - 2.0 * std::f64::consts::LN_2;
    assert_close("digamma", &[digamma(1.0), digamma(-0.5)], &[-EULER, half + 2.0], 1e-14);
    assert_close("far below 0", &[digamma(0.5 - 1e9)], &[digamma(0.5 + 1e9)], 1e-14);
    assert!(digamma(-3.0_f64).is_nan());
}

#[grad(order = 2)]
fn beyond_the_range(x: &[f64]) -> f64 {
    let (open_bin, overflow) =
        (normal_cdf((f64::INFINITY - x[0]) / x[1]), log_sum_exp(&[-x[0].exp(), x[1] * x[1]]));
    open_bin * overflow + normal_cdf(-x[0]).sqrt() + sigmoid(-x[0] * x[1]).sqrt()
}

#[test]
fn an_infinite_argument_and_an_underflow_pass_no_derivative() {
    entry_points!(beyond_the_range).check(&[800.0, 1.5], &[0.0, 3.0], 1e-14);
    assert_eq!(beyond_the_range::hessian(&[800.0, 1.5]).as_slice(), [0.0, 0.0, 0.0, 2.0]);
}
