//! Calls, which gain the arguments that the callee's tangent function takes.

use super::places::{Loan, TangentPlace};
use super::{Forward, usage};
use crate::ir::{
    Argument, Block, Call, Callee, Closure, Expr, Kind, Op, Place, Role, SeqKind, Step, Ty, Var,
    each_statement,
};
use std::collections::BTreeSet;

fn argument(expr: Expr, d_place: Option<&TangentPlace>, written: bool) -> Argument {
    Argument {
        expr,
        place: d_place.map(|d_place| d_place.path.clone()),
        written,
        shared: false,
        closure: None,
    }
}

/// Whether two places surely have no part in common.
fn are_disjoint(a: &Place, b: &Place) -> bool {
    let fields = |place: &Place| -> Vec<Step> {
        let steps = place.path.iter().filter(|step| **step != Step::Deref);
        steps.take_while(|step| matches!(step, Step::Field(_))).cloned().collect()
    };
    let is_chosen = |place: &Place| matches!(place.path.first(), Some(Step::Chosen(_)));
    !is_chosen(a)
        && !is_chosen(b)
        && (a.root != b.root || fields(a).iter().zip(&fields(b)).any(|(a, b)| a != b))
}

/// Takes the range off a range of a field, since all of the field moves in one step.
fn widen_to_field(d_place: &mut TangentPlace) -> Option<Step> {
    let [.., Step::Field(_) | Step::Accessor(_), Step::Range(..)] = d_place.place.path[..] else {
        return None;
    };
    let range = d_place.path.path.pop_if(|it| matches!(it, Step::Range(..)))?;
    d_place.place.path.pop();
    d_place.ty = Ty::seq(SeqKind::Vec, d_place.ty.element());
    Some(range)
}

impl Forward {
    pub(super) fn call(&mut self, mut call: Call, block: &mut Block) {
        let (span, mut after) = (self.span, Block::new());
        let d_places: Vec<Option<TangentPlace>> = (call.arguments.iter())
            .map(|argument| {
                let place = argument.place.as_ref().filter(|place| !self.vars.type_of(place).is_discrete());
                place.and_then(|place| self.tangent_place(place))
            })
            .collect();
        let written = call.arguments.iter().filter(|it| it.written).filter_map(|it| it.place.clone());
        let outputs: Vec<Place> = written.chain([call.result.into()]).collect();
        let tangents = match call.callee {
            Callee::Closure(_) => self.inputs(&call.arguments, d_places, block, &mut after),
            _ => self.slots(&mut call.arguments, d_places, block, &mut after),
        };
        self.span = span;
        let out = self.declare_unassigned(call.result, block);
        if self.vars[out].ty.is_discrete() {
            self.vars[out].ty = Ty::Unknown;
        }
        call.arguments.extend(tangents);
        call.arguments.push(argument(Expr::borrow(true, out), Some(&self.whole(out)), true));
        let (result, may_be_plain) = (call.result, call.may_be_plain);
        block.push(self.at(Kind::Call(call)));
        if may_be_plain {
            self.tie_witness(result, block);
        }
        if !self.vars[result].varying {
            self.tangents.remove(&result);
        }
        block.extend(after);
        outputs.iter().for_each(|output| self.check_finite(result, output, block));
    }

    /// A closure parameter gets a `&mut` to a copy of each argument's tangent.
    fn inputs(
        &mut self,
        arguments: &[Argument],
        d_places: Vec<Option<TangentPlace>>,
        before: &mut Block,
        after: &mut Block,
    ) -> Vec<Argument> {
        let mut inputs = Vec::new();
        for (given, d_place) in arguments.iter().zip(d_places) {
            let value = match &d_place {
                Some(d_place) => self.copy(d_place, false, false),
                None => crate::ir::Value::passive(Expr::op(Op::Nothing, [])),
            };
            let name = self.vars.add("input", Role::Temporary, Ty::Unknown, self.span);
            let input = self.new_tangent(name, Ty::Unknown, true);
            before.push(self.at(Kind::Let(input, Some(value))));
            if let Some(d_place) = d_place.filter(|_| given.written) {
                self.put_back(&d_place, &self.whole(input), after);
            }
            inputs.push(argument(Expr::borrow(true, input), Some(&self.whole(input)), given.written));
        }
        inputs
    }

