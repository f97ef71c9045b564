//! What a loop over a value of unknown type may count on.

use crate::support::ranges::{Integer, inclusive_len, range_len};
use alloc::{boxed::Box, collections::VecDeque, rc::Rc, vec::Vec};
use core::ops::{Range, RangeInclusive};

/// A type whose iterators visit the elements `0..len` in order.
#[diagnostic::on_unimplemented(
    message = "derivatives cannot follow an iteration over `{Self}`",
    label = "not a slice, array, `Vec` or `VecDeque`",
    note = "iterate over a slice of its elements",
    note = "if you mean to drop the derivative, wrap the value in `tangent::constant(..)`"
)]
pub trait Sequence {
    fn sequence_len(&self) -> usize;
}

macro_rules! sequences {
    ($([$($generics:tt)*] $type:ty => $len:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Sequence for $type {
            #[inline(always)]
            fn sequence_len(&self) -> usize {
                $len(self)
            }
        }
    )*};
}

sequences! {
    [T] [T] => <[T]>::len;
    [T, const N: usize] [T; N] => <[T]>::len;
    [T] Vec<T> => Vec::len;
    [T: Integer] Range<T> => |range: &Range<T>| range_len(range.start, range.end);
    [T: Integer] RangeInclusive<T> => |range: &RangeInclusive<T>| inclusive_len(*range.start(), *range.end());
    [T] VecDeque<T> => VecDeque::len;
    [S: Sequence + ?Sized] &S => S::sequence_len;
    [S: Sequence + ?Sized] &mut S => S::sequence_len;
    [S: Sequence + ?Sized] Box<S> => S::sequence_len;
    [S: Sequence + ?Sized] Rc<S> => S::sequence_len;
}

#[cfg(target_has_atomic = "ptr")]
sequences! {
    [S: Sequence + ?Sized] alloc::sync::Arc<S> => S::sequence_len;
}

#[inline(always)]
pub fn sequence_len<S: Sequence + ?Sized>(sequence: &S) -> usize {
    sequence.sequence_len()
}

/// A step of `min_by_key`: whether `key` is the first of the least so far, and so is kept.
#[inline(always)]
pub fn keeps_least<K: Ord>(least: &mut Option<K>, key: K) -> bool {
    let is_least = least.as_ref().is_none_or(|least| *least > key);
    if is_least {
        *least = Some(key);
    }
    is_least
}

/// A step of `max_by_key`, which keeps the last of equal keys.
#[inline(always)]
pub fn keeps_greatest<K: Ord>(greatest: &mut Option<K>, key: K) -> bool {
    let is_greatest = greatest.as_ref().is_none_or(|greatest| *greatest <= key);
    if is_greatest {
        *greatest = Some(key);
    }
    is_greatest
}

/// The elements of a sequence that is being consumed. Each can be had once, from the outside inward.
pub struct Items<I> {
    rest: I,
    len: usize,
    /// The positions that `rest` still holds are `front..back`.
    front: usize,
    back: usize,
}

#[inline(always)]
pub fn items<S: Sequence + IntoIterator>(sequence: S) -> Items<S::IntoIter> {
    let len = sequence.sequence_len();
    Items { rest: sequence.into_iter(), len, front: 0, back: len }
}

const OUT_OF_ORDER: &str = "tangent: an element was consumed twice; this is a bug in the generated code";

impl<I: Iterator> Items<I> {
    /// The length before any element was taken.
    #[inline(always)]
    #[allow(clippy::len_without_is_empty)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn at(&mut self, position: usize) -> I::Item {
        let skipped = position.checked_sub(self.front).expect(OUT_OF_ORDER);
        self.front = position + 1;
        self.rest.nth(skipped).expect(OUT_OF_ORDER)
    }

    #[inline(always)]
    pub fn at_back(&mut self, position: usize) -> I::Item
    where
        I: DoubleEndedIterator,
    {
        let skipped = self.back.checked_sub(position + 1).expect(OUT_OF_ORDER);
        self.back = position;
        self.rest.nth_back(skipped).expect(OUT_OF_ORDER)
    }
}

/// The sum of no terms.
#[inline(always)]
pub fn empty_sum<V: core::iter::Sum>() -> V {
    core::iter::empty::<V>().sum()
}

/// Makes rustc confirm the length of an array.
#[inline(always)]
pub fn has_len<T, const N: usize>(_: &[T; N]) {}

/// Makes room for `more` elements, if there is that much: the loop that pushes them may panic sooner.
#[inline(always)]
pub fn make_room<T>(elements: &mut Vec<T>, more: usize) {
    if elements.capacity() == 0 && more <= MAX_AT_ONCE {
        *elements = Vec::with_capacity(more);
    } else {
        let _ = elements.try_reserve(more);
    }
}

/// So few elements surely fit in memory. An allocation that cannot fail is inlined.
const MAX_AT_ONCE: usize = 1 << 16;

/// Adds `more` elements, which a loop is about to overwrite.
#[inline(always)]
pub fn lengthen<T: Copy>(elements: &mut Vec<T>, more: usize, filler: T) {
    make_room(elements, more);
    elements.extend(core::iter::repeat_n(filler, more));
}
