//! Loops that optimised backward sweeps call.

use crate::support::wide::LANES;
use crate::values::scalar::Scalar;
use num_traits::Float;

/// The sum of `term(0)` to `term(count - 1)`, as several partial sums that do not wait for each other.
#[inline(always)]
pub fn sum_in_lanes<T: Float>(count: usize, term: impl Fn(usize) -> T) -> T {
    let mut lanes = [T::neg_zero(); LANES];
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

/// Adds `term(0)` to `term(count - 1)` to `total`, in that order. The terms go through a buffer, so that they are computed in
/// lanes while the additions wait for each other.
#[inline(always)]
pub fn sum_in_order<T: Float>(mut total: T, count: usize, term: impl Fn(usize) -> T) -> T {
    const BLOCK: usize = 64;
    let mut next = 0;
    if count >= BLOCK {
        let mut terms = [T::zero(); BLOCK];
        while next <= count - BLOCK {
            for (offset, buffered) in terms.iter_mut().enumerate() {
                *buffered = term(next + offset);
            }
            total = terms.iter().fold(total, |sum, &buffered| sum + buffered);
            next += BLOCK;
        }
    }
    (next..count).fold(total, |sum, index| sum + term(index))
}

/// Like [`sum_in_lanes`] for the first parts of `terms`. Each second part is added to its element of `run`.
#[inline(always)]
pub fn sum_beside<T: Float, U: Float>(run: &mut [U], terms: impl Fn(usize) -> (T, U)) -> T {
    let (mut lanes, count) = ([T::neg_zero(); LANES], run.len());
    for next in (0..count / LANES).map(|chunk| chunk * LANES) {
        // From the last, whose bounds checks then stand for the others'.
        let [d, c, b, a] = [terms(next + 3), terms(next + 2), terms(next + 1), terms(next)];
        let (pairs, elements) = ([a, b, c, d], &mut run[next..next + LANES]);
        for lane in 0..LANES {
            lanes[lane] = lanes[lane] + pairs[lane].0;
            elements[lane] = elements[lane] + pairs[lane].1;
        }
    }
    let [a, b, c, d] = lanes;
    let mut sum = (a + c) + (b + d);
    // A fixed bound has LLVM unroll the rest.
    for offset in 0..LANES - 1 {
        let index = count / LANES * LANES + offset;
        let Some(element) = run.get_mut(index) else { break };
        let (term, addend) = terms(index);
        (sum, *element) = (sum + term, *element + addend);
    }
    sum
}

/// The inner sums of this iteration of a loop and of the next few, which were computed together.
pub struct JammedSums<T> {
    sums: Option<[T; LANES]>,
    taken: usize,
}

impl<T: Copy> JammedSums<T> {
    #[inline(always)]
    pub const fn empty() -> Self {
        JammedSums { sums: None, taken: LANES }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.taken == LANES
    }

    #[inline(always)]
    pub fn fill(&mut self, sums: [T; LANES]) {
        *self = JammedSums { sums: Some(sums), taken: 0 };
    }

    #[inline(always)]
    pub fn take(&mut self) -> Option<T> {
        let sum = *self.sums.as_ref()?.get(self.taken)?;
        self.taken += 1;
        Some(sum)
    }
}

/// The slope of `tanh` at `x`, given its value there, as in its template.
#[inline(always)]
pub fn sech_squared<T: Scalar>(x: T, tanh: T) -> T {
    if tanh * tanh < T::literal(0.99) { T::one() - tanh * tanh } else { sech_squared_in_tail(x) }
}

/// The difference has cancelled to 0 by x = 20. Inlined, this would have a vector loop call `exp` for every element.
#[cold]
#[inline(never)]
fn sech_squared_in_tail<T: Scalar>(x: T) -> T {
    let decay = (T::literal(-2.0) * x.abs()).exp();
    T::literal(4.0) * decay / (T::one() + decay).powi(2)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_element_gets_its_own_addend() {
        for count in 0..10 {
            let mut run = [1.0; 10];
            let sum = super::sum_beside(&mut run[..count], |index| (f64::from(1 << index), index as f64));
            assert_eq!(sum, f64::from((1 << count) - 1));
            assert_eq!(
                run,
                core::array::from_fn(|index| if index < count { 1.0 + index as f64 } else { 1.0 })
            );
        }
    }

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
