//! The rules of `statrs::function`. Each function gets the value that statrs has computed, and passes it on.

// Where a slope has underflowed, its template gives 0 itself, since `d[y]` may be infinite.

use crate::{adjoint, special};
use core::f64::consts::FRAC_2_SQRT_PI;

macro_rules! pass_on {
    ($($name:ident($($argument:ident),*);)*) => {$(
        #[inline(always)]
        pub fn $name($($argument: f64,)* value: f64) -> f64 {
            let _ = ($($argument,)*);
            value
        }
    )*};
}

pass_on! {
    beta(a, b);
    digamma(x);
    erf(x);
    erf_inv(x);
    erfc(x);
    erfc_inv(x);
    gamma(x);
    ln_beta(a, b);
    ln_gamma(x);
    logistic(x);
    logit(x);
}

#[adjoint(beta, order = 3)]
pub fn beta_adjoint(y: f64, a: f64, b: f64, _value: f64) {
    d[a] = d[y] * y * (special::digamma(a) - special::digamma(a + b));
    d[b] = d[y] * y * (special::digamma(b) - special::digamma(a + b));
}

#[adjoint(ln_beta, order = 3)]
pub fn ln_beta_adjoint(y: f64, a: f64, b: f64, _value: f64) {
    d[a] = d[y] * (special::digamma(a) - special::digamma(a + b));
    d[b] = d[y] * (special::digamma(b) - special::digamma(a + b));
}

#[adjoint(erf, order = 3)]
pub fn erf_adjoint(y: f64, x: f64, _value: f64) {
    let slope = FRAC_2_SQRT_PI * (-x * x).exp();
    d[x] = if slope <= 0.0 { 0.0 } else { d[y] * slope };
}

#[adjoint(erfc, order = 3)]
pub fn erfc_adjoint(y: f64, x: f64, _value: f64) {
    let slope = FRAC_2_SQRT_PI * (-x * x).exp();
    d[x] = if slope <= 0.0 { 0.0 } else { -d[y] * slope };
}

#[adjoint(erf_inv, order = 3)]
pub fn erf_inv_adjoint(y: f64, x: f64, _value: f64) {
    d[x] = d[y] * ((y * y).exp() / FRAC_2_SQRT_PI);
}

#[adjoint(erfc_inv, order = 3)]
pub fn erfc_inv_adjoint(y: f64, x: f64, _value: f64) {
    d[x] = -d[y] * ((y * y).exp() / FRAC_2_SQRT_PI);
}

#[adjoint(gamma, order = 3)]
pub fn gamma_adjoint(y: f64, x: f64, _value: f64) {
    d[x] = d[y] * y * special::digamma(x);
}

#[adjoint(ln_gamma, order = 3)]
pub fn ln_gamma_adjoint(y: f64, x: f64, _value: f64) {
    d[x] = d[y] * special::digamma(x);
}

#[adjoint(digamma, order = 3)]
pub fn digamma_adjoint(y: f64, x: f64, _value: f64) {
    d[x] = d[y] * special::power_sum(x, 2);
}

#[adjoint(logistic, order = 3)]
pub fn logistic_adjoint(y: f64, x: f64, _value: f64) {
    let slope = special::sigmoid(x) * special::sigmoid(-x);
    d[x] = if slope <= 0.0 { 0.0 } else { d[y] * slope };
}

#[adjoint(logit, order = 3)]
pub fn logit_adjoint(y: f64, x: f64, _value: f64) {
    d[x] = d[y] / (x * (1.0 - x));
}
