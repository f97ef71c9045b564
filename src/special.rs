//! Functions that likelihoods need, with their derivatives. They are accurate in the tails, where the obvious
//! formulas overflow or cancel.
//!
//! ```
//! use tangent::grad;
//! use tangent::special::{ln_gamma, xlogy};
//!
//! #[grad(wrt(rate))]
//! fn log_poisson(rate: f64, count: f64) -> f64 {
//!     xlogy(count, rate) - rate - ln_gamma(count + 1.0)
//! }
//!
//! assert_eq!(log_poisson::grad(2.0, 3.0), 0.5);
//! ```

// Where a slope has underflowed, its template gives 0 itself, since `d[y]` may be infinite.

use crate::adjoint;
use core::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, PI};

/// The error function.
///
/// ```
/// assert_eq!(tangent::special::erf(f64::INFINITY), 1.0);
/// ```
pub fn erf(x: f64) -> f64 {
    libm::erf(x)
}

#[adjoint(erf, order = 3)]
pub fn erf_adjoint(y: f64, x: f64) {
    let slope = FRAC_2_SQRT_PI * (-x * x).exp();
    d[x] = if slope <= 0.0 { 0.0 } else { d[y] * slope };
}

/// `1 - erf(x)`.
///
/// ```
/// assert!(tangent::special::erfc(20.0) > 0.0);
/// ```
pub fn erfc(x: f64) -> f64 {
    libm::erfc(x)
}

#[adjoint(erfc, order = 3)]
pub fn erfc_adjoint(y: f64, x: f64) {
    let slope = FRAC_2_SQRT_PI * (-x * x).exp();
    d[x] = if slope <= 0.0 { 0.0 } else { -d[y] * slope };
}

/// The distribution function of the standard normal distribution.
///
/// ```
/// assert_eq!(tangent::special::normal_cdf(0.0), 0.5);
/// ```
pub fn normal_cdf(x: f64) -> f64 {
    0.5 * libm::erfc(-x * FRAC_1_SQRT_2)
}

#[adjoint(normal_cdf, order = 3)]
pub fn normal_cdf_adjoint(y: f64, x: f64) {
    let slope = (0.5 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2) * (-0.5 * x * x).exp();
    d[x] = if slope <= 0.0 { 0.0 } else { d[y] * slope };
}

/// The logarithm of the absolute value of the gamma function.
///
/// ```
/// assert_eq!(tangent::special::ln_gamma(2.0), 0.0);
/// ```
pub fn ln_gamma(x: f64) -> f64 {
    libm::lgamma(x)
}

#[adjoint(ln_gamma, order = 3)]
pub fn ln_gamma_adjoint(y: f64, x: f64) {
    d[x] = d[y] * digamma(x);
}

/// The derivative of [`ln_gamma()`]. It is NaN at the poles: 0 and the negative integers.
///
/// ```
/// use tangent::special::digamma;
/// assert!((digamma(3.0) - digamma(2.0) - 0.5).abs() < 1e-14);
/// ```
pub fn digamma(x: f64) -> f64 {
    match x {
        _ if x > 0.0 => ::special::Gamma::digamma(x),
        _ if x == x.round() || x.is_nan() => f64::NAN,
        // The library would recurse once for each unit below 0.
        _ => digamma(1.0 - x) - PI / (PI * (x - x.round())).tan(),
    }
}

#[adjoint(digamma, order = 3)]
pub fn digamma_adjoint(y: f64, x: f64) {
    d[x] = d[y] * power_sum(x, 2);
}

/// The sum of `(x + k)^-s` over `k = 0, 1, ..`, for `s` from 2 to 4. The derivatives of `digamma` are its multiples.
pub(crate) fn power_sum(x: f64, s: i32) -> f64 {
    if x < 0.0 {
        // Over all integers `k`, the sum is a derivative of the cotangent.
        let cot = PI / (PI * (x - x.round())).tan();
        let squares = PI * PI + cot * cot;
        let whole = [squares, squares * cot, squares * (cot * cot + PI * PI / 3.0)][s as usize - 2];
        return whole - (-1.0_f64).powi(s) * power_sum(1.0 - x, s);
    }
    // Euler-Maclaurin, from where its terms fall fast. These are the Bernoulli numbers B2 to B12.
    const BERNOULLI: [f64; 6] =
        [1.0 / 6.0, -1.0 / 30.0, 1.0 / 42.0, -1.0 / 30.0, 5.0 / 66.0, -691.0 / 2730.0];
    let (head, far, order) = ((0..20).map(|k| (x + f64::from(k)).powi(-s)), x + 20.0, f64::from(s));
    let mut sum = far.recip().powi(s - 1) / (order - 1.0) + 0.5 * far.recip().powi(s);
    let mut factor = 0.5 * order * far.recip().powi(s + 1);
    for (bernoulli, j) in BERNOULLI.into_iter().zip((2..).step_by(2).map(f64::from)) {
        sum += bernoulli * factor;
        factor *= (order + j - 1.0) * (order + j) / ((j + 1.0) * (j + 2.0)) / far / far;
    }
    head.rfold(sum, |sum, term| sum + term)
}

