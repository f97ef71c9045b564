//! Computes the inner sums of a loop nest ahead of it, in a better order. Expects A-normal form, before differentiation.
//!
//! Sums of products become a matrix product, and sums down the columns of a matrix have their loops interchanged. Both keep
//! every bit of the value. Both pay only for large nests, so the user's loop stays and runs for the others.

mod contraction;
mod interchange;
mod nest;
mod writer;

use crate::ir::{Block, Function, Kind, Label, Stmt, Vars, each_block, statement_count};
use nest::Nest;
use std::collections::BTreeSet;

/// Each sum looks at the whole of its nest, and adds a few loops to the function.
const MAX_STATEMENTS: usize = 400;
const MAX_NESTS: usize = 8;

/// A matrix product has first derivatives only, so it takes `is_first_order`.
pub fn run(Function { vars, body, choices, .. }: &mut Function, is_first_order: bool) {
    if !vars.marks.is_empty() || !choices.is_empty() {
        return;
    }
    let mut rewriter = Rewriter { vars, done: BTreeSet::new() };
    if is_first_order {
        rewriter.block(body, 3, contraction::rewrite);
    }
    rewriter.block(body, 2, interchange::rewrite);
}

/// The statements that go before a nest, and those that take the place of one of its loops.
struct Rewritten {
    before: Block,
    looping: Label,
    replacement: Block,
}

type Rewrite = fn(&mut Vars, &Nest) -> Option<Rewritten>;

struct Rewriter<'a> {
    vars: &'a mut Vars,
    /// The innermost loops of the nests that have been rewritten.
    done: BTreeSet<Label>,
}

impl Rewriter<'_> {
    fn block(&mut self, block: &mut Block, depth: usize, rewrite: Rewrite) {
        let mut at = 0;
        while at < block.len() {
            let Some(Rewritten { before, looping, mut replacement }) = self.next(&block[at], depth, rewrite)
            else {
                block[at].blocks_mut().into_iter().for_each(|inner| self.block(inner, depth, rewrite));
                at += 1;
                continue;
            };
            let mut nest = vec![block.remove(at)];
            each_block(&mut nest, &mut |inner| {
                if let Some(at) = inner.iter().position(|it| it.label() == Some(looping)) {
                    inner.splice(at..=at, std::mem::take(&mut replacement));
                }
            });
            let added = before.len();
            block.splice(at..at, before.into_iter().chain(nest));
            at += added;
        }
    }

    fn next(&mut self, outermost: &Stmt, depth: usize, rewrite: Rewrite) -> Option<Rewritten> {
        if !matches!(outermost.kind, Kind::For { .. })
            || self.done.len() >= MAX_NESTS
            || statement_count(std::slice::from_ref(outermost)) > MAX_STATEMENTS
        {
            return None;
        }
        Nest::all(self.vars, outermost, depth).into_iter().find_map(|nest| {
            let innermost = nest.loops.last()?.label;
            let rewritten = (!self.done.contains(&innermost)).then(|| rewrite(self.vars, &nest))??;
            self.done.insert(innermost);
            Some(rewritten)
        })
    }
}
