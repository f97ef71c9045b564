//! `exp`, `ln`, `ln_1p`, `tanh`, `sin` and `cos` of many floats at once, for the option `fast_math`.
//!
//! They are thermite's, which picks its instructions at run time. The crate `wide` picks them at compile time, and is then
//! no faster than std. The impls of simdeez conflict with users' own.

use num_traits::Float;

/// Overwrites so many arguments with their results.
pub(super) type Kernel = fn(&mut [f64], usize);

/// With fewer floats, the call costs more than it saves.
#[cfg(feature = "dispatch")]
const FEWEST: usize = 4;

/// The library serves the arguments that pass each test. Any other leaves the whole slice to std.
macro_rules! kernels {
    ($($name:ident = $function:ident, if |$x:ident| $is_served:expr;)*) => {$(
        pub fn $name(floats: &mut [f64], count: usize) {
            let floats = &mut floats[..count];
            #[cfg(feature = "dispatch")]
            if count >= FEWEST {
                let floats = &mut *floats;
                let is_done = thermite::dispatch_dyn!(for<S> |floats: &mut [f64]| -> bool {
                    if !floats.iter().fold(true, |all, &$x| all & ($is_served)) {
                        return false;
                    }
                    // The last four may overlap the others, so they are read before any is overwritten.
                    let tail = floats.len() - 4;
                    let last = f64x4::from_slice(&floats[tail..]);
                    for four in floats[..tail + 3].chunks_exact_mut(4) {
                        f64x4::from_slice(four).$function().copy_to_slice(four);
                    }
                    last.$function().copy_to_slice(&mut floats[tail..]);
                    true
                });
                if is_done {
                    return;
                }
            }
            floats.iter_mut().for_each(|float| *float = Float::$function(*float));
        }
    )*};
}

kernels! {
    vector_exp = exp, if |x| x.abs() <= 708.0;
    vector_ln = ln, if |x| (f64::MIN_POSITIVE..=f64::MAX).contains(&x);
    vector_ln_1p = ln_1p, if |x| (-1.0 + f64::EPSILON..=f64::MAX).contains(&x) & survives_flushing(x);
    vector_tanh = tanh, if |x| survives_flushing(x);
    vector_sin = sin, if |x| (x.abs() <= 1e6) & survives_flushing(x);
    vector_cos = cos, if |x| x.abs() <= 1e6;
}

/// The library may take a subnormal number, or -0.0, for 0.0.
#[cfg(feature = "dispatch")]
#[inline(always)]
fn survives_flushing(x: f64) -> bool {
    (x.abs() >= f64::MIN_POSITIVE) | (x.to_bits() == 0)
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
        let check = |kernel: Kernel, exact: fn(f64) -> f64, floor: f64| {
            for x in arguments() {
                // Beside an argument out of range, any other would go to std too.
                let mut results = [x; 9];
                kernel(&mut results, 9);
                let found = results[0];
                assert!(results.iter().all(|it| it.to_bits() == found.to_bits()), "{x:e}: {results:?}");
                let (expected, units) = (exact(x), found.to_bits().abs_diff(exact(x).to_bits()));
                let allowed = if expected.is_normal() { 8 } else { 0 };
                let is_close = units <= allowed || x.abs() > 1.0 && (found - expected).abs() < floor;
                assert!(is_close || found.is_nan() && expected.is_nan(), "{x:e}: {found:e}, {expected:e}");
            }
        };
        check(vector_exp, f64::exp, 0.0);
        check(vector_ln, f64::ln, 0.0);
        check(vector_ln_1p, f64::ln_1p, 0.0);
        check(vector_tanh, f64::tanh, 0.0);
        check(vector_sin, f64::sin, 1e-24);
        check(vector_cos, f64::cos, 1e-24);
    }

    #[test]
    fn tanh_stays_within_its_range() {
        let mut floats: Vec<f64> = arguments().into_iter().filter(|it| it.is_normal()).collect();
        let count = floats.len();
        vector_tanh(&mut floats, count);
        assert!(floats.iter().all(|it| it.abs() <= 1.0));
    }
}
