//! Takes one function through every stage, from its syntax to the tokens of its sweeps.

mod custom;
#[cfg(test)]
mod syntax_coverage;
mod tangent;
#[cfg(test)]
mod tests;
mod watch;

use crate::autodiff::reverse::{self, Arithmetic, Motion, Source};
use crate::autodiff::shortcuts;
use crate::emit::{self, Emitter};
use crate::ir::{Function, Var};
use crate::signature::Signature;
use crate::syntax::desugar;
use crate::{analysis, lower, optimize, verify};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use std::collections::BTreeSet;
use syn::visit::{self, Visit};
pub use tangent::TangentBody;
pub use watch::Stage;
use watch::Watch;

/// How hard the optimiser works.
pub enum Effort {
    None,
    Usual,
    /// It also inlines helpers and runs loops in lanes, which makes the code longer.
    Tuned(lower::Context),
}

/// A function in the IR.
pub struct Compiled {
    function: Function,
    /// The function as it is lowered without its neighbours, before any pass.
    untuned: Option<Function>,
    signature: Signature,
    source: Source,
    /// The names of items that the body uses, which no variable may hide.
    reserved: BTreeSet<String>,
    optimize: bool,
    is_tuned: bool,
    /// Running it twice has no effect, so its joint function can try plain arithmetic first.
    is_repeatable: bool,
    /// The name and confirmation of each helper that may have been inlined.
    helpers: Vec<(String, TokenStream)>,
    watch: Watch,
    /// The user's result. In a tangent function that is differentiated on its own, `function` has another.
    value: Var,
}

/// The two sweeps, and the names by which the code around them talks to them. `rt` must be in scope.
#[derive(Clone)]
pub struct Sweeps {
    /// The name of each parameter. None needs `mut`.
    pub parameters: Vec<Ident>,
    /// The adjoint of each parameter that is not constant, or for a closure or iterator its popping closure.
    pub adjoints: Vec<Option<Ident>>,
    /// Split motion: the `[bool; N]` that `forward` reads.
    pub flags: Ident,
    /// Split motion: for each parameter, the `Option<&_>` that `backward` may read.
    pub again: Vec<Ident>,
    /// What `forward` leaves the function's value in.
    pub result: Ident,
    /// The `AdjointOf<Result>` that `backward` starts from.
    pub seed: Ident,
    /// Plain arithmetic: the `bool` by which `forward` says that the derivatives are of no use.
    pub gives_up: Option<Ident>,
    /// `seed` may need `mut`.
    pub changes_seed: bool,
    /// Split motion: the stacks and `Vec`s that `backward` takes over.
    pub owned: Vec<Ident>,
    pub forward: TokenStream,
    pub backward: TokenStream,
    /// Whether each of the two has a loop that would gain from `rt::wide`.
    pub is_wide: [bool; 2],
}

/// `sig` and `body` are as the user wrote them. All of the function's errors come at once.
pub fn function(
    sig: &syn::Signature,
    body: &syn::Block,
    signature: &Signature,
    effort: &Effort,
) -> syn::Result<Compiled> {
    watched(sig, body, signature, effort, Watch::default())
}

/// What each stage makes of a function on the way to its gradient, as text.
pub fn stages(
    sig: &syn::Signature,
    body: &syn::Block,
    signature: &Signature,
    effort: &Effort,
) -> syn::Result<Vec<Stage>> {
    let compiled = watched(sig, body, signature, effort, Watch::printing())?;
    let (_, shown) = compiled.shown_sweeps();
    compiled.watch.print("emitted", || emit::statements(shown));
    Ok(compiled.watch.finish())
}

