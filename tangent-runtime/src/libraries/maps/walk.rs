//! Visits the indices of an array in row-major order, along with their positions in `N` other lists.

use smallvec::SmallVec;

/// Visits the indices of an array, last index fastest, with their positions in `N` lists.
pub struct Walk<const N: usize> {
    start: [usize; N],
    /// Each axis's length and strides, outermost first.
    axes: Axes<N>,
}

type Axes<const N: usize> = SmallVec<[(usize, [isize; N]); 2]>;

impl<const N: usize> Walk<N> {
    /// From the first positions, and the length and the strides of each axis, outermost first.
    pub fn new(start: [usize; N], axes: impl IntoIterator<Item = (usize, [isize; N])>) -> Self {
        let mut merged = Axes::<N>::new();
        for (len, strides) in axes.into_iter().filter(|&(len, _)| len != 1) {
            match merged.last_mut() {
                Some(outer) if outer.1 == strides.map(|stride| stride.wrapping_mul(len as isize)) => {
                    *outer = (outer.0 * len, strides);
                }
                _ => merged.push((len, strides)),
            }
        }
        Walk { start, axes: merged }
    }

    /// Calls `visit` with the count of earlier visits, and the positions.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize, [usize; N])) {
        let moved = |from: [usize; N], by: usize, strides: [isize; N]| -> [usize; N] {
            core::array::from_fn(|n| from[n].wrapping_add_signed(by as isize * strides[n]))
        };
        let (&(len, strides), outer) = self.axes.split_last().unwrap_or((&const { (1, [0; N]) }, &[]));
        for line in 0..outer.iter().map(|&(len, _)| len).product() {
            let (mut first, mut rest) = (self.start, line);
            for &(len, strides) in outer.iter().rev() {
                (first, rest) = (moved(first, rest % len, strides), rest / len);
            }
            // The same loop, but one that LLVM can vectorise.
            if strides == [1; N] {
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
    pub fn broadcast(shapes: [&[usize]; N]) -> Self {
        if shapes.iter().all(|shape| shape.iter().eq(shapes[0])) {
            return Walk::new([0; N], [(shapes[0].iter().product(), [1; N])]);
        }
        let rank = shapes.iter().map(|shape| shape.len()).max().unwrap_or(0);
        let axis = |from_end: usize| {
            let own = shapes.map(|shape| {
                let axes = shape.iter().copied().zip(strides(shape));
                axes.rev().nth(from_end).filter(|&(len, _)| len != 1)
            });
            let len = own.iter().flatten().next().map_or(1, |&(len, _)| len);
            (len, own.map(|axis| axis.map_or(0, |(_, stride)| stride)))
        };
        Walk::new([0; N], (0..rank).rev().map(axis))
    }
}
