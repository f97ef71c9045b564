//! A varying `impl Into<T>` or `impl AsRef<[T]>`. The derivatives take the converted value, and their callers convert.

use crate::index::Converted;
use crate::syntax::written_types::{as_ident, mentions};
use crate::types::Called;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, FnArg, GenericParam, Ident, Pat, parse_quote};

pub fn take_targets(sig: &mut syn::Signature, mut body: Option<&mut syn::Block>, function: Called) {
    let (site, mut dropped) = (function.site(), Vec::new());
    for (at, input) in sig.inputs.iter_mut().enumerate().filter(|&(at, _)| at < function.parameters.len()) {
        let (FnArg::Typed(input), Some(converted)) = (input, site.index().converted(function.id, at)) else {
            continue;
        };
        let (target, method) = match converted {
            Converted::Into(target) => (site.as_syntax(&target), "into"),
            Converted::Slice(target) => {
                (site.as_syntax(&target).map(|slice| parse_quote!(&#slice)), "as_ref")
            }
        };
        let is_shared = |other: usize| {
            function.parameters[other].ty == function.parameters[at].ty && as_ident(&input.ty).is_some()
        };
        let is_held = function.holds(at)
            || (0..function.parameters.len()).any(|it| is_shared(it) && function.holds(it));
        let (Some(target), Pat::Ident(binding), false) = (target, &*input.pat, is_held) else { continue };
        dropped.extend(as_ident(&input.ty).cloned());
        *input.ty = target;
        body.iter_mut()
            .for_each(|body| Conversions { name: Some(&binding.ident), method }.visit_block_mut(body));
    }
    let generics = &mut sig.generics;
    let is_kept =
        |param: &GenericParam| !matches!(param, GenericParam::Type(it) if dropped.contains(&it.ident));
    generics.params = std::mem::take(&mut generics.params).into_iter().filter(is_kept).collect();
    if let Some(clause) = &mut generics.where_clause {
        let predicates = std::mem::take(&mut clause.predicates).into_iter();
        clause.predicates = predicates.filter(|it| !dropped.iter().any(|name| mentions(it, name))).collect();
    }
}

/// Takes out the conversions of a parameter, which would now have no type to go by.
struct Conversions<'a> {
    /// `None` once another variable has the name.
    name: Option<&'a Ident>,
    method: &'a str,
}

impl VisitMut for Conversions<'_> {
    fn visit_item_mut(&mut self, _: &mut syn::Item) {}

    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        local.init.iter_mut().for_each(|init| self.visit_local_init_mut(init));
        self.visit_pat_mut(&mut local.pat);
    }

    fn visit_pat_ident_mut(&mut self, binding: &mut syn::PatIdent) {
        self.name.take_if(|name| **name == binding.ident);
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        crate::syntax::desugar::visit_macro_arguments(call, self);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::MethodCall(call)
                if call.method == self.method
                    && matches!(&*call.receiver, Expr::Path(it) if it.path.get_ident().is_some_and(|it| Some(it) == self.name)) =>
            {
                *expr = (*call.receiver).clone();
            }
            _ => visit_mut::visit_expr_mut(self, expr),
        }
    }
}
