//! The regularised incomplete gamma and beta functions, on duals. Each loop runs until the derivatives have converged too.

use super::Unary::LnGamma;
use super::ln_beta;
use crate::interface::{Dual, Number, Real};

/// The loops need a few times the root of the parameters, so this serves those up to about 1e10.
const MOST_TERMS: u32 = 1 << 20;

/// Every derivative is NaN too.
fn undefined<S: Real>() -> Dual<S> {
    Dual::from_parts(&|_| f64::NAN)
}

fn is_negligible<S: Real>(change: Dual<S>) -> bool {
    change.all(|part| part.abs() <= 2.0 * S::precision() || part.is_nan())
}

/// `1 / (b(0) + a(1) / (b(1) + a(2) / ..))`, by Steed's sum of differences.
fn fraction<S: Real>(a: impl Fn(f64) -> Dual<S>, b: impl Fn(f64) -> Dual<S>) -> Dual<S> {
    let mut ratio = b(0.0).recip();
    let (mut change, mut sum, mut was_negligible) = (ratio, ratio, false);
    for k in (1..MOST_TERMS).map(f64::from) {
        let next = (b(k) + a(k) * ratio).recip();
        (change, ratio) = (-change * a(k) * ratio * next, next);
        sum += change;
        // Every other term of the beta function's may be far smaller than the next.
        if core::mem::replace(&mut was_negligible, is_negligible(change / sum)) && was_negligible {
            return sum;
        }
    }
    undefined()
}

/// `x^a`, times the exponential of `rest`.
fn power<S: Real>(x: Dual<S>, a: Dual<S>, rest: Dual<S>) -> Dual<S> {
    if x == 0.0 { x.powf(a) * rest.exp() } else { (a * x.ln() + rest).exp() }
}

/// The lower and the upper function.
pub fn incomplete_gamma<S: Real>(a: Dual<S>, x: Dual<S>) -> (Dual<S>, Dual<S>) {
    if !(a > 0.0 && x >= 0.0) {
        return (undefined(), undefined());
    }
    if x == f64::INFINITY {
        return (Dual::of(1.0), Dual::of(0.0));
    }
    let factor = power(x, a, -x - LnGamma.of(a));
    if x >= a.primal() + 1.0 {
        let upper = factor * fraction(|k| k * (a - k), |k| x + (2.0 * k + 1.0) - a);
        return (1.0 - upper, upper);
    }
    let (mut term, mut sum) = (a.recip(), a.recip());
    for k in (1..MOST_TERMS).map(f64::from) {
        term = term * x / (a + k);
        sum += term;
        if is_negligible(term / sum) {
            return (factor * sum, 1.0 - factor * sum);
        }
    }
    (undefined(), undefined())
}

/// The function over `x^a (1 - x)^b / (a B(a, b))`. It converges fast below the mean.
pub fn beta_fraction<S: Real>(a: Dual<S>, b: Dual<S>, x: Dual<S>) -> Dual<S> {
    let numerator = |k: f64| match libm::floor(0.5 * k) {
        m if k == 2.0 * m => m * (b - m) * x / ((a + (k - 1.0)) * (a + k)),
        m => -(a + m) * (a + b + m) * x / ((a + (k - 1.0)) * (a + k)),
    };
    fraction(numerator, |_| Dual::of(1.0))
}

/// The function and 1 minus it. `y` is `1 - x`, which a caller may know more exactly.
pub fn incomplete_beta<S: Real>(a: Dual<S>, b: Dual<S>, x: Dual<S>, y: Dual<S>) -> (Dual<S>, Dual<S>) {
    if !(a > 0.0 && b > 0.0 && x >= 0.0 && y >= 0.0) {
        return (undefined(), undefined());
    }
    let tail = |a: Dual<S>, b: Dual<S>, x: Dual<S>, y: Dual<S>| {
        power(x, a, b * y.ln() - ln_beta(a, b)) * beta_fraction(a, b, x) / a
    };
    if x <= ((a + 1.0) / (a + b + 2.0)).primal() {
        let lower = tail(a, b, x, y);
        return (lower, 1.0 - lower);
    }
    let upper = tail(b, a, y, x);
    (1.0 - upper, upper)
}
