//! `tangent::taped`: the call is recorded as constant code, and the runtime differentiates the recording.

use super::{Lower, Refusal, Val};
use crate::ir::{Callee, RuntimeRule, Ty};
use crate::syntax::bare;
use proc_macro2::{Ident, Span};
use quote::quote;
use syn::parse_quote_spanned;

impl Lower<'_> {
    pub(super) fn taped(&mut self, function: &syn::ExprPath, call: &syn::Expr, expected: &Ty) -> Val {
        let mut call = bare(call).clone();
        let arguments = match &mut call {
            syn::Expr::Call(call) if self.is_passive(&call.func) => &mut call.args,
            syn::Expr::MethodCall(call) if self.is_passive(&call.receiver) => &mut call.args,
            _ => return self.refused(self.span, Refusal::Taped).into(),
        };
        // rustc confirms that the name is this crate's.
        self.run_code(quote!(rt::same_as_constant(#function, ())), Vec::new());
        let written: Vec<syn::Expr> = arguments.iter().cloned().collect();
        let (span, inputs) = (self.span, Ident::new("inputs", Span::mixed_site()));
        let rt = Ident::new("rt", Span::mixed_site().located_at(span));
        self.scoped(|this| {
            let values = this.operands(written.len(), |this, at| this.expr(&written[at], &Ty::Unknown));
            let (mut varying, mut passed) = (Vec::new(), Vec::<syn::Expr>::new());
            for value in values {
                let term = this.term(value);
                let (varies, is_discrete) = (this.varies(&term), term.ty.is_discrete());
                let var = this.variable(term);
                let name = this.read(var.into());
                let name = this.quoted(name.into());
                passed.push(match (varies, is_discrete) {
                    (_, true) => parse_quote_spanned!(span=> #name),
                    (true, _) => parse_quote_spanned!(span=> #rt::Watch::watch(&#name, #inputs).passed()),
                    (false, _) => parse_quote_spanned!(span=> #rt::Lift::lift(#name, &mut #rt::Vec::new())),
                });
                varying.extend((varies && !is_discrete).then_some(name));
            }
            let mut call = call.clone();
            if let syn::Expr::Call(syn::ExprCall { args, .. })
            | syn::Expr::MethodCall(syn::ExprMethodCall { args, .. }) = &mut call
            {
                *args = passed.into_iter().collect();
            }
            // Pairs nest to any number of arguments.
            let copies = varying.iter().rfold(
                parse_quote_spanned!(span=> ()),
                |rest: syn::Expr, name| parse_quote_spanned!(span=> (#name.to_owned(), #rest)),
            );
            let copies = this.expr(&copies, &Ty::Unknown);
            let copies = this.term(copies);
            let copies = this.variable(copies);
            let recording = this.opaque(&parse_quote_spanned!(span=> #rt::record(|#inputs| #call)));
            let operands = vec![this.read(copies.into()).into(), recording.into()];
            this.call_of_type(Callee::Runtime(RuntimeRule::Taped), operands, Ty::Unknown, expected).into()
        })
    }
}
