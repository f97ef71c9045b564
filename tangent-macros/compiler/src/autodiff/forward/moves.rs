//! Tangents follow their values when those are copied, assembled or swapped.

use super::Forward;
use super::places::TangentPlace;
use crate::ir::{Block, Expr, Flow, Op, Place, Step, Var};

pub fn has_index(place: &Place) -> bool {
    !place.operands().is_empty() || place.path.iter().any(|step| matches!(step, Step::Chosen(_)))
}

/// Whether two places, neither of them a range, get each other's values.
fn is_exchange(moves: &[(Place, Vec<Flow>)]) -> bool {
    let [(first, to_first), (second, to_second)] = moves else { return false };
    let is_all_of = |flows: &[Flow], place: &Place| {
        matches!(flows, [only] if only.into.is_empty() && only.source == *place)
            && !matches!(place.path.last(), Some(Step::Range(..)))
    };
    is_all_of(to_first, second) && is_all_of(to_second, first)
}

impl Forward {
    /// Where each part of a value lies and what it is copied from, the whole before its parts.
    pub(super) fn sources(&mut self, flows: &[Flow]) -> Vec<(Vec<Step>, Option<TangentPlace>)> {
        let mut sources: Vec<_> =
            flows.iter().map(|flow| (flow.into.clone(), self.tangent_place(&flow.source))).collect();
        sources.sort_by_key(|(into, _)| into.len());
        sources
    }

    /// Copies parts into a tangent that is zero.
    pub(super) fn fill(
        &mut self,
        target: &TangentPlace,
        sources: Vec<(Vec<Step>, Option<TangentPlace>)>,
        block: &mut Block,
    ) {
        let mut copied: Vec<Vec<Step>> = Vec::new();
        for (into, source) in sources {
            // The base of a struct literal gives every field, those that the literal sets to constants too.
            if source.is_none() && !copied.iter().any(|base| into.starts_with(base)) {
                continue;
            }
            let part = self.descend(target.clone(), &into);
            match source {
                Some(source) => self.assign(&part, &source, false, block),
                None => self.clear(&part, block),
            }
            copied.push(into);
        }
    }

    /// The places were overwritten all at once, so no source may be read after its root is written.
    pub(super) fn overwrite(&mut self, moves: &[(Place, Vec<Flow>)], may_move: bool, block: &mut Block) {
        let mut pending = Vec::new();
        for (place, flows) in moves {
            if let Some(target) = self.tangent_place(place) {
                pending.push((target, self.sources(flows)));
            }
        }
        if let [(target, sources)] = &pending[..]
            && let [(into, Some(source))] = &sources[..]
            && into.is_empty()
        {
            return self.assign(target, source, may_move, block);
        }
        let targets: Vec<TangentPlace> = pending.iter().map(|(target, _)| target.clone()).collect();
        let written: Vec<Var> = targets.iter().flat_map(|target| self.roots(target)).collect();
        let is_exchange = is_exchange(moves);
        for source in pending.iter_mut().flat_map(|(_, sources)| sources).flat_map(|(_, source)| source) {
            if self.roots(source).iter().any(|root| written.contains(root)) {
                // A swap of two `Vec`s copies neither.
                let is_swapped = targets.len() > 1
                    && (is_exchange || !has_index(&source.path))
                    && targets.iter().any(|target| target.place == source.place);
                *source = self.stand_in(source, is_swapped, block);
            }
        }
        // If two indices are equal, what was taken first is all there is, so it must be put back last.
        if is_exchange && targets.iter().any(|target| has_index(&target.path)) {
            pending.reverse();
        }
        for (target, sources) in pending {
            match &sources[..] {
                [(into, Some(source))] if into.is_empty() => {
                    let is_held = source.place.as_var().is_some_and(|var| self.stand_ins.contains(&var));
                    self.assign(&target, source, is_held, block);
                }
                _ => {
                    self.clear(&target, block);
                    self.fill(&target, sources, block);
                }
            }
        }
    }

    /// A copy of a place in a variable of the same type. With `takes`, the place is zero afterwards.
    pub(super) fn stand_in(&mut self, source: &TangentPlace, takes: bool, block: &mut Block) -> TangentPlace {
        let expr = self.read(source).unwrap_or_else(|| {
            let op = if takes { Op::TakeTangent } else { Op::Duplicate };
            self.if_present(source, Expr::op(op, [self.access(source)]), Op::Nothing)
        });
        let held = self.hold(source, source.ty.clone(), source.copied(expr), block);
        self.stand_ins.extend(held.place.as_var());
        held
    }
}
