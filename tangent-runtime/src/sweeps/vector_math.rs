//! `exp`, `ln`, `ln_1p`, `tanh`, `sin` and `cos` of many floats at once, for the option `fast_math`.
//!
//! The formulas have no branches, so LLVM vectorises them for the registers that [`wide`] picks. The crate `wide` picks
//! its instructions at compile time, and is then no faster than std. The impls of simdeez conflict with users' own. Thermite is
//! a quarter faster, but would add 14 crates and 19 seconds to every user's first release build.

use crate::support::wide::wide;
use core::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI, LOG2_E};
use core::hint::select_unpredictable as select;
use num_traits::Float;

/// Overwrites so many arguments with their results.
pub(super) type Kernel = fn(&mut [f64], usize);

/// With fewer floats, the call costs more than it saves.
const FEWEST: usize = 6;

/// Each formula holds for the arguments in its range. Any other, and NaN, leaves the whole slice to std.
macro_rules! kernels {
    ($($name:ident = $function:ident, from $least:expr, to $most:expr;)*) => {$(
        pub fn $name(floats: &mut [f64], count: usize) {
            let floats = &mut floats[..count];
            let is_done = count >= FEWEST && wide(#[inline(always)] || {
                let is_in_range = floats.iter().fold(true, |all, &x| all & ($least..=$most).contains(&x));
                if is_in_range {
                    for float in &mut *floats {
                        *float = $function(*float);
                    }
                }
                is_in_range
            });
            if !is_done {
                floats.iter_mut().for_each(|float| *float = Float::$function(*float));
            }
        }
    )*};
}

kernels! {
    vector_exp = exp, from -708.0, to 709.0;
    vector_ln = ln, from f64::MIN_POSITIVE, to f64::MAX;
    vector_ln_1p = ln_1p, from -1.0 + f64::EPSILON, to f64::MAX;
    vector_tanh = tanh, from f64::NEG_INFINITY, to f64::INFINITY;
    vector_sin = sin, from -1e6, to 1e6;
    vector_cos = cos, from -1e6, to 1e6;
}

/// `ln 2` in two parts. The first has so few bits that its products with exponents are exact.
const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
/// A sum with this is rounded to a whole number, which stands in its last bits.
const ROUNDER: f64 = (3_u64 << (FRACTION_BITS - 1)) as f64;

/// The even and the odd terms do not wait for each other.
#[inline(always)]
fn polynomial<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    let (square, mut even, mut odd) = (x * x, coefficients[N - 2], coefficients[N - 1]);
    for pair in (0..N / 2 - 1).rev() {
        (even, odd) = (even * square + coefficients[2 * pair], odd * square + coefficients[2 * pair + 1]);
    }
    even + odd * x
}

/// A power of two and a small `rest`, such that `exp(x)` is `power * (1 + rest)`.
#[inline(always)]
fn split_exp(x: f64) -> (f64, f64) {
    /// Taylor's series from the square on, which reaches the last bit up to `ln 2 / 2`.
    const SERIES: [f64; 12] = {
        let (mut terms, mut at) = ([0.5; 12], 1);
        while at < terms.len() {
            terms[at] = terms[at - 1] / (at + 2) as f64;
            at += 1;
        }
        terms
    };
    let rounded = x * LOG2_E + ROUNDER;
    let exponent = rounded - ROUNDER;
    let r = x - exponent * LN_2[0] - exponent * LN_2[1];
    let power = f64::from_bits((rounded.to_bits() << FRACTION_BITS).wrapping_add(1.0_f64.to_bits()));
    (power, r + r * r * polynomial(r, SERIES))
}

#[inline(always)]
fn exp(x: f64) -> f64 {
    let (power, rest) = split_exp(x);
    power * (1.0 + rest)
}

/// With `x` as a power of two times `m` near 1, `ln m` is `2 atanh(s)` for `s = (m - 1) / (m + 1)`.
#[inline(always)]
fn ln(x: f64) -> f64 {
    const SERIES: [f64; 10] = {
        let (mut terms, mut at) = ([0.0; 10], 0);
        while at < terms.len() {
            terms[at] = 2.0 / (2 * at + 3) as f64;
            at += 1;
        }
        terms
    };
    let one = 1.0_f64.to_bits();
    let biased = (x.to_bits() + (one - FRAC_1_SQRT_2.to_bits())) >> FRACTION_BITS;
    let m = f64::from_bits(x.to_bits().wrapping_sub(biased << FRACTION_BITS).wrapping_add(one));
    let exponent = f64::from_bits(ROUNDER.to_bits() + biased) - (ROUNDER + (one >> FRACTION_BITS) as f64);
    let s = (m - 1.0) / (m + 1.0);
    exponent * LN_2[0] + (2.0 * s + (s * (s * s) * polynomial(s * s, SERIES) + exponent * LN_2[1]))
}

