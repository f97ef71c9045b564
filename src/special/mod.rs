//! Functions that likelihoods need, for `f64` and `f32`, with their derivatives up to the third. They are accurate in the tails, where the obvious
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

#[doc(hidden)]
pub mod slopes;

use crate::{Scalar, adjoint};
use slopes::{Incomplete, Unary, chained, derivative, partial, wide};

macro_rules! unary {
    ($($(#[$doc:meta])* $name:ident $template:ident $Function:ident $(($n:ident))?;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name<T: Scalar>($($n: i32,)? x: T) -> T {
            derivative(Unary::$Function $(($n))?, 0, x)
        }

        #[adjoint($name, order = 3)]
        pub fn $template<T: Scalar>(y: T, $($n: i32,)? x: T) {
            d[x] = chained(d[y], derivative(Unary::$Function $(($n))?, 1, x));
        }
    )*};
}

unary! {
    /// The error function.
    ///
    /// ```
    /// assert_eq!(tangent::special::erf(f64::INFINITY), 1.0);
    /// ```
    erf erf_adjoint Erf;

    /// `1 - erf(x)`.
    ///
    /// ```
    /// assert!(tangent::special::erfc(20.0) > 0.0);
    /// ```
    erfc erfc_adjoint Erfc;

    /// The distribution function of the standard normal distribution.
    ///
    /// ```
    /// assert_eq!(tangent::special::normal_cdf(0.0), 0.5);
    /// ```
    normal_cdf normal_cdf_adjoint NormalCdf;

    /// The logarithm of the absolute value of the gamma function.
    ///
    /// ```
    /// assert_eq!(tangent::special::ln_gamma(2.0), 0.0);
    /// ```
    ln_gamma ln_gamma_adjoint LnGamma;

    /// The derivative of [`ln_gamma()`]. It is NaN at the poles: 0 and the negative integers.
    ///
    /// ```
    /// use tangent::special::digamma;
    /// assert!((digamma(3.0_f64) - digamma(2.0) - 0.5).abs() < 1e-14);
    /// ```
    digamma digamma_adjoint Digamma;

    /// `ln(1 + exp(x))`.
    ///
    /// ```
    /// assert_eq!(tangent::special::softplus(1000.0), 1000.0);
    /// ```
    softplus softplus_adjoint Softplus;

    /// `1 / (1 + exp(-x))`.
    ///
    /// ```
    /// assert_eq!(tangent::special::sigmoid(0.0), 0.5);
    /// ```
    sigmoid sigmoid_adjoint Sigmoid;

    /// `ln(p / (1 - p))`, the inverse of [`sigmoid()`].
    ///
    /// ```
    /// assert_eq!(tangent::special::logit(0.5), 0.0);
    /// ```
    logit logit_adjoint Logit;

    /// The logarithm of [`normal_cdf()`].
    ///
    /// ```
    /// assert!((tangent::special::ln_normal_cdf(-40.0_f64) + 804.608_442).abs() < 1e-6);
    /// ```
    ln_normal_cdf ln_normal_cdf_adjoint LnNormalCdf;

    /// The Bessel function of the first kind, of order `n`.
    ///
    /// ```
    /// assert!((tangent::special::bessel_j(1, 2.0_f64) - 0.576_724_807_756_873).abs() < 1e-14);
    /// ```
    bessel_j bessel_j_adjoint BesselJ(n);

    /// The Bessel function of the second kind, of order `n`.
    ///
    /// ```
    /// assert!((tangent::special::bessel_y(0, 1.0_f64) - 0.088_256_964_215_677).abs() < 1e-14);
    /// ```
    bessel_y bessel_y_adjoint BesselY(n);

    /// The modified Bessel function of the first kind, of order `n`.
    ///
    /// ```
    /// assert!((tangent::special::bessel_i(0, 1.0_f64) - 1.266_065_877_752_008).abs() < 1e-14);
    /// ```
    bessel_i bessel_i_adjoint BesselI(n);

    /// The modified Bessel function of the second kind, of order `n`.
    ///
    /// ```
    /// assert!((tangent::special::bessel_k(1, 2.0_f64) - 0.139_865_881_816_522).abs() < 1e-14);
    /// ```
    bessel_k bessel_k_adjoint BesselK(n);
}

