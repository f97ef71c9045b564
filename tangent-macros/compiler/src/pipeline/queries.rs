//! What the generated items need to know about a compiled function.

use super::Compiled;
use crate::autodiff::forward::{self};
use crate::autodiff::reverse::Arithmetic;
use crate::autodiff::shortcuts;
use crate::emit::{self};
use crate::ir::{Call, Callee, Expr, Function, Kind, Step, Stmt, Var, each_statement, statement_count};
use crate::{analysis, primitives};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use std::collections::BTreeSet;

impl Compiled {
    /// The function must not have been optimised, so that each operation is still the user's.
    /// `places` are those of [`Self::checked_operations`], if the spans do not tell them.
    pub fn check_finite(&mut self, places: &[String]) {
        crate::autodiff::finite::note_sites(&mut self.function, places);
        self.is_repeatable = false;
    }

    /// Where each operation starts that `check_finite` tests.
    pub fn checked_operations(&self) -> Vec<proc_macro2::LineColumn> {
        let vars = &self.function.vars;
        let sites: BTreeSet<_> = vars.sites.values().collect();
        sites.into_iter().map(|&site| vars[site].span.start()).collect()
    }

    /// That of [`Self::sweeps`] in joint motion.
    pub fn arithmetic(&self) -> Arithmetic {
        if self.is_repeatable { Arithmetic::Plain } else { Arithmetic::Careful }
    }

    /// Unlike `self`, the new name can be shadowed. [`crate::emit::format`] shows it as `self`.
    pub fn rename_self(&mut self) {
        let Function { vars, parameters, .. } = &mut self.function;
        if let Some(&first) = parameters.first().filter(|&&it| vars[it].name == "self") {
            emit::SELF.clone_into(&mut vars[first].name);
        }
    }

    /// Items that fail to compile if an inlined helper is not the function that its name means here.
    pub fn confirmations(&self) -> TokenStream {
        let confirm = |(name, holds): &(String, TokenStream)| {
            let problem = format!(
                "`{name}` differs from the text in its file; write `#[grad(tune = false)]` on its caller"
            );
            // An item cannot name the function's generics.
            match self.signature.types.generics() {
                [] => quote!(
                    const _: () = ::core::assert!(#holds, #problem);
                ),
                _ => quote!(const { ::core::assert!(#holds, #problem) };),
            }
        };
        self.helpers.iter().map(confirm).collect()
    }

    /// Whether two runs from the same arguments may give different derivatives.
    pub fn may_draw(&self) -> bool {
        let Function { vars, body, .. } = &self.function;
        analysis::Draws::of(vars, body).may_change_derivatives(body)
    }

    /// The body of a version that a trial can call, whose parameters are `names`.
    pub fn trial(&self, names: &[Ident]) -> Option<TokenStream> {
        shortcuts::helper(self.untuned.as_ref()?, &self.signature.types, names)
    }

    /// For each parameter, whether a derivative may pass from it to an output.
    pub fn reaching_parameters(&self) -> Vec<bool> {
        // Tuning sees into helpers, and must not change what is warned of.
        let function = self.untuned.as_ref().unwrap_or(&self.function);
        let parameters = || function.parameters.iter().zip(&self.signature.parameters);
        let outputs = parameters().filter(|(_, it)| it.ty.lends_mutably() || it.callable.is_some());
        let found = analysis::influences(function, outputs.map(|(&var, _)| var));
        parameters().map(|(var, _)| found.contains(var)).collect()
    }

    pub fn takes_directions(&self, is_scalar: bool) -> bool {
        forward::takes_directions(&self.function, is_scalar)
    }

    pub fn has_calls(&self) -> bool {
        let mut found = false;
        each_statement(&self.function.body, &mut |stmt| found |= matches!(stmt.kind, Kind::Call(_)));
        found
    }

    pub fn has_kinks(&self) -> bool {
        let mut found = false;
        each_statement(&self.function.body, &mut |stmt| {
            let template = stmt.value().and_then(|value| primitives::template_of(&value.expr));
            found |= template.is_some_and(|template| !template.kinks.is_empty() || template.is_norm);
        });
        found
    }

    pub fn has_loops(&self) -> bool {
        self.function.body.iter().any(Stmt::has_loop)
    }

    /// Whether it calls nothing, and each of its loops is one pass along a slice among its parameters.
    pub fn only_walks_slices(&self) -> bool {
        let (Function { vars, body, parameters, .. }, mut lengths, mut holds) =
            (&self.function, BTreeSet::new(), true);
        let is_length = |expr: &Expr, lengths: &BTreeSet<Var>| {
            let mut found = expr.mentions().iter().any(|it| lengths.contains(it));
            expr.visit(&mut |part| {
                let Expr::Len(place) = part else { return };
                let is_whole =
                    vars.resolve(place).path.iter().all(|it| matches!(it, Step::Deref | Step::Range(..)));
                found |= is_whole
                    && vars.owner(place).is_some_and(|it| {
                        parameters.contains(&it) && vars[it].ty.is_ref() && vars[it].ty.is_seq()
                    });
            });
            found
        };
        each_statement(body, &mut |stmt| match &stmt.kind {
            Kind::Let(var, Some(value)) if is_length(&value.expr, &lengths) => _ = lengths.insert(*var),
            Kind::For { end, body, .. } => {
                holds &= is_length(end, &lengths) && !body.iter().any(Stmt::has_loop)
            }
            kind => holds &= !stmt.is_loop() && !matches!(kind, Kind::Call(_)),
        });
        holds
    }

    /// Whether a loop applies an operator to values that are no floats, such as small matrices.
    pub fn has_operators_in_loop(&self) -> bool {
        let mut found = false;
        each_statement(&self.function.body, &mut |it| {
            if it.is_loop() && !found {
                it.visit(&mut |inner| {
                    found |= matches!(inner.kind, Kind::Call(Call { callee: Callee::Operator(_), .. }))
                });
            }
        });
        found
    }

    pub fn is_tuned(&self) -> bool {
        self.is_tuned
    }

    pub fn statement_count(&self) -> usize {
        statement_count(&self.function.body)
    }
}
