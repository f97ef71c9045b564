//! Lends a pullback the adjoints of its arguments.

use super::Reverse;
use super::adjoints::AdjointPlace;
use super::calls::plain;
use crate::ir::{
    Argument, Block, Closure, Expr, Kind, Op, Place, Role, Root, SeqKind, Step, Ty, Var, each_statement,
};
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

impl Reverse<'_> {
    /// What the pullback gets for each argument. An adjoint can be lent only once, so others get a stand-in.
    pub(super) fn slots(
        &mut self,
        arguments: &mut [Argument],
        before: &mut Block,
        after: &mut Block,
    ) -> Vec<Argument> {
        let mut lent: BTreeSet<Var> = BTreeSet::new();
        let mut slots: Vec<Argument> =
            arguments.iter().map(|it| plain(Expr::op(it.empty_slot(), []))).collect();
        for (slot, closure) in slots
            .iter_mut()
            .zip(arguments.iter_mut())
            .filter_map(|(slot, argument)| Some((slot, argument.closure.as_mut()?)))
        {
            slot.closure = Some(self.popping(closure, &mut lent, before, after));
        }
        let has_closures = !lent.is_empty();
        let mut order: Vec<usize> = (0..arguments.len()).collect();
        order.sort_by_key(|&at| !arguments[at].written);
        let mut d_places: Vec<(usize, AdjointPlace)> = Vec::new();
        for at in order {
            let place = arguments[at].place.as_ref().filter(|place| !self.vars.type_of(place).is_discrete());
            d_places.extend(place.and_then(|place| self.adjoint_of(place)).map(|d_place| (at, d_place)));
        }
        let mut ranges: BTreeMap<usize, Var> = BTreeMap::new();
        for (at, d_place) in d_places.iter().cloned() {
            let roots = self.roots(&d_place.place);
            let is_free = roots.iter().all(|root| !lent.contains(root));
            let (positions, sharing): (Vec<usize>, Vec<&AdjointPlace>) = d_places
                .iter()
                .filter(|(_, other)| other.place.root == d_place.place.root)
                .map(|(at, it)| (*at, it))
                .unzip();
            if is_free && sharing.len() > 1 && d_place.place.root_var().is_some() {
                ranges.extend(
                    positions.into_iter().zip(self.lend_ranges(&sharing, before, after).unwrap_or_default()),
                );
            }
            lent.extend(roots);
            let is_only_added_to = |part: &AdjointPlace| {
                d_places
                    .iter()
                    .all(|(other, it)| !arguments[*other].written || are_apart(&it.place, &part.place))
            };
            let (place, presence) = match ranges.get(&at) {
                Some(&range) => (
                    Place::from(range).then(Step::Deref),
                    self.presence(&d_place.place).map(|_| Expr::is_present(range)),
                ),
                None if is_free => (d_place.place.clone(), self.presence(&d_place.place)),
                None if let Some(part) =
                    long_part(&d_place).filter(|it| !has_closures && is_only_added_to(it)) =>
                {
                    let range = d_place.place.path[part.place.path.len()..].to_vec();
                    (Place { path: range, ..self.stand_in(part, true, before, after).into() }, None)
                }
                None => (self.stand_in(d_place, arguments[at].written, before, after).into(), None),
            };
            let lend = Expr::op(Op::Lend, [Expr::borrow(true, place)]);
            slots[at].expr = match presence {
                Some(present) => Expr::Select(Box::new([present, lend, slots[at].expr.clone()])),
                None => lend,
            };
        }
        slots
    }

    /// With `written`, the adjoint itself moves there and back.
    fn stand_in(
        &mut self,
        d_place: AdjointPlace,
        written: bool,
        before: &mut Block,
        after: &mut Block,
    ) -> Var {
        let var = self.support("d_lent", true);
        self.vars[var].is_loan = true;
        let borrow = Expr::borrow(true, d_place.place.clone());
        if matches!(d_place.ty, Ty::Seq(SeqKind::Slice, _)) && !written {
            // One buffer serves every run of this call.
            let empty = Expr::effect(quote!(rt::Seq(rt::Pooled::new())), Vec::new(), self.span);
            self.backward_start.push(self.at(Kind::define(var, empty)));
            let flush = Expr::op(Op::Flush, [borrow, Expr::borrow(true, var)]);
            after.push(self.if_present(&d_place.place, Kind::Do(flush)));
            return var;
        }
        let mut start =
            if written { Expr::Take(d_place.place.clone()) } else { Expr::op(Op::Fresh, [borrow]) };
        if let Some(present) = self.presence(&d_place.place) {
            start = Expr::Select(Box::new([present, start, Expr::op(Op::Nothing, [])]));
        }
        before.push(self.at(Kind::define(var, start)));
        after.push(self.if_present(&d_place.place, Kind::Accumulate(d_place.place.clone(), var.into())));
        var
    }

    /// Makes a closure record, and gives the closure that pops those records. `lent` has the adjoints that
    /// another argument borrows already.
    fn popping(
        &mut self,
        closure: &mut Closure,
        lent: &mut BTreeSet<Var>,
        before: &mut Block,
        after: &mut Block,
    ) -> Closure {
        let mut parameters: Vec<Var> =
            closure.parameters.iter().map(|&input| self.borrowed_adjoint(input)).collect();
        parameters.push(self.new_adjoint(closure.result));
        let mut body = self.repeated(&mut closure.body, &[]);

        let (mut captured, mut own) = (BTreeSet::new(), parameters.clone());
        each_statement(&body, &mut |stmt| {
            captured.extend(
                stmt.mentions().into_iter().filter(|&var| matches!(self.vars[var].role, Role::Adjoint(_))),
            );
            own.extend(stmt.declares());
        });
        for root in captured.into_iter().filter(|var| !own.contains(var)) {
            if !lent.insert(root) {
                self.redirect(root, &mut body, before, after);
            }
        }
        let result = self.support("_done", false);
        Closure { parameters, result, label: self.vars.label("closure"), body }
    }

    /// Makes a closure add to a stand-in for an adjoint. Two closures that share a variable only read it.
    fn redirect(&mut self, root: Var, body: &mut Block, before: &mut Block, after: &mut Block) {
        let d_place = AdjointPlace { ty: Ty::Unknown, ..self.adjoint_place(root) };
        let mut stand_in = self.stand_in(d_place, false, before, after);
        if self.borrowed.contains(&root) {
            let reference = self.support("d_lent", false);
            before.push(self.at(Kind::define(reference, Expr::borrow(true, stand_in))));
            stand_in = reference;
        }
        let replace = |place: &mut Place| {
            if place.root_var() == Some(root) {
                place.root = Root::Var(stand_in);
            }
        };
        for stmt in body {
            stmt.visit_mut(&mut |inner| {
                inner.place_mut().into_iter().for_each(replace);
                for expr in inner.exprs_mut() {
                    expr.rewrite(&mut |part| match part {
                        Expr::Op(Op::IsEmpty, operands) if operands[0].as_var() == Some(stand_in) => {
                            *part = Expr::bool(false);
                        }
                        _ => part.place_mut().into_iter().for_each(replace),
                    });
                }
            });
        }
    }
}

/// The field or element that a place is, or is a range of, if that may be long. Moving its adjoint out and back costs nothing
/// unless another argument has the same part, where a fresh one would be filled to its length.
fn long_part(d_place: &AdjointPlace) -> Option<AdjointPlace> {
    let mut part = d_place.clone();
    part.place.path.pop_if(|it| matches!(it, Step::Range(..)));
    let is_part = matches!(part.place.path.last(), Some(Step::Field(_) | Step::Accessor(_) | Step::Index(_)));
    (is_part && part.place.root_var().is_some() && !d_place.ty.is_plain_data()).then_some(part)
}

/// Whether two adjoints surely have no part in common.
fn are_apart(a: &Place, b: &Place) -> bool {
    let is_field = |step: &Step| matches!(step, Step::Field(_) | Step::Accessor(_));
    let mut fields = a.path.iter().zip(&b.path).take_while(|(a, b)| is_field(a) && is_field(b));
    a.root_var().is_some() && b.root_var().is_some() && (a.root != b.root || fields.any(|(a, b)| a != b))
}
