//! The derivatives of special functions, to the third order. They are accurate in the tails, where the obvious formulas
//! overflow or cancel.

mod bessel;
mod gamma;
mod incomplete;
mod normal;

pub use gamma::{digamma, ln_beta};
pub use incomplete::{beta_fraction, incomplete_beta, incomplete_gamma};

use crate::interface::{Dual, Number, Real};
use core::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};
use libm::{exp, tanh};

#[derive(Clone, Copy)]
pub enum Unary {
    BesselI(i32),
    BesselJ(i32),
    BesselK(i32),
    BesselY(i32),
    Digamma,
    Erf,
    Erfc,
    /// Of `erf`, given its value.
    ErfInverse(f64),
    Gamma,
    LnGamma,
    LnNormalCdf,
    Logit,
    NormalCdf,
    Sigmoid,
    Softplus,
}

fn sigmoid(order: usize, x: f64) -> f64 {
    let small = exp(-x.abs());
    // Not `y * (1 - y)`, which has cancelled to 0 by x = 40.
    let density = small / (1.0 + small) / (1.0 + small);
    match order {
        0 => (if x < 0.0 { small } else { 1.0 }) / (1.0 + small),
        1 => density,
        2 => -density * tanh(0.5 * x),
        _ => density * (1.0 - 6.0 * density),
    }
}

impl Unary {
    /// Order 0 is the function itself.
    #[inline]
    pub fn derivative(self, order: usize, x: f64) -> f64 {
        match (self, order) {
            (Unary::BesselI(n), _) => bessel::derivative(bessel::modified_first, 1.0, 1.0, n, order, x),
            (Unary::BesselJ(n), _) => bessel::derivative(libm::jn, 1.0, -1.0, n, order, x),
            (Unary::BesselK(n), _) => bessel::derivative(bessel::modified_second, -1.0, -1.0, n, order, x),
            (Unary::BesselY(n), _) => bessel::derivative(libm::yn, 1.0, -1.0, n, order, x),
            (Unary::Digamma, _) => gamma::polygamma(order, x),
            (Unary::Erf, 0) => libm::erf(x),
            (Unary::Erf, _) => FRAC_2_SQRT_PI * normal::bell(order - 1, 2.0, x),
            (Unary::Erfc, 0) => libm::erfc(x),
            (Unary::Erfc, _) => -Unary::Erf.derivative(order, x),
            (Unary::ErfInverse(y), _) => {
                let slope = exp(y * y) / FRAC_2_SQRT_PI;
                [y, slope, 2.0 * y * slope * slope, (2.0 + 8.0 * y * y) * slope * slope * slope][order]
            }
            (Unary::Gamma, _) => {
                let psi = |n: usize| if n < order { gamma::polygamma(n, x) } else { 0.0 };
                let (a, b, c) = (psi(0), psi(1), psi(2));
                libm::tgamma(x) * [1.0, a, a * a + b, a * a * a + 3.0 * a * b + c][order]
            }
            (Unary::LnGamma, 0) => libm::lgamma(x),
            (Unary::LnGamma, _) => gamma::polygamma(order - 1, x),
            (Unary::LnNormalCdf, _) => normal::ln_cdf(order, x),
            // Near 1/2 the quotient is near 1, and its logarithm would keep few digits.
            (Unary::Logit, 0) if (0.25..0.75).contains(&x) => 2.0 * libm::atanh(2.0 * x - 1.0),
            (Unary::Logit, 0) => libm::log(x / (1.0 - x)),
            (Unary::Logit, _) => {
                let slope = 1.0 / (x * (1.0 - x));
                [slope, (2.0 * x - 1.0) * slope * slope, 2.0 * (slope - 3.0) * slope * slope][order - 1]
            }
            (Unary::NormalCdf, 0) => 0.5 * libm::erfc(-x * FRAC_1_SQRT_2),
            (Unary::NormalCdf, _) => normal::PEAK * normal::bell(order - 1, 1.0, x),
            (Unary::Sigmoid, _) => sigmoid(order, x),
            (Unary::Softplus, 0) => x.max(0.0) + libm::log1p(exp(-x.abs())),
            (Unary::Softplus, _) => sigmoid(order - 1, x),
        }
    }

    pub fn of<S: Real>(self, x: Dual<S>) -> Dual<S> {
        x.through(0, &|order| self.derivative(order, x.primal()))
    }
}

/// The regularised incomplete functions.
#[derive(Clone, Copy)]
pub enum Incomplete {
    LowerGamma,
    UpperGamma,
    Beta,
}

impl Incomplete {
    /// Each digit of `by`, in base 4, is the number of an argument to differentiate by, from 1. The gammas ignore `b`.
    pub fn derivative(self, by: usize, a: f64, b: f64, x: f64) -> f64 {
        match by {
            0..4 => self.along::<f64>(by, [a, b, x]),
            4..16 => self.along::<Dual<f64>>(by, [a, b, x]),
            _ => self.along::<Dual<Dual<f64>>>(by, [a, b, x]),
        }
    }

    fn along<S: Real>(self, by: usize, arguments: [f64; 3]) -> f64 {
        let [a, b, x] = [0, 1, 2].map(|at| {
            Dual::<S>::from_parts(&|bits| match bits {
                0 => arguments[at],
                _ if bits.is_power_of_two() && by >> (2 * bits.ilog2()) & 3 == at + 1 => 1.0,
                _ => -0.0,
            })
        });
        let y = match self {
            Incomplete::LowerGamma => incomplete_gamma(a, x).0,
            Incomplete::UpperGamma => incomplete_gamma(a, x).1,
            Incomplete::Beta => incomplete_beta(a, b, x, 1.0 - x).0,
        };
        if by == 0 { y.primal() } else { y.part(usize::MAX) + 0.0 }
    }
}
