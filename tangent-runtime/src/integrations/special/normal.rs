//! The bell curve, and the logarithm of its integral.

use core::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};
use libm::{erfc, exp, log, log1p};

/// The standard normal density at 0.
pub const PEAK: f64 = 0.5 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2;

/// A derivative, up to the second, of `exp(-curvature * x² / 2)`.
#[inline]
pub fn bell(order: usize, curvature: f64, x: f64) -> f64 {
    let height = exp(-0.5 * curvature * x * x);
    match order {
        _ if height == 0.0 => 0.0,
        0 => height,
        1 => -curvature * x * height,
        _ => (curvature * x * x - 1.0) * curvature * height,
    }
}

pub fn ln_cdf(order: usize, x: f64) -> f64 {
    if x < -3.0 {
        // The density over the integral is `-x + a`, where `a = 1 / (-x + b)`, `b = 2 / (-x + c)` and so on.
        let c = (3..100).rev().fold(0.0, |rest, k| f64::from(k) / (rest - x));
        let b = 2.0 / (c - x);
        let a = 1.0 / (b - x);
        let curvature = a * (b - a) - 1.0;
        return match order {
            0 => log(PEAK / (a - x)) - 0.5 * x * x,
            1 => a - x,
            2 => curvature,
            _ => -curvature * a * b * (c - b),
        };
    }
    let ratio = PEAK * bell(0, 1.0, x) / (0.5 * erfc(-x * FRAC_1_SQRT_2));
    match order {
        0 if x > 0.0 => log1p(-0.5 * erfc(x * FRAC_1_SQRT_2)),
        0 => log(0.5 * erfc(-x * FRAC_1_SQRT_2)),
        _ if ratio == 0.0 => 0.0,
        1 => ratio,
        2 => -ratio * (x + ratio),
        _ => ratio * ((x + ratio) * (x + 2.0 * ratio) - 1.0),
    }
}
