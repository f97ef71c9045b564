//! Views into arrays, found by their addresses. So any method that gives a view needs no more than the view itself.
//!
//! A mutable view has no derivative of its own. It stands for some of its array's scalars, as a `&mut` stands for its target.

use super::maps::{Walk, sparse};
use super::{Form, Operand, SeedOf};
use crate::adjoint::{Flush, Varying};
use crate::values::scalar::Scalar;
use alloc::{rc::Rc, vec::Vec};
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};
use smallvec::SmallVec;

/// Each axis's length and its stride in elements, in the order of the scalars, outermost first.
pub type Axes = SmallVec<[(usize, isize); 4]>;

/// Where the elements of an array lie.
#[derive(Clone)]
pub struct Memory {
    /// The address of the first, in elements.
    start: usize,
    axes: Axes,
}

impl Memory {
    /// From the first element, and the length and the stride of each axis, in the order of the scalars, outermost first.
    #[inline(always)]
    pub fn new<T>(first: *const T, axes: impl IntoIterator<Item = (usize, isize)>) -> Memory {
        let mut listed = Axes::new();
        axes.into_iter().for_each(|axis| listed.push(axis));
        Memory { start: first.addr() / size_of::<T>().max(1), axes: listed }
    }

    #[doc(hidden)]
    pub fn of_element<T>(element: &T) -> Memory {
        Memory::new(element, [])
    }

    #[inline]
    fn len(&self) -> usize {
        self.axes.iter().map(|axis| axis.0).product()
    }

    /// The address of the scalar at a position.
    pub(super) fn address(&self, mut position: usize) -> usize {
        let Some((outermost, others)) = self.axes.split_first() else { return self.start };
        let mut offset = 0;
        for &(len, stride) in others.iter().rev() {
            (offset, position) = (offset + (position % len.max(1)) as isize * stride, position / len.max(1));
        }
        self.start.wrapping_add_signed(offset.wrapping_add((position as isize).wrapping_mul(outermost.1)))
    }

    pub(super) fn shape(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.axes.iter().map(|axis| axis.0)
    }

    #[inline(always)]
    fn walk(&self) -> Walk<1> {
        Walk::new([self.start], self.axes.iter().map(|&(len, stride)| (len, [stride])))
    }
}

/// An array or a view whose elements lie at even steps in memory.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is no array or view of nalgebra or ndarray",
    note = "with those features on, a method of this name on another crate's type is taken for theirs"
)]
pub trait Strided {
    /// Where its elements lie.
    fn memory(&self) -> Memory;
}

impl<A: Strided + ?Sized> Strided for &A {
    fn memory(&self) -> Memory {
        A::memory(self)
    }
}

impl<A: Strided + ?Sized> Strided for &mut A {
    fn memory(&self) -> Memory {
        A::memory(self)
    }
}

impl<T> Strided for [T] {
    fn memory(&self) -> Memory {
        Memory::new(self.as_ptr(), [(self.len(), 1)])
    }
}

/// Finds the position of an array's scalar from its address.
#[derive(Clone)]
pub struct Frame {
    whole: Memory,
    len: usize,
    /// The axes that move in memory, longest stride first, each with its step among the scalars. `None` if both agree.
    axes: Option<SmallVec<[(usize, isize, usize); 4]>>,
}

const OUTSIDE: &str = "tangent: a view lies outside the array that it was taken from";

impl Frame {
    /// Of the array that views will be taken from.
    #[inline(always)]
    pub fn new(array: &(impl Strided + ?Sized)) -> Frame {
        let whole = array.memory();
        let steps = || {
            let moving = whole.axes.iter().rev().filter(|axis| axis.0 != 1);
            moving.scan(1, |step, &(len, stride)| Some((len, stride, core::mem::replace(step, *step * len))))
        };
        let axes = steps().any(|(_, stride, step)| stride != step as isize).then(|| {
            let mut axes: SmallVec<_> = steps().filter(|axis| axis.1 != 0).collect();
            axes.sort_unstable_by_key(|axis: &(_, isize, _)| core::cmp::Reverse(axis.1.unsigned_abs()));
            axes
        });
        Frame { len: whole.len(), whole, axes }
    }

