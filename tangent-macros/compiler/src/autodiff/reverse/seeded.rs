//! Calls whose seeds are known beforehand. The callee runs both its sweeps at once, so it leaves no pullback.
//!
//! It adds straight to the adjoint of a parameter. Any other adjoint belongs to the backward sweep, so the forward sweep collects
//! what is due in an *early adjoint*, and records that.

use super::Reverse;
use super::calls::plain;
use super::weights::SeededCall;
use crate::ir::{Block, Call, Callee, Code, Expr, Kind, Op, Role, Step, Stmt, Ty, Var};
use quote::{format_ident, quote_spanned};
use std::collections::{BTreeMap, BTreeSet};

/// The name of a callee's version for such calls.
pub const SEEDED_ROLE: &str = "seeded";

/// The adjoints that the forward sweep uses.
#[derive(Default)]
pub struct Early {
    adjoints: BTreeMap<Var, Var>,
    /// The witnesses of their types, which must stay even if the backward sweep has no use for them.
    witnesses: BTreeSet<Var>,
    /// Copies of the seed, which the adjoints of fused loops may consume: all of it, and the float in it.
    whole_seed: Option<Var>,
    float_seed: Option<Var>,
}

impl Reverse<'_> {
    pub(super) fn seeded_in(&self, stmt: &Stmt) -> Vec<&SeededCall> {
        let mut found = Vec::new();
        if !self.seeded.is_empty() {
            stmt.visit(&mut |inner| {
                if let Kind::Call(call) = &inner.kind {
                    found.extend(self.seeded.get(&call.result));
                }
            });
        }
        found
    }

    /// Declares the early adjoints that a statement needs. Gives each variable with the early adjoint that it had before.
    pub(super) fn open_early_adjoints(
        &mut self,
        stmt: &Stmt,
        forward: &mut Block,
    ) -> Vec<(Var, Option<Var>)> {
        let locals = self.seeded_in(stmt).into_iter().flat_map(|call| &call.locals);
        let owners: BTreeSet<Var> = locals
            .filter(|it| it.1 == self.depth && self.adjoints.contains_key(&it.0))
            .map(|it| it.0)
            .collect();
        let open = |owner: Var| {
            let ty = self.vars[self.adjoints[&owner]].ty.clone();
            let zero = match (&ty, self.witnesses.get(&owner)) {
                (Ty::Float(kind), _) => self.zero(kind),
                (_, witness) => Expr::Op(Op::Zero, witness.iter().map(|&&it| it.into()).collect()),
            };
            self.early.witnesses.extend(self.witnesses.get(&owner));
            let early = self.vars.add("d", Role::Adjoint(owner), ty, self.span);
            self.vars[early].mutable = true;
            forward.push(self.at(Kind::define(early, zero)));
            (owner, self.early.adjoints.insert(owner, early))
        };
        owners.into_iter().map(open).collect()
    }

    /// Hands them to the backward sweep.
    pub(super) fn close_early_adjoints(
        &mut self,
        opened: Vec<(Var, Option<Var>)>,
        forward: &mut Block,
        backward: &mut Block,
    ) {
        for (owner, outer) in opened {
            let Some(early) = self.early.adjoints.remove(&owner) else { continue };
            self.early.adjoints.extend(outer.map(|outer| (owner, outer)));
            let ty = Some(self.vars[early].ty.clone()).filter(Ty::is_float).unwrap_or(Ty::Unknown);
            let due = self.vars.add("due", Role::Temporary, ty.clone(), self.span);
            forward.push(self.at(Kind::define(due, early)));
            self.contribute(&owner.into(), due.into(), &ty, backward);
        }
    }

    pub(super) fn seeded_call(&mut self, call: &mut Call, forward: &mut Block) {
        let (mut weight, float_seed) = (self.seeded[&call.result].weight.clone(), self.float_seed());
        weight.rewrite(&mut |part| {
            if part.as_op() == Some(Op::Seed) {
                *part = float_seed.into();
            }
        });
        let seed = self.hold(weight, &self.vars[float_seed].ty.clone(), forward);

        let around =
            (self.adjoints.clone(), self.fused.sums.take(), std::mem::take(&mut self.backward_start));
        self.adjoints.retain(|_, adjoint| self.borrowed.contains(adjoint));
        self.adjoints.extend(&self.early.adjoints);
        let mut after = Block::new();
        let slots = self.slots(&mut call.arguments, forward, &mut after);
        self.forward_start.append(&mut self.backward_start);
        self.companions.extend(after);
        (self.adjoints, self.fused.sums, self.backward_start) = around;
        call.arguments.extend(slots.into_iter().chain([plain(seed.into())]));

        let span = proc_macro2::Span::mixed_site().located_at(self.span);
        let holes: Vec<_> = (0..call.arguments.len()).map(Code::hole).collect();
        let sibling = |name: &syn::Ident| format_ident!("{}_{SEEDED_ROLE}", name, span = name.span());
        call.spell(match &call.callee {
            Callee::Method(name, generics) => {
                let (name, rest) = (sibling(name), &holes[1..]);
                quote_spanned!(span=> __0.#name #generics(#(#rest),*))
            }
            Callee::Associated(path) => {
                let mut path = path.clone();
                path.path.segments.last_mut().into_iter().for_each(|last| last.ident = sibling(&last.ident));
                quote_spanned!(span=> #path(#(#holes),*))
            }
            _ => {
                let callee = call.in_companion(SEEDED_ROLE);
                quote_spanned!(span=> #callee(#(#holes),*))
            }
        });
    }

    pub(super) fn whole_seed(&mut self) -> Var {
        let copy = self.early.whole_seed.unwrap_or_else(|| self.support("seed", true));
        *self.early.whole_seed.insert(copy)
    }

    fn float_seed(&mut self) -> Var {
        let result = self.function.result;
        let ty = Some(self.vars[result].ty.clone())
            .filter(Ty::is_float)
            .unwrap_or_else(|| self.vars[result].ty.payload());
        let copy =
            self.early.float_seed.unwrap_or_else(|| self.vars.add("seed", Role::Support, ty, self.span));
        *self.early.float_seed.insert(copy)
    }

    /// Starts the forward sweep with what it needs of the `seed`.
    pub(super) fn copy_seed(&mut self, seed: Var) {
        let mut start = Block::new();
        if let Some(copy) = self.early.whole_seed {
            start.push(self.at(Kind::define(copy, Expr::op(Op::Clone, [seed.into()]))));
        }
        if let Some(copy) = self.early.float_seed {
            let path = Vec::from_iter(self.vars[self.function.result].ty.is_result().then(Step::ok));
            let float = self.descend(self.adjoint_place(seed), &path).place;
            start.push(self.at(Kind::define(copy, Expr::Read(float))));
        }
        self.forward_start.splice(0..0, start);
        self.notes.retain(|it| !self.early.witnesses.contains(it));
    }
}
