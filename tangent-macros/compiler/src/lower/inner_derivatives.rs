//! Derivatives that a differentiated function takes itself, with `f::grad` or with `differentiate!`.
//!
//! What the inner derivative holds constant may vary for the outer one. The inner function is then differentiated *in
//! full*, by those parameters too, and the parts of its gradient that were not asked for are dropped.

use super::{Lower, Refusal, Term, Val};
use crate::ir::{Callee, Ty};
use crate::syntax::marks;
use crate::syntax::options::is_constant_mark;
use crate::types::{Called, LIFTED, order_of_entry_point, role_of};
use quote::{ToTokens, format_ident, quote};
use std::collections::BTreeSet;
use syn::{Ident, parse_quote_spanned};

/// Starts the names of the derivatives of a function in full.
pub const IN_FULL: &str = "in_full_";

fn name_of(callee: &mut Callee) -> Option<&mut Ident> {
    match callee {
        Callee::Associated(function) => function.path.segments.last_mut().map(|last| &mut last.ident),
        Callee::Method(name, _) => Some(name),
        _ => None,
    }
}

fn effects_refusal(role: &str, called: Called) -> Option<Refusal> {
    (role != "jvp" && called.repeats_effects()).then(|| {
        Refusal::Call(
            format!(
                "reverse mode runs `{}` again for this gradient, and would repeat its side effects",
                called.title()
            ),
            "print or count in statements of their own, on statics or parameters and outside parallel loops, or call its `jvp`".to_owned(),
        )
    })
}

