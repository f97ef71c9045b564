//! Leaves a solver out of the derivatives, where a macro of `implicit` takes its answer.
//!
//! The function is first lowered in full, which shows whose derivatives reach no output. It is then lowered again, with the
//! solver's statements as constant code. So its iterations need no tape.

use super::queries::Survey;
use super::{Lower, Term, Val};
use crate::analysis::influences;
use crate::ir::{Function, Role, Var};
use crate::signature::Signature;
use proc_macro2::Ident;
use std::collections::{BTreeMap, BTreeSet};

/// By the unique names of variables.
pub struct Solvers {
    /// No derivative passes from them to an output.
    idle: BTreeSet<String>,
    /// Those among them that a solution is computed from.
    iterates: BTreeSet<String>,
}

impl Solvers {
    /// `None` unless the `solutions` come from varying variables that serve nothing else.
    pub fn of(
        function: &Function,
        signature: &Signature,
        keys: &BTreeMap<Var, String>,
        solutions: &[Var],
    ) -> Option<Solvers> {
        solutions.first()?;
        let parameters = function.parameters.iter().zip(&signature.parameters);
        let outputs =
            parameters.filter(|(_, it)| it.ty.lends_mutably() || it.callable.is_some()).map(|it| *it.0);
        let (needed, feeding) =
            (influences(function, outputs), influences(function, solutions.iter().copied()));
        let is_needed = |var: &Var| {
            let info = &function.vars[*var];
            info.role == Role::Parameter || info.varying && needed.contains(var)
        };
        // A closure's variable is declared once for each call.
        let busy: BTreeSet<&String> = keys.iter().filter(|it| is_needed(it.0)).map(|it| it.1).collect();
        let idle = || keys.iter().filter(|it| !busy.contains(it.1));
        let iterates = idle().filter(|(var, _)| feeding.contains(var) && function.vars[**var].varying);
        let iterates: BTreeSet<String> = iterates.map(|it| it.1.clone()).collect();
        (!iterates.is_empty()).then(|| Solvers { idle: idle().map(|it| it.1.clone()).collect(), iterates })
    }
}

impl Lower<'_> {
    pub(super) fn note_solution(&mut self, solution: &syn::Expr) {
        let locals = Survey::of(solution).locals;
        self.solutions.extend(locals.iter().filter_map(|name| self.env.var(name)));
    }

    /// A statement, or the value that a `let` gives to `declared`, as constant code if it is a solver's.
    pub(super) fn solver_step(&mut self, expr: &syn::Expr, declared: &[Ident]) -> Option<Term> {
        let Solvers { idle, iterates } = self.solvers?;
        let survey = Survey::of(expr);
        let is_solvers =
            survey.locals.iter().chain(declared).any(|name| iterates.contains(&name.to_string()));
        if !is_solvers || survey.escapes || !declared.iter().all(|name| idle.contains(&name.to_string())) {
            return None;
        }
        let is_safe = |name: &Ident| match (self.env.get(name), self.env.var(name)) {
            (_, Some(var)) => {
                !self.is_worth_guarding(var) || !self.vars[var].varying && idle.contains(&name.to_string())
            }
            (Some(value), None) => matches!(value, Val::Nothing) || value.is_plain_closure(),
            (None, None) => true,
        };
        match survey.locals.iter().all(is_safe) {
            true => Some(self.constant(expr)),
            false => (!declared.is_empty() && self.only_reads(expr, false)).then(|| self.opaque(expr)),
        }
    }
}
