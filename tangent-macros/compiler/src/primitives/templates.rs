//! The derivatives of the float operators and methods. This file is read as text, not compiled.
//!
//! The first parameter is the result, and `d[x]` is the derivative that belongs to `x`. Every formula is
//! linear in `d[y]`, so that it serves forward mode too. Higher orders differentiate it as written, so each
//! branch must also have the right slope where it is taken.
//!
//! Formulas may use `let`, `if`, the methods of `num_traits::Float`, the constants in `parse.rs`, and:
//!
//! - `float_like(x, n)`: the integer `n` in the type of `x`;
//! - `is_literal(x)`: whether the call site wrote a literal for `x`;
//! - `lean(k)`: at kink number `k`, a number that is positive if the first operand counts as the greater, negative if
//!   the second does, and 0 for a tie. Kinks are numbered in the order of their statements.
//!
//! Three more statements tell the edge rules what the formulas cannot:
//!
//! - `kink[a] = b`: there is a kink where `a` equals `b`, another argument or `0.0`. `kink[y] = 0.0` is the tip of a norm;
//! - `pole[x] = condition`: the slope by `x` is infinite here, and not by overflow;
//! - `underflow[x] = result`: this can underflow to 0 where the slope by `x` does not.

// Operators

#[adjoint(f64::add)]
fn add(y: f64, a: f64, b: f64) {
    d[a] = d[y];
    d[b] = d[y];
}

#[adjoint(f64::sub)]
fn sub(y: f64, a: f64, b: f64) {
    d[a] = d[y];
    d[b] = -d[y];
}

#[adjoint(f64::mul)]
fn mul(y: f64, a: f64, b: f64) {
    d[a] = d[y] * b;
    d[b] = d[y] * a;
    underflow[a] = a * b;
    underflow[b] = a * b;
}

#[adjoint(f64::div)]
fn div(y: f64, a: f64, b: f64) {
    d[a] = d[y] / b;
    // Not `a / (b * b)`, which overflows long before the derivative does.
    d[b] = if is_literal(a) && a == 1.0 { -(d[y] * y) * y } else { -(d[y] / b) * y };
    pole[b] = b == 0.0;
    underflow[a] = y;
}

#[adjoint(f64::rem)]
fn rem(y: f64, a: f64, b: f64) {
    d[a] = d[y];
    // Not `(a / b).trunc()`: `1.0 / 0.1` rounds to 10, but `1.0 % 0.1` takes away 9 tenths.
    d[b] = -d[y] * ((a - y) / b).round();
}

#[adjoint(f64::neg)]
fn neg(y: f64, x: f64) {
    d[x] = -d[y];
}

// Arithmetic

#[adjoint(f64::mul_add)]
fn mul_add(y: f64, a: f64, b: f64, c: f64) {
    d[a] = d[y] * b;
    d[b] = d[y] * a;
    d[c] = d[y];
}

#[adjoint(f64::recip)]
fn recip(y: f64, x: f64) {
    d[x] = -d[y] * y * y;
    pole[x] = x == 0.0;
}

#[adjoint(f64::midpoint)]
fn midpoint(y: f64, a: f64, b: f64) {
    d[a] = d[y] * 0.5;
    d[b] = d[y] * 0.5;
}

#[adjoint(f64::rem_euclid)]
fn rem_euclid(y: f64, a: f64, b: f64) {
    d[a] = d[y];
    // As for `%`, but `a` and `y` may differ in sign, so `a - y` could overflow.
    d[b] = -d[y] * (a / b - y / b).round();
}

#[adjoint(f64::to_degrees)]
fn to_degrees(y: f64, x: f64) {
    d[x] = d[y] * DEGREES_PER_RADIAN;
}

#[adjoint(f64::to_radians)]
fn to_radians(y: f64, x: f64) {
    d[x] = d[y] * RADIANS_PER_DEGREE;
}

// Steps

