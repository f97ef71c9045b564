//! Tangents follow their values when those are copied, assembled or swapped.

use super::Forward;
use super::places::Spot;
use crate::ir::{Block, Flow, Place, Step, Var};
use quote::quote;

pub fn has_index(place: &Place) -> bool {
    !place.operands().is_empty() || place.path.iter().any(|step| matches!(step, Step::Chosen(_)))
}

impl Forward {
    /// Where each part of a value lies and what it is copied from, the whole before its parts.
    pub(super) fn sources(&mut self, flows: &[Flow]) -> Vec<(Vec<Step>, Option<Spot>)> {
        let mut sources: Vec<_> =
            flows.iter().map(|flow| (flow.into.clone(), self.spot(&flow.source))).collect();
        sources.sort_by_key(|(into, _)| into.len());
        sources
    }

    /// Copies parts into a tangent that is zero.
    pub(super) fn fill(&mut self, target: &Spot, sources: Vec<(Vec<Step>, Option<Spot>)>, block: &mut Block) {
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
            if let Some(target) = self.spot(place) {
                pending.push((target, self.sources(flows)));
            }
        }
        if let [(target, sources)] = &pending[..]
            && let [(into, Some(source))] = &sources[..]
            && into.is_empty()
        {
            return self.assign(target, source, may_move, block);
        }
        let targets: Vec<Spot> = pending.iter().map(|(target, _)| target.clone()).collect();
        let written: Vec<Var> = targets.iter().flat_map(|target| self.roots(target)).collect();
        for source in pending.iter_mut().flat_map(|(_, sources)| sources).flat_map(|(_, source)| source) {
            if self.roots(source).iter().any(|root| written.contains(root)) {
                // A swap of two `Vec`s copies neither. Two indices may be equal, so elements are copied.
                let is_swapped = targets.len() > 1
                    && !has_index(&source.path)
                    && targets.iter().any(|target| target.place == source.place);
                *source = self.stand_in(source, is_swapped, block);
            }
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

    /// A copy of a spot in a variable of the same type. With `takes`, the spot is zero afterwards.
    pub(super) fn stand_in(&mut self, source: &Spot, takes: bool, block: &mut Block) -> Spot {
        let expr = self.read(source).unwrap_or_else(|| {
            let text = if takes { quote!(rt::take(__0)) } else { quote!(rt::duplicate(__0)) };
            self.if_present(source, self.code(text, vec![self.access(source)]), "nothing")
        });
        let held = self.hold(source, source.ty.clone(), source.copied(expr), block);
        self.stand_ins.extend(held.place.as_var());
        held
    }
}
