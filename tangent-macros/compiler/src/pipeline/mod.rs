//! The stages of the compiler, in order.
//!
//! | Function | Stages |
//! |---|---|
//! | [`front_end`] | Desugar, resolve names, lower, follow shortcuts, simplify. |
//! | [`Compiled::reverse_mode`] | Rewrite reductions, reverse, simplify the backward sweep, tape, reshape loops. |
//! | [`Compiled::tangent`] | Add tangents. The result is a function again, so each higher order repeats this. |
//! | [`Compiled::finish_tangent`] | Name the callees' tangent functions, and tidy. |
//!
//! `output.rs` then emits the tokens. `readable.rs` has the shorter way to `SOURCE`.

mod advice;
mod custom;
mod output;
mod queries;
mod readable;
#[cfg(test)]
mod syntax_coverage;
#[cfg(test)]
mod tests;
mod watch;

use crate::autodiff::forward::{self, Outlet};
use crate::autodiff::reverse::{self, Arithmetic, Motion, Source};
use crate::autodiff::shortcuts;
use crate::emit::{self};
use crate::explain::Observed;
use crate::ir::{Call, Callee, Expr, Function, Kind, Op, Var, each_statement};
use crate::optimize::staging;
use crate::readable::Listing;
use crate::signature::Signature;
use crate::verify::{self, check_function};
use crate::{analysis, lower, optimize};
pub use output::{Sweeps, TangentBody};
use proc_macro2::TokenStream;
use quote::quote;
pub use readable::{Readable, Written};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
pub use watch::Stage;
use watch::Watch;

/// How hard the optimiser works.
pub enum Effort {
    None,
    Usual,
    /// It also inlines helpers and runs loops in lanes, which makes the code longer.
    Tuned(Box<lower::Context>),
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
    /// It calls something that is not std's.
    pub calls_out: bool,
    pub warnings: Vec<syn::Error>,
    watch: Watch,
    /// The user's result. In a tangent function that is differentiated on its own, `function` has another.
    value: Var,
    /// If its texts are wanted.
    written: Option<Rc<Written>>,
}

/// `sig` and `body` are as the user wrote them. All of the function's errors come at once. A `listing` of the body asks
/// for its texts.
pub fn function(
    sig: &syn::Signature,
    body: &syn::Block,
    signature: &Signature,
    effort: &Effort,
    listing: Option<Listing>,
) -> syn::Result<Compiled> {
    front_end(sig, body, signature, effort, listing, Watch::default())
}

/// The first stages alone, which show what a function needs of others, and what it is warned of.
pub fn survey(
    sig: &syn::Signature,
    body: &syn::Block,
    signature: &Signature,
) -> syn::Result<(lower::Lowered, crate::types::Findings, Vec<syn::Error>)> {
    let (mut sig, mut body) = (sig.clone(), body.clone());
    signature.types.site.desugar(&mut sig, &mut body);
    let (lowered, findings) = lowered_alone(&sig, &mut body, signature, &mut Default::default())?;
    let warnings = warnings(&sig, &body, signature, &findings);
    Ok((lowered, findings, warnings))
}

/// A function as [`lower::addresses`] gets it: untuned, and with the types that tuning knows.
pub fn before_addresses(
    sig: &syn::Signature,
    body: &syn::Block,
    signature: &Signature,
) -> Option<Vec<Function>> {
    let (mut sig, mut body, site) = (sig.clone(), body.clone(), &signature.types.site);
    desugar(&mut sig, &mut body, signature);
    let guesses = &mut lower::Guesses::default();
    let (untuned, findings) = lowered_alone(&sig, &mut body, signature, guesses).ok()?;
    untuned.refusal.is_none().then_some(())?;
    let context = lower::Context { records: std::sync::Arc::new(site.records()), ..Default::default() };
    let tuned = lowered_in((&sig, &body), signature, context, &findings, guesses);
    Some([untuned.function].into_iter().chain(tuned).map(|it| with_shortcuts(it, signature)).collect())
}

fn desugar(sig: &mut syn::Signature, body: &mut syn::Block, signature: &Signature) {
    signature.types.site.desugar(sig, body);
    if signature.order > 1 {
        crate::syntax::muting::run(sig, body);
    }
}

