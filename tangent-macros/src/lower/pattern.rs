//! Patterns, in `let`, in `match` and as the parameters of closures.

use super::construct::variant_step;
use super::scan::{Survey, is_local, segments};
use super::value::whole;
use super::{Lower, Refusal, Term, Val};
use crate::ir::{Arm, Code, Expr, Kind, Place, Step, Ty, Var};
use proc_macro2::Ident;
use quote::quote;
use syn::spanned::Spanned;

/// Where a pattern stands within the value that is matched.
#[derive(Clone)]
struct Position {
    /// `None` where there is no derivative to follow.
    place: Option<Place>,
    ty: Ty,
    /// Rust's default binding mode: by reference, and whether mutably.
    by_ref: Option<bool>,
    /// A type on the way here is unknown, so the binding mode is too.
    is_vague: bool,
}

impl Position {
    /// Inside a pattern that is no binding and no `&`, which looks through references.
    fn opened(&self) -> Position {
        let mut inner = self.clone();
        while let Ty::Ref { mutable, to } = inner.ty.clone() {
            inner.by_ref = Some(mutable && inner.by_ref != Some(false));
            inner.ty = *to;
        }
        inner.is_vague |= inner.ty == Ty::Unknown && inner.by_ref.is_none();
        inner
    }

    fn then(&self, step: Step) -> Position {
        Position {
            ty: self.ty.after(&step),
            place: self.place.clone().map(|place| place.then(step)),
            ..self.clone()
        }
    }
}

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
                inner if value.is_static() || value.lends_mutably() => self.bind(inner, value),
                inner => {
                    let var = self.temporary("t", self.signature.types.of(&typed.ty));
                    self.vars[var].annotation = Some((*typed.ty).clone());
                    self.vars[var].mutable = Survey::of_pattern(inner).writes;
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
                self.vars[input].name = crate::desugar::local_name(ident).unwrap_or_default().0;
                self.name(ident, input);
            }
            Val::Tuple(_) if !mutable && (value.is_static() || value.lends_mutably()) => {
                let value = self.settle(value);
                self.env.set(ident, value);
            }
            value => {
                let term = self.term(value);
                let written =
                    annotation.map_or(Ty::Unknown, |annotation| self.signature.types.of(annotation));
                // A float is only ever guessed from a use that would copy it, so the variable may be a reference.
                let hint =
                    Some(self.hint(ident)).filter(|hint| !hint.is_float() || mutable && !term.ty.is_ref());
                let hint =
                    hint.filter(|hint| !hint.is_discrete() || !matches!(term.expr, Expr::Borrow { .. }));
                let known = if written == Ty::Named && term.ty.is_float() { Ty::Unknown } else { written };
                let var = self.declare(ident, known.or(&term.ty).or(&hint.unwrap_or(Ty::Unknown)), mutable);
                self.vars[var].annotation = annotation.cloned();
                let var = self.initialise(var, term);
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
        (term.expr, Position { place, ty: term.ty, by_ref: None, is_vague: false })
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
        self.walk(pattern, position.clone(), &mut found);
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
            let var = self.declare(
                &binding.ident,
                ty.clone(),
                binding.by_ref.is_none() && binding.mutability.is_some(),
            );
            self.vars[var].keeps_edition = has_modifiers;
            bindings.push(var);
            let Some(place) = position.place.filter(|_| !ty.is_discrete()) else { continue };
            let resolved = self.vars.resolve(&place);
            let refers = ty.lends_mutably()
                || !self.vars[var].mutable
                    && !ty.is_scalar()
                    && (self.is_fixed(&resolved)
                        || by_ref.is_some() && is_direct && self.stays_borrowed(&resolved));
            if refers {
                self.vars[var].varying = self.vars.is_varying(&resolved);
                self.vars[var].target =
                    Some(if by_ref.is_some() { resolved } else { resolved.then(Step::transparent()) });
            } else if self.vars.is_varying(&place) {
                self.vars[var].varying = true;
                moves.push((var.into(), whole(place)));
            }
        }
        (self.pattern_code(pattern), bindings, (!moves.is_empty()).then_some(Kind::Moved(moves)))
    }

    fn walk<'p>(
        &mut self,
        pattern: &'p syn::Pat,
        position: Position,
        found: &mut Vec<(&'p syn::PatIdent, Position)>,
    ) {
        match pattern {
            syn::Pat::Ident(binding) => {
                if let Some((_, inner)) = &binding.subpat {
                    self.walk(inner, position.clone(), found);
                }
                found.extend(is_local(&binding.ident).then_some((binding, position)));
            }
            syn::Pat::Paren(syn::PatParen { pat: inner, .. }) => self.walk(inner, position, found),
            syn::Pat::Type(typed) => {
                let ty = self.signature.types.of(&typed.ty).or(&position.ty);
                self.walk(&typed.pat, Position { ty, ..position }, found);
            }
            syn::Pat::Reference(reference) => {
                let inner = Position { ty: position.ty.after(&Step::Deref), by_ref: None, ..position };
                self.walk(&reference.pat, inner, found);
            }
            syn::Pat::Tuple(tuple) => self.walk_fields(&tuple.elems, &position.opened(), found),
            syn::Pat::TupleStruct(variant) => {
                let mut inner = position.opened();
                match (segments(&variant.path).pop().unwrap_or_default().as_str(), variant.elems.first()) {
                    ("Some" | "Ok", Some(payload)) => {
                        self.walk(payload, inner.then(Step::transparent()), found)
                    }
                    ("Continue", Some(payload)) if super::fallible::is_ours(&variant.path) => {
                        self.walk(payload, inner.then(Step::transparent()), found);
                    }
                    ("Err" | "Break", Some(error))
                        if variant.path.is_ident("Err") || super::fallible::is_ours(&variant.path) =>
                    {
                        self.walk(error, Position { place: None, ty: Ty::Unknown, ..inner }, found);
                    }
                    _ => {
                        variant_step(&variant.path).into_iter().for_each(|step| inner = inner.then(step));
                        self.walk_fields(&variant.elems, &inner, found);
                    }
                }
            }
            syn::Pat::Struct(variant) => {
                let inner =
                    variant_step(&variant.path).into_iter().fold(position.opened(), |at, step| at.then(step));
                for field in &variant.fields {
                    self.walk(&field.pat, inner.then(Step::Field(field.member.clone())), found);
                }
            }
            syn::Pat::Slice(slice) => self.walk_slice(slice, &position.opened(), found),
            syn::Pat::Or(alternatives) => {
                let start = found.len();
                if let Some(first) = alternatives.cases.first() {
                    self.walk(first, position, found);
                }
                for (_, position) in &mut found[start..] {
                    if position.place.take().is_some_and(|place| self.vars.is_varying(&place))
                        && !position.ty.is_discrete()
                    {
                        self.refuse(pattern.span(), Refusal::NestedAlternatives);
                    }
                }
            }
            syn::Pat::Const(_)
            | syn::Pat::Lit(_)
            | syn::Pat::Path(_)
            | syn::Pat::Range(_)
            | syn::Pat::Rest(_)
            | syn::Pat::Wild(_) => {}
            _ => self.refuse(pattern.span(), Refusal::Syntax),
        }
    }

    fn walk_fields<'p>(
        &mut self,
        fields: &'p syn::punctuated::Punctuated<syn::Pat, syn::Token![,]>,
        position: &Position,
        found: &mut Vec<(&'p syn::PatIdent, Position)>,
    ) {
        let mut skipped = Some(0);
        for (at, field) in fields.iter().enumerate() {
            match (field, skipped, &position.ty) {
                (syn::Pat::Rest(_), _, Ty::Tuple(parts)) => {
                    skipped = Some(parts.len() as isize - fields.len() as isize)
                }
                (syn::Pat::Rest(_), ..) => skipped = None,
                (_, Some(skipped), _) => {
                    self.walk(field, position.then(Step::field(at.saturating_add_signed(skipped))), found);
                }
                (_, None, _) => self.walk_uncounted(field, position, found),
            }
        }
    }

    /// A part whose position cannot be told.
    fn walk_uncounted<'p>(
        &mut self,
        pattern: &'p syn::Pat,
        position: &Position,
        found: &mut Vec<(&'p syn::PatIdent, Position)>,
    ) {
        let varies = position.place.as_ref().is_some_and(|place| self.vars.is_varying(place));
        if varies && !Survey::of_pattern(pattern).locals.is_empty() {
            self.refuse(pattern.span(), Refusal::UncountedPattern);
        }
        self.walk(pattern, Position { place: None, ty: Ty::Unknown, ..position.clone() }, found);
    }

    fn walk_slice<'p>(
        &mut self,
        slice: &'p syn::PatSlice,
        position: &Position,
        found: &mut Vec<(&'p syn::PatIdent, Position)>,
    ) {
        let is_rest = |pattern: &syn::Pat| match pattern {
            syn::Pat::Ident(binding) => {
                binding.subpat.as_ref().is_some_and(|(_, inner)| matches!(**inner, syn::Pat::Rest(_)))
            }
            other => matches!(other, syn::Pat::Rest(_)),
        };
        let rest = slice.elems.iter().position(is_rest).unwrap_or(slice.elems.len());
        let len = position.place.as_ref().filter(|place| rest < slice.elems.len() && place.is_spelled());
        let len = len.map(|place| Expr::Len(place.clone())).map(|len| self.settled_integer(len));
        for (at, element) in slice.elems.iter().enumerate() {
            let from_end = |count: usize| len.clone().map(|len| len.minus(Expr::Int(count as i64)));
            let step = match at.cmp(&rest) {
                std::cmp::Ordering::Less => Some(Step::Index(Expr::Int(at as i64))),
                std::cmp::Ordering::Equal => {
                    from_end(slice.elems.len() - at - 1).map(|end| Step::Range(Expr::Int(at as i64), end))
                }
                std::cmp::Ordering::Greater => from_end(slice.elems.len() - at).map(Step::Index),
            };
            match step {
                Some(step) => self.walk(element, position.then(step), found),
                None => self.walk_uncounted(element, position, found),
            }
        }
    }

    pub(super) fn match_expr(&mut self, branch: &syn::ExprMatch, expected: Option<&Ty>) -> Val {
        let binds = branch.arms.iter().any(|arm| !Survey::of_pattern(&arm.pat).locals.is_empty());
        let value = if !binds && self.only_reads(&branch.expr, true) {
            self.opaque(&branch.expr).into()
        } else if super::method::lends_mutably(&branch.expr) {
            self.at(&branch.expr, |this| this.structure(&branch.expr, &Ty::Unknown))
        } else {
            self.expr(&branch.expr, &Ty::Unknown)
        };
        let (scrutinee, position) = self.scrutinee(value);
        let known = self.common_type(branch.arms.iter().map(|arm| &*arm.body));
        let expected = expected.map(|expected| expected.or(&known));
        let result = expected.as_ref().map(|_| self.temporary("t", Ty::Unknown));
        let mut arms = Vec::new();
        for arm in &branch.arms {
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
            return self.refused(super::scan::span_of(guard), Refusal::Guard).expr;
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