#[adjoint(f64::floor)]
fn floor(y: f64, x: f64) {}

#[adjoint(f64::ceil)]
fn ceil(y: f64, x: f64) {}

#[adjoint(f64::round)]
fn round(y: f64, x: f64) {}

#[adjoint(f64::round_ties_even)]
fn round_ties_even(y: f64, x: f64) {}

#[adjoint(f64::trunc)]
fn trunc(y: f64, x: f64) {}

#[adjoint(f64::signum)]
fn signum(y: f64, x: f64) {}

#[adjoint(f64::div_euclid)]
fn div_euclid(y: f64, a: f64, b: f64) {}

#[adjoint(f64::fract)]
fn fract(y: f64, x: f64) {
    d[x] = d[y];
}

#[adjoint(f64::next_up)]
fn next_up(y: f64, x: f64) {
    d[x] = d[y];
}

#[adjoint(f64::next_down)]
fn next_down(y: f64, x: f64) {
    d[x] = d[y];
}

// Selections. They select `d[y]` rather than multiply it by 0 or 1, since it may be infinite.

#[adjoint(f64::abs)]
fn abs(y: f64, x: f64) {
    d[x] = if x > 0.0 || x == 0.0 && lean(0) > 0.0 {
        d[y]
    } else if x < 0.0 || lean(0) < 0.0 {
        -d[y]
    } else {
        0.0
    };
    kink[x] = 0.0;
}

#[adjoint(f64::copysign)]
fn copysign(y: f64, x: f64, sign: f64) {
    d[x] = if x.is_sign_negative() == y.is_sign_negative() { d[y] } else { -d[y] };
}

#[adjoint(f64::abs_sub)]
fn abs_sub(y: f64, a: f64, b: f64) {
    let is_above = a > b || a == b && lean(0) > 0.0;
    let is_tie = a == b && lean(0) == 0.0;
    d[a] = if is_above { d[y] } else if is_tie { d[y] * 0.5 } else { 0.0 };
    d[b] = if is_above { -d[y] } else if is_tie { -d[y] * 0.5 } else { 0.0 };
    kink[a] = b;
}

#[adjoint(f64::max)]
fn max(y: f64, a: f64, b: f64) {
    let is_a = a > b || b.is_nan() || a == b && lean(0) > 0.0;
    let is_tie = a == b && lean(0) == 0.0;
    d[a] = if is_a { d[y] } else if is_tie { d[y] * 0.5 } else { 0.0 };
    d[b] = if is_a { 0.0 } else if is_tie { d[y] * 0.5 } else { d[y] };
    kink[a] = b;
}

#[adjoint(f64::min)]
fn min(y: f64, a: f64, b: f64) {
    let is_a = a < b || b.is_nan() || a == b && lean(0) < 0.0;
    let is_tie = a == b && lean(0) == 0.0;
    d[a] = if is_a { d[y] } else if is_tie { d[y] * 0.5 } else { 0.0 };
    d[b] = if is_a { 0.0 } else if is_tie { d[y] * 0.5 } else { d[y] };
    kink[a] = b;
}

#[adjoint(f64::clamp)]
fn clamp(y: f64, x: f64, low: f64, high: f64) {
    let is_low = x < low || x == low && lean(0) < 0.0;
    let is_high = !is_low && (x > high || x == high && lean(1) > 0.0);
    let ties_low = x == low && lean(0) == 0.0;
    let ties_high = x == high && lean(1) == 0.0;
    // Between equal bounds the argument has no say.
    d[x] = if is_low || is_high || ties_low && ties_high {
        0.0
    } else if ties_low || ties_high {
        d[y] * 0.5
    } else {
        d[y]
    };
    d[low] = if is_low { d[y] } else if ties_low && !is_high { d[y] * 0.5 } else { 0.0 };
    d[high] = if is_high { d[y] } else if ties_high && !is_low { d[y] * 0.5 } else { 0.0 };
    kink[x] = low;
    kink[x] = high;
}