    /// Scalars that share an address are copies of one, so any of them serves.
    #[inline]
    fn position(&self, address: usize) -> usize {
        let offset = address.wrapping_sub(self.whole.start);
        let Some(axes) = &self.axes else { return Some(offset).filter(|&it| it < self.len).expect(OUTSIDE) };
        let backwards =
            axes.iter().filter(|axis| axis.1 < 0).map(|axis| (axis.0 - 1) * axis.1.unsigned_abs());
        let (mut rest, mut position) = (offset.wrapping_add(backwards.sum()), 0);
        for &(len, stride, step) in axes {
            let index = (rest / stride.unsigned_abs()).min(len - 1);
            rest -= index * stride.unsigned_abs();
            position += step * if stride < 0 { len - 1 - index } else { index };
        }
        // Only custom strides can interleave the axes.
        let search = || (0..self.len).find(|&at| self.whole.address(at) == address).expect(OUTSIDE);
        if rest == 0 { position } else { search() }
    }

    /// The map of a function whose result is this view of its first operand.
    pub fn part(self, view: &(impl Strided + ?Sized)) -> Parts {
        self.parts([view.memory()])
    }

    /// Likewise, for a result that has several views or none.
    pub fn parts(self, views: impl IntoIterator<Item = Memory>) -> Parts {
        Parts(self, views.into_iter().collect())
    }
}

pub struct Parts(Frame, SmallVec<[Memory; 1]>);

sparse!([] Parts, Skips, Skips, |Parts(frame, views), _, _, _, entry| {
    let mut first = 0;
    for view in views {
        view.walk().each(|k, [address]| entry(first + k, frame.position(address), S::of(1.0)));
        first += view.len();
    }
});

/// The key that leads from an array's derivative to that of a mutable view, which has the form `F`.
#[derive(Clone)]
pub struct Window<T, F> {
    placement: Placement,
    form: F,
    float: PhantomData<T>,
}

/// Where a view's scalars lie among its array's.
#[derive(Clone)]
enum Placement {
    /// Lines in an array without gaps. Nearly all views are such, and this is small and plain enough to record cheaply.
    Block {
        /// The array's address and length.
        whole: (usize, usize),
        first: usize,
        /// Each with its length and its stride.
        across: (usize, isize),
        along: (usize, isize),
    },
    Other(Rc<(Frame, Memory)>),
}

/// An array or a view whose floats are known from its type.
pub trait Viewing: Strided + Operand<<Self as Viewing>::Float> {
    type Float: Scalar;
}

#[inline(always)]
pub fn frame(array: &(impl Strided + ?Sized)) -> Frame {
    Frame::new(array)
}

#[inline(always)]
pub fn window<V: Viewing>(frame: &Frame, view: &V) -> Window<V::Float, V::Form> {
    let memory = view.memory();
    let block = |across, along| Placement::Block {
        whole: (frame.whole.start, frame.len),
        first: if memory.len() == 0 { 0 } else { frame.position(memory.start) },
        across,
        along,
    };
    let placement = match (&frame.axes, &memory.axes[..]) {
        (None, &[line] | &[(1, _), line] | &[line, (1, _)]) => block((1, 0), line),
        (None, &[across, along]) => block(across, along),
        _ => Placement::Other(Rc::new((frame.clone(), memory))),
    };
    Window { placement, form: view.form(), float: PhantomData }
}

impl<T, F> Window<T, F> {
    #[inline]
    pub fn frame(&self) -> Frame {
        match &self.placement {
            &Placement::Block { whole: (start, len), .. } => {
                Frame { whole: Memory { start, axes: Axes::from_slice(&[(len, 1)]) }, len, axes: None }
            }
            Placement::Other(other) => other.0.clone(),
        }
    }

