//! A chunk's part of an adjoint, to which it adds in place. What falls outside goes to a [`Window`].
//!
//! Adding up windows afterwards takes one thread, and for cheap steps it takes longer than they do.

use super::windows::{Piece, Position, Spacing, Window, pieces};
use crate::adjoint::{Adjoint, Inert, Queue, Seq};
use alloc::vec::Vec;
use core::ops::{Index, IndexMut, Range};
use core::slice::SliceIndex;

/// The same element may be reached in either part, so steps may only add to it.
pub struct Loan<'a, A> {
    piece: Piece<'a, A>,
    rest: Window<A>,
}

impl<A> Loan<'_, A> {
    /// What is yet to be added to the adjoint.
    pub fn end_loan(self) -> Window<A> {
        self.rest
    }

    #[inline(always)]
    fn in_piece<I: Position>(&self, at: &I) -> Option<I> {
        at.counted_from(self.piece.start).filter(|at| at.span().end <= self.piece.items.len())
    }
}

impl Inert {
    pub fn end_loan(self) -> Inert {
        self
    }
}

impl<A, I: Position + SliceIndex<[A]>> Index<I> for Loan<'_, A> {
    type Output = I::Output;

    #[inline(always)]
    fn index(&self, at: I) -> &I::Output {
        match self.in_piece(&at) {
            Some(at) => &self.piece.items[at],
            None => &self.rest[at],
        }
    }
}

impl<A: Adjoint, I: Position + SliceIndex<[A]>> IndexMut<I> for Loan<'_, A>
where
    Seq<A>: IndexMut<I, Output = I::Output>,
{
    #[inline(always)]
    fn index_mut(&mut self, at: I) -> &mut I::Output {
        if let Some(at) = self.in_piece(&at) {
            return &mut self.piece.items[at];
        }
        // A range across the end of the piece would otherwise cost all the elements before it.
        let Range { start, end } = at.span();
        let border = self.piece.start + self.piece.items.len();
        if start < border && border < end && start >= self.piece.start {
            self.rest.reach_back(start);
        }
        &mut self.rest[at]
    }
}

/// The adjoint of a sequence, or [`Inert`] for a constant part of a varying value.
pub trait Lend<'a> {
    type Loan;
    fn loans(&'a mut self, chunks: &[Range<usize>], spacing: Spacing) -> Vec<Self::Loan>;
}

impl<'a, A: Adjoint + 'a> Lend<'a> for [A] {
    type Loan = Loan<'a, A>;

    fn loans(&'a mut self, chunks: &[Range<usize>], spacing: Spacing) -> Vec<Loan<'a, A>> {
        let lend = |(piece, chunk): (Piece<'a, A>, _)| {
            let Range { start, end } = spacing.covered(chunk, usize::MAX);
            Loan { rest: Window::over(start + piece.items.len()..end, Seq::nothing()), piece }
        };
        pieces(self, chunks, spacing).into_iter().zip(chunks).map(lend).collect()
    }
}

impl<'a, A: Adjoint + 'a, const N: usize> Lend<'a> for [A; N] {
    type Loan = Loan<'a, A>;

    fn loans(&'a mut self, chunks: &[Range<usize>], spacing: Spacing) -> Vec<Loan<'a, A>> {
        self[..].loans(chunks, spacing)
    }
}

/// It lends the elements that it has so far.
impl<'a, A: Adjoint + 'a> Lend<'a> for Seq<A> {
    type Loan = Loan<'a, A>;

    fn loans(&'a mut self, chunks: &[Range<usize>], spacing: Spacing) -> Vec<Loan<'a, A>> {
        self.0.loans(chunks, spacing)
    }
}

impl<'a, A: Adjoint + 'a> Lend<'a> for Queue<A> {
    type Loan = Loan<'a, A>;

    fn loans(&'a mut self, chunks: &[Range<usize>], spacing: Spacing) -> Vec<Loan<'a, A>> {
        self.as_seq().loans(chunks, spacing)
    }
}

impl Lend<'_> for Inert {
    type Loan = Inert;

    fn loans(&mut self, chunks: &[Range<usize>], _: Spacing) -> Vec<Inert> {
        chunks.iter().map(|_| Inert).collect()
    }
}

pub fn loans<'a, L: Lend<'a> + ?Sized>(
    adjoint: &'a mut L,
    chunks: &[Range<usize>],
    spacing: Spacing,
) -> Vec<L::Loan> {
    adjoint.loans(chunks, spacing)
}
