//! A chunk's part of a sequence, which it indexes as it would the whole.

use crate::adjoint::{Adjoint, Inert, Queue, Seq, Take};
use alloc::vec::Vec;
use core::ops::{Index, IndexMut, Range};

/// Step `i` of a loop is at element `offset + i * stride`.
#[derive(Clone, Copy)]
pub struct Spacing(pub usize, pub usize);

impl Spacing {
    pub(super) fn covered(self, chunk: &Range<usize>, len: usize) -> Range<usize> {
        let at = |step: usize| step.saturating_mul(self.1).saturating_add(self.0);
        at(chunk.start).min(len)..at(chunk.end).min(len)
    }
}

/// The elements that a chunk writes.
pub struct Piece<'a, T> {
    pub(super) start: usize,
    pub(super) items: &'a mut [T],
}

pub fn pieces<'a, T>(mut rest: &'a mut [T], chunks: &[Range<usize>], spacing: Spacing) -> Vec<Piece<'a, T>> {
    let len = rest.len();
    let cut = |chunk| {
        let Range { start, end } = spacing.covered(chunk, len);
        let skipped = start - (len - rest.len());
        let items;
        (items, rest) = core::mem::take(&mut rest)[skipped..].split_at_mut(end - start);
        Piece { start, items }
    };
    chunks.iter().map(cut).collect()
}

/// An index, or a range of them.
pub trait Position: Sized {
    /// Counted from `start`, unless it begins before that.
    fn counted_from(&self, start: usize) -> Option<Self>;
    fn span(&self) -> Range<usize>;
}

impl Position for usize {
    #[inline(always)]
    fn counted_from(&self, start: usize) -> Option<usize> {
        self.checked_sub(start)
    }

    #[inline(always)]
    fn span(&self) -> Range<usize> {
        *self..self + 1
    }
}

impl Position for Range<usize> {
    #[inline(always)]
    fn counted_from(&self, start: usize) -> Option<Self> {
        Some(self.start.checked_sub(start)?..self.end.checked_sub(start)?)
    }

    #[inline(always)]
    fn span(&self) -> Range<usize> {
        self.clone()
    }
}

const OUTSIDE: &str = "tangent: a step writes outside its chunk; this is a bug in the generated code";

impl<T, I: Position> Index<I> for Piece<'_, T>
where
    [T]: Index<I>,
{
    type Output = <[T] as Index<I>>::Output;

    #[inline(always)]
    fn index(&self, at: I) -> &Self::Output {
        &self.items[at.counted_from(self.start).expect(OUTSIDE)]
    }
}

impl<T, I: Position> IndexMut<I> for Piece<'_, T>
where
    [T]: IndexMut<I>,
{
    #[inline(always)]
    fn index_mut(&mut self, at: I) -> &mut Self::Output {
        &mut self.items[at.counted_from(self.start).expect(OUTSIDE)]
    }
}

/// Consecutive elements of an adjoint, which grow at either end.
struct Stretch<A> {
    start: usize,
    items: Seq<A>,
}

impl<A: Adjoint> Stretch<A> {
    /// Makes it begin no later than `start`.
    #[cold]
    fn reach_back(&mut self, start: usize) {
        let len = self.items.0.len();
        if len == 0 {
            self.start = start;
        } else if start < self.start {
            // Doubling keeps a walk downward linear.
            let count = (self.start - start).max(len).min(self.start);
            self.items.0.splice(0..0, core::iter::repeat_with(A::nothing).take(count));
            self.start -= count;
        }
    }

    fn end(&self) -> usize {
        if self.items.0.is_empty() { 0 } else { self.start + self.items.0.len() }
    }

    fn add_to(self, whole: &mut [A]) {
        whole
            .iter_mut()
            .skip(self.start)
            .zip(self.items.0.into_vec())
            .for_each(|(target, source)| target.merge(source));
    }
}

/// What a chunk adds to the adjoint of a sequence, at a cost that does not grow with the elements before its own.
pub struct Window<A> {
    own: Stretch<A>,
    /// For whatever begins before `own`.
    before: Stretch<A>,
}