// Powers and roots

#[adjoint(f64::powi)]
fn powi(y: f64, x: f64, n: i32) {
    // `n - 1` overflows at `i32::MIN`. For a positive `n` it is `y / x` that fails, at 0.
    d[x] = if n > 0 {
        d[y] * float_like(x, n) * x.powi(n - 1)
    } else if n < 0 {
        d[y] * float_like(x, n) * (y / x)
    } else {
        0.0
    };
    pole[x] = n < 0 && x == 0.0;
    underflow[x] = y;
}

#[adjoint(f64::powf)]
fn powf(y: f64, x: f64, p: f64) {
    // Dividing `y` by `x` saves a second `powf`, unless either has left the range.
    // At the powers 1 and 2 it would leave rounding errors for higher derivatives that are 0.
    d[x] = if x.is_normal() && y.is_normal() && p != 1.0 && p != 2.0 {
        // A tiny power must come in first, or the second derivative overflows on the way.
        if p.abs() < 1e-3 { d[y] * (p / x * y) } else { d[y] * p * (y / x) }
    } else if p == 0.0 {
        0.0
    } else {
        // The slope comes first, since a huge power may overflow where the slope underflows.
        d[y] * (p * x.powf(p - 1.0))
    };
    // At x = 0 the limit is 0, not `0 * -inf`.
    d[p] = if y == 0.0 { 0.0 } else { d[y] * y * x.ln() };
    pole[x] = x == 0.0 && p < 1.0;
    underflow[x] = y;
}

#[adjoint(f64::sqrt)]
fn sqrt(y: f64, x: f64) {
    d[x] = d[y] / (2.0 * y);
    pole[x] = y == 0.0;
}

#[adjoint(f64::cbrt)]
fn cbrt(y: f64, x: f64) {
    d[x] = d[y] / (3.0 * y * y);
    pole[x] = y == 0.0;
}

#[adjoint(f64::hypot)]
fn hypot(y: f64, a: f64, b: f64) {
    // Where one side is much the longer, the derivative of its quotient cancels.
    let long_a = (1.0 - (b / y).powi(2)).sqrt() * if a < 0.0 { -1.0 } else { 1.0 };
    let long_b = (1.0 - (a / y).powi(2)).sqrt() * if b < 0.0 { -1.0 } else { 1.0 };
    let cos = if b.abs() < 0.25 * y { long_a } else { a / y };
    let sin = if a.abs() < 0.25 * y { long_b } else { b / y };
    d[a] = if y == 0.0 { 0.0 } else { d[y] * cos };
    d[b] = if y == 0.0 { 0.0 } else { d[y] * sin };
    kink[y] = 0.0;
}

// Exponentials and logarithms

#[adjoint(f64::exp)]
fn exp(y: f64, x: f64) {
    d[x] = d[y] * y;
}

#[adjoint(f64::exp2)]
fn exp2(y: f64, x: f64) {
    d[x] = d[y] * LN_2 * y;
}

#[adjoint(f64::exp_m1)]
fn exp_m1(y: f64, x: f64) {
    // Not `y + 1.0`, which has cancelled to 0 by x = -40.
    d[x] = d[y] * x.exp();
}

#[adjoint(f64::ln)]
fn ln(y: f64, x: f64) {
    d[x] = d[y] / x;
    pole[x] = x == 0.0;
}

#[adjoint(f64::ln_1p)]
fn ln_1p(y: f64, x: f64) {
    d[x] = d[y] / (1.0 + x);
    pole[x] = x == -1.0;
}

#[adjoint(f64::log2)]
fn log2(y: f64, x: f64) {
    d[x] = d[y] * LOG2_E / x;
    pole[x] = x == 0.0;
}

#[adjoint(f64::log10)]
fn log10(y: f64, x: f64) {
    d[x] = d[y] * LOG10_E / x;
    pole[x] = x == 0.0;
}

