//! Keeps tuning from making new guesses that rustc may not confirm.
//!
//! A tuned function knows more floats, beside which a value of unknown type would be taken for a float too. But its type
//! may be another, or may not be inferred yet. So such an operation stays a call of a rule, as it is without tuning.

use super::Lower;
use super::queries::is_capitalised;
use crate::ir::{Expr, Kind, Var};
use crate::syntax::written_types::{any_ident, mentions};
use proc_macro2::Ident;
use std::collections::BTreeSet;

/// The operations at which the untuned function takes a value for a float.
#[derive(Default)]
pub struct Guesses {
    operations: BTreeSet<String>,
    /// The untuned function has been lowered.
    pub(super) is_complete: bool,
}

impl Lower<'_> {
    /// Spans have no other way to be compared.
    fn operation(&self) -> String {
        format!("{:?}", self.span)
    }

    /// Whether the current operation may take an operand of unknown type for a float.
    pub(super) fn may_guess(&self) -> bool {
        self.facts.unguessed.is_empty() || !self.facts.unguessed.contains(&self.operation())
    }

    /// Whether rustc may have yet to infer part of a value's type. It then finds no method on that part.
    pub(super) fn is_open(&self, value: &Expr) -> bool {
        let is_open = |var: Var| {
            let is_written = self.vars[var].annotation.as_ref().is_some_and(|ty| !mentions(ty, "_"));
            self.open.contains(&var) && !is_written
        };
        // A type's own function, such as `Array1::zeros`, need not say what the type's parameters are.
        let is_type = |name: &Ident| {
            let name = name.to_string();
            is_capitalised(&name) && name.contains(char::is_lowercase)
        };
        value.mentions().into_iter().any(is_open)
            || matches!(value, Expr::Code(code) if any_ident(&code.text, &is_type))
    }

    /// Notes the variable that a statement declares, if its type is open.
    pub(super) fn note_open(&mut self, kind: &Kind) {
        let (var, is_open): (Var, &dyn Fn() -> bool) = match kind {
            Kind::Let(var, Some(value)) => (*var, &|| self.is_open(&value.expr)),
            Kind::Call(call) => (call.result, &|| call.arguments.iter().any(|it| self.is_open(&it.expr))),
            _ => return,
        };
        let ty = self.vars[var].ty.peeled();
        if !ty.is_known() && !ty.is_discrete() && is_open() {
            self.open.insert(var);
        }
    }

    /// Notes that the current operation takes `value` for a float. If only tuning led to that, the next round may not.
    pub(super) fn guessed(&mut self, value: &Expr) -> bool {
        self.note_guess(!self.is_open(value))
    }

    /// The same for the target of `+=`, which may also be a type of the user's that takes a float.
    pub(super) fn guessed_target(&mut self, target: &Expr, method: &str) {
        self.note_guess(
            !self.is_open(target)
                && self.site().rules_of(&crate::ir::operator_trait(method)).next().is_none(),
        );
    }

    /// Whether the guess stands.
    fn note_guess(&mut self, is_safe: bool) -> bool {
        let operation = self.operation();
        if !self.guesses.is_complete {
            self.guesses.operations.insert(operation);
            return true;
        }
        let stands = is_safe || self.guesses.operations.contains(&operation);
        self.facts.unguessed.extend((!stands).then_some(operation));
        stands
    }
}
