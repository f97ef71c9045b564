//! Which of std's unstable marker traits a constant iterator has. They decide whether `zip` and `take` ask for an item
//! past the end, and cannot be named outside std. The compiler's `specialization.rs` has the same rules for its own adaptors.

use crate::adjoint::probe::Probe;
use alloc::{collections::vec_deque, vec};
use core::{array, iter, ops, option, slice, str};

/// `TrustedRandomAccess`, its weaker `NoCoerce` form, and `TrustedLen`.
#[derive(Clone, Copy)]
pub struct Markers {
    pub random_access: bool,
    pub indexable: bool,
    pub trusted_len: bool,
}

impl Markers {
    const ALL: Markers = Markers { random_access: true, indexable: true, trusted_len: true };
    const NONE: Markers = Markers { random_access: false, indexable: false, trusted_len: false };

    const fn len_only(self) -> Markers {
        Markers { trusted_len: self.trusted_len, ..Markers::NONE }
    }

    const fn after_skip(self) -> Markers {
        Markers { trusted_len: self.random_access, ..self }
    }

    const fn and(self, other: Markers) -> Markers {
        Markers {
            random_access: self.random_access && other.random_access,
            indexable: self.indexable && other.indexable,
            trusted_len: self.trusted_len && other.trusted_len,
        }
    }

    const fn of_owned<T>() -> Markers {
        Markers { random_access: false, indexable: !core::mem::needs_drop::<T>(), trusted_len: true }
    }
}

/// An iterator of std's that may have some.
pub trait Marked {
    const MARKERS: Markers;
}

macro_rules! marked {
    ($([$($generics:tt)*] $type:ty => $markers:expr;)*) => {$(
        impl<$($generics)*> Marked for $type {
            const MARKERS: Markers = $markers;
        }
    )*};
}

marked! {
    [T] ops::Range<T> => Markers::ALL;
    [T] slice::Iter<'_, T> => Markers::ALL;
    [T] slice::IterMut<'_, T> => Markers::ALL;
    [T] slice::Windows<'_, T> => Markers::ALL;
    [T] slice::Chunks<'_, T> => Markers::ALL;
    [T] slice::ChunksMut<'_, T> => Markers::ALL;
    [T] slice::ChunksExact<'_, T> => Markers::ALL;
    [T] slice::ChunksExactMut<'_, T> => Markers::ALL;
    [T] slice::RChunks<'_, T> => Markers::ALL;
    [T] slice::RChunksExact<'_, T> => Markers::ALL;
    [T] vec_deque::Iter<'_, T> => Markers::ALL;
    [T] vec_deque::IterMut<'_, T> => Markers::ALL;
    [] str::Bytes<'_> => Markers::ALL;
    [T] vec::IntoIter<T> => Markers::of_owned::<T>();
    [T, const N: usize] array::IntoIter<T, N> => Markers::of_owned::<T>();
    [T] ops::RangeFrom<T> => Markers::ALL.len_only();
    [T] ops::RangeInclusive<T> => Markers::ALL.len_only();
    [T] iter::Empty<T> => Markers::ALL.len_only();
    [T] iter::Once<T> => Markers::ALL.len_only();
    [T] iter::Repeat<T> => Markers::ALL.len_only();
    [T] iter::RepeatN<T> => Markers::ALL.len_only();
    [F] iter::RepeatWith<F> => Markers::ALL.len_only();
    [T] option::Iter<'_, T> => Markers::ALL.len_only();
    [T] option::IntoIter<T> => Markers::ALL.len_only();
    [T] vec::Drain<'_, T> => Markers::ALL.len_only();
    [T] vec_deque::IntoIter<T> => Markers::ALL.len_only();
    [I: Marked, F] iter::Map<I, F> => I::MARKERS;
    [I: Marked] iter::Cloned<I> => I::MARKERS;
    [I: Marked] iter::Copied<I> => I::MARKERS;
    [I: Marked] iter::Enumerate<I> => I::MARKERS;
    [I: Marked] iter::Fuse<I> => I::MARKERS;
    [I: Marked] iter::Skip<I> => I::MARKERS.after_skip();
    [I: Marked] iter::StepBy<I> => I::MARKERS.after_skip().len_only();
    [I: Marked] iter::Rev<I> => I::MARKERS.len_only();
    [I: Marked] iter::Take<I> => I::MARKERS.len_only();
    [I: Marked + Iterator] iter::Peekable<I> => I::MARKERS.len_only();
    [A: Marked, B: Marked] iter::Zip<A, B> => A::MARKERS.and(B::MARKERS);
    [A: Marked, B: Marked] iter::Chain<A, B> => A::MARKERS.and(B::MARKERS).len_only();
}

pub trait ReadMarkers {
    fn read_markers(&self) -> Markers;
}

impl<I: Marked> ReadMarkers for &Probe<I> {
    #[inline(always)]
    fn read_markers(&self) -> Markers {
        I::MARKERS
    }
}

impl<I> ReadMarkers for Probe<I> {
    #[inline(always)]
    fn read_markers(&self) -> Markers {
        Markers::NONE
    }
}

/// The [`Markers`] of a borrowed iterator.
#[doc(hidden)]
#[macro_export]
macro_rules! __markers {
    ($iterator:expr $(,)?) => {{
        use $crate::__private::ReadMarkers as _;
        (&&$crate::__private::probe($iterator)).read_markers()
    }};
}
