//! Respells some paths to methods: `Add::add` with the operator, a macro's `<f64>::exp` as `f64::exp`, and `<[T]>::to_vec` and
//! `Into::into` as closures.

use super::site::Site;
use crate::index::{Definition, ModuleId, Namespace, Resolved, names_of};
use crate::syntax::desugar::numbered;
use crate::syntax::written_types::as_ident;
use proc_macro2::TokenStream;
use quote::quote_spanned;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, parse_quote_spanned};

/// The parameters of its closures have this number and the next, above those of any function.
const FIRST: usize = usize::MAX / 32;

pub(super) struct MethodPaths<'a>(pub &'a Site);

impl MethodPaths<'_> {
    fn operator(&self, function: &Expr) -> Option<TokenStream> {
        let Expr::Path(syn::ExprPath { qself: None, path, .. }) = function else { return None };
        let symbol = match &*path.segments.last().filter(|_| path.segments.len() > 1)?.ident.to_string() {
            "add" => quote_spanned!(path.span()=> +),
            "sub" => quote_spanned!(path.span()=> -),
            "mul" => quote_spanned!(path.span()=> *),
            "div" => quote_spanned!(path.span()=> /),
            _ => return None,
        };
        let found = self.0.index().resolve(self.0.module(), &names_of(path), Namespace::Values)?;
        let Definition::Foreign(names) = found.definition else { return None };
        // An import inside the function is not followed.
        let (module, [of_trait, method]) = names.split_last_chunk()?;
        (of_trait.to_lowercase() == *method && (module.is_empty() || module == ["std", "ops"]))
            .then_some(symbol)
    }

    /// Whether a path is std's `Into::into` or `From::from`, and `value.into()` could mean nothing else.
    fn is_conversion(&self, function: &Expr) -> bool {
        let (Expr::Path(syn::ExprPath { qself: None, path, .. }), index) = (function, self.0.index()) else {
            return false;
        };
        let names = names_of(path);
        let is_of_std = |found: Resolved| match found.definition {
            Definition::Trait(id) => index[id].module == ModuleId::STD,
            other => matches!(other, Definition::Foreign(names) if names.len() == 1 || names[0] == "std"),
        };
        (names == ["Into", "into"] || names == ["From", "from"])
            && path.segments.iter().all(|it| it.arguments.is_none())
            && index.resolve(self.0.module(), &names[..1], Namespace::Types).is_none_or(is_of_std)
            && index.namesakes("into").all(|it| index[it].module == ModuleId::STD)
    }
}

impl VisitMut for MethodPaths<'_> {
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match &*expr {
            Expr::Path(syn::ExprPath { qself: Some(owner), path, .. })
                if let Some(float) = as_ident(&owner.ty)
                    .filter(|it| owner.position == 0 && (*it == "f32" || *it == "f64")) =>
            {
                *expr = parse_quote_spanned!(path.span()=> #float #path);
            }
            Expr::Path(syn::ExprPath { qself: Some(owner), path, .. })
                if let (slice @ syn::Type::Slice(_), [method]) =
                    (&*owner.ty, &Vec::from_iter(&path.segments)[..])
                    && ["concat", "to_owned", "to_vec"].iter().any(|it| method.ident == it) =>
            {
                let elements = numbered("elements", FIRST, path.span());
                *expr = parse_quote_spanned!(path.span()=> |#elements: &#slice| #elements.#method());
            }
            Expr::Call(call)
                if let (Some(symbol), Some(left), Some(right)) =
                    (self.operator(&call.func), call.args.first(), call.args.last()) =>
            {
                *expr = parse_quote_spanned!(call.span()=> ((#left) #symbol (#right)));
            }
            function if let Some(symbol) = self.operator(function) => {
                let [left, right] = [("left", FIRST), ("right", FIRST + 1)]
                    .map(|(stem, at)| numbered(stem, at, function.span()));
                *expr = parse_quote_spanned!(function.span()=> |#left, #right| #left #symbol #right);
            }
            Expr::Call(call)
                if let Some(value) = call.args.first().filter(|_| self.is_conversion(&call.func)) =>
            {
                *expr = parse_quote_spanned!(call.span()=> (#value).into());
            }
            function if self.is_conversion(function) => {
                let value = numbered("value", FIRST, function.span());
                *expr = parse_quote_spanned!(function.span()=> |#value| #value.into());
            }
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
    }
}
