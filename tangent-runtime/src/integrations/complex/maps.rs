//! The derivatives of complex functions, as real matrices.

use super::pair::Pair;
use crate::interface::maps::Elementary;
use crate::interface::{AtZero, Number, Quotient, Real, sparse};

/// Lists the matrix that multiplies an operand of `inputs` scalars by `factor / divisor`.
#[inline(always)]
fn multiplication<S: Real>(
    (factor, divisor): (Pair<S>, Option<Pair<S>>),
    inputs: usize,
    entry: impl FnMut(usize, usize, Quotient<S>),
) {
    match divisor {
        None => list(parts(factor).map(Quotient::whole), inputs, entry),
        Some(divisor) if factor.is_moderate() & divisor.is_moderate() => {
            list(parts(factor.over_moderate(divisor)).map(Quotient::whole), inputs, entry);
        }
        Some(divisor) => {
            core::hint::cold_path();
            list(quotient_parts(factor, divisor), inputs, entry);
        }
    }
}

#[inline(always)]
fn parts<S: Real>(Pair(re, im): Pair<S>) -> [S; 3] {
    [re, im, -im]
}

/// Those of a quotient of any size.
#[inline(never)]
fn quotient_parts<S: Real>(factor: Pair<S>, divisor: Pair<S>) -> [Quotient<S>; 3] {
    if divisor.is_zero() {
        return [Quotient::singular(!divisor.vanishes()); 3];
    }
    if divisor.size() == f64::INFINITY {
        return [Quotient::whole(S::of(0.0)); 3];
    }
    let size = S::of(divisor.size());
    parts(factor / divisor.unscaled(size)).map(|part| Quotient::new(part, size, AtZero::Constant))
}

#[inline(always)]
fn list<P: Copy>([re, im, minus_im]: [P; 3], inputs: usize, mut entry: impl FnMut(usize, usize, P)) {
    entry(0, 0, re);
    entry(1, 0, im);
    if inputs == 2 {
        entry(0, 1, minus_im);
        entry(1, 1, re);
    }
}

pub struct Holomorphic(pub Elementary);

sparse!([] Holomorphic, Reads, Reads, Quotient, |this, _, at, _, entry| {
    multiplication(this.0.derivative(Pair::read(at.x[0]), Pair::read(at.y)), 2, entry);
});

/// The functions that only complex numbers have rules for. None reads the library's value, which cancels on the
/// side of the plane where `z` and its root nearly add up to 0.
#[derive(Clone, Copy)]
pub enum Trigonometric {
    Acos,
    Acosh,
    Asin,
    Asinh,
    Atan,
    Atanh,
    Tan,
}

/// `(1 - z²) / scale²`, and a scale that keeps it from overflowing.
fn one_minus_square<S: Real>(z: Pair<S>) -> (Pair<S>, Pair<S>) {
    let scale = S::of(if z.size() > 1e9 { z.size() } else { 1.0 });
    let (Pair(re, im), one) = (z.unscaled(scale), S::of(1.0) / scale);
    // The difference of squares cancels near 1, and the slope of its factors near 0.
    let gap = if re.primal().abs() < 0.5 { one * one - re * re } else { (one - re) * (one + re) };
    (Pair(gap + im * im, S::of(-2.0) * re * im), Pair(scale, S::of(0.0)))
}

sparse!([] Trigonometric, Reads, Skips, Quotient, |this, _, at, _, entry| {
    let (z, one) = (Pair::read(at.x[0]), Pair::of(1.0));
    // On a cut the library's sums leave a positive zero, so that it takes each root from above.
    let derivative = match this {
        Self::Acos | Self::Asin | Self::Asinh => {
            let (gap, scale) = one_minus_square(if matches!(this, Self::Asinh) { z.times_i() } else { z });
            (if matches!(this, Self::Acos) { -one } else { one }, Some(gap.sqrt() * scale))
        }
        Self::Acosh => (one, Some((z + one).sqrt() * (z - one).sqrt())),
        Self::Atan | Self::Atanh => {
            let (gap, scale) = one_minus_square(if matches!(this, Self::Atan) { z.times_i() } else { z });
            (one / scale, Some(gap * scale))
        }
        Self::Tan => Elementary::Tanh.derivative(z.times_i(), one),
    };
    multiplication(derivative, 2, entry);
});

pub struct Product;
sparse!([] Product, Reads, Skips, |_, operand, at, _, entry| {
    let Pair(re, im) = Pair::read(at.x[1 - operand]);
    entry(0, 0, re);
    entry(1, 0, im);
    entry(0, 1, -im);
    entry(1, 1, re);
});

/// Either operand may be real.
pub struct Ratio;
sparse!([] Ratio, Reads, Skips, Quotient, |_, operand, at, sizes, entry| {
    let (a, b) = (Pair::read(at.x[0]), Pair::read(at.x[1]));
    // The library's quotient squares the divisor, and so leaves the range early.
    multiplication((if operand == 0 { Pair::of(1.0) } else { -a / b }, Some(b)), sizes.inputs, entry);
});

/// The exponent may be real.
pub struct Raised;

sparse!([] Raised, Reads, Reads, Quotient, |_, operand, at, sizes, entry| {
    let (base, exponent, y) = (Pair::read(at.x[0]), Pair::read(at.x[1]), Pair::read(at.y));
    let power = exponent.primal();
    let is_fixed = (exponent - Pair::of(power)).vanishes();
    // Each direction that moves the base off the origin lowers the power by one.
    let lowered = power - if base.vanishes() { 0.0 } else { S::DEPTH as f64 };
    let is_whole = exponent.1.primal() == 0.0 && power % 1.0 == 0.0 && (is_fixed || power > S::DEPTH as f64);
    let derivative = match (base.is_zero(), operand) {
        // Not `y / base`: `y` leaves the range first, and the quotient's slope cancels at the power 1.
        (false, 0) => (exponent * base.powc(exponent - Pair::of(1.0)), None),
        (false, _) => (y * base.ln(), None),
        // At the origin, the limits where there are any.
        (true, 0) if is_whole => Elementary::Power(power as i64).derivative(base, y),
        (true, _) if lowered > (1 - operand) as f64 => (Pair::of(0.0), None),
        (true, _) => (y, Some(if is_fixed { base } else { Pair(S::without_known_slope(0.0), base.1) })),
    };
    multiplication(derivative, sizes.inputs, entry);
});

pub struct Conjugate;

sparse!([] Conjugate, Skips, Skips, |_, _, _, _, entry| {
    entry(0, 0, S::of(1.0));
    entry(1, 1, S::of(-1.0));
});

/// Of a complex and a real number, in either order.
pub struct Difference;

sparse!([] Difference, Skips, Skips, |_, operand, _, sizes, entry| {
    (0..sizes.inputs).for_each(|i| entry(i, i, S::of(if operand == 0 { 1.0 } else { -1.0 })));
});

pub struct Angle;

sparse!([] Angle, Reads, Skips, Quotient, |_, _, at, _, entry| {
    // It is the imaginary part of the logarithm.
    multiplication((Pair::of(1.0), Some(Pair::read(at.x[0]))), 2, |k, i, partial| {
        if k == 1 {
            entry(0, i, partial);
        }
    });
});

/// From an angle, after a radius if there is one.
pub struct Polar;

sparse!([] Polar, Reads, Reads, |_, operand, at, _, entry| {
    let (re, im) = match (operand, at.x[1]) {
        (0, &[angle]) => (angle.cos(), angle.sin()),
        _ => (-at.y[1], at.y[0]),
    };
    entry(0, 0, re);
    entry(1, 0, im);
});
