//! Makes statements of the user's function fit to run with no tape.

use super::super::Reverse;
use crate::ir::{Argument, Call, Callee, Code, Expr, Kind, Stmt, operator_trait};
use quote::{format_ident, quote};

impl Reverse<'_> {
    pub(super) fn make_plain(&mut self, stmt: &mut Stmt) {
        stmt.visit_mut(&mut |inner| {
            if let Kind::Call(call) = &mut inner.kind {
                self.span = inner.span;
                self.plain_call(call);
            }
        });
        self.span = stmt.span;
    }

    fn plain_call(&mut self, call: &mut Call) {
        if self.level.0 > 0 {
            return crate::autodiff::forward::spell_call(&self.vars, call, self.level, self.span);
        }
        let count = call.arguments.len();
        let has_closure = call.arguments.iter().any(|argument| argument.closure.is_some());
        let holes = (0..count).map(Code::hole);
        let text = match &call.callee {
            Callee::Operator("from") => quote!(Into::into(__0)),
            Callee::Operator(name) => {
                let (operator, method) = (format_ident!("{}", operator_trait(name)), format_ident!("{name}"));
                quote!(::core::ops::#operator::#method(#(#holes),*))
            }
            Callee::Function(_) | Callee::Associated(_) | Callee::Method(..) if !has_closure => return,
            Callee::Closure(_) | Callee::Spelled { .. } => return,
            // Lowering has given these the form that only the sweep takes. Its pullback is dropped at once.
            Callee::Function(_) | Callee::Associated(_) | Callee::Method(..) | Callee::Runtime(_) => {
                let text = self.sweep_text(call, count);
                let expr = Expr::bool(true);
                let flag = Argument { expr, place: None, written: false, shared: false, closure: None };
                call.arguments.extend(vec![flag; count]);
                quote!(#text.0)
            }
        };
        call.spell(text);
    }
}
