//! `tangent::on_gradient`, whose closure is handed to the runtime as it is written.

use super::{Lower, Term};
use crate::ir::{Callee, RuntimeRule, Ty};
use crate::syntax::bare;
use quote::quote;

impl Lower<'_> {
    pub(super) fn on_gradient(
        &mut self,
        function: &syn::ExprPath,
        value: &syn::Expr,
        hook: &syn::Expr,
        expected: &Ty,
    ) -> Term {
        // rustc confirms that the name is this crate's.
        self.run_code(quote!(rt::same_as_on_gradient(#function)), Vec::new());
        let value = self.expr(value, expected);
        let value = self.term(value);
        let ty = value.ty.clone();
        let mut hook = bare(hook).clone();
        if let syn::Expr::Closure(closure) = &mut hook {
            // The pullback outlives the variables.
            closure.capture = Some(Default::default());
        }
        let hook = self.opaque(&hook);
        self.call_of_type(
            Callee::Runtime(RuntimeRule::OnGradient),
            vec![value.into(), hook.into()],
            ty,
            expected,
        )
    }
}
