//! Keeps an `f32` adjoint accurate while a long loop adds to it: its terms are summed in blocks, and so are the blocks.

use super::{Accumulate, Adjoint, AnyAdjoint, Inert, Seq, Take};
use crate::support::rounding::Size;

/// How many terms make a block, and how many blocks one of the next level.
const BLOCK: usize = 32;
/// Enough for a thousand million terms. The last level takes any more.
const LEVELS: usize = 5;

/// An adjoint, or a view of one that has no size.
pub trait Summed {
    type Block: Adjoint;

    fn size(&self) -> Size;
    fn take_block(&mut self) -> Self::Block;
    fn add_block(&mut self, block: Self::Block);
}

impl<A: Adjoint> Summed for A {
    type Block = A;

    fn size(&self) -> Size {
        core::slice::from_ref(self).size()
    }

    fn take_block(&mut self) -> A {
        self.take()
    }

    fn add_block(&mut self, block: A) {
        self.merge(block);
    }
}

impl<A: Adjoint> Summed for [A] {
    type Block = Seq<A>;

    fn size(&self) -> Size {
        let mut size = Size::default();
        self.iter().for_each(|element| element.measure(&mut size));
        size
    }

    fn take_block(&mut self) -> Seq<A> {
        self.take()
    }

    fn add_block(&mut self, block: Seq<A>) {
        self.accumulate(block);
    }
}

/// The receiver of a trait's own method cannot be moved, so its terms are added one by one.
impl Summed for dyn AnyAdjoint {
    type Block = Inert;

    fn size(&self) -> Size {
        Size::default()
    }

    fn take_block(&mut self) -> Inert {
        Inert
    }

    fn add_block(&mut self, _: Inert) {}
}

pub struct LongSum<B> {
    levels: [Option<B>; LEVELS],
    blocks: usize,
    /// The number of terms until the next block ends.
    left: usize,
}

impl<B: Adjoint> LongSum<B> {
    #[inline(always)]
    pub fn of(_: &mut (impl Summed<Block = B> + ?Sized)) -> Self {
        LongSum { levels: [const { None }; LEVELS], blocks: 0, left: BLOCK }
    }

    /// After each iteration. One that has a loop inside counts as a whole block.
    #[inline(always)]
    pub fn step(&mut self, adjoint: &mut (impl Summed<Block = B> + ?Sized), has_loop: bool) {
        self.left = self.left.saturating_sub(if has_loop { BLOCK } else { 1 });
        if self.left == 0 {
            self.end_block(adjoint);
        }
    }

    #[cold]
    fn end_block(&mut self, adjoint: &mut (impl Summed<Block = B> + ?Sized)) {
        // Moving a large adjoint must not cost more than the iterations did.
        let size = adjoint.size();
        self.left = BLOCK.max(4 * size.count);
        if size.epsilon <= f64::EPSILON {
            self.left = self.left.saturating_mul(BLOCK);
            return;
        }
        let mut block = adjoint.take_block();
        self.blocks += 1;
        for (at, level) in self.levels.iter_mut().enumerate() {
            level.take().into_iter().for_each(|earlier| block.merge(earlier));
            if at + 1 == LEVELS || !self.blocks.is_multiple_of(BLOCK.pow(at as u32 + 1)) {
                *level = Some(block);
                return;
            }
        }
    }

    #[inline]
    pub fn finish(self, adjoint: &mut (impl Summed<Block = B> + ?Sized)) {
        self.levels.into_iter().flatten().for_each(|block| adjoint.add_block(block));
    }
}
