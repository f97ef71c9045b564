//! Lends a pullback the adjoints of its arguments.

use super::Reverse;
use super::adjoints::Spot;
use super::calls::plain;
use crate::ir::{
    Argument, Block, Closure, Expr, Kind, Place, Role, Root, SeqKind, Step, Ty, Var, each_statement,
};
use quote::{quote, quote_spanned};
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
            vec![
                plain(Expr::pure(quote_spanned!(self.span=> rt::absent()), Vec::new(), self.span));
                arguments.len()
            ];
        for (slot, closure) in slots
            .iter_mut()
            .zip(arguments.iter_mut())
            .filter_map(|(slot, argument)| Some((slot, argument.closure.as_mut()?)))
        {
            slot.closure = Some(self.popping(closure, &mut lent, before, after));
        }
        let mut order: Vec<usize> = (0..arguments.len()).collect();
        order.sort_by_key(|&at| !arguments[at].written);
        let mut spots: Vec<(usize, Spot)> = Vec::new();
        for at in order {
            let place = arguments[at].place.as_ref().filter(|place| !self.vars.type_of(place).is_discrete());
            spots.extend(place.and_then(|place| self.adjoint_of(place)).map(|spot| (at, spot)));
        }
        let mut ranges: BTreeMap<usize, Var> = BTreeMap::new();
        for (at, spot) in spots.iter().cloned() {
            let roots = self.roots(&spot.place);
            let is_free = roots.iter().all(|root| !lent.contains(root));
            let (positions, sharing): (Vec<usize>, Vec<&Spot>) = spots
                .iter()
                .filter(|(_, other)| other.place.root == spot.place.root)
                .map(|(at, it)| (*at, it))
                .unzip();
            if is_free && sharing.len() > 1 && spot.place.root_var().is_some() {
                ranges.extend(
                    positions.into_iter().zip(self.lend_ranges(&sharing, before, after).unwrap_or_default()),
                );
            }
            lent.extend(roots);
            let (place, presence) = match ranges.get(&at) {
                Some(&range) => (
                    Place::from(range).then(Step::Deref),
                    self.presence(&spot.place).map(|_| super::adjoints::is_present(range)),
                ),
                None if is_free => (spot.place.clone(), self.presence(&spot.place)),
                None => (self.stand_in(spot, arguments[at].written, before, after).into(), None),
            };
            let span = proc_macro2::Span::mixed_site().located_at(self.span);
            let lend = Expr::effect(
                quote_spanned!(span=> rt::lend(__0)),
                vec![Expr::borrow(true, place)],
                self.span,
            );
            slots[at].expr = match presence {
                Some(present) => Expr::Select(Box::new([present, lend, slots[at].expr.clone()])),
                None => lend,
            };
        }
        slots
    }

    fn stand_in(&mut self, spot: Spot, written: bool, before: &mut Block, after: &mut Block) -> Var {
        let var = self.support("d_lent", true);
        let borrow = Expr::borrow(true, spot.place.clone());
        if matches!(spot.ty, Ty::Seq(SeqKind::Slice, _)) && !written {
            // One buffer serves every run of this call.
            let empty = Expr::effect(quote!(rt::Seq(rt::Vec::new())), Vec::new(), self.span);
            self.backward_start.push(self.at(Kind::define(var, empty)));
            let flush =
                Expr::effect(quote!(rt::flush(__0, __1)), vec![borrow, Expr::borrow(true, var)], self.span);
            after.push(self.if_present(&spot.place, Kind::Do(flush)));
            return var;
        }
        let mut start = if written {
            Expr::Take(spot.place.clone())
        } else {
            Expr::effect(quote!(rt::fresh(__0)), vec![borrow], self.span)
        };
        if let Some(present) = self.presence(&spot.place) {
            start = Expr::Select(Box::new([
                present,
                start,
                Expr::pure(quote!(rt::nothing()), Vec::new(), self.span),
            ]));
        }
        before.push(self.at(Kind::define(var, start)));
        after.push(self.if_present(&spot.place, Kind::Accumulate(spot.place.clone(), var.into())));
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
        let spot = Spot { ty: Ty::Unknown, ..self.spot(root) };
        let mut stand_in = self.stand_in(spot, false, before, after);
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
                        Expr::Method(name, operands)
                            if name == "is_empty" && operands[0].as_var() == Some(stand_in) =>
                        {
                            *part = Expr::Lit(syn::parse_quote!(false));
                        }
                        _ => part.place_mut().into_iter().for_each(replace),
                    });
                }
            });
        }
    }
}