/// Lowers an annotated body again, with all that tuning knows.
fn lowered_in(
    (sig, body): (&syn::Signature, &syn::Block),
    signature: &Signature,
    mut context: lower::Context,
    findings: &crate::types::Findings,
    guesses: &mut lower::Guesses,
) -> Option<Function> {
    context.learn(findings);
    context.learn_locals(findings, signature.types.coarsening());
    let tuned = lower::run(sig, body, &signature.with_records(&context.records), &context, guesses).ok()?;
    tuned.refusal.is_none().then_some(tuned.function)
}

fn with_shortcuts(function: Function, signature: &Signature) -> Function {
    shortcuts::run(&function, &signature.types).map_or(function, |it| it.function)
}

fn warnings(
    sig: &syn::Signature,
    body: &syn::Block,
    signature: &Signature,
    findings: &crate::types::Findings,
) -> Vec<syn::Error> {
    analysis::staircases(sig, body, signature, findings).iter().map(advice::of_staircase).collect()
}

/// Annotates a desugared body, and lowers it without its neighbours, so that what is refused does not depend on tuning.
fn lowered_alone(
    sig: &syn::Signature,
    body: &mut syn::Block,
    signature: &Signature,
    guesses: &mut lower::Guesses,
) -> syn::Result<(lower::Lowered, crate::types::Findings)> {
    let site = &signature.types.site;
    let (members, desugared) = (site.spell_out_closures(sig, body), body.clone());
    let attempt = |body: &mut syn::Block, guesses: &mut lower::Guesses| {
        let (findings, mut context) = (site.annotate(sig, body), lower::Context::default());
        context.learn(&findings);
        context.learn_slices(&findings, signature.types.coarsening());
        let mut lowered = lower::run(sig, body, signature, &context, guesses)?;
        lowered.demands.closures.add(&members);
        if site.has_sealed_closures() {
            lowered.check_plain_closures(&findings, site);
        }
        Ok::<_, syn::Error>((lowered, findings))
    };
    let first = attempt(body, guesses)?;
    // Closures that are constant, and get only constants, stay as they are.
    let refused = Some(desugared).filter(|_| first.0.refusal.is_some());
    let Some(mut spelled) = refused.and_then(|it| site.without_stored_closures(sig, &it, &first.1)) else {
        return Ok(first);
    };
    *guesses = Default::default();
    let mut second = attempt(&mut spelled, guesses)?;
    second.0.demands.closures.add(&first.0.demands.closures);
    *body = spelled;
    Ok(second)
}

/// What each stage makes of a function on the way to its gradient, as text.
pub fn stages(
    sig: &syn::Signature,
    body: &syn::Block,
    signature: &Signature,
    effort: &Effort,
) -> syn::Result<Vec<Stage>> {
    let compiled = front_end(sig, body, signature, effort, None, Watch::printing())?;
    let (_, shown) = compiled.shown_sweeps();
    compiled.watch.print("emitted", || emit::statements(shown));
    Ok(compiled.watch.finish())
}

