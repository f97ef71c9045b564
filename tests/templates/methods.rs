//! Every stable method of `f64` and `f32` that returns floats.

#![allow(deprecated, reason = "`abs_sub` is deprecated, but stable")]

methods! {
    abs(x) at [0.7], [-1.3];
    abs_sub(x, y) at [1.7, 0.4], [0.4, 1.7], [-0.3, -2.1];
    acos(x) at [0.3], [-0.8], [0.0];
    acosh(x) at [1.2], [3.5];
    asin(x) at [0.3], [-0.8], [0.0];
    asinh(x) at [0.6], [-2.5], [0.0];
    atan(x) at [0.6], [-2.5], [0.0];
    atan2(y, x) at [0.6, 1.1], [0.6, -1.1], [-1.7, -0.4], [-1.7, 0.4], [0.9, 0.0], [0.0, 0.9];
    atanh(x) at [0.3], [-0.8], [0.0];
    cbrt(x) at [0.4], [-5.0];
    ceil(x) at [0.4], [-2.7];
    clamp(x, low, high) at [0.4, -1.0, 2.0], [-1.5, -1.0, 2.0], [2.5, -1.0, 2.0];
    copysign(x, sign) at [0.7, 2.0], [0.7, -2.0], [-0.7, 2.0], [-0.7, -2.0];
    cos(x) at [0.4], [-2.3], [7.0];
    cosh(x) at [0.4], [-2.3];
    div_euclid(x, y) at [7.3, 2.0], [-7.3, 2.0], [7.3, -2.0];
    exp(x) at [0.4], [-2.3], [0.0];
    exp2(x) at [0.4], [-2.3], [0.0];
    exp_m1(x) at [0.4], [-2.3], [0.0];
    floor(x) at [0.4], [-2.7];
    fract(x) at [0.4], [-2.7];
    hypot(x, y) at [0.6, 1.1], [-1.7, 0.4], [0.0, -0.9];
    ln(x) at [0.3], [1.0], [6.5];
    ln_1p(x) at [-0.6], [0.0], [6.5];
    log(x, base) at [0.3, 2.5], [6.5, 0.4], [1.0, 3.0];
    log10(x) at [0.3], [1.0], [6.5];
    log2(x) at [0.3], [1.0], [6.5];
    max(x, y) at [0.6, 1.1], [-0.4, -1.7];
    midpoint(x, y) at [0.6, 1.1], [-0.4, 1.7];
    min(x, y) at [0.6, 1.1], [-0.4, -1.7];
    mul_add(x, factor, term) at [0.6, 1.1, -2.3], [-0.4, 0.0, 1.7];
    next_down(x) at [0.7], [-1.3];
    next_up(x) at [0.7], [-1.3];
    powf(x, y) at [0.6, 2.5], [1.7, -0.4], [2.5, 0.0], [1.0, 1.0];
    recip(x) at [0.4], [-2.3];
    rem_euclid(x, y) at [7.3, 2.0], [-7.3, 2.0], [7.3, -2.0], [-7.3, -2.0], [0.7, 2.0];
    round(x) at [0.4], [-2.7];
    round_ties_even(x) at [0.4], [-2.7];
    signum(x) at [0.4], [-2.7];
    sin(x) at [0.4], [-2.3], [7.0];
    sinh(x) at [0.4], [-2.3], [0.0];
    sqrt(x) at [0.3], [6.5];
    tan(x) at [0.4], [-2.3], [0.0];
    tanh(x) at [0.4], [-1.3], [0.0];
    to_degrees(x) at [0.4], [-2.3];
    to_radians(x) at [40.0], [-2.3];
    trunc(x) at [0.4], [-2.7];
}

/// The methods that take an integer or return a pair, and the exponents that an optimiser treats apart.
pub mod irregular {
    rules! {
        powi(x, n) { x.powi(n as i32) } or { f64::powi(x, n as i32) } { f32::powi(x, n as i32) }
            at [0.7, 3.5], [-1.3, 4.5], [-1.3, -3.5], [0.7, 1.5], [0.7, 0.5];
        powi_0(x) { x.powi(0) } at [0.7], [-1.3];
        powi_1(x) { x.powi(1) } at [0.7], [-1.3];
        powi_2(x) { x.powi(2) } at [0.7], [-1.3];
        powi_3(x) { x.powi(3) } at [0.7], [-1.3];
        powi_minus_2(x) { x.powi(-2) } at [0.7], [-1.3];
        powf_0(x) { x.powf(0.0) } at [0.7], [-1.3];
        powf_2(x) { x.powf(2.0) } at [0.7], [-1.3];
        powf_half(x) { x.powf(0.5) } at [0.7], [2.5];
        sin_cos(x) { let (sin, cos) = x.sin_cos(); 2.0 * sin + cos }
            or { let (sin, cos) = f64::sin_cos(x); 2.0 * sin + cos }
               { let (sin, cos) = f32::sin_cos(x); 2.0 * sin + cos }
            at [0.4], [-2.3];
        sin_cos_half_used(x) { x.sin_cos().1 } at [0.4], [-2.3];
    }
}