impl<A: Adjoint> Window<A> {
    /// `items` is the adjoint of the first elements of `range`, which are those that the chunk is likely to reach.
    pub(super) fn over(range: Range<usize>, mut items: Seq<A>) -> Self {
        // Only a hint: the stride of a last, short chunk may be anything.
        let missing = range.len().saturating_sub(items.0.len());
        items.0.reserve(missing);
        let before = Stretch { start: usize::MAX, items: Seq::nothing() };
        Window { own: Stretch { start: range.start, items }, before }
    }

    /// Makes its own elements begin no later than `start`.
    #[inline(always)]
    pub(super) fn reach_back(&mut self, start: usize) {
        if start < self.own.start {
            self.own.reach_back(start);
        }
    }
}

impl<A, I: Position> Index<I> for Window<A>
where
    Seq<A>: Index<I>,
{
    type Output = <Seq<A> as Index<I>>::Output;

    #[inline(always)]
    fn index(&self, at: I) -> &Self::Output {
        let stretch = if at.span().start >= self.own.start { &self.own } else { &self.before };
        &stretch.items[at.counted_from(stretch.start).expect(OUTSIDE)]
    }
}

impl<A: Adjoint, I: Position> IndexMut<I> for Window<A>
where
    Seq<A>: IndexMut<I>,
{
    #[inline(always)]
    fn index_mut(&mut self, at: I) -> &mut Self::Output {
        let Window { own, before } = self;
        if let Some(at) = at.counted_from(own.start) {
            // Steps mostly reach one element further each, and `Seq` grows by a call.
            if at.span().end == own.items.0.len() + 1 {
                own.items.0.push(A::nothing());
            }
            return &mut own.items[at];
        }
        if at.span().start < before.start {
            before.reach_back(at.span().start);
        }
        &mut before.items[at.counted_from(before.start).expect(OUTSIDE)]
    }
}

/// The adjoint of a sequence, or [`Inert`] for a constant part of a varying value.
pub trait Divisible {
    type Window;
    /// With `takes`, the adjoints of the chunk's own elements move into the window.
    fn window(&mut self, chunk: &Range<usize>, spacing: Spacing, takes: bool) -> Self::Window;
    fn close(&mut self, window: Self::Window);
}

impl<A: Adjoint> Divisible for [A] {
    type Window = Window<A>;

    fn window(&mut self, chunk: &Range<usize>, spacing: Spacing, takes: bool) -> Window<A> {
        let taken = if takes { spacing.covered(chunk, self.len()) } else { 0..0 };
        Window::over(spacing.covered(chunk, usize::MAX), self[taken].take())
    }

    fn close(&mut self, Window { own, before }: Window<A>) {
        own.add_to(self);
        before.add_to(self);
    }
}

impl<A: Adjoint, const N: usize> Divisible for [A; N] {
    type Window = Window<A>;

    fn window(&mut self, chunk: &Range<usize>, spacing: Spacing, takes: bool) -> Window<A> {
        self[..].window(chunk, spacing, takes)
    }

    fn close(&mut self, window: Window<A>) {
        self[..].close(window);
    }
}

impl<A: Adjoint> Divisible for Seq<A> {
    type Window = Window<A>;

    fn window(&mut self, chunk: &Range<usize>, spacing: Spacing, takes: bool) -> Window<A> {
        self.0.window(chunk, spacing, takes)
    }

    fn close(&mut self, window: Window<A>) {
        self.fit(window.own.end().max(window.before.end())).close(window);
    }
}

impl<A: Adjoint> Divisible for Queue<A> {
    type Window = Window<A>;

    fn window(&mut self, chunk: &Range<usize>, spacing: Spacing, takes: bool) -> Window<A> {
        self.as_seq().window(chunk, spacing, takes)
    }

    fn close(&mut self, window: Window<A>) {
        self.as_seq().close(window);
    }
}

impl Divisible for Inert {
    type Window = Inert;

    fn window(&mut self, _: &Range<usize>, _: Spacing, _: bool) -> Inert {
        Inert
    }

    fn close(&mut self, _: Inert) {}
}

pub fn windows<D: Divisible + ?Sized>(
    adjoint: &mut D,
    chunks: &[Range<usize>],
    spacing: Spacing,
    takes: bool,
) -> Vec<D::Window> {
    chunks.iter().map(|chunk| adjoint.window(chunk, spacing, takes)).collect()
}

pub fn close<D: Divisible + ?Sized>(adjoint: &mut D, window: D::Window) {
    adjoint.close(window);
}
