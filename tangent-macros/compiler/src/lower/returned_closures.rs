//! A call of a function that returns a closure. Its derivatives take the closure's arguments after its own, so the call
//! becomes a closure that keeps the first arguments, and each call of that a call with all of them.

use super::{Lower, Val};
use crate::ir::{Callee, Step, Ty};
use crate::syntax::bare;
use crate::types::Called;
use proc_macro2::TokenStream;
use quote::quote;

impl<'a> Lower<'a> {
    /// The callee, if an expression is such a call.
    fn curried(&self, expr: &syn::Expr) -> Option<Called<'a>> {
        let called = match bare(expr) {
            syn::Expr::Call(call) if let syn::Expr::Path(function) = bare(&call.func) => {
                self.site().callee_at(&function.path)
            }
            syn::Expr::MethodCall(call) => self.site().callee(&call.method),
            _ => None,
        };
        called.filter(|it| it.is_certain && it.may_have_derivative() && it.returns_closure())
    }

    pub(super) fn partial_call(&mut self, whole: &syn::Expr) -> Option<Val> {
        let called = self.curried(whole)?;
        let index = self.site().index();
        let (inputs, _) = index.signature_of(&index.context(called.id), &called.result)?;
        Some(self.scoped(|this| {
            let (receiver, arguments) = match bare(whole) {
                syn::Expr::MethodCall(call) => (Some(&*call.receiver), &call.args),
                syn::Expr::Call(call) => (None, &call.args),
                _ => return Val::Nothing,
            };
            let receiver = receiver.map(|it| this.kept_receiver(it, called));
            let first = usize::from(receiver.is_some());
            let values =
                this.operands(arguments.len(), |this, at| match called.takes_closure_at(first + at) {
                    true => this.callable(&arguments[at]),
                    false => this.expr(&arguments[at], &Ty::Unknown),
                });
            let kept: Vec<TokenStream> =
                (first..).zip(values).map(|(at, value)| this.kept_argument(value, called, at)).collect();
            let call = match bare(whole) {
                syn::Expr::MethodCall(syn::ExprMethodCall { method, .. }) => {
                    quote!(#receiver.#method(#(#kept),*))
                }
                syn::Expr::Call(syn::ExprCall { func, .. }) => quote!(#func(#(#kept),*)),
                _ => quote!(),
            };
            let names: Vec<_> = inputs.iter().map(|_| this.fresh_name("input")).collect();
            this.closure(&syn::parse_quote_spanned!(this.span=> |#(#names),*| (#call)(#(#names),*)))
        }))
    }

    /// A borrow, so that rustc refuses a change before the closure's last call.
    fn kept_receiver(&mut self, receiver: &syn::Expr, called: Called) -> TokenStream {
        if called.consumes_receiver() {
            let value = self.expr(receiver, &Ty::Unknown);
            return self.kept_argument(value, called, 0);
        }
        let mut place = self.base_of(receiver);
        while self.vars.type_of(&place).is_ref() {
            place = place.then(Step::Deref);
        }
        self.kept_argument(self.borrow(false, place).into(), called, 0)
    }

    fn kept_argument(&mut self, value: Val, called: Called, at: usize) -> TokenStream {
        let is_copied = value.is_static()
            || value.ty().is_copy()
            || called.parameters.get(at).is_none_or(|it| it.ty.is_reference() || it.ty.is_float());
        let value = self.settle(value);
        let name = self.quoted(value);
        if is_copied { quote!(#name) } else { quote!(#name.clone()) }
    }

    /// `f(a)(b)`.
    pub(super) fn full_call(&mut self, call: &syn::ExprCall, expected: &Ty) -> Option<Val> {
        self.curried(&call.func)?;
        let (callee, name, receiver, first) = match bare(&call.func) {
            syn::Expr::MethodCall(it) => {
                let receiver = self.base_of(&it.receiver);
                (
                    Callee::Method(it.method.clone(), None),
                    &it.method,
                    Some(self.read(receiver).into()),
                    &it.args,
                )
            }
            syn::Expr::Call(it) if let syn::Expr::Path(function) = bare(&it.func) => {
                let is_free = self.site().index().impl_of(self.curried(&call.func)?.id).is_none();
                let callee = if is_free {
                    Callee::Function(function.clone())
                } else {
                    Callee::Associated(function.clone())
                };
                (callee, &function.path.segments.last()?.ident, None, &it.args)
            }
            _ => return None,
        };
        let arguments: Vec<&syn::Expr> = first.iter().chain(&call.args).collect();
        let values = self.arguments(name, usize::from(receiver.is_some()), &arguments);
        let (index, called) = (self.site().index(), self.curried(&call.func)?);
        let (_, output) = index.signature_of(&index.context(called.id), &called.result)?;
        let ty = Some(self.site().coarse(&output)).filter(Ty::holds_numbers).unwrap_or(Ty::Unknown);
        Some(self.call_of_type(callee, receiver.into_iter().chain(values).collect(), ty, expected).into())
    }
}