/// The regularised lower incomplete gamma function, for positive `a`.
///
/// ```
/// assert!((tangent::special::gamma_p(1.0, 2.0) - 1.0 + (-2.0_f64).exp()).abs() < 1e-15);
/// ```
pub fn gamma_p<T: Scalar>(a: T, x: T) -> T {
    partial(Incomplete::LowerGamma, 0, a, T::zero(), x)
}

#[adjoint(gamma_p, order = 3)]
pub fn gamma_p_adjoint<T: Scalar>(y: T, a: T, x: T) {
    d[a] = chained(d[y], partial(Incomplete::LowerGamma, 1, a, T::zero(), x));
    d[x] = chained(d[y], partial(Incomplete::LowerGamma, 3, a, T::zero(), x));
}

/// `1 - gamma_p(a, x)`.
///
/// ```
/// assert!(tangent::special::gamma_q(2.0, 100.0) > 0.0);
/// ```
pub fn gamma_q<T: Scalar>(a: T, x: T) -> T {
    partial(Incomplete::UpperGamma, 0, a, T::zero(), x)
}

#[adjoint(gamma_q, order = 3)]
pub fn gamma_q_adjoint<T: Scalar>(y: T, a: T, x: T) {
    d[a] = chained(d[y], partial(Incomplete::UpperGamma, 1, a, T::zero(), x));
    d[x] = chained(d[y], partial(Incomplete::UpperGamma, 3, a, T::zero(), x));
}

/// The regularised incomplete beta function, for positive `a` and `b`.
///
/// ```
/// assert!((tangent::special::beta_i(2.0, 1.0, 0.5_f64) - 0.25).abs() < 1e-15);
/// ```
pub fn beta_i<T: Scalar>(a: T, b: T, x: T) -> T {
    partial(Incomplete::Beta, 0, a, b, x)
}

#[adjoint(beta_i, order = 3)]
pub fn beta_i_adjoint<T: Scalar>(y: T, a: T, b: T, x: T) {
    d[a] = chained(d[y], partial(Incomplete::Beta, 1, a, b, x));
    d[b] = chained(d[y], partial(Incomplete::Beta, 2, a, b, x));
    d[x] = chained(d[y], partial(Incomplete::Beta, 3, a, b, x));
}

/// The logarithm of the sum of the exponentials, or negative infinity for an empty slice.
///
/// ```
/// assert_eq!(tangent::special::log_sum_exp(&[1000.0, -1000.0]), 1000.0);
/// ```
pub fn log_sum_exp<T: Scalar>(x: &[T]) -> T {
    let Some(top) = (0..x.len()).max_by(|&i, &j| wide(x[i]).total_cmp(&wide(x[j]))) else {
        return T::neg_infinity();
    };
    if x[top].is_infinite() && !x.iter().any(|x| x.is_nan()) {
        return x[top];
    }
    let others = (0..x.len()).filter(|&i| i != top).map(|i| (x[i] - x[top]).exp());
    x[top] + others.fold(T::zero(), |sum, term| sum + term).ln_1p()
}

#[adjoint(log_sum_exp, order = 3)]
pub fn log_sum_exp_adjoint<T: Scalar>(y: T, x: &[T]) {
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
    let mut total = T::one();
    for i in 0..x.len() {
        if is_bounded && i != top {
            total += (x[i] - x[top]).exp();
        }
    }
    for i in 0..x.len() {
        let weight = if !is_bounded {
            T::zero()
        } else if i == top {
            T::one()
        } else {
            (x[i] - x[top]).exp()
        };
        d[x][i] = if weight <= T::zero() { T::zero() } else { d[y] * (weight / total) };
    }
}

/// `x * ln(y)`, and 0 where `x` is 0, even if `y` is too.
///
/// ```
/// assert_eq!(tangent::special::xlogy(0.0, 0.0), 0.0);
/// ```
pub fn xlogy<T: Scalar>(x: T, y: T) -> T {
    if x == T::zero() && !y.is_nan() { T::zero() } else { x * y.ln() }
}

#[adjoint(xlogy, order = 3)]
pub fn xlogy_adjoint<T: Scalar>(z: T, x: T, y: T) {
    d[x] = d[z] * y.ln();
    d[y] = if x == T::zero() && y == T::zero() { T::zero() } else { d[z] * x / y };
}
