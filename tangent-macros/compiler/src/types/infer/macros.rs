//! Macro calls in a body.

use super::Inference;
use crate::index::{Head, Type};
use crate::syntax::desugar;
use crate::syntax::effects::is_logger;
use crate::syntax::marks::{self, Mark};
use crate::syntax::written_types::last_segment;
use std::collections::BTreeSet;
use syn::visit_mut::VisitMut;

/// Infers the arguments of a macro, one by one.
struct Arguments<'a, 'b> {
    inference: &'a mut Inference<'b>,
    expected: Type,
    types: Vec<Type>,
}

impl VisitMut for Arguments<'_, '_> {
    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        self.types.push(self.inference.expr(expr, &self.expected));
    }

    fn visit_arm_mut(&mut self, arm: &mut syn::Arm) {
        self.inference.arm(arm, self.types.first().unwrap_or(&Type::UNKNOWN), &Type::UNKNOWN);
    }
}

impl Inference<'_> {
    pub(super) fn macro_call(&mut self, call: &mut syn::Macro, expected: &Type) -> Type {
        self.note_macro(call);
        let (name, is_own) = (last_segment(&call.path).0, self.site.own_macro(&call.path).is_some());
        if name == "differentiate" && !is_own {
            return self.differentiate(call);
        }
        let sequence = self.expanded(expected);
        let wanted = match &*name {
            "vec" if self.index.std_name(&sequence) == Some("Vec") || sequence.head == Head::Slice => {
                sequence.argument(0)
            }
            _ => Type::UNKNOWN,
        };
        let mut arguments = Arguments { inference: self, expected: wanted.clone(), types: Vec::new() };
        desugar::visit_macro_arguments(call, &mut arguments);
        let mut types = arguments.types;
        // One that only passes its arguments on is a logger too.
        if is_own && (self.index.macros[&name].may_write || !is_logger(&name)) {
            self.found.stores |= self.index.macros[&name].may_write;
            call.path
                .segments
                .last_mut()
                .into_iter()
                .for_each(|last| last.ident = marks::marked(&last.ident, Mark::Macro, false));
            return Type::UNKNOWN;
        }
        match &*name {
            "vec" => {
                if call.tokens.clone().into_iter().any(|it| crate::syntax::tokens::is_punct(Some(&it), ';')) {
                    types.pop().into_iter().for_each(|count| self.unify(&count, &Type::USIZE));
                    if types.iter().any(|it| self.holds_own_clone(&self.resolved(it), &mut BTreeSet::new())) {
                        call.path
                            .segments
                            .last_mut()
                            .into_iter()
                            .for_each(|last| self.forbid(&mut last.ident, "clone"));
                    }
                }
                let element = if types.is_empty() { self.fresh() } else { self.common(types, &wanted) };
                self.index.of_std("Vec", [element])
            }
            "format" | "write" => {
                self.found.encodes[1] |= types.iter().any(|it| self.may_hold_floats(it));
                if name == "format" { self.index.of_std("String", []) } else { Type::UNKNOWN }
            }
            "dbg" if types.len() == 1 => types.remove(0),
            "cfg" | "matches" => Type::BOOL,
            "bail" | "panic" | "todo" | "unimplemented" | "unreachable" => Head::Never.into(),
            _ => Type::UNKNOWN,
        }
    }
}