    fn put_back(&self, target: &TangentPlace, source: &TangentPlace, after: &mut Block) {
        self.put(target, self.copy(source, false, true), after);
    }

    /// What the callee gets for each argument. A tangent can be lent only once, so others get a stand-in.
    fn slots(
        &mut self,
        arguments: &mut [Argument],
        mut d_places: Vec<Option<TangentPlace>>,
        before: &mut Block,
        after: &mut Block,
    ) -> Vec<Argument> {
        let mut lent = BTreeSet::new();
        for closure in arguments.iter_mut().flat_map(|argument| &mut argument.closure) {
            self.closure(closure, &mut lent, before);
        }
        let captured = lent.clone();
        let mut order: Vec<usize> = (0..arguments.len()).collect();
        order.sort_by_key(|&at| !arguments[at].written);
        let (originals, mut returned) = (d_places.clone(), Vec::new());
        for at in order {
            let (Some(d_place), written) = (&originals[at], arguments[at].written) else { continue };
            let roots = self.roots(d_place);
            if self.loan(d_place) == Some(Loan::Shared) {
                continue;
            } else if d_place.ty.is_float() && !written {
                let copy = self.settled(d_place, before);
                d_places[at] = Some(self.whole(copy));
            } else if roots.iter().any(|root| lent.contains(root)) {
                // Moving a part out and back costs nothing, where a copy might be of a whole table.
                let mut others = originals.iter().enumerate().filter(|(other, _)| *other != at);
                let is_alone = others
                    .all(|(_, other)| other.as_ref().is_none_or(|it| are_disjoint(&it.path, &d_place.path)))
                    && roots.iter().all(|root| {
                        !captured.contains(root) && self.loans.get(root) != Some(&Loan::Optional)
                    });
                // A receiver only may be written, so another argument or a closure may still read it.
                match written || is_alone {
                    true => returned.push((at, is_alone)),
                    false => d_places[at] = Some(self.stand_in(d_place, false, before)),
                }
            } else {
                lent.extend(roots);
            }
        }
        for (at, takes) in returned {
            let Some(mut d_place) = originals[at].clone() else { continue };
            let range = if takes { widen_to_field(&mut d_place) } else { None };
            let held = self.stand_in(&d_place, takes, before);
            held.place.as_var().into_iter().for_each(|var| self.vars[var].mutable = true);
            self.put_back(&d_place, &held, after);
            d_places[at] = Some(self.descend(held, range.as_slice()));
        }
        let slot = |(given, d_place): (&Argument, &Option<TangentPlace>)| match d_place {
            Some(d_place) => {
                let lend = Expr::op(Op::Lend, [self.access(d_place)]);
                argument(self.if_present(d_place, lend, Op::Absent), Some(d_place), given.written)
            }
            None => argument(Expr::op(given.empty_slot(), []), None, false),
        };
        arguments.iter().zip(&d_places).map(slot).collect()
    }

    /// Makes a closure compute tangents. `lent` has those that another argument borrows already.
    fn closure(&mut self, closure: &mut Closure, lent: &mut BTreeSet<Var>, before: &mut Block) {
        let (span, mut owners) = (self.span, BTreeSet::new());
        each_statement(&closure.body, &mut |stmt| {
            owners.extend(usage::places(stmt).iter().filter_map(|place| self.vars.owner(place)));
        });
        let chosen = owners.iter().filter_map(|owner| self.choices.get(owner)).flatten();
        owners.extend(chosen.filter_map(Place::root_var).collect::<Vec<Var>>());
        let mut originals = Vec::new();
        for owner in owners {
            let Some(&tangent) = self.tangents.get(&owner) else { continue };
            let is_exclusive =
                self.loans.get(&tangent).map_or(self.vars[tangent].mutable, |loan| *loan != Loan::Shared);
            // Two closures that share a variable only read it.
            if is_exclusive && !lent.insert(tangent) {
                let copy = self.stand_in(&self.whole(tangent), false, before);
                self.tangents.extend(copy.place.as_var().map(|copy| (owner, copy)));
                originals.push((owner, tangent));
            }
        }
        for var in closure.parameters.clone().into_iter().chain([closure.result]) {
            let tangent = self.lent_tangent(var, true);
            self.tangents.insert(var, tangent);
            closure.parameters.push(tangent);
        }
        closure.body = self.block(std::mem::take(&mut closure.body), &[]);
        self.tangents.extend(originals);
        self.span = span;
    }
}
