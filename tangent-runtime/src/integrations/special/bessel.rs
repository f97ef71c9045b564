//! Bessel functions of whole orders.

use core::f64::consts::PI;
use libm::{cosh, exp, sinh, sqrt};

/// Twice the slope of each kind is `below` times the function of the order below, plus `above` times that of the one above.
pub fn derivative(
    function: fn(i32, f64) -> f64,
    below: f64,
    above: f64,
    n: i32,
    order: usize,
    x: f64,
) -> f64 {
    let lower = |n: i32| derivative(function, below, above, n, order - 1, x);
    if order == 0 {
        function(n, x)
    } else {
        0.5 * (below * lower(n.saturating_sub(1)) + above * lower(n.saturating_add(1)))
    }
}

/// `I`, by its power series. Every term has one sign, and the sum is scaled down as it grows.
pub fn modified_first(n: i32, x: f64) -> f64 {
    let n = f64::from(n).abs();
    let first = if n == 0.0 { 0.0 } else { n * libm::log(0.5 * x.abs()) - libm::lgamma(n + 1.0) };
    let (mut term, mut sum, mut scale, mut k) = (1.0, 1.0, first, 0.0);
    while term > sum * f64::EPSILON && scale < 1e3 {
        k += 1.0;
        term *= 0.5 * x / k * (0.5 * x / (k + n));
        sum += term;
        if sum > 1e100 {
            (term, scale, sum) = (term / sum, scale + libm::log(sum), 1.0);
        }
    }
    exp(0.5 * scale) * sum * exp(0.5 * scale) * if x < 0.0 && n % 2.0 == 1.0 { -1.0 } else { 1.0 }
}

/// `K`, the integral of `exp(-x cosh t) cosh(n t)` over positive `t`. The trapezoidal rule converges geometrically on it.
pub fn modified_second(n: i32, x: f64) -> f64 {
    let n = f64::from(n).abs();
    if !x.is_normal() || x < 0.0 {
        return if x == f64::INFINITY {
            0.0
        } else if x >= 0.0 {
            f64::INFINITY
        } else {
            f64::NAN
        };
    }
    let step = (0.2 * PI / sqrt(libm::hypot(x, n))).min(0.15);
    let (mut sum, mut t) = (0.5 * exp(-x), step);
    loop {
        let term = 0.5 * exp(n * t - x * cosh(t)) * (1.0 + exp(-2.0 * n * t));
        sum += term;
        if x * sinh(t) > n && term <= sum * 1e-18 || !sum.is_finite() {
            return sum * step;
        }
        t += step;
    }
}
