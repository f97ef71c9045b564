//! The derivatives of the logarithm of the gamma function.

use super::Unary::LnGamma;
use crate::interface::{Dual, Real};
use core::f64::consts::PI;
#[cfg(not(feature = "std"))]
use num_traits::Float as _;

/// NaN at the poles: 0 and the negative integers.
pub fn digamma(x: f64) -> f64 {
    match x {
        _ if x > 0.0 => ::special::Gamma::digamma(x),
        _ if x == x.round() || x.is_nan() => f64::NAN,
        // The library would recurse once for each unit below 0.
        _ => digamma(1.0 - x) - PI / (PI * (x - x.round())).tan(),
    }
}

#[inline]
pub fn polygamma(order: usize, x: f64) -> f64 {
    if order == 0 { digamma(x) } else { [1.0, -2.0, 6.0][order - 1] * power_sum(x, order as i32 + 1) }
}

pub fn ln_beta<S: Real>(a: Dual<S>, b: Dual<S>) -> Dual<S> {
    LnGamma.of(a) + LnGamma.of(b) - LnGamma.of(a + b)
}

/// The sum of `(x + k)^-s` over `k = 0, 1, ..`, for `s` from 2 to 4. The derivatives of `digamma` are its multiples.
fn power_sum(x: f64, s: i32) -> f64 {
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