/// `ln(u) / (u - 1)` changes slowly, so it does not matter that `u` has lost the last bits of `x`.
#[inline(always)]
fn ln_1p(x: f64) -> f64 {
    let u = 1.0 + x;
    select(u == 1.0, x, ln(u) * (x / (u - 1.0)))
}

#[inline(always)]
fn tanh(x: f64) -> f64 {
    /// From here on the result rounds to 1.
    const LIMIT: f64 = 20.0;
    let (power, rest) = split_exp(-2.0 * select(x.abs() < LIMIT, x.abs(), LIMIT));
    let exp_m1 = power * rest + (power - 1.0);
    (exp_m1 / (2.0 + exp_m1)).copysign(x)
}

/// The sine of `x` plus so many quarter turns.
#[inline(always)]
fn turned_sine(x: f64, quarters: u64) -> f64 {
    /// `π / 2` in three parts. The products of the first two with a whole number below 2^20 are exact.
    const QUARTER: [f64; 3] =
        [1.570_796_326_734_125_6, 6.077_100_506_303_966e-11, 2.022_266_248_795_950_6e-21];
    /// Every other term of Taylor's series, from this power on. They reach the last bit up to `π / 4`.
    const fn series(first: usize) -> [f64; 8] {
        let (mut terms, mut term, mut at) = ([0.0; 8], 1.0, 0);
        while at < terms.len() {
            term /= -(((first + 2 * at) * (first + 2 * at - 1)) as f64);
            terms[at] = term;
            at += 1;
        }
        terms
    }
    let rounded = x * FRAC_2_PI + ROUNDER;
    let (turns, quadrant) = (rounded - ROUNDER, rounded.to_bits().wrapping_add(quarters));
    let r = x - turns * QUARTER[0] - turns * QUARTER[1] - turns * QUARTER[2];
    let sine = r * (1.0 + r * r * polynomial(r * r, const { series(3) }));
    let cosine = 1.0 + r * r * polynomial(r * r, const { series(2) });
    f64::from_bits(select(quadrant & 1 == 0, sine, cosine).to_bits() ^ (quadrant & 2) << 62)
}

#[inline(always)]
fn sin(x: f64) -> f64 {
    turned_sine(x, 0)
}

#[inline(always)]
fn cos(x: f64) -> f64 {
    turned_sine(x, 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;

    /// Both signs of every size, the neighbourhoods where a method changes, and the special values.
    fn arguments() -> Vec<f64> {
        let sizes = (-1074..1024).flat_map(|power| [1.0, 1.3, 1.9].map(|it| it * f64::from(power).exp2()));
        let dense = (0..8000).map(|at| f64::from(at) * 5e-4).chain((0..8000).map(|at| f64::from(at) * 0.1));
        let near_one = (1..54).flat_map(|power| [1.0, -1.0].map(|it| 1.0 + it * f64::from(-power).exp2()));
        let zeros = (0..700_000).step_by(97).map(|at| f64::from(at) * core::f64::consts::FRAC_PI_2);
        let all = sizes.chain(dense).chain(near_one).chain(zeros).chain([f64::MAX, f64::INFINITY, f64::NAN]);
        all.flat_map(|it| [it, -it]).collect()
    }

    #[test]
    fn each_kernel_is_within_a_few_units_of_std() {
        let check = |kernel: Kernel, exact: fn(f64) -> f64| {
            for x in arguments() {
                // Beside an argument out of range, any other would go to std too.
                let mut results = [x; FEWEST + 3];
                kernel(&mut results, FEWEST + 3);
                let found = results[0];
                let (expected, units) = (exact(x), found.to_bits().abs_diff(exact(x).to_bits()));
                let allowed = if expected.is_normal() { 8 } else { 0 };
                assert!(
                    units <= allowed || found.is_nan() && expected.is_nan(),
                    "{x:e}: {found:e}, {expected:e}"
                );
            }
        };
        check(vector_exp, f64::exp);
        check(vector_ln, f64::ln);
        check(vector_ln_1p, f64::ln_1p);
        check(vector_tanh, f64::tanh);
        check(vector_sin, f64::sin);
        check(vector_cos, f64::cos);
    }

    #[test]
    fn tanh_stays_within_its_range() {
        assert!(arguments().into_iter().all(|it| tanh(it).abs() <= 1.0));
    }
}
