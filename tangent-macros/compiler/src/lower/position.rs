//! Finds where each variable of a pattern lies within the value that is matched.

use super::queries::{Survey, is_local, segments};
use super::variants::{Sides, Variant, std_variant, variant_step};
use super::{Lower, Refusal};
use crate::ir::{Expr, Failure, Place, Step, Ty};
use quote::quote;
use std::rc::Rc;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};

/// Where a pattern stands within the value that is matched.
#[derive(Clone)]
pub struct Position {
    /// `None` where there is no derivative to follow.
    pub place: Option<Place>,
    pub ty: Ty,
    /// Rust's default binding mode: by reference, and whether mutably.
    pub by_ref: Option<bool>,
    /// A type on the way here is unknown, so the binding mode is too.
    pub is_vague: bool,
    /// In the `match` that stands for `?` or a combinator: the ways into the value.
    pub sides: Option<Sides>,
    /// It is the residual in such a `match`, which has no adjoint of its own.
    pub is_residual: bool,
    /// The whole pattern, and the expression that it matches.
    pub whole: Option<Rc<(syn::Pat, Expr)>>,
}

/// Leaves one binding in a pattern, `__error`, for the error in the part `target`.
struct OnlyError<'a> {
    target: &'a syn::Pat,
}

impl VisitMut for OnlyError<'_> {
    fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
        let is_target = pattern == self.target;
        match pattern {
            syn::Pat::TupleStruct(variant) if is_target => {
                variant.elems = [syn::Pat::Verbatim(quote!(__error))].into_iter().collect()
            }
            syn::Pat::Ident(binding) if is_local(&binding.ident) => {
                *pattern = binding.subpat.take().map_or_else(|| syn::parse_quote!(_), |(_, inner)| *inner);
                self.visit_pat_mut(pattern);
            }
            _ => visit_mut::visit_pat_mut(self, pattern),
        }
    }

    fn visit_field_pat_mut(&mut self, field: &mut syn::FieldPat) {
        field.colon_token.get_or_insert_default();
        self.visit_pat_mut(&mut field.pat);
    }
}

impl Position {
    pub fn new(place: Option<Place>, ty: Ty) -> Position {
        Position { place, ty, by_ref: None, is_vague: false, sides: None, is_residual: false, whole: None }
    }

    fn side(self, sides: Sides, is_payload: bool) -> Position {
        if is_payload {
            return Position { ty: self.ty.payload(), ..self.then(sides.payload) };
        }
        let place = self.place.clone().zip(sides.failure).map(|(place, step)| place.then(step));
        Position { place, ty: Ty::fallible(Ty::Discrete, self.ty.failure()), is_residual: true, ..self }
    }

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
    pub(super) fn walk<'p>(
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
                match (std_variant(&variant.path), variant.elems.first()) {
                    (_, Some(part)) if let Some(sides) = inner.sides.take() => {
                        let is_payload = segments(&variant.path).ends_with(&["Continue".to_owned()]);
                        self.walk(part, inner.side(sides, is_payload), found);
                    }
                    (Some(Variant::Err), Some(error)) => {
                        let inner = self.error_position(pattern, inner);
                        self.walk(error, inner, found);
                    }
                    (Some(variant), Some(payload)) => {
                        let is_transparent = variant == Variant::Some || inner.ty.failure() == Failure::None;
                        let step = if is_transparent { Step::transparent() } else { Step::ok() };
                        self.walk(payload, Position { ty: inner.ty.payload(), ..inner.then(step) }, found);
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

    /// The position of the error in `pattern`, which is an `Err(..)` at `outer`.
    fn error_position(&mut self, pattern: &syn::Pat, outer: Position) -> Position {
        let ty = outer.ty.error();
        let is_followed = |place: &Place| {
            (self.vars.is_varying(place) || outer.by_ref == Some(true))
                && !ty.is_discrete()
                && outer.ty.failure() != Failure::None
                && Survey::of_pattern(pattern).locals.iter().any(|name| self.is_used(name))
        };
        let place =
            outer.place.clone().filter(is_followed).zip(outer.whole.as_deref()).map(|(place, whole)| {
                let (mut only_error, matched) = whole.clone();
                OnlyError { target: pattern }.visit_pat_mut(&mut only_error);
                let reference = quote!(match __0 { #only_error => &__error, _ => rt::never() });
                place.then(Step::err()).then(self.error_step(reference, vec![matched]))
            });
        Position { place, ty, ..outer }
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
}
