//! Visits the indices of an array in row-major order, along with their positions in `N` other lists.

use smallvec::SmallVec;

/// Visits the indices of an array, last index fastest, with their positions in `N` lists.
pub struct Walk<const N: usize> {
    start: [usize; N],
    /// The length and the strides of each axis but the last, outermost first.
    outer: Axes<N>,
    line: (usize, [isize; N]),
}

/// A vector loop takes longer to set up than a shorter line takes.
const SHORT_LINE: usize = 8;

type Axes<const N: usize> = SmallVec<[(usize, [isize; N]); 2]>;

impl<const N: usize> Walk<N> {
    /// From the first positions, and the length and the strides of each axis, outermost first.
    #[inline(always)]
    pub fn new(start: [usize; N], axes: impl IntoIterator<Item = (usize, [isize; N])>) -> Self {
        let (mut merged, mut last) = (Axes::<N>::new(), (1, [0; N]));
        for (len, strides) in axes.into_iter().filter(|&(len, _)| len != 1) {
            if last.0 != 1 && last.1 != strides.map(|stride| stride.wrapping_mul(len as isize)) {
                merged.push(last);
                last.0 = 1;
            }
            last = (last.0 * len, strides);
        }
        Walk { start, outer: merged, line: last }
    }

    /// Calls `visit` with the count of earlier visits, and the positions.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize, [usize; N])) {
        let moved = |from: [usize; N], by: usize, strides: [isize; N]| -> [usize; N] {
            core::array::from_fn(|n| from[n].wrapping_add_signed(by as isize * strides[n]))
        };
        let ((len, strides), outer) = (self.line, &self.outer[..]);
        for line in 0..outer.iter().map(|&(len, _)| len).product() {
            let (mut first, mut rest) = (self.start, line);
            if let [outermost, middle @ ..] = outer {
                for &(len, strides) in middle.iter().rev() {
                    (first, rest) = (moved(first, rest % len, strides), rest / len);
                }
                first = moved(first, rest, outermost.1);
            }
            // The same loop, but one that LLVM can vectorise.
            if strides == [1; N] && len >= SHORT_LINE {
                (0..len).for_each(|step| visit(line * len + step, first.map(|at| at + step)));
            } else {
                (0..len).for_each(|step| visit(line * len + step, moved(first, step, strides)));
            }
        }
    }
}

/// The strides of a row-major list of this shape.
pub fn strides(shape: &[usize]) -> impl DoubleEndedIterator<Item = isize> + ExactSizeIterator {
    (0..shape.len()).map(|axis| shape[axis + 1..].iter().product::<usize>() as isize)
}

impl<const N: usize> Walk<N> {
    /// Over the shape that all of `shapes` broadcast to: axes align at the end, and those of length 1 repeat.
    #[inline]
    pub fn broadcast(shapes: [&[usize]; N]) -> Self {
        if shapes.iter().all(|shape| shape.iter().eq(shapes[0])) {
            return Walk::new([0; N], [(shapes[0].iter().product(), [1; N])]);
        }
        let rank = shapes.iter().map(|shape| shape.len()).max().unwrap_or(0);
        let axis = |from_end: usize| {
            let (mut len, mut strides) = (1, [0; N]);
            for (shape, stride) in shapes.iter().zip(&mut strides) {
                if let Some(at) = shape.len().checked_sub(from_end + 1).filter(|&at| shape[at] != 1) {
                    (len, *stride) = (shape[at], shape[at + 1..].iter().product::<usize>() as isize);
                }
            }
            (len, strides)
        };
        Walk::new([0; N], (0..rank).rev().map(axis))
    }
}
