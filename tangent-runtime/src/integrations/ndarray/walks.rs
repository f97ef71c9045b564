//! How the elements of one array lie among those of another.

use super::ndarray::*;
use crate::integrations::axes::{Gather, Overwrite};
use crate::interface::forms::Pooled;
use crate::interface::maps::{Sums, Walk, strides};

/// One entry for each axis.
type Axes<T> = smallvec::SmallVec<[T; 3]>;

/// Where a part starts in the logical order of the whole, and its axes' lengths and strides there.
pub struct Part {
    start: usize,
    axes: Axes<(usize, isize)>,
}

impl Part {
    pub fn whole(shape: &[usize]) -> Part {
        Part { start: 0, axes: shape.iter().copied().zip(strides(shape)).collect() }
    }

    /// The elements at one index along an axis. Both are for the library to check.
    pub fn at(shape: &[usize], Axis(axis): Axis, index: usize) -> Part {
        let mut part = Part::whole(shape);
        if axis < shape.len() {
            part.start = index.wrapping_mul(part.axes.remove(axis).1 as usize);
        }
        part
    }

    pub fn permuted(shape: &[usize], order: impl IntoIterator<Item = usize>) -> Part {
        let whole = Part::whole(shape);
        Part { start: 0, axes: order.into_iter().filter_map(|axis| whole.axes.get(axis).copied()).collect() }
    }

    /// How an owned array lies in the `Vec` that it was made from.
    pub fn in_memory<S: Data, D: Dimension>(array: &ArrayBase<S, D>) -> Part {
        let axes: Axes<_> = array.shape().iter().copied().zip(array.strides().iter().copied()).collect();
        let backwards = axes.iter().filter(|axis| axis.1 < 0);
        Part {
            start: backwards.map(|&(len, stride)| len.saturating_sub(1) * stride.unsigned_abs()).sum(),
            axes,
        }
    }

    /// An array of this shape, repeated to fill `target`.
    pub fn broadcast(shape: &[usize], target: &[usize]) -> Part {
        let mut own = Part::whole(shape).axes;
        let stride = |&len| (len, own.pop().filter(|own| own.0 != 1).map_or(0, |own| own.1));
        let mut axes: Axes<_> = target.iter().rev().map(stride).collect();
        axes.reverse();
        Part { start: 0, axes }
    }

    pub fn gather(self) -> Gather {
        Gather(Walk::new([self.start], self.axes.into_iter().map(|(len, stride)| (len, [stride]))))
    }

    /// With an array of this shape, which is broadcast.
    pub fn overwrite(self, source: &[usize]) -> Overwrite {
        let shape: Axes<usize> = self.axes.iter().map(|axis| axis.0).collect();
        let axes = self.axes.into_iter().zip(Part::broadcast(source, &shape).axes);
        Overwrite(Walk::new([self.start, 0], axes.map(|((len, to), (_, from))| (len, [to, from]))))
    }
}

/// The sums along an axis, each divided by `divisor`.
pub fn sums(shape: &[usize], Axis(axis): Axis, divisor: usize) -> Sums {
    let kept: Axes<usize> =
        shape.iter().enumerate().map(|(at, &len)| if at == axis { 1 } else { len }).collect();
    let axes = shape.iter().zip(strides(&kept)).enumerate();
    Sums(
        Walk::new([0], axes.map(|(at, (&len, stride))| (len, [if at == axis { 0 } else { stride }]))),
        1.0 / divisor as f64,
    )
}

pub fn address<T>(element: &T) -> usize {
    core::ptr::from_ref(element).addr()
}

/// The order in which the library visits elements depends on their layout. `rehearse` lists their addresses in it.
pub fn order<T, D: Dimension>(
    array: ArrayView<T, D>,
    rehearse: impl FnOnce(&ArrayView<T, D>, &mut Pooled<usize>),
) -> Option<Pooled<usize>> {
    if array.is_standard_layout() {
        return None;
    }
    let mut visited = Pooled::with_capacity(array.len());
    rehearse(&array, &mut visited);
    // Stable, since a broadcast repeats addresses.
    let sorted = |addresses: Pooled<usize>| {
        let mut positions: Pooled<usize> = (0..addresses.len()).collect();
        positions.sort_by_key(|&at| addresses[at]);
        positions
    };
    let mut order = Pooled::repeated(0, visited.len());
    let logical = sorted(array.iter().map(address).collect());
    sorted(visited).into_iter().zip(logical).for_each(|(call, position)| order[call] = position);
    Some(order)
}
