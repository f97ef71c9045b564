//! What users' templates need of a compiled function: to stand as a tangent function, and to say what it calls.

use super::Compiled;
use crate::ir::{Call, Callee, Code, Kind, each_statement};
use crate::primitives;
use crate::signature::Signature;
use crate::syntax::marks;
use proc_macro2::TokenStream;

impl Compiled {
    /// It was lowered as if its slots were values. Each of `openers` makes that so for the slot `__0` of the
    /// argument `__1`.
    pub fn with_slots(mut self, signature: &Signature, openers: Vec<Option<TokenStream>>) -> Compiled {
        let (count, function) = (openers.len(), &mut self.function);
        for (at, text) in openers.into_iter().enumerate() {
            let Some(text) = text else { continue };
            let (slot, argument) = (function.parameters[count + at], function.parameters[at]);
            let (holes, span) = (vec![slot.into(), argument.into()], function.vars[slot].span);
            function
                .body
                .insert(0, Kind::Item(Code { text, holes, writes: Vec::new(), pure: false, span }).at(span));
        }
        Compiled { signature: signature.clone(), ..self }
    }

    /// The highest order for which all that it calls on varying values surely has a rule. `own` has every order.
    pub fn order_of_callees(&self, own: &syn::Ident, of_template: &dyn Fn(&str) -> usize) -> usize {
        let site = &self.signature.types.site;
        let by_name = |name: &syn::Ident| match (marks::unmarked(name), site.callee(name)) {
            (written, _) if written == *own => 3,
            (_, Some(called)) if !called.has_template => called.order(),
            (written, _) => of_template(&written.to_string()),
        };
        let order = |call: &Call| match &call.callee {
            Callee::Function(path) | Callee::Associated(path) => {
                // A longer path may lead to a namesake without a rule, as `libm::erf` does.
                let is_near = |name: &syn::Ident| {
                    name == own || path.path.segments.len() == 1 || site.callee(name).is_some()
                };
                path.path
                    .segments
                    .last()
                    .filter(|last| is_near(&last.ident))
                    .map_or(0, |last| by_name(&last.ident))
            }
            Callee::Method(name, _) if primitives::lookup(&name.to_string()).is_some() => 3,
            Callee::Method(name, _)
                if site.templates_named(&name.to_string()).all(|it| it.path.len() > 1) =>
            {
                by_name(name)
            }
            Callee::Operator(name) => {
                site.rules_of(&crate::ir::operator_trait(name)).map(|it| it.order()).min().unwrap_or(3)
            }
            Callee::Runtime(_) => 3,
            Callee::Method(..) | Callee::Closure(_) | Callee::Spelled { .. } => 0,
        };
        let mut lowest = 3;
        each_statement(&self.function.body, &mut |stmt| {
            lowest = if let Kind::Call(call) = &stmt.kind { lowest.min(order(call)) } else { lowest };
        });
        lowest
    }
}