#[adjoint(power_sum, order = 3)]
pub(crate) fn power_sum_adjoint(y: f64, x: f64, s: i32) {
    d[x] = -d[y] * s as f64 * power_sum(x, s + 1);
}

/// The logarithm of the sum of the exponentials, or negative infinity for an empty slice.
///
/// ```
/// assert_eq!(tangent::special::log_sum_exp(&[1000.0, -1000.0]), 1000.0);
/// ```
pub fn log_sum_exp(x: &[f64]) -> f64 {
    let Some(top) = (0..x.len()).max_by(|&i, &j| x[i].total_cmp(&x[j])) else { return f64::NEG_INFINITY };
    if x[top].is_infinite() && !x.iter().any(|x| x.is_nan()) {
        return x[top];
    }
    let others = (0..x.len()).filter(|&i| i != top).map(|i| (x[i] - x[top]).exp());
    x[top] + others.sum::<f64>().ln_1p()
}

#[adjoint(log_sum_exp, order = 3)]
pub fn log_sum_exp_adjoint(y: f64, x: &[f64]) {
    let mut top = 0;
    for i in 0..x.len() {
        if x[i] > x[top] {
            top = i;
        }
    }
    // An infinite result passes no derivative on.
    let is_bounded = !y.is_infinite();
    // Not from `y`, which is rounded to the precision of the largest term. That term's share has its slope from the
    // others alone, since 1 minus the share would cancel.
    let mut total = 1.0;
    for i in 0..x.len() {
        if is_bounded && i != top {
            total += (x[i] - x[top]).exp();
        }
    }
    for i in 0..x.len() {
        let weight = if !is_bounded {
            0.0
        } else if i == top {
            1.0
        } else {
            (x[i] - x[top]).exp()
        };
        d[x][i] = if weight <= 0.0 { 0.0 } else { d[y] * (weight / total) };
    }
}

/// `ln(1 + exp(x))`.
///
/// ```
/// assert_eq!(tangent::special::softplus(1000.0), 1000.0);
/// ```
pub fn softplus(x: f64) -> f64 {
    x.max(0.0) + (-x.abs()).exp().ln_1p()
}

#[adjoint(softplus, order = 3)]
pub fn softplus_adjoint(y: f64, x: f64) {
    let slope = sigmoid(x);
    d[x] = if slope <= 0.0 { 0.0 } else { d[y] * slope };
}

/// `1 / (1 + exp(-x))`.
///
/// ```
/// assert_eq!(tangent::special::sigmoid(0.0), 0.5);
/// ```
pub fn sigmoid(x: f64) -> f64 {
    let small = (-x.abs()).exp();
    (if x < 0.0 { small } else { 1.0 }) / (1.0 + small)
}

#[adjoint(sigmoid, order = 3)]
pub fn sigmoid_adjoint(y: f64, x: f64) {
    let slope = logistic_density(x);
    d[x] = if slope <= 0.0 { 0.0 } else { d[y] * slope };
}

/// The slope of [`sigmoid()`]. Not `y * (1.0 - y)`, which has cancelled to 0 by x = 40.
fn logistic_density(x: f64) -> f64 {
    sigmoid(x) * sigmoid(-x)
}

#[adjoint(logistic_density, order = 3)]
fn logistic_density_adjoint(y: f64, x: f64) {
    // The product rule would cancel near 0.
    d[x] = -d[y] * y * (0.5 * x).tanh();
}

/// `ln(p / (1 - p))`, the inverse of [`sigmoid()`].
///
/// ```
/// assert_eq!(tangent::special::logit(0.5), 0.0);
/// ```
pub fn logit(p: f64) -> f64 {
    // Near 1/2 the quotient is near 1, and its logarithm would keep few digits.
    if (0.25..0.75).contains(&p) { 2.0 * (2.0 * p - 1.0).atanh() } else { (p / (1.0 - p)).ln() }
}

#[adjoint(logit, order = 3)]
pub fn logit_adjoint(y: f64, p: f64) {
    d[p] = d[y] / (p * (1.0 - p));
}

/// `x * ln(y)`, and 0 where `x` is 0, even if `y` is too.
///
/// ```
/// assert_eq!(tangent::special::xlogy(0.0, 0.0), 0.0);
/// ```
pub fn xlogy(x: f64, y: f64) -> f64 {
    if x == 0.0 && !y.is_nan() { 0.0 } else { x * y.ln() }
}

#[adjoint(xlogy, order = 3)]
pub fn xlogy_adjoint(z: f64, x: f64, y: f64) {
    d[x] = d[z] * y.ln();
    d[y] = if x == 0.0 && y == 0.0 { 0.0 } else { d[z] * x / y };
}
