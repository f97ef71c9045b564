//! Notes which of std's types a method is called on, or a loop runs over. See [`crate::types::Findings::receivers`].

use super::Inference;
use crate::index::{Head, ModuleId, Type};
use crate::syntax::bare;
use crate::syntax::tokens::respanned;
use crate::types::{Access, Receiver};
use quote::ToTokens;

impl Inference<'_> {
    pub(super) fn note_receiver(&mut self, expr: &syn::Expr, ty: &Type) {
        self.receivers.push((bare(expr).to_token_stream().to_string(), ty.clone()));
        if let Some(Receiver::Iterator(next, _)) = self.as_receiver(ty) {
            self.found.calls.push(next);
            self.note_write(expr, &Type::reference(true, self.resolved(ty)));
        }
    }

    /// The same, for what a loop or an adaptor takes its items from. Most of that is a sequence or an iterator of std's.
    pub(super) fn note_iterated(&mut self, expr: &syn::Expr, ty: &Type) {
        if !matches!(self.as_receiver(ty), None | Some(Receiver::Std("Slice" | "Vec" | "VecDeque", _))) {
            self.note_receiver(expr, ty);
        }
    }

    /// Notes the array that `from_fn` or `map` fills by calling `function`, which has been annotated.
    pub(super) fn note_array(&mut self, function: Option<&syn::Expr>, array: &Type) {
        self.arrays.extend(function.map(|it| (it.to_token_stream().to_string(), array.clone())));
    }

    pub(super) fn as_receiver(&self, ty: &Type) -> Option<Receiver> {
        let ty = self.resolved(ty);
        let access = match ty.head {
            Head::Reference { mutable: true } => Access::Mutable,
            Head::Reference { mutable: false } => Access::Shared,
            _ => Access::Owned,
        };
        self.index.dereferences(&self.context, &ty).iter().find_map(|step| {
            let is_text = || {
                step.argument(0).is_reference() && step.argument(0).peeled().head == Head::Primitive("str")
            };
            Some(match (&step.head, self.index.std_name(step)) {
                (Head::Slice, _) => Receiver::Std("Slice", access),
                (_, Some("BTreeMap" | "HashMap")) if is_text() && self.may_hold_floats(&step.argument(1)) => {
                    Receiver::TextMap(access)
                }
                (_, Some("BTreeMap" | "HashMap")) => Receiver::Std("Map", access),
                (_, Some("Range")) if self.index.is_float(&self.context, &step.argument(0)) => {
                    Receiver::FloatRange
                }
                (_, Some(name)) => Receiver::Std(
                    ["BinaryHeap", "Option", "Result", "Vec", "VecDeque"]
                        .into_iter()
                        .find(|it| *it == name)?,
                    access,
                ),
                (Head::Named(_), None) => {
                    let (block, ..) = self.index.impls_for("Iterator", step).pop()?;
                    Receiver::Iterator(
                        *self.index[block].functions.iter().find(|&&it| self.index[it].name == "next")?,
                        access,
                    )
                }
                _ => return None,
            })
        })
    }

    /// A loop over a type of the crate's whose `into_iter` only hands on that of a field, as a loop over the field.
    pub(super) fn spell_out_into_iter(&mut self, expr: &mut syn::Expr, ty: &Type) -> Option<Type> {
        let (index, ty) = (self.index, self.resolved(ty));
        let (block, ..) = index
            .impls_for("IntoIterator", &ty)
            .into_iter()
            .find(|it| index[it.0].module != ModuleId::STD)?;
        let function: syn::ItemFn =
            syn::parse_str(&index[*index[block].functions.first()?].source.as_ref()?.text).ok()?;
        let [syn::Stmt::Expr(syn::Expr::MethodCall(call), None)] = &function.block.stmts[..] else {
            return None;
        };
        let syn::Expr::Field(field) = &*call.receiver else { return None };
        let is_plain =
            call.args.is_empty() && matches!(&*field.base, syn::Expr::Path(it) if it.path.is_ident("self"));
        let fields = index.fields_of(ty.peeled(), 0);
        let (_, inner) = fields.iter().find(|it| {
            is_plain
                && field.member.to_token_stream().to_string() == it.0.name
                && index.is_visible(it.0.visibility, self.context.module)
        })?;
        let items = index.element_of(&self.context, &ty);
        let (span, rest) = (syn::spanned::Spanned::span(expr), (&field.member, &call.method));
        let (member, method) =
            (respanned(rest.0.to_token_stream(), span), respanned(rest.1.to_token_stream(), span));
        let owner = if let syn::Expr::Reference(it) = bare(expr) { &*it.expr } else { &*expr };
        let receiver = syn::parse_quote_spanned!(span=> (#owner).#member);
        self.note_receiver(&receiver, inner);
        *expr = syn::parse_quote_spanned!(span=> #receiver.#method());
        Some(index.of_std("Items", [items]))
    }

    /// `collect` into a type of the crate's, as the call of its `from_iter`. A heap is made from a `Vec`, as std does.
    pub(super) fn as_from_iter(&self, call: &syn::ExprMethodCall, expected: &Type) -> Option<syn::Expr> {
        let written = call.turbofish.clone().map(syn::PathArguments::AngleBracketed).unwrap_or_default();
        let target =
            self.index.arguments(&self.context, &written).pop().unwrap_or_else(|| self.resolved(expected));
        if self.index.std_name(&target) == Some("BinaryHeap") {
            let (items, tangent) = (&call.receiver, crate::syntax::crate_name::ident(call.method.span()));
            let element = self
                .site
                .in_module(self.context.module)
                .as_syntax(&target.argument(0))
                .unwrap_or(syn::parse_quote!(_));
            return Some(syn::parse_quote_spanned!(call.method.span()=>
                ::#tangent::__private::BinaryHeap::from(#items.collect::<::#tangent::__private::Vec<#element>>())));
        }
        // Lowering would take a sequence for a `Vec`, unless the call names another.
        if call.turbofish.is_none()
            && matches!(self.index.std_name(&target), Some("Box" | "VecDeque"))
            && let Some(ty) = self.site.in_module(self.context.module).as_syntax(&target)
        {
            let (items, ty) = (&call.receiver, respanned(ty.to_token_stream(), call.method.span()));
            return Some(syn::parse_quote_spanned!(call.method.span()=> #items.collect::<#ty>()));
        }
        let is_own = matches!(target.head, Head::Named(_))
            && self.index.std_name(&target).is_none()
            && target.arguments.is_empty();
        // Older editions do not have the trait in scope.
        let is_fit = call.method == "collect"
            && is_own
            && self.index.edition >= 2021
            && !self.index.impls_for("FromIterator", &target).is_empty()
            && self
                .index
                .namesakes("from_iter")
                .all(|it| self.index.impl_of(it).is_some_and(|block| block.of.is_some()));
        let (owner, items) =
            (self.site.in_module(self.context.module).as_syntax(&target).filter(|_| is_fit)?, &call.receiver);
        let owner = respanned(owner.to_token_stream(), call.method.span());
        Some(syn::parse_quote_spanned!(call.method.span()=> #owner::from_iter(#items)))
    }
}