fn watched(
    sig: &syn::Signature,
    body: &syn::Block,
    signature: &Signature,
    effort: &Effort,
    watch: Watch,
) -> syn::Result<Compiled> {
    let source = Source::of(body);
    let (mut sig, mut body) = (sig.clone(), body.clone());
    desugar::run(&mut sig, &mut body);
    watch.print("desugared", || emit::format(quote!(#sig #body)));
    let optimize = !matches!(effort, Effort::None);
    let context = if let Effort::Tuned(context) = effort { Some(context) } else { None };
    // Tuning must not change what is refused.
    let plain = lower::run(&sig, &body, signature, &lower::Context::default())?;
    let tuned = context
        .and_then(|context| lower::run(&sig, &body, &signature.with_records(&context.records), context).ok());
    let (mut function, mut untuned) = match tuned {
        Some(tuned) => (tuned, Some(plain)),
        None => (plain, None),
    };
    untuned.get_or_insert_with(|| function.clone());
    if let Some(followed) = shortcuts::run(&function, &signature.types) {
        function = followed;
    }
    crate::index::expanded::note_doubts(&sig.ident, shortcuts::may_doubt(&function));
    watch.function("lowered", &function);
    watch.print("graph", || emit::graph(&function));
    if optimize {
        optimize::function(&mut function);
        watch.function("prepared", &function);
    }
    watch.print("analyses", || watch::analyses(&function));
    let mut reserved = Reserved(BTreeSet::from(["rt".to_owned()]));
    reserved.visit_block(&body);
    let helpers = || context.iter().flat_map(|it| it.helpers.values());
    helpers().for_each(|helper| reserved.visit_item_fn(&helper.item));
    Ok(Compiled {
        value: function.result,
        is_repeatable: analysis::is_repeatable(&function),
        function,
        untuned,
        signature: signature.clone(),
        source,
        reserved: reserved.0,
        optimize,
        is_tuned: context.is_some(),
        helpers: helpers().map(|helper| (helper.key.clone(), helper.confirmation.clone())).collect(),
        watch,
    })
}

impl Compiled {
    /// The function must not have been optimised, so that each operation is still the user's.
    pub fn check_finite(&mut self) {
        crate::autodiff::finite::note_sites(&mut self.function);
        self.is_repeatable = false;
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

    /// The sweeps before anything is recorded.
    fn reversed(&self, motion: Motion, arithmetic: Arithmetic) -> reverse::Sweeps {
        if !self.optimize {
            return reverse::run(&self.function, &self.signature, &self.source, motion, arithmetic);
        }
        let mut function = self.function.clone();
        let gives_up =
            optimize::carried(&mut function, arithmetic == Arithmetic::Plain && self.function.level.0 == 0);
        crate::verify::check_function("carried", &function);
        let mut sweeps = match motion {
            Motion::Joint => reverse::run_fused(&function, &self.signature, &self.source, arithmetic),
            Motion::Split => reverse::run(&function, &self.signature, &self.source, motion, arithmetic),
        };
        sweeps.gives_up = gives_up;
        sweeps
    }

    fn finished(&self, mut sweeps: reverse::Sweeps) -> reverse::Sweeps {
        self.watch.sweeps("reversed", &self.function, &sweeps);
        if self.optimize {
            // The code around the sweep reads the adjoints of the parameters.
            let outputs: Vec<_> = sweeps
                .adjoints
                .iter()
                .flatten()
                .map(|&adjoint| crate::ir::Expr::borrow(false, adjoint))
                .collect();
            let span = sweeps.vars[sweeps.seed].span;
            sweeps
                .backward
                .push(crate::ir::Kind::Do(crate::ir::Expr::effect(quote!(), outputs, span)).at(span));
            optimize::backward(&mut sweeps.vars, &mut sweeps.backward);
            self.watch.sweeps("optimised", &self.function, &sweeps);
        }
        reverse::tape::place(&mut sweeps, self.optimize);
        self.watch.sweeps("taped", &self.function, &sweeps);
        if self.optimize {
            let abreast = if self.is_tuned { sweeps.abreast() } else { None };
            let taken = abreast.as_ref().map(optimize::Abreast::labels).unwrap_or_default();
            if sweeps.is_serial() && taken.is_empty() {
                optimize::windows(&mut sweeps.vars, &mut sweeps.forward, &mut sweeps.backward);
                watch::check_sweeps("windows", &self.function, &sweeps);
            }
            optimize::loops(&mut sweeps.vars, &mut sweeps.forward, &mut sweeps.backward);
            watch::check_sweeps("reshaped", &self.function, &sweeps);
            optimize::tidy_backward(&mut sweeps.vars, &mut sweeps.backward);
            sweeps.backward.pop();
            optimize::negative_zeros(&sweeps.vars, &mut sweeps.backward);
            if self.is_tuned {
                optimize::plain_first(&mut sweeps.backward);
            }
            optimize::tidy_comments(&mut sweeps.backward);
            optimize::tidy(&mut sweeps.vars, &mut sweeps.forward, &sweeps.backward);
            if sweeps.is_serial() {
                sweeps.forward.iter_mut().for_each(optimize::keep_pace);
                verify::pass("ahead", &mut sweeps.vars, &mut sweeps.forward, |vars, forward| {
                    optimize::ahead(vars, forward, &taken);
                });
            }
            self.watch.sweeps("tidied", &self.function, &sweeps);
            sweeps.join(abreast);
            watch::check_joined(&self.function, &sweeps);
        }
        sweeps
    }

    pub fn sweeps(&self, motion: Motion) -> Sweeps {
        let arithmetic = if motion == Motion::Joint { self.arithmetic() } else { Arithmetic::Careful };
        self.emitted(motion, arithmetic, false).0
    }

    /// What a joint function in plain arithmetic falls back on.
    pub fn careful_sweeps(&self) -> Sweeps {
        self.emitted(Motion::Joint, Arithmetic::Careful, false).0
    }

    /// Both sweeps for one function, and their statements again with comments, for [`crate::emit::format`].
    pub fn shown_sweeps(&self) -> (Sweeps, TokenStream) {
        self.emitted(Motion::Joint, self.arithmetic(), true)
    }

    fn emitted(&self, motion: Motion, arithmetic: Arithmetic, is_shown: bool) -> (Sweeps, TokenStream) {
        let sweeps = reverse::with_replays(self.reversed(motion, arithmetic), &|sweeps| {
            reverse::with_threads(self.finished(sweeps))
        });
        let mut emitter = Emitter::new(&sweeps.vars, &self.reserved, false);
        let mut emitted = Sweeps {
            parameters: self.function.parameters.iter().map(|&var| emitter.name(var)).collect(),
            adjoints: sweeps
                .adjoints
                .iter()
                .map(|adjoint| adjoint.map(|adjoint| emitter.name(adjoint)))
                .collect(),
            flags: emitter.name(sweeps.handed.flags),
            again: sweeps.handed.again.iter().map(|&var| emitter.name(var)).collect(),
            result: emitter.name(self.value),
            seed: emitter.name(sweeps.seed),
            gives_up: sweeps.gives_up.map(|flag| emitter.name(flag)),
            changes_seed: sweeps.changes_seed(),
            owned: analysis::handed_over(
                &sweeps.vars,
                &self.function.parameters,
                &sweeps.forward,
                &sweeps.backward,
            )
            .into_iter()
            .map(|var| emitter.name(var))
            .collect(),
            forward: emitter.block(&sweeps.forward),
            backward: emitter.block(&sweeps.backward),
            is_wide: [&sweeps.forward, &sweeps.backward].map(|sweep| {
                sweeps.is_wide || self.optimize && optimize::has_vector_loop(&sweeps.vars, sweep)
            }),
        };
        if verify::IS_ON && motion == Motion::Joint {
            emitted
                .backward
                .extend(verify::empty_stacks(&sweeps.vars, &sweeps.forward, |var| emitter.name(var)));
        }
        let mut shown = TokenStream::new();
        if is_shown {
            emitter.comments = true;
            let mut has_comments = false;
            crate::ir::each_statement(&sweeps.forward, &mut |it| {
                has_comments |= matches!(it.kind, crate::ir::Kind::Comment(_))
            });
            shown = if has_comments { emitter.block(&sweeps.forward) } else { emitted.forward.clone() };
            shown.extend([emitter.block(&sweeps.backward)]);
        }
        (emitted, shown)
    }

    /// Items that fail to compile if an inlined helper is not the function that its name means here.
    pub fn confirmations(&self) -> TokenStream {
        let confirm = |(name, holds): &(String, TokenStream)| {
            let problem = format!(
                "`{name}` differs from the text in its file; write `#[grad(tune = false)]` on its caller"
            );
            quote!(
                const _: () = ::core::assert!(#holds, #problem);
            )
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

    /// For a function that returns a borrow of part of `self`: the names of its parameters, and a body that
    /// returns the `rt::Lens` to that part.
    pub fn lens(&self) -> syn::Result<(Vec<Ident>, TokenStream)> {
        let (vars, body) = reverse::lens(&self.function, &self.signature)?;
        let mut emitter = Emitter::new(&vars, &self.reserved, false);
        let parameters = self.function.parameters.iter().map(|&var| emitter.name(var)).collect();
        let (body, result) = (emitter.block(&body), emitter.name(self.function.result));
        Ok((parameters, quote!(#body #result)))
    }
}

struct Reserved(BTreeSet<String>);

impl Visit<'_> for Reserved {
    fn visit_expr_path(&mut self, path: &syn::ExprPath) {
        self.0.extend(
            path.path.get_ident().filter(|name| desugar::local_name(name).is_none()).map(Ident::to_string),
        );
        visit::visit_expr_path(self, path);
    }
}
