//! `exp`, `ln`, `ln_1p` and `tanh` of many floats at once, for the option `fast_math`.
//!
//! simdeez picks the instructions at run time, and hands std every argument that is NaN, infinite or subnormal, or whose
//! result is. It has no vector `ln_1p`, and its `tanh` is scalar below 1, so those two are built on its `exp` and `ln`.

/// Overwrites so many arguments with their results. The slice must reach to the next multiple of 8, as scratch space.
pub(super) type Kernel = fn(&mut [f64], usize);

macro_rules! kernels {
    ($($name:ident = $method:ident;)*) => {$(
        pub fn $name(floats: &mut [f64], count: usize) {
            #[cfg(feature = "vector-math")]
            if count >= vectors::FEWEST {
                return vectors::$method(vectors::padded(floats, count));
            }
            floats[..count].iter_mut().for_each(|float| *float = num_traits::Float::$method(*float));
        }
    )*};
}

kernels! {
    vector_exp = exp;
    vector_ln = ln;
    vector_ln_1p = ln_1p;
    vector_tanh = tanh;
}

#[cfg(feature = "vector-math")]
mod vectors {
    use simdeez::math::SimdMathF64Core;
    use simdeez::prelude::*;

    /// The floats in the widest register.
    const WIDTH: usize = 8;
    /// One vector takes as long as this many calls of std's.
    pub const FEWEST: usize = 6;

    /// Fills the last vector with ones, for which every function takes its quick way.
    #[inline(always)]
    pub fn padded(floats: &mut [f64], count: usize) -> &mut [f64] {
        let floats = &mut floats[..count.next_multiple_of(WIDTH)];
        if let Some(last) = floats.last_chunk_mut::<WIDTH>() {
            let used = (count - 1) % WIDTH;
            *last = core::array::from_fn(|at| if at <= used { last[at] } else { 1.0 });
        }
        floats
    }

    macro_rules! for_each_vector {
        ($($name:ident = $function:ident;)*) => {$(
            #[inline(always)]
            pub fn $name(floats: &mut [f64]) {
                simd_runtime_generate!(
                    fn run(floats: &mut [f64]) {
                        for vector in floats.chunks_exact_mut(S::Vf64::WIDTH) {
                            $function::<S>(S::Vf64::load_from_slice(vector)).copy_to_slice(vector);
                        }
                    }
                );
                run(floats);
            }
        )*};
    }

    for_each_vector! {
        exp = exp_of;
        ln = ln_of;
        ln_1p = ln_1p_of;
        tanh = tanh_of;
    }

    #[inline(always)]
    fn exp_of<S: Simd>(x: S::Vf64) -> S::Vf64 {
        x.exp_u35()
    }

    #[inline(always)]
    fn ln_of<S: Simd>(x: S::Vf64) -> S::Vf64 {
        x.ln_u35()
    }

    /// `ln(u) / (u - 1)` changes slowly, so it does not matter that `u` has lost the last bits of `x`.
    #[inline(always)]
    fn ln_1p_of<S: Simd>(x: S::Vf64) -> S::Vf64 {
        let [one, infinity] = [S::Vf64::set1(1.0), S::Vf64::set1(f64::INFINITY)];
        let u = one + x;
        (u.cmp_eq(one) | u.cmp_eq(infinity)).blendv(x * (u.ln_u35() / (u - one)), x)
    }

    /// It is `(1 - u) / (1 + u)` for `u = exp(y)`. Where `1 - u` cancels, the factor `y / ln(u)` undoes the rounding of `u`.
    #[inline(always)]
    fn tanh_of<S: Simd>(x: S::Vf64) -> S::Vf64 {
        let [one, two, limit] = [S::Vf64::set1(1.0), S::Vf64::set1(2.0), S::Vf64::set1(20.0)];
        // Beyond the limit the result rounds to 1. A NaN passes.
        let y = x.abs().cmp_gt(limit).blendv(x.abs(), limit) * S::Vf64::set1(-2.0);
        let u = y.exp_u35();
        let (is_near, gap) = (u.cmp_gt(S::Vf64::set1(0.5)), (one - u) * y);
        let size = is_near.blendv(one - u, gap) / is_near.blendv(one + u, two * u.ln_u35() - gap);
        u.cmp_eq(one).blendv(size | (x & S::Vf64::set1(-0.0)), x)
    }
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
        let all = sizes.chain(dense).chain(near_one).chain([f64::MAX, f64::INFINITY, f64::NAN]);
        let mut all: Vec<f64> = all.flat_map(|it| [it, -it]).collect();
        all.resize(all.len().next_multiple_of(8), 0.0);
        all
    }

    #[test]
    fn each_kernel_is_within_a_few_units_of_std() {
        let check = |kernel: Kernel, exact: fn(f64) -> f64| {
            let mut results = arguments();
            kernel(&mut results, arguments().len());
            for (x, found) in arguments().into_iter().zip(results) {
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
    }

    #[test]
    fn tanh_stays_within_its_range() {
        let mut results = arguments();
        vector_tanh(&mut results, arguments().len());
        assert!(results.iter().all(|it| it.abs() <= 1.0 || it.is_nan()));
    }
}