#[adjoint(f64::log)]
fn log(y: f64, x: f64, base: f64) {
    d[x] = d[y] / base.ln() / x;
    d[base] = -(d[y] / base.ln()) * y / base;
    pole[x] = x == 0.0;
    pole[base] = base == 0.0 || base == 1.0;
}

// Circular functions

#[adjoint(f64::sin)]
fn sin(y: f64, x: f64) {
    d[x] = d[y] * x.cos();
}

#[adjoint(f64::cos)]
fn cos(y: f64, x: f64) {
    d[x] = -d[y] * x.sin();
}

#[adjoint(f64::tan)]
fn tan(y: f64, x: f64) {
    d[x] = d[y] * (1.0 + y * y);
}

#[adjoint(f64::asin)]
fn asin(y: f64, x: f64) {
    // `1 - x * x` cancels near 1, and the derivative of its factored form cancels near 0.
    let gap = if x.abs() < 0.5 { 1.0 - x * x } else { (1.0 - x) * (1.0 + x) };
    d[x] = d[y] / gap.sqrt();
    pole[x] = x.abs() == 1.0;
}

#[adjoint(f64::acos)]
fn acos(y: f64, x: f64) {
    // See `asin`.
    let gap = if x.abs() < 0.5 { 1.0 - x * x } else { (1.0 - x) * (1.0 + x) };
    d[x] = -d[y] / gap.sqrt();
    pole[x] = x.abs() == 1.0;
}

#[adjoint(f64::atan)]
fn atan(y: f64, x: f64) {
    // Past 1e9 the 1 is lost in rounding, and further on `x * x` overflows.
    d[x] = if x.abs() < 1e9 { d[y] / (1.0 + x * x) } else { d[y] / x / x };
}

#[adjoint(f64::atan2)]
fn atan2(y: f64, a: f64, b: f64) {
    // Not over `a * a + b * b`, whose powers leave the range long before the derivatives do.
    let is_steep = a.abs() > b.abs();
    d[a] = d[y] * if is_steep { b / a / (a + b * (b / a)) } else { 1.0 / (b + a * (a / b)) };
    d[b] = -d[y] * if is_steep { 1.0 / (a + b * (b / a)) } else { a / b / (b + a * (a / b)) };
    pole[a] = a == 0.0 && b == 0.0;
    pole[b] = a == 0.0 && b == 0.0;
}

// Hyperbolic functions

#[adjoint(f64::sinh)]
fn sinh(y: f64, x: f64) {
    d[x] = d[y] * x.cosh();
}

#[adjoint(f64::cosh)]
fn cosh(y: f64, x: f64) {
    d[x] = d[y] * x.sinh();
}

#[adjoint(f64::tanh)]
fn tanh(y: f64, x: f64) {
    // `1 - y * y` has cancelled to 0 by x = 20. With `cosh`, the second derivative would be `0 * inf` far out.
    let decay = (-2.0 * x.abs()).exp();
    d[x] = d[y] * if y * y < 0.99 { 1.0 - y * y } else { 4.0 * decay / (1.0 + decay).powi(2) };
}

#[adjoint(f64::asinh)]
fn asinh(y: f64, x: f64) {
    // See `atan`.
    d[x] = d[y] / if x.abs() < 1e9 { (1.0 + x * x).sqrt() } else { x.abs() };
}

#[adjoint(f64::acosh)]
fn acosh(y: f64, x: f64) {
    // `x * x - 1` cancels near 1 and overflows far from it.
    d[x] = d[y] / ((x - 1.0).sqrt() * (x + 1.0).sqrt());
    pole[x] = x == 1.0;
}

#[adjoint(f64::atanh)]
fn atanh(y: f64, x: f64) {
    // See `asin`.
    let gap = if x.abs() < 0.5 { 1.0 - x * x } else { (1.0 - x) * (1.0 + x) };
    d[x] = d[y] / gap;
    pole[x] = x.abs() == 1.0;
}
