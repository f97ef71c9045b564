//! Lets a function that was lowered from a user's template stand as a tangent function.

use super::Compiled;
use crate::ir::{Call, Callee, Code, Kind};
use crate::optimize::each_statement;
use crate::signature::Signature;
use crate::templates;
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

    /// Whether all that it calls on varying values surely has a rule: `own`, operators, and std's methods.
    pub fn calls_only(&self, own: &syn::Ident) -> bool {
        let is_known = |call: &Call| match &call.callee {
            Callee::Function(path) | Callee::Associated(path) => {
                path.path.segments.last().is_some_and(|last| last.ident == *own)
            }
            Callee::Method(name, _) => name == own || templates::lookup(&name.to_string()).is_some(),
            Callee::Operator(_) | Callee::Runtime(_) => true,
            Callee::Closure(_) | Callee::Spelled(_) => false,
        };
        let mut all_known = true;
        each_statement(&self.function.body, &mut |stmt| {
            all_known &= if let Kind::Call(call) = &stmt.kind { is_known(call) } else { true };
        });
        all_known
    }
}