impl Lower<'_> {
    /// A call of an entry point of one of the crate's functions, on operands of which some vary.
    pub(super) fn entry_point_call(
        &mut self,
        callee: &Callee,
        operands: &[Val],
        ty: &Ty,
        expected: &Ty,
    ) -> Option<Term> {
        let mut callee = callee.clone();
        let name = name_of(&mut callee)?;
        let (called, written) = (self.site().behind_entry_point(name)?, marks::unmarked(name).to_string());
        let role = role_of(&written)?;
        let is_added = |at: &usize| {
            called.holds(*at) && called.takes_floats_at(*at) && !self.is_constant(&operands[*at])
        };
        let mut added: BTreeSet<usize> =
            (0..called.parameters.len().min(operands.len())).filter(is_added).collect();
        if let Some(refusal) = self
            .inner_refusal(role, !added.is_empty())
            .or_else(|| self.order_refusal(called))
            .or_else(|| effects_refusal(role, called))
        {
            return Some(self.refused(self.span, refusal));
        }
        if added.is_empty() {
            *name = marks::unmarked(name);
            return Some(self.call_of_type(callee, operands.to_vec(), ty.clone(), expected));
        }
        *name =
            format_ident!("{}{IN_FULL}{role}", &written[..written.len() - role.len()], span = name.span());
        self.demands.in_full.push((called.id, added.clone()));
        added.extend(self.site().plan.in_full.get(&called.id).into_iter().flatten());
        let value = self.differentiated(callee, operands.to_vec(), &Ty::Unknown);
        let is_asked = called.gradient_parts(&added).iter().map(|at| !added.contains(at)).collect();
        let value = self.quoted(value.into());
        let asked = self.asked_parts(role, quote!(#value), is_asked);
        Some(self.expr_term(&asked, expected))
    }

    fn inner_refusal(&self, role: &str, is_in_full: bool) -> Option<Refusal> {
        let (problem, rewrite) = match role {
            "jvp" if is_in_full => (
                "what this `jvp` holds constant varies".to_owned(),
                "call `grad` instead, and multiply the gradient by the direction",
            ),
            "grad" | "value_and_grad" | "jvp" if self.signature.order < 3 => return None,
            "grad" | "value_and_grad" | "jvp" => (
                format!("the third derivative of `{role}` is one of order 4"),
                "give this function `order = 2` at most",
            ),
            _ => (
                format!("`{role}` is called on a varying value, and has no derivative of its own"),
                "build it from `grad`, `value_and_grad` or `jvp`, which have; to drop the derivative, wrap the call in `tangent::constant(..)`",
            ),
        };
        Some(Refusal::Call(problem, rewrite.to_owned()))
    }

    fn order_refusal(&self, called: Called) -> Option<Refusal> {
        let (title, own, needed) = (called.title(), called.order(), self.signature.order + 1);
        (own < needed).then(|| {
            Refusal::Call(
                format!("a derivative of `{title}` is differentiated again, which needs order {needed}, and it has order {own}"),
                format!("write `#[grad(order = {needed})]` on `{title}`\nnote: `{title}` is at {}", called.place()),
            )
        })
    }

    /// The result of an entry point, with just those parts of the gradient that are asked for.
    fn asked_parts(
        &mut self,
        role: &str,
        result: proc_macro2::TokenStream,
        is_asked: Vec<bool>,
    ) -> syn::Expr {
        let names: Vec<Option<Ident>> =
            is_asked.iter().map(|it| it.then(|| self.fresh_name("gradient"))).collect();
        let (patterns, asked) =
            (names.iter().map(|it| it.as_ref().map_or(quote!(_), |it| quote!(#it))), names.iter().flatten());
        let (all, asked, value) = (quote!((#(#patterns),*)), quote!((#(#asked),*)), self.fresh_name("value"));
        match role {
            "grad" => parse_quote_spanned!(self.span=> { let #all = #result; #asked }),
            _ => parse_quote_spanned!(self.span=> { let (#value, #all) = #result; (#value, #asked) }),
        }
    }

    /// The block that inference has made of a call on a `differentiate!`.
    pub(super) fn lifted_call(&mut self, block: &syn::Block, expected: &Ty) -> Option<Val> {
        let [syn::Stmt::Item(syn::Item::Fn(function)), syn::Stmt::Expr(syn::Expr::Call(call), None)] =
            &block.stmts[..]
        else {
            return None;
        };
        let (syn::Expr::Path(path), mut function) = (&*call.func, function.clone()) else { return None };
        let number = function.sig.ident.to_string().strip_prefix(LIFTED)?.to_owned();
        let entry = &path.path.segments.last()?.ident;
        let arguments: Vec<&syn::Expr> = call.args.iter().collect();
        let (operands, role) = (self.arguments(entry, 0, &arguments), entry.to_string());
        let mut is_asked = Vec::new();
        for (input, operand) in function.sig.inputs.iter_mut().zip(&operands) {
            let syn::FnArg::Typed(input) = input else { continue };
            let (is_capture, ty) =
                (input.attrs.iter().any(is_constant_mark), self.signature.types.of(&input.ty));
            let lacks_derive = self
                .site()
                .type_named(crate::syntax::written_types::peeled(&input.ty))
                .is_some_and(|id| !self.site().has_derive(id));
            if !ty.is_discrete() && !(is_capture && (lacks_derive || self.is_constant(operand))) {
                input.attrs.clear();
                is_asked.push(!is_capture);
            }
        }
        let (is_in_full, varies) =
            (is_asked.contains(&false), !operands.iter().all(|it| self.is_constant(it)));
        if let Some(refusal) = self.inner_refusal(&role, is_in_full).filter(|_| varies) {
            return Some(self.refused(self.span, refusal).into());
        }
        let order = if varies { self.signature.order + 1 } else { order_of_entry_point(&role) };
        let (name, tangent) =
            (format_ident!("Closure{number}", span = self.span), crate::syntax::crate_name::ident(self.span));
        (function.attrs, function.sig.ident) = (Vec::new(), name.clone());
        self.demands.nested.push((function.to_token_stream().to_string(), order));
        let order = proc_macro2::Literal::usize_unsuffixed(order);
        Some(self.scoped(|this| {
            let operands: Vec<Ident> = operands.into_iter().map(|it| this.quoted(it)).collect();
            let mut value = quote::quote_spanned!(this.span=> #name::#entry(#(#operands),*));
            if is_in_full {
                value = this.asked_parts(&role, value, is_asked).into_token_stream();
            }
            let block = parse_quote_spanned!(this.span=> {
                #[::#tangent::grad(order = #order, __entry(#entry))]
                #function
                #value
            });
            this.block_expr(&block, Some(expected))
        }))
    }
}
