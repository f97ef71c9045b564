//! Marks the fields that the caller of an inlined helper cannot see, and notes where an accessor could not stand for one.

use super::Inference;
use crate::index::{Field, Head, Type, TypeId};
use crate::syntax::bare;
use crate::syntax::marks::{self, Mark};
use crate::syntax::written_types::any_ident;
use quote::{ToTokens, quote};
use syn::parse_quote_spanned;
use syn::spanned::Spanned;

impl Inference<'_> {
    fn is_private(&self, field: &Field) -> bool {
        self.caller.is_some_and(|it| !self.index.is_visible(field.visibility, it.module()))
    }

    fn with_private_fields(&self, ty: &Type) -> Option<TypeId> {
        let Head::Named(id) = ty.head else { return None };
        self.caller?.private_fields(id).next().map(|_| id)
    }

    /// The mark of a field of `owner`, which has this type.
    pub(super) fn field_mark(
        &mut self,
        owner: TypeId,
        field: &Field,
        ty: &Type,
        is_constant: bool,
    ) -> Option<Mark> {
        let Some(caller) = self.caller.filter(|_| self.is_private(field)) else {
            return is_constant.then_some(Mark::ConstantField);
        };
        self.found.privacy.is_in_the_way |= !caller.has_accessors(owner) || caller.has_private_type(ty);
        Some(Mark::PrivateField { is_constant })
    }

    /// `field` has the type `ty`, and is one of `owner`.
    pub(super) fn note_movable(&mut self, field: &syn::ExprField, base: &Type, owner: &Type, ty: &Type) {
        let is_private = |name: &syn::Ident| marks::is_private_field(&name.clone().into());
        if self.caller.is_some()
            && (self.with_private_fields(owner).is_some() || any_ident(field, &is_private))
            && !self.resolved(base).is_reference()
            && !self.site.is_copy(&self.resolved(ty))
            && !self.index.is_float(&self.context, &self.resolved(ty))
        {
            self.found.privacy.movable.insert(field.to_token_stream().to_string());
        }
    }

    /// For a pattern, or a constructor that is not called under the struct's own name.
    pub(super) fn note_whole_struct(&mut self, ty: &Type) {
        self.found.privacy.is_in_the_way |= self.with_private_fields(ty).is_some();
    }

    /// `Name(a, b)` as `Name { 0: a, 1: b }`, whose fields can be marked.
    pub(super) fn as_private_literal(&self, call: &syn::ExprCall) -> Option<syn::Expr> {
        let syn::Expr::Path(name) = &*call.func else { return None };
        let id = self.caller.and_then(|_| self.site.own_type(&name.path))?;
        self.with_private_fields(&Head::Named(id).into())?;
        let (values, positions) = (call.args.iter(), (0..call.args.len()).map(syn::Index::from));
        let is_tuple = self.index[id].fields().any(|it| it.name == "0");
        is_tuple
            .then(|| parse_quote_spanned!(call.paren_token.span.span()=> #name { #(#positions: #values),* }))
    }

    /// Makes `let Self { a, b } = self` read each field, as `let (a, b) = (self.a, self.b)` does.
    pub(super) fn open_private_pattern(&self, local: &mut syn::Local) -> Option<()> {
        let init = local.init.as_mut().filter(|it| it.diverge.is_none() && self.caller.is_some())?;
        let (path, mut parts): (_, Vec<(syn::Member, syn::Pat)>) = match &local.pat {
            syn::Pat::Struct(it) => {
                (&it.path, it.fields.iter().map(|it| (it.member.clone(), (*it.pat).clone())).collect())
            }
            syn::Pat::TupleStruct(it) => {
                (&it.path, (0_usize..).map(Into::into).zip(it.elems.iter().cloned()).collect())
            }
            _ => return None,
        };
        let id = self.with_private_fields(&Head::Named(self.site.own_type(path)?).into())?;
        let (whole, is_dereferenced) = match bare(&init.expr) {
            syn::Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr, .. }) => (bare(expr), true),
            other => (other, false),
        };
        let ty = self.resolved(self.found.locals.get(&whole.to_token_stream().to_string())?);
        parts.retain(|it| !matches!(it.1, syn::Pat::Wild(_)));
        let is_name = |it: &syn::Pat| matches!(it, syn::Pat::Ident(it) if it.mutability.is_none() && it.subpat.is_none());
        let borrow = match ty.head {
            Head::Reference { mutable } if !is_dereferenced => parts
                .iter()
                .all(|it| is_name(&it.1))
                .then(|| if mutable { quote!(&mut) } else { quote!(&) })?,
            _ => quote!(),
        };
        let is_plain =
            |it: &syn::Pat| !matches!(it, syn::Pat::Rest(_)) && !any_ident(it, &|word| word == "ref");
        let inner = if ty.is_reference() { ty.argument(0) } else { ty };
        (inner.head == Head::Named(id) && !parts.is_empty() && parts.iter().all(|it| is_plain(&it.1)))
            .then_some(())?;
        let ((members, patterns), span): ((Vec<_>, Vec<_>), _) =
            (parts.into_iter().unzip(), local.let_token.span);
        *init.expr = parse_quote_spanned!(span=> (#(#borrow #whole.#members,)*));
        local.pat = parse_quote_spanned!(span=> (#(#patterns,)*));
        Some(())
    }

    /// Also puts the fields in the order of the constructor's arguments.
    pub(super) fn mark_literal(&mut self, literal: &mut syn::ExprStruct, ty: &Type) {
        let (Some(id), Some(caller)) = (self.with_private_fields(ty), self.caller) else { return };
        let (index, mut fields) = (self.index, Vec::new());
        for mut field in std::mem::take(&mut literal.fields) {
            let name = field.member.to_token_stream().to_string();
            let found = index[id].fields().enumerate().find(|(_, it)| it.name == name);
            if found.is_some_and(|(_, it)| self.is_private(it)) {
                field.member = marks::private_field(&field.member);
                field.colon_token.get_or_insert_default();
            }
            fields.push((found.map(|it| it.0), field));
        }
        // Nothing can change such a variable, and nothing else needs it after it has been moved.
        let is_steady = |value: &syn::Expr| match value {
            syn::Expr::Path(it) => it.path.get_ident().is_none_or(|name| {
                let is_copy = self
                    .found
                    .locals
                    .get(&name.to_string())
                    .is_some_and(|ty| self.site.is_copy(&self.resolved(ty)));
                let uses =
                    fields.iter().filter(|(_, field)| any_ident(&field.expr, &|it| it == name)).count();
                !self.mutable.contains(name) && (is_copy || uses == 1)
            }),
            other => matches!(other, syn::Expr::Lit(_)),
        };
        let keeps_order = fields.iter().filter(|(_, it)| !is_steady(&it.expr)).is_sorted_by_key(|it| it.0);
        self.found.privacy.is_in_the_way |= !keeps_order
            || literal.rest.is_some()
            || fields.iter().any(|it| it.0.is_none())
            || !caller.has_accessors(id)
            || index[id].fields().any(|it| caller.has_private_type(&it.ty));
        fields.sort_by_key(|it| it.0);
        literal.fields = fields.into_iter().map(|it| it.1).collect();
    }
}