    /// The position in the array of one of the view's scalars.
    #[inline]
    pub fn within(&self, position: usize) -> usize {
        match &self.placement {
            &Placement::Block { first, across: (1, _), along, .. } => moved(first, position, along.1),
            &Placement::Block { first, across, along, .. } => {
                moved(moved(first, position / along.0, across.1), position % along.0, along.1)
            }
            Placement::Other(other) => other.0.position(other.1.address(position)),
        }
    }

    #[inline(always)]
    fn len_of_array(&self) -> usize {
        match &self.placement {
            Placement::Block { whole, .. } => whole.1,
            Placement::Other(other) => other.0.len,
        }
    }

    /// Visits each of the view's `count` scalars, by its positions in the view and in the array.
    #[inline(always)]
    fn each(&self, count: usize, mut visit: impl FnMut(usize, usize)) {
        match &self.placement {
            // The count is often a constant.
            &Placement::Block { first, across: (1, _), along, .. } => {
                (0..count).for_each(|k| visit(k, moved(first, k, along.1)));
            }
            &Placement::Block { first, across, along, .. } => {
                for line in 0..across.0 {
                    let first = moved(first, line, across.1);
                    (0..along.0).for_each(|k| visit(line * along.0 + k, moved(first, k, along.1)));
                }
            }
            Placement::Other(other) => {
                other.1.walk().each(|k, [address]| visit(k, other.0.position(address)))
            }
        }
    }
}

#[inline(always)]
fn moved(from: usize, steps: usize, stride: isize) -> usize {
    from.wrapping_add_signed((steps as isize).wrapping_mul(stride))
}

/// The derivative of a mutable view. It goes back into the array's when it is dropped.
pub struct Opened<'a, T: Scalar, F: Form<T>> {
    whole: &'a mut [T],
    window: Window<T, F>,
    part: F::Adjoint,
}

#[inline(always)]
pub fn open_window<A: Flush<T> + ?Sized, T: Scalar, F: Form<T>>(
    whole: &mut A,
    window: Window<T, F>,
) -> Opened<'_, T, F> {
    let (whole, mut scalars) = (whole.leading(window.len_of_array()), window.form.zeros());
    if !whole.is_empty() {
        let scalars = scalars.as_mut();
        window.each(scalars.len(), |k, at| scalars[k] = whole[at]);
    }
    Opened { whole, part: window.form.assemble(scalars), window }
}

impl<T: Scalar, F: Form<T>> Deref for Opened<'_, T, F> {
    type Target = F::Adjoint;

    fn deref(&self) -> &F::Adjoint {
        &self.part
    }
}

impl<T: Scalar, F: Form<T>> DerefMut for Opened<'_, T, F> {
    fn deref_mut(&mut self) -> &mut F::Adjoint {
        &mut self.part
    }
}

impl<T: Scalar, F: Form<T>> Drop for Opened<'_, T, F> {
    #[inline]
    fn drop(&mut self) {
        let scalars = self.window.form.flatten(crate::adjoint::take(&mut self.part));
        if !self.whole.is_empty() {
            let scalars = scalars.as_ref();
            self.window.each(scalars.len(), |k, at| self.whole[at] = scalars[k]);
        }
    }
}

/// Has the derivative of a parameter that is a mutable view.
pub struct Viewed<V>(PhantomData<V>);

impl<V: Viewing> Varying for Viewed<V> {
    type Adjoint = SeedOf<V::Float, V>;
}

/// The items of an iterator over mutable views.
pub fn views<V: Strided>(views: impl IntoIterator<Item = V>) -> Vec<V> {
    views.into_iter().collect()
}

/// Confirms that a method which the compiler knows by its name is a library's.
#[inline(always)]
pub fn is_array(_: &(impl Strided + ?Sized)) {}
