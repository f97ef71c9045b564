//! Loops that optimised backward sweeps call.

use crate::scalar::Scalar;
use num_traits::Float;

pub(crate) const LANES: usize = 4;

/// The sum of `term(0)` to `term(count - 1)`, as several partial sums that do not wait for each other.
#[inline(always)]
pub fn sum_in_lanes<T: Float>(count: usize, term: impl Fn(usize) -> T) -> T {
    let mut lanes = [T::zero(); LANES];
    let mut next = 0;
    while count - next >= LANES {
        for (offset, lane) in lanes.iter_mut().enumerate() {
            *lane = *lane + term(next + offset);
        }
        next += LANES;
    }
    let [a, b, c, d] = lanes;
    (next..count).fold((a + c) + (b + d), |sum, index| sum + term(index))
}

/// The inner sums of this iteration of a loop and of the next few, which were computed together.
pub struct Ahead<T> {
    sums: Option<[T; LANES]>,
    taken: usize,
}

impl<T: Copy> Ahead<T> {
    #[inline(always)]
    pub const fn empty() -> Self {
        Ahead { sums: None, taken: LANES }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.taken == LANES
    }

    #[inline(always)]
    pub fn fill(&mut self, sums: [T; LANES]) {
        *self = Ahead { sums: Some(sums), taken: 0 };
    }

    #[inline(always)]
    pub fn take(&mut self) -> Option<T> {
        let sum = *self.sums.as_ref()?.get(self.taken)?;
        self.taken += 1;
        Some(sum)
    }
}

/// `reached` without a branch, for vector loops.
#[inline(always)]
pub fn masked<T: Scalar>(seed: T, contribution: T) -> T {
    core::hint::select_unpredictable(seed == T::zero(), T::zero(), contribution)
}

/// The slope of `tanh` at `x`, given its value there, as in its template.
#[inline(always)]
pub fn sech_squared<T: Scalar>(x: T, tanh: T) -> T {
    if tanh * tanh < T::literal(0.99) {
        return T::one() - tanh * tanh;
    }
    // The difference has cancelled to 0 by x = 20.
    let decay = (T::literal(-2.0) * x.abs()).exp();
    T::literal(4.0) * decay / (T::one() + decay).powi(2)
}

/// Runs a sweep that is compiled twice, for the target and for AVX2, as the processor allows. Rust never fuses or
/// regroups float operations, so both give the same bits.
#[cfg_attr(
    all(feature = "dispatch", target_arch = "x86_64"),
    multiversion::multiversion(targets("x86_64+avx+avx2"))
)]
#[inline]
pub fn wide<R, Sweep: FnOnce() -> R>(sweep: Sweep) -> R {
    sweep()
}

/// Whether a callee's slices are long enough for [`wide`] to be worth a call.
#[inline(always)]
pub fn is_long<const N: usize>(lengths: [usize; N]) -> bool {
    lengths.into_iter().any(|length| length >= 64)
}

#[inline(always)]
pub fn wide_if<R>(is_long: bool, sweep: impl FnOnce() -> R) -> R {
    if is_long && cfg!(all(feature = "dispatch", target_arch = "x86_64")) { wide(sweep) } else { sweep() }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_term_is_added_once() {
        for count in 0..10 {
            assert_eq!(
                super::sum_in_lanes(count, |index| f64::from(1 << index)),
                f64::from((1 << count) - 1)
            );
        }
    }
}
