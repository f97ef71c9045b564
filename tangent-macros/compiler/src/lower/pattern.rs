//! Patterns, in `let`, in `match` and as the parameters of closures.

use super::position::Position;
use super::queries::{Survey, is_local};
use super::value::whole;
use super::{Lower, Refusal, Term, Val};
use crate::ir::{Arm, Code, Expr, Kind, Step, Ty, Var};
use proc_macro2::Ident;
use quote::quote;

impl Lower<'_> {
    /// What the uses of a pattern's variables say about the value that it matches.
    pub(super) fn pattern_hint(&self, pattern: &syn::Pat) -> Ty {
        match pattern {
            syn::Pat::Ident(binding) => self.hint(&binding.ident),
            syn::Pat::Tuple(tuple) if !tuple.elems.iter().any(|part| matches!(part, syn::Pat::Rest(_))) => {
                Ty::Tuple(tuple.elems.iter().map(|part| self.pattern_hint(part)).collect())
            }
            _ => Ty::Unknown,
        }
    }

    /// `let pattern = value;`
    pub(super) fn bind(&mut self, pattern: &syn::Pat, value: Val) {
        match (pattern, value) {
            (syn::Pat::Paren(inner), value) => self.bind(&inner.pat, value),
            (syn::Pat::Ident(binding), value) if is_plain(binding) => self.bind_name(binding, None, value),
            (syn::Pat::Type(typed), value) => match &*typed.pat {
                syn::Pat::Ident(binding) if is_plain(binding) => {
                    self.bind_name(binding, Some(&typed.ty), value)
                }
                inner if self.must_stay(&value) => self.bind(inner, value),
                inner => {
                    let var = self.temporary("t", self.signature.types.of(&typed.ty));
                    self.vars[var].annotation = Some((*typed.ty).clone());
                    self.vars[var].mutable = super::effects::binds_mutably(inner);
                    let term = self.term(value);
                    let var = self.initialise(var, term);
                    self.bind(inner, self.read(var.into()).into());
                }
            },
            (syn::Pat::Wild(_), Val::Term(Term { expr: Expr::Read(_) | Expr::Borrow { .. }, .. })) => {}
            (syn::Pat::Wild(_), Val::Term(term)) => {
                let pattern = self.pattern_code(pattern);
                self.emit(Kind::Bind { pattern, bindings: Vec::new(), value: term.expr, otherwise: None });
            }
            (syn::Pat::Wild(_), value) => self.discard(value),
            (syn::Pat::Tuple(tuple), Val::Tuple(parts))
                if tuple.elems.len() == parts.len()
                    && !tuple.elems.iter().any(|part| matches!(part, syn::Pat::Rest(_))) =>
            {
                tuple.elems.iter().zip(parts).for_each(|(pattern, part)| self.bind(pattern, part));
            }
            (syn::Pat::Reference(reference), Val::Tuple(parts)) => {
                let parts = parts.into_iter().map(|part| self.dereferenced(part)).collect();
                self.bind(&reference.pat, Val::Tuple(parts));
            }
            (syn::Pat::Reference(reference), value) if matches!(*reference.pat, syn::Pat::Ident(_)) => {
                let value = self.dereferenced(value);
                self.bind(&reference.pat, value);
            }
            (_, value) => self.destructure(pattern, value, None),
        }
    }

    fn bind_name(&mut self, binding: &syn::PatIdent, annotation: Option<&syn::Type>, value: Val) {
        let (ident, mutable) = (&binding.ident, binding.mutability.is_some());
        match value {
            Val::Iter(iter) => {
                let iter = self.kept(iter, mutable);
                self.env.set(ident, Val::Iter(iter));
            }
            Val::Closure(_) | Val::Parameter(..) => self.env.set(ident, value),
            // The input of a closure that is passed on. It may be a `&mut`, so it must not be copied.
            Val::Term(Term { expr, ty: Ty::Unknown, .. })
                if !mutable && let Some(input) = expr.as_var().filter(|&var| self.is_input(var)) =>
            {
                self.vars[input].name = crate::syntax::desugar::local_name(ident).unwrap_or_default().0;
                self.name(ident, input);
            }
            Val::Tuple(_) if !mutable && self.must_stay(&value) => {
                let value = self.settle(value);
                self.env.set(ident, value);
            }
            value => {
                let mut term = self.term(value);
                let is_error = term.source().is_some_and(|source| self.is_in_error(source));
                if is_error && !self.is_used(ident) {
                    term.flows.clear();
                }
                let written =
                    annotation.map_or(Ty::Unknown, |annotation| self.signature.types.of(annotation));
                // A float is only ever guessed from a use that would copy it, so the variable may be a reference.
                let hint =
                    Some(self.hint(ident)).filter(|hint| !hint.is_float() || mutable && !term.ty.is_ref());
                let hint =
                    hint.filter(|hint| !hint.is_discrete() || !matches!(term.expr, Expr::Borrow { .. }));
                let known = if written.is_named() && term.ty.is_float() { Ty::Unknown } else { written };
                let var = self.declare(
                    ident,
                    self.or_inferred(ident, known.or(&term.ty)).or(&hint.unwrap_or(Ty::Unknown)),
                    mutable,
                );
                self.vars[var].annotation = annotation.cloned();
                let var = self.initialise(var, term);
                self.vars[var].holds_error |= is_error && !self.vars[var].ty.is_scalar();
                self.name(ident, var);
            }
        }
    }

    /// The expression to match, and its position.
    fn scrutinee(&mut self, value: Val) -> (Expr, Position) {
        let mut term = self.term(value);
        if term.source().is_none() && self.varies(&term) {
            let var = self.variable(term);
            term = self.read(var.into());
        }
        let place = term.source().cloned().map(|place| match term.expr {
            Expr::Read(_) | Expr::Borrow { .. } => place,
            _ => place.then(Step::transparent()),
        });
        (term.expr, Position::new(place, term.ty))
    }

    pub(super) fn destructure(&mut self, pattern: &syn::Pat, value: Val, otherwise: Option<&syn::Expr>) {
        let (value, position) = self.scrutinee(value);
        let otherwise = otherwise.map(|otherwise| self.arm(None, |this| this.branch(otherwise, None)));
        let (pattern, bindings, moved) = self.pattern(pattern, &position, &value);
        self.emit(Kind::Bind { pattern, bindings, value, otherwise });
        moved.into_iter().for_each(|moved| self.emit(moved));
    }

    /// Declares a pattern's variables. The statement says where those with adjoints of their own came from.
    fn pattern(
        &mut self,
        pattern: &syn::Pat,
        position: &Position,
        matched: &Expr,
    ) -> (Code, Vec<Var>, Option<Kind>) {
        let mut found = Vec::new();
        let root = Some(std::rc::Rc::new((pattern.clone(), matched.clone())));
        self.walk(pattern, Position { whole: root, ..position.clone() }, &mut found);
        // Through other expressions the value may be a copy, which outlives any borrow.
        let is_direct = matches!(matched, Expr::Read(_) | Expr::Borrow { .. });
        let has_modifiers =
            ["&", "mut ", "ref "].iter().any(|word| quote!(#pattern).to_string().contains(word));
        let (mut bindings, mut moves) = (Vec::new(), Vec::new());
        for (binding, position) in found {
            let by_ref =
                if binding.by_ref.is_some() { Some(binding.mutability.is_some()) } else { position.by_ref };
            let ty = match by_ref {
                Some(mutable) => Ty::reference(mutable, position.ty),
                None if position.is_vague => Ty::Unknown,
                None => position.ty,
            };
            let ty = self.or_inferred(&binding.ident, ty);
            let var = self.declare(
                &binding.ident,
                ty.clone(),
                binding.by_ref.is_none() && binding.mutability.is_some(),
            );
            self.vars[var].keeps_edition = has_modifiers;
            bindings.push(var);
            let Some(place) = position.place.filter(|_| !ty.is_discrete()) else { continue };
            if self.is_in_error(&place) && !self.is_used(&binding.ident) {
                continue;
            }
            let resolved = self.vars.resolve(&place);
            let refers = ty.lends_mutably()
                || position.is_residual
                || !self.vars[var].mutable
                    && !ty.is_scalar()
                    && (self.vars.is_fixed(&resolved)
                        || by_ref.is_some() && is_direct && self.vars.stays_borrowed(&resolved));
            if refers {
                self.vars[var].varying = self.vars.is_varying(&resolved);
                self.vars[var].target =
                    Some(if by_ref.is_some() { resolved } else { resolved.then(Step::transparent()) });
            } else if self.vars.is_varying(&place) {
                (self.vars[var].varying, self.vars[var].holds_error) =
                    (true, !ty.is_scalar() && self.is_in_error(&place));
                moves.push((var.into(), whole(place)));
            }
        }
        (self.pattern_code(pattern), bindings, (!moves.is_empty()).then_some(Kind::Moved(moves)))
    }

    pub(super) fn match_expr(&mut self, branch: &syn::ExprMatch, expected: Option<&Ty>) -> Val {
        if let Some(spelled) = self.match_as_ifs(branch) {
            return self.branch(&spelled, expected);
        }
        let sliced = branch.arms.iter().map(|arm| self.as_slice_pattern(&branch.expr, &arm.pat));
        if let Some(sliced) = sliced.collect::<Option<Vec<_>>>().filter(|it| !it.is_empty()) {
            let mut branch = branch.clone();
            for (arm, (slice, pattern)) in branch.arms.iter_mut().zip(sliced) {
                (*branch.expr, arm.pat) = (slice, pattern);
            }
            return self.match_expr(&branch, expected);
        }
        let binds = branch.arms.iter().any(|arm| !Survey::of_pattern(&arm.pat).locals.is_empty());
        let value = if !binds && self.only_reads(&branch.expr, true) {
            self.opaque(&branch.expr).into()
        } else if super::method_names::lends_mutably(&branch.expr) {
            self.at(&branch.expr, |this| this.structure(&branch.expr, &Ty::Unknown))
        } else {
            self.expr(&branch.expr, &Ty::Unknown)
        };
        let (scrutinee, position) = self.scrutinee(value);
        self.match_arms(scrutinee, position, &branch.arms, expected)
    }

    pub(super) fn match_arms(
        &mut self,
        scrutinee: Expr,
        position: Position,
        written: &[syn::Arm],
        expected: Option<&Ty>,
    ) -> Val {
        let known = self.common_type(written.iter().map(|arm| &*arm.body));
        let expected = expected.map(|expected| expected.or(&known));
        let result = expected.as_ref().map(|_| self.temporary("t", Ty::Unknown));
        let mut arms = Vec::new();
        for arm in written {
            let alternatives = match &arm.pat {
                syn::Pat::Or(alternatives) if !Survey::of_pattern(&arm.pat).locals.is_empty() => {
                    alternatives.cases.iter().collect()
                }
                other => vec![other],
            };
            for pattern in alternatives {
                arms.push(self.scoped(|this| {
                    let (pattern, bindings, moved) = this.pattern(pattern, &position, &scrutinee);
                    let guard = arm.guard.as_ref().map(|(_, guard)| this.guard(guard));
                    let body = this.arm(result, |this| {
                        moved.into_iter().for_each(|moved| this.emit(moved));
                        this.branch(&arm.body, expected.as_ref())
                    });
                    Arm { pattern, bindings, guard, body }
                }));
            }
        }
        self.emit(Kind::Match { result, scrutinee, arms });
        self.result(result)
    }

    fn guard(&mut self, guard: &syn::Expr) -> Expr {
        let has_let = quote!(#guard)
            .into_iter()
            .any(|token| matches!(token, proc_macro2::TokenTree::Ident(word) if word == "let"));
        if has_let || !self.only_reads(guard, true) {
            return self.refused(super::queries::span_of(guard), Refusal::Guard).expr;
        }
        self.opaque(guard).expr
    }

    /// The pattern of a loop over constant items.
    pub(super) fn item_pattern(&mut self, ty: Ty) -> (Code, Var) {
        let name: Ident = self.fresh_name("item");
        let var = self.scoped(|this| this.declare(&name, ty, false));
        self.vars[var].role = crate::ir::Role::Temporary;
        let text = Code::hole(0);
        (
            Code {
                text: quote!(#text),
                holes: vec![var.into()],
                writes: Vec::new(),
                pure: false,
                span: self.span,
            },
            var,
        )
    }
}

fn is_plain(binding: &syn::PatIdent) -> bool {
    binding.by_ref.is_none() && binding.subpat.is_none() && is_local(&binding.ident)
}
