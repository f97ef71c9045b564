//! Assignments, the assigning operators, and the functions of `std::mem`.

use super::arithmetic::operator;
use super::method_names::is_place;
use super::value::whole;
use super::{Lower, Term, Val, infer};
use crate::ir::{BinOp, Callee, Expr, Flow, Kind, Place, Step, Ty, Value};
use quote::quote;

impl Lower<'_> {
    /// The value, then the place that it goes to: Rust's order.
    fn value_and_place(&mut self, value: Term, left: &syn::Expr) -> (Term, Place) {
        let (statements, place) = self.nested(|this| this.target_place(left));
        let value = if statements.is_empty() { value.into() } else { self.settle(value.into()) };
        self.block.extend(statements);
        (self.term(value), place)
    }

    pub(super) fn target_place(&mut self, left: &syn::Expr) -> Place {
        let term = self.expr_term(left, &Ty::Unknown);
        self.home(term)
    }

    pub(super) fn assign(&mut self, assign: &syn::ExprAssign) -> Val {
        let expected = self.type_of(&assign.left);
        let value = self.expr_term(&assign.right, &expected);
        let variable = super::queries::as_local(&assign.left).and_then(|name| self.env.var(name));
        if let Some(var) = variable.filter(|&var| self.vars[var].ty.or(&value.ty).lends_mutably()) {
            self.vars[var].ty = self.vars[var].ty.or(&value.ty);
            let value = self.choose(var, value);
            self.emit(Kind::Assign(var.into(), value));
        } else if matches!(*assign.left, syn::Expr::Infer(_)) {
            self.discard(value.into());
        } else if !self.varies(&value) && !is_place(&assign.left) && self.is_passive(&assign.left) {
            // As it is written, since a lock's guard must end with the statement.
            let holes = vec![self.opaque(&assign.left).expr, value.expr];
            self.run_code(quote!(__0 = __1), holes);
        } else {
            let (value, place) = self.value_and_place(value, &assign.left);
            self.store(place, value);
        }
        Val::Nothing
    }

    pub(super) fn store(&mut self, place: Place, term: Term) {
        let term = self.stored(term.into());
        if !self.vars.type_of(&place).or(&term.ty).is_owned() {
            self.facts.reseated.extend(self.vars.owner(&place).and_then(|owner| self.user_key(owner)));
        }
        let value = self.arriving(&place, term);
        self.emit(Kind::Assign(place, value));
    }

    /// A value that is about to be written to `place`.
    pub(super) fn arriving(&mut self, place: &Place, term: Term) -> Value {
        self.check_view_stays(place);
        if self.varies(&term) || self.vars.is_varying(place) {
            self.promote(place);
        }
        if let Some(root) = place.root_var() {
            let ty = place.path.iter().rev().try_fold(term.ty.clone(), |ty, step| match step {
                Step::Index(_) => Some(Ty::seq(crate::ir::SeqKind::Vec, ty)),
                _ => None,
            });
            let is_seq = self.vars[root].ty.is_seq() && !self.vars[root].ty.is_ref();
            if let Some(ty) = ty.filter(|_| is_seq || place.path.is_empty()) {
                self.learn(root, &ty);
                if self.user_key(root).is_none() {
                    self.vars[root].ty = self.vars[root].ty.or(&ty);
                }
            }
        }
        self.value(term)
    }

    pub(super) fn update(&mut self, binary: &syn::ExprBinary) -> Val {
        let (left, right) = (self.type_of(&binary.left), self.type_of(&binary.right));
        let op = binary.op;
        let known = operator(&op).filter(|_| infer::arithmetic(&left, &right) != Ty::Int);
        let Some((arithmetic, _, name)) = known else {
            let value = self.discrete(&binary.right, right);
            let (value, place) = self.value_and_place(value, &binary.left);
            let target = Expr::borrow(true, place);
            let text = if left.is_discrete() {
                quote!(*__0 #op __1)
            } else {
                quote!(*rt::discrete_place(__0) #op __1)
            };
            self.emit(Kind::Do(Expr::effect(text, vec![target, value.expr], self.span)));
            return Val::Nothing;
        };
        let found = self.finds_place_first(binary).then(|| self.target_place(&binary.left));
        let value_and_place = |this: &mut Self, value| match found {
            Some(place) => (value, place),
            None => this.value_and_place(value, &binary.left),
        };
        let is_sum = matches!(arithmetic, BinOp::Add | BinOp::Sub);
        let kind = match (&left, right.peeled()) {
            (Ty::Float(kind), Ty::Float(_)) => kind.clone(),
            (Ty::Float(kind), Ty::Unknown) if self.may_guess() => kind.clone(),
            (Ty::Unknown, Ty::Float(kind))
                if is_sum
                    && self.may_guess()
                    && !super::libraries::may_take_float(&binary.left, self.site()) =>
            {
                kind.clone()
            }
            _ => {
                let value = self.expr_term(&binary.right, &Ty::Unknown);
                let value = self.settle(value.into());
                let value = self.term(value);
                let (value, place) = value_and_place(self, value);
                let (types, is_varying) =
                    ([self.vars.type_of(&place), value.ty.clone()], self.vars.is_varying(&place));
                let operands = vec![self.borrow(true, place).into(), value.into()];
                // The call shows that a constant target comes to vary.
                let nothing = match self.operator_helper(name, &types, &operands).filter(|_| is_varying) {
                    Some(helper) => self.inline_helper(helper, operands),
                    None => {
                        self.call_of_type(Callee::Operator(name), operands, Ty::Discrete, &Ty::Unknown).into()
                    }
                };
                self.discard(nothing);
                return Val::Nothing;
            }
        };
        let value = self.float(&binary.right, &kind);
        let (value, place) = value_and_place(self, value);
        if !self.vars.type_of(&place).is_float() {
            self.guessed_target(&Expr::Read(place.clone()), name);
        }
        self.update_float(place, arithmetic, value);
        Val::Nothing
    }

    /// `place op= value`, where `value` is a settled float.
    pub(super) fn update_float(&mut self, place: Place, op: BinOp, value: Term) {
        let Some(kind) = value.ty.float_kind().cloned() else { return };
        let is_known = self.vars.type_of(&place).is_float();
        if is_known
            && (matches!(op, BinOp::Add | BinOp::Sub)
                || !self.varies(&value) && !self.vars.is_varying(&place))
        {
            self.arriving(&place, value.clone());
            let value = self.atom(value);
            return self.emit(Kind::Update(place, op, value));
        }
        let old = self.read(place.clone());
        let old = match is_known || !self.is_open(&old.expr) {
            true => self.as_float(old, &kind, false),
            false => self.wrapped(quote!(rt::float(__0)), old, Ty::Float(kind.clone())),
        };
        let old = self.variable(old);
        let new = self.float_operator(op, &kind, vec![self.read(old.into()), value]);
        self.store(place, new);
    }

    /// The place behind a `&mut` argument.
    fn lent_place(&mut self, argument: &syn::Expr) -> Place {
        let value = self.expr(argument, &Ty::Unknown);
        let value = self.dereferenced(value);
        let term = self.term(value);
        self.home(term)
    }

    pub(super) fn mem_swap(&mut self, function: &syn::ExprPath, a: &syn::Expr, b: &syn::Expr) -> Val {
        let (a, b) = (self.lent_place(a), self.lent_place(b));
        if [&a, &b].into_iter().any(|place| self.vars.type_of(place).lends_mutably()) {
            return self.refused(self.span, super::Refusal::ChosenReference).into();
        }
        let holes = vec![Expr::borrow(true, a.clone()), Expr::borrow(true, b.clone())];
        self.emit(Kind::Do(Expr::effect(quote!(#function(__0, __1)), holes, self.span)));
        self.exchanged(a, b);
        Val::Nothing
    }

    /// Notes that the last statement swapped two places.
    pub(super) fn exchanged(&mut self, a: Place, b: Place) {
        self.check_view_stays(&a);
        self.check_view_stays(&b);
        if self.vars.is_varying(&a) || self.vars.is_varying(&b) {
            self.promote(&a);
            self.promote(&b);
            self.emit(Kind::Moved(vec![(a.clone(), whole(b.clone())), (b, whole(a))]));
        }
    }

    /// `mem::replace`, or without a new value `mem::take`.
    pub(super) fn mem_replace(
        &mut self,
        function: &syn::ExprPath,
        target: &syn::Expr,
        new: Option<&syn::Expr>,
    ) -> Val {
        let place = self.lent_place(target);
        let ty = self.vars.type_of(&place);
        let mut holes = vec![Expr::borrow(true, place.clone())];
        let mut flows: Vec<Flow> = Vec::new();
        if let Some(new) = new {
            let new = self.expr_term(new, &ty);
            let value = self.arriving(&place, new);
            if let crate::ir::Rule::Flows(arriving) = value.rule {
                flows = arriving;
            }
            holes.push(value.expr);
        }
        let text = if new.is_some() { quote!(#function(__0, __1)) } else { quote!(#function(__0)) };
        let old = self.temporary("old", ty);
        self.emit(Kind::define(old, Expr::effect(text, holes, self.span)));
        if self.vars.is_varying(&place) && !self.vars[old].ty.is_discrete() {
            self.vars[old].varying = true;
            self.emit(Kind::Moved(vec![(old.into(), whole(place.clone())), (place, flows)]));
        }
        self.read(old.into()).into()
    }
}
