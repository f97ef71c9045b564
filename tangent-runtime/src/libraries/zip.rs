//! The order in which loops visit the elements of arrays. ndarray's `Zip` goes by rows, or by columns if the arrays lie that way.

use super::windows::{Memory, Strided};
use alloc::vec::Vec;

pub struct Visits {
    arrays: Vec<Memory>,
    count: usize,
    pub is_by_columns: bool,
}

impl Visits {
    pub fn new(arrays: &[&dyn Strided]) -> Visits {
        Visits { arrays: arrays.iter().map(|it| it.memory()).collect(), count: 0, is_by_columns: false }
    }

    #[allow(clippy::len_without_is_empty, reason = "nothing asks")]
    pub fn len(&self) -> usize {
        self.arrays.first().map_or(usize::MAX, |array| array.shape().product())
    }

    /// Sees one visit of a rehearsal, and tells whether that has shown enough. The second visit does.
    pub fn rehearse(&mut self, elements: &[Memory]) -> bool {
        self.count += 1;
        if self.count == 2 {
            self.is_by_columns =
                self.arrays.iter().zip(elements).any(|(all, it)| all.address(1) != it.address(0));
        }
        self.count >= 2
    }

    /// Lanes come in the order of their positions, and the elements beside them must too.
    pub fn beside_lanes(self, has_lanes: bool) -> Visits {
        assert!(
            !(has_lanes && self.is_by_columns),
            "tangent: a `Zip` over lanes needs its arrays in the standard layout"
        );
        self
    }

    /// The position of the element that a visit is for.
    #[inline]
    pub fn position(&self, mut visit: usize) -> usize {
        let Some(array) = self.arrays.first().filter(|_| self.is_by_columns) else { return visit };
        array.shape().fold(0, |position, len| {
            let index = visit % len;
            visit /= len;
            position * len + index
        })
    }
}

/// A sequence whose elements are found by an index that may not be their position.
pub trait Ordered {
    type Index;

    fn index_at_(&self, position: usize) -> Self::Index;
}

macro_rules! by_position {
    ($($Type:ty),*) => {$(
        impl<T> Ordered for $Type {
            type Index = usize;

            #[inline(always)]
            fn index_at_(&self, position: usize) -> usize {
                position
            }
        }
    )*};
}
by_position!([T], alloc::collections::VecDeque<T>);

/// What a loop in place of a `Zip` asks of its first array.
pub trait Zipping {
    type Pattern;
    type Owned;

    fn pattern_at_(&self, position: usize) -> Self::Pattern;
    fn zeros_like_(&self, is_by_columns: bool) -> Self::Owned;
}

/// Lets a slice stand where a rehearsal takes views.
pub trait SliceView {
    fn view(&self) -> &Self {
        self
    }
}

impl<T> SliceView for [T] {}

/// The positions of each two elements that follow one another along an axis, the earlier pairs first.
pub fn neighbours(shape: &[usize], axis: usize) -> Vec<(usize, usize)> {
    let (len, step) = (shape[axis], shape[axis + 1..].iter().product::<usize>());
    (0..shape.iter().product()).filter(|at| at / step % len > 0).map(|at| (at - step, at)).collect()
}

#[track_caller]
pub fn same_shape(a: &(impl Strided + ?Sized), b: &(impl Strided + ?Sized)) {
    assert!(a.memory().shape().eq(b.memory().shape()), "the two matrices differ in shape");
}