fn front_end(
    sig: &syn::Signature,
    body: &syn::Block,
    signature: &Signature,
    effort: &Effort,
    listing: Option<Listing>,
    watch: Watch,
) -> syn::Result<Compiled> {
    let source = Source::of(body);
    let context = if let Effort::Tuned(context) = effort { Some(&**context) } else { None };
    let helpers = || context.iter().flat_map(|it| it.helpers.values());
    let (mut sig, mut body) = (sig.clone(), body.clone());
    desugar(&mut sig, &mut body, signature);
    watch.print("desugared", || emit::format(quote!(#sig #body)));

    let reserved = output::reserved_names(&body, helpers());
    let guesses = &mut lower::Guesses::default();
    let (lowered, findings) = lowered_alone(&sig, &mut body, signature, guesses)?;
    let untuned = lowered.refusal.map_or(Ok(lowered.function), Err)?;
    let warnings = warnings(&sig, &body, signature, &findings);
    let mut lacks_types = false;
    each_statement(&untuned.body, &mut |it| {
        lacks_types |=
            matches!(it.kind, Kind::Call(Call { callee: Callee::Operator(_) | Callee::Method(..), .. }));
    });
    lacks_types &= findings.locals.values().any(|ty| signature.types.coarsening().of_floats(ty).is_some())
        || findings.floats.values().any(|&is_float| is_float);
    let mut lowered_with = |context: &lower::Context| {
        let context = (lacks_types || context.tells_more(signature, &body)).then(|| context.clone())?;
        lowered_in((&sig, &body), signature, context, &findings, guesses)
    };
    let mut function = context.and_then(&mut lowered_with).unwrap_or_else(|| untuned.clone());
    let mut without_helpers = || {
        let alone = lower::Context {
            helpers: Default::default(),
            ..context.filter(|it| !it.helpers.is_empty())?.clone()
        };
        Some(lowered_with(&alone).unwrap_or_else(|| untuned.clone()))
    };
    let written = listing.map(|listing| (without_helpers().unwrap_or_else(|| function.clone()), listing));

    let mut followed = shortcuts::run(&function, &signature.types);
    // A trial can call a helper that would make it too long, and tuning must not turn a derivative into NaN.
    if let Some(untried) = followed.as_ref().map(|it| it.untried).filter(|&it| it > 0) {
        let alone = without_helpers().and_then(|it| shortcuts::run(&it, &signature.types));
        followed = alone.filter(|it| it.untried < untried).or(followed);
    }
    let has_shortcuts = followed.is_some();
    function = followed.map_or(function, |it| it.function);
    let locate = |function: &mut Function| {
        lower::addresses::run(function, &signature.types.site, &signature.lending).honours(&signature.lending)
    };
    // The plan has made sure of the untuned function.
    if !locate(&mut function) {
        function = with_shortcuts(untuned.clone(), signature);
        assert!(locate(&mut function), "a borrowed slice cannot be found in its source");
    }
    watch.function("lowered", &function);
    watch.print("graph", || emit::graph(&function));

    let optimize = !matches!(effort, Effort::None);
    if optimize {
        optimize::function(&mut function);
        watch.function("prepared", &function);
    }
    watch.print("analyses", || watch::analyses(&function));
    Ok(Compiled {
        value: function.result,
        is_repeatable: analysis::effects::is_repeatable(&function, || {
            context.is_some() && is_pure(&findings, signature)
        }),
        function,
        untuned: Some(untuned),
        signature: signature.clone(),
        source,
        reserved,
        calls_out: findings.calls_unknown || !findings.calls.is_empty(),
        warnings,
        optimize,
        is_tuned: context.is_some(),
        helpers: helpers()
            .filter_map(|helper| Some((helper.key.clone(), helper.confirmation.clone()?)))
            .collect(),
        watch,
        written: written.map(|(function, listing)| {
            Rc::new(Written { function, listing, has_shortcuts, observed: RefCell::default() })
        }),
    })
}

/// Whether the crate's index shows that a function and all that it calls touch nothing but their arguments.
fn is_pure(findings: &crate::types::Findings, signature: &Signature) -> bool {
    let site = &signature.types.site;
    findings.is_pure
        && site.function.is_some_and(|id| !site.called(id).takes_code())
        && findings.calls.iter().all(|&id| site.called(id).is_pure())
}

impl Compiled {
    fn reverse_mode(&self, motion: Motion, arithmetic: Arithmetic) -> reverse::Sweeps {
        // The gradient's own run serves `explain` too.
        let Some(written) = self.written().filter(|_| motion == Motion::Joint && self.function.level.0 == 0)
        else {
            return self.observed_reverse_mode(motion, arithmetic, None);
        };
        let observed = RefCell::default();
        let sweeps = self.observed_reverse_mode(motion, arithmetic, Some(&observed));
        written.observed.replace(Some(observed.into_inner()));
        sweeps
    }

    fn observed_reverse_mode(
        &self,
        motion: Motion,
        arithmetic: Arithmetic,
        observed: Option<&RefCell<Observed>>,
    ) -> reverse::Sweeps {
        // Each segment of a checkpointed loop has sweeps of its own.
        reverse::with_replays(self.reverse(motion, arithmetic), &|mut sweeps| {
            self.watch.sweeps("reversed", &self.function, &sweeps);
            if self.optimize {
                self.simplify_backward(&mut sweeps);
            }
            reverse::tape::place(&mut sweeps, self.optimize);
            self.watch.sweeps("taped", &self.function, &sweeps);
            if self.optimize {
                self.reshape_loops(&mut sweeps, motion, observed);
            } else if let Some(observed) = observed {
                observed.borrow_mut().tape(&sweeps, self.function.precision);
            }
            reverse::with_threads(sweeps)
        })
    }

    /// The sweeps before anything is recorded.
    fn reverse(&self, motion: Motion, arithmetic: Arithmetic) -> reverse::Sweeps {
        if !self.optimize {
            return reverse::run(&self.function, &self.signature, &self.source, motion, arithmetic);
        }
        let mut function = self.function.clone();
        // Where a NaN tangent marks the value, only the edge rules keep that from being a false alarm.
        if arithmetic == Arithmetic::Plain && function.level.0 > 0 && !shortcuts::may_doubt(&function) {
            forward::unguard(&mut function);
        }
        let gives_up = optimize::reductions(
            &mut function,
            arithmetic == Arithmetic::Plain && self.function.level.0 == 0,
        );
        crate::verify::check_function("reductions", &function);
        self.reorder_nests(&mut function, true);
        let mut sweeps = match motion {
            Motion::Split => reverse::run(&function, &self.signature, &self.source, motion, arithmetic),
            _ => {
                let function = reverse::with_returns(&function, &self.signature).unwrap_or(function);
                reverse::run_fused(
                    &function,
                    &self.signature,
                    &self.source,
                    (motion, arithmetic),
                    gives_up.is_some(),
                )
            }
        };
        sweeps.gives_up = gives_up;
        sweeps
    }

    fn reorder_nests(&self, function: &mut Function, is_first_order: bool) {
        if self.is_tuned && function.level.0 == 0 && !function.vars.are_for_reading {
            optimize::additions(function);
            optimize::nests(function, is_first_order);
            check_function("nests", function);
        }
    }

    fn simplify_backward(&self, sweeps: &mut reverse::Sweeps) {
        // The code around the sweep reads the adjoints of the parameters.
        let outputs = sweeps.adjoints.iter().flatten().map(|&adjoint| Expr::borrow(false, adjoint));
        let span = sweeps.vars[sweeps.seed].span;
        sweeps.backward.push(Kind::Do(Expr::Op(Op::Outputs, outputs.collect())).at(span));
        optimize::backward(&mut sweeps.vars, &mut sweeps.backward);
        self.watch.sweeps("optimised", &self.function, sweeps);
    }

    fn reshape_loops(
        &self,
        sweeps: &mut reverse::Sweeps,
        motion: Motion,
        observed: Option<&RefCell<Observed>>,
    ) {
        if sweeps.is_serial() {
            optimize::searches(&sweeps.vars, &mut sweeps.forward, &sweeps.backward);
            let fused = sweeps.fused_loops().clone();
            optimize::repeated_reads(&mut sweeps.vars, &mut sweeps.forward, &mut sweeps.backward, &fused);
            watch::check_sweeps("repeated reads", &self.function, sweeps);
            if !sweeps.vars.are_for_reading {
                optimize::detach_fields(&mut sweeps.vars, &mut sweeps.backward, &fused);
                watch::check_sweeps("detached", &self.function, sweeps);
            }
        }
        // A caller's value keeps its bits, and so must a replay's.
        let may_stage = motion == Motion::Joint && self.function.vars.marks.is_empty();
        let is_fast = self.signature.is_fast_math && may_stage;
        let is_staged =
            is_fast && staging::stages_any(&sweeps.vars, &sweeps.joined().0, sweeps.fused_loops());
        let outer_loops = if self.is_tuned && !is_staged { sweeps.plan_outer_vectorization() } else { None };
        let vectorized = outer_loops.as_ref().map(optimize::VectorizedLoops::labels).unwrap_or_default();
        if sweeps.is_serial() && vectorized.is_empty() {
            optimize::stencils(&mut sweeps.vars, &mut sweeps.forward, &mut sweeps.backward);
            watch::check_sweeps("stencils", &self.function, sweeps);
        }
        let mut verdicts = observed.map(|_| Vec::new());
        optimize::loops(&mut sweeps.vars, &mut sweeps.forward, &mut sweeps.backward, verdicts.as_mut());
        watch::check_sweeps("reshaped", &self.function, sweeps);
        if let Some(mut observed) = observed.map(RefCell::borrow_mut) {
            observed.tape(sweeps, self.function.precision);
            observed.vectors(outer_loops.as_ref(), verdicts.unwrap_or_default());
        }

        self.tidy(sweeps);
        if sweeps.is_serial() {
            sweeps.forward.iter_mut().for_each(optimize::keep_pace);
            verify::pass("unroll_and_jam", &mut sweeps.vars, &mut sweeps.forward, |vars, forward| {
                if !is_fast {
                    optimize::unroll_and_jam(vars, forward, &vectorized);
                }
            });
        }
        self.watch.sweeps("tidied", &self.function, sweeps);

        sweeps.join(outer_loops);
        if self.is_tuned && sweeps.is_serial() {
            optimize::ordered_sums(&mut sweeps.vars, &mut sweeps.forward, is_fast);
        }
        if may_stage && (is_fast || self.is_tuned) {
            let math = if is_fast { staging::Math::Fast } else { staging::Math::Exact };
            sweeps.is_wide |= staging::run(&mut sweeps.vars, &mut sweeps.forward, math);
        }
        watch::check_joined(&self.function, sweeps);
    }

    /// Puts the temporaries of both sweeps back into their expressions.
    fn tidy(&self, sweeps: &mut reverse::Sweeps) {
        optimize::tidy_backward(&mut sweeps.vars, &mut sweeps.backward);
        sweeps.backward.retain(|stmt| !matches!(stmt.kind, Kind::Do(Expr::Op(Op::Outputs, _))));
        optimize::negative_zeros(&sweeps.vars, &mut sweeps.backward);
        if self.is_tuned && !self.function.vars.are_for_reading {
            optimize::merge_guards(&mut sweeps.backward);
            optimize::borrowed_reads(&sweeps.vars, &mut sweeps.backward);
        }
        optimize::tidy_comments(&mut sweeps.backward);
        optimize::tidy(&mut sweeps.vars, &mut sweeps.forward, &sweeps.backward);
    }

    /// The tangent function, whose signature is `signature`. See [`forward::run`] for `openers`.
    pub fn tangent(&self, signature: &Signature, openers: &[TokenStream], outlet: &Outlet) -> Compiled {
        let mut function = self.function.clone();
        let mut value = self.value;
        if function.level.0 == 0 {
            shortcuts::take_over_doubts(&mut function);
            value = function.result;
        }
        let is_reversed = self.optimize && !outlet.is_parameter();
        if is_reversed && function.level.0 == 0 && !self.function.vars.are_for_reading {
            optimize::reductions(&mut function, false);
        }
        if self.optimize && !matches!(outlet, Outlet::Directions) {
            self.reorder_nests(
                &mut function,
                matches!(outlet, Outlet::Parameter) && self.signature.order == 1,
            );
        }
        let mut function = forward::run(&function, &self.signature, openers, outlet);
        check_function("tangent", &function);
        if self.function.vars.are_for_reading {
            crate::readable::without_edge_rules(&mut function.body);
        }
        match outlet {
            // The verifier cannot see the closures that bind the direction.
            Outlet::Directions => forward::widen(&mut function),
            _ if is_reversed => {
                forward::prune(&mut function);
                check_function("pruned", &function);
            }
            _ => {}
        }
        if matches!(outlet, Outlet::Result(_)) && !self.function.vars.are_for_reading {
            value = shortcuts::marked_value(&mut function, value);
        }
        Compiled {
            function,
            value,
            untuned: None,
            warnings: Vec::new(),
            signature: signature.clone(),
            source: self.source.clone(),
            reserved: self.reserved.clone(),
            // The optimiser would take several directions for built-in floats.
            optimize: self.optimize && !matches!(outlet, Outlet::Directions),
            helpers: Vec::new(),
            watch: Default::default(),
            written: self.written.clone(),
            ..*self
        }
    }

    /// Gives several directions to the floats of a tangent function, if it can take them.
    pub fn widen_floats(&mut self) -> bool {
        self.optimize = false;
        forward::widen_floats(&mut self.function)
    }

    /// Readies a tangent function to be differentiated again.
    pub fn flatten(&mut self) {
        forward::flatten(&mut self.function);
        check_function("flattened", &self.function);
    }

    fn finish_tangent(&self) -> Function {
        let mut function = self.function.clone();
        forward::name_callees(&mut function);
        if self.optimize {
            optimize::tidy(&mut function.vars, &mut function.body, &Vec::new());
            optimize::unroll_and_jam(&mut function.vars, &mut function.body, &Default::default());
            check_function("tidied tangent", &function);
            if !function.vars.are_for_reading {
                forward::move_last_uses(&mut function);
            }
        }
        if self.optimize && self.is_tuned {
            forward::tune(&mut function.vars, &mut function.body);
        }
        function
    }
}
