//! The stages on the way to `SOURCE` and `explain`.
//!
//! They start from the function as it is written, and leave out what only makes it faster or guards its edges: inlined
//! helpers, trials of shortcuts, careful arithmetic, and reshaped loops.

use super::Compiled;
use crate::autodiff::forward;
use crate::autodiff::reverse::{self, Arithmetic, Motion, Source};
use crate::emit::Emitter;
use crate::explain::{self, Observed};
use crate::ir::{Block, Expr, Function, Kind, Op, Place, Step, Stmt, Value, Var, Vars, each_statement};
use crate::optimize;
use crate::readable::{self, Calls, Line, Listing, Opened, Returns};
use crate::signature::{Form, Mode};
use proc_macro2::{Ident, TokenStream};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// What the front end keeps of a function whose texts are wanted.
pub struct Written {
    pub(super) function: Function,
    pub listing: Listing,
    /// The code that runs also tries the other side of an exact test.
    pub has_shortcuts: bool,
    /// What the passes did to the loops of the gradient, once they have run.
    pub(super) observed: RefCell<Option<Observed>>,
}

/// A derivative's body, and the names that its signature must declare.
pub struct Readable {
    /// `None` for a slot that nothing reads.
    pub parameters: Vec<Option<(Ident, Option<Opened>)>>,
    /// Reverse mode: for each parameter, the adjoint that the caller lends.
    pub lent: Vec<Option<Ident>>,
    /// Reverse mode: the seed, and whether it needs `mut`.
    pub seed: Option<(Ident, bool)>,
    pub body: TokenStream,
}

impl Compiled {
    pub fn written(&self) -> Option<&Written> {
        self.written.as_deref()
    }

    /// The function from which the readable derivatives are made.
    pub fn as_written(&self) -> Option<Compiled> {
        let written = Rc::clone(self.written.as_ref()?);
        let mut function = written.function.clone();
        function.vars.are_for_reading = true;
        if self.optimize {
            optimize::function(&mut function);
        }
        let may_drop = self.signature.types.site.index().mentions.words.contains("Drop");
        readable::function(&mut function, may_drop);
        Some(Compiled {
            value: function.result,
            function,
            untuned: None,
            warnings: Vec::new(),
            signature: self.signature.clone(),
            source: Source::default(),
            reserved: self.reserved.clone(),
            helpers: Vec::new(),
            watch: Default::default(),
            written: Some(written),
            ..*self
        })
    }

    pub fn readable_gradient(&self) -> Readable {
        let (mut function, parameters) = (self.function.clone(), &self.signature.parameters);
        let is_returned = |at: usize| parameters[at].mode == Mode::Varying(Form::Local);
        let returns = Returns {
            adjoints: (0..parameters.len()).filter(|&at| is_returned(at)).count(),
            writes: parameters.iter().any(|it| it.ty.lends_mutably() || it.callable.is_some()),
        };
        let may_return = self.function.level.0 == 0 && !self.returns_nothing();
        let has_return = readable::exits(&mut function, may_return.then_some(returns));

        let arithmetic = Arithmetic::Shown { may_scale: self.is_repeatable };
        let (signature, calls) = (&self.signature, Calls::of(&function));
        let sweeps = match self.optimize && !has_return && parameters.iter().all(|it| it.callable.is_none()) {
            true => {
                reverse::run_fused(&function, signature, &self.source, (Motion::Joint, arithmetic), false)
            }
            false => reverse::run(&function, signature, &self.source, Motion::Joint, arithmetic),
        };
        let sweeps = reverse::with_replays(sweeps, &|mut sweeps| {
            calls.shorten(&mut sweeps.forward, &mut sweeps.backward);
            readable::count_after_guards(&sweeps.vars, &mut sweeps.forward);
            if self.optimize {
                self.written().into_iter().for_each(|it| it.listing.separate(&mut sweeps.backward));
                self.simplify_backward(&mut sweeps);
            }
            reverse::tape::place(&mut sweeps, self.optimize);
            if self.optimize {
                optimize::flatten_backward(&mut sweeps.backward);
                self.tidy(&mut sweeps);
            }
            readable::without_separators(&mut sweeps.backward);
            readable::mark_backward(&sweeps.forward, &mut sweeps.backward);
            sweeps.join_as_they_are();
            reverse::with_threads(sweeps)
        });

        let changes_seed = sweeps.changes_seed();
        let reverse::Sweeps { vars, forward, backward, adjoints, seed, .. } = sweeps;
        let returned = adjoints.iter().enumerate().filter(|it| is_returned(it.0)).flat_map(|it| *it.1);
        let results: Vec<Expr> = [self.value].into_iter().chain(returned).map(Expr::from).collect();
        let lent: Vec<_> =
            adjoints.iter().enumerate().map(|(at, it)| it.filter(|_| !is_returned(at))).collect();
        let given: Vec<Var> = lent.iter().flatten().copied().chain([seed]).collect();
        self.finished(vars, [forward, backward].concat(), results, &given, |emitter, readable| {
            readable.lent = lent.iter().map(|it| it.map(|adjoint| emitter.name(adjoint))).collect();
            readable.seed = Some((emitter.name(seed), changes_seed));
        })
    }

    /// Of a tangent function. It returns the result's tangent, for which its last parameter is only a place.
    pub fn readable_tangent(&self) -> Readable {
        let mut function = self.function.clone();
        forward::name_callees(&mut function);
        // Forward mode runs checkpointed and parallel loops like any other.
        function.vars.marks.clear();
        let Function { vars, body, parameters, result, .. } = &mut function;
        if self.optimize {
            optimize::tidy(vars, body, &Vec::new());
        }
        let (mut results, mut uses) = (vec![Expr::from(*result)], 0);
        let outlet = parameters.last().map(|&it| Place::from(it).then(Step::Deref));
        each_statement(body, &mut |stmt| {
            uses += stmt.mentions().iter().filter(|it| parameters.last() == Some(it)).count()
        });
        match body.last().map(|last| &last.kind) {
            _ if self.returns_nothing() => {}
            Some(Kind::Assign(place, value)) if uses == 1 && Some(place) == outlet.as_ref() => {
                results.push(value.expr.clone());
                body.pop();
            }
            _ => {
                results.extend(outlet.map(if vars[*result].ty.is_float() { Expr::Read } else { Expr::Take }))
            }
        }
        self.finished(std::mem::take(vars), std::mem::take(body), results, &[], |_, _| {})
    }

    pub fn returns_nothing(&self) -> bool {
        matches!(&self.signature.result_type, syn::Type::Tuple(parts) if parts.elems.is_empty())
    }

    fn finished(
        &self,
        vars: Vars,
        mut body: Block,
        mut results: Vec<Expr>,
        given: &[Var],
        complete: impl FnOnce(&mut Emitter, &mut Readable),
    ) -> Readable {
        if self.returns_nothing() {
            results.remove(0);
            let is_result = |stmt: &Stmt| matches!(&stmt.kind, Kind::Let(var, Some(value)) if *var == self.value && value.expr.is_pure());
            body.retain(|stmt| !is_result(stmt));
        }
        let count = results.len();
        let tail = if count == 1 { results.pop() } else { (count > 0).then(|| Expr::op(Op::Tuple, results)) };
        body.extend(
            tail.map(|it| Kind::Yield(self.value, Value::passive(it)).at(proc_macro2::Span::call_site())),
        );
        let opened: BTreeMap<Var, Opened> = readable::open_slots(&vars, &mut body);
        let parameters = &self.function.parameters;
        let empty = Listing::default();
        let listing = self.written().map_or(&empty, |it| &it.listing);
        let all = [parameters, given].concat();
        let mut whole = Function {
            vars,
            body,
            parameters: all,
            choices: BTreeMap::new(),
            parts: Default::default(),
            ..self.function
        };
        let has_objects = !self.signature.types.site.index().mentions.objects.is_empty();
        readable::finish(&mut whole, listing, &self.reserved, has_objects);
        let Function { vars, body, .. } = &whole;

        let mut mentioned = std::collections::BTreeSet::new();
        each_statement(body, &mut |stmt| mentioned.extend(stmt.mentions()));
        let mut emitter = Emitter::new(vars, &self.reserved, true);
        let declare = |&var: &Var| {
            let is_needed =
                vars[var].tangent_of.is_none() || mentioned.contains(&var) || opened.contains_key(&var);
            is_needed.then(|| (emitter.name(var), opened.get(&var).copied()))
        };
        let parameters = parameters.iter().map(declare).collect();
        let mut readable = Readable { parameters, lent: Vec::new(), seed: None, body: TokenStream::new() };
        complete(&mut emitter, &mut readable);
        readable
            .seed
            .take_if(|_| self.returns_nothing() && given.last().is_some_and(|it| !mentioned.contains(it)));
        Readable { body: emitter.block(body), ..readable }
    }

    /// `as_written` comes from this function, and `lines` are its readable gradient. `motion` is how it is called.
    pub fn explanation(
        &self,
        as_written: &Compiled,
        title: String,
        lines: &[Line],
        motion: Motion,
    ) -> String {
        let Some(written) = self.written() else { return String::new() };
        let arithmetic = if motion == Motion::Joint { self.arithmetic() } else { Arithmetic::Careful };
        let observed = written.observed.take().filter(|_| motion == Motion::Joint).unwrap_or_else(|| {
            let observed = RefCell::default();
            self.observed_reverse_mode(motion, arithmetic, Some(&observed));
            observed.into_inner()
        });
        let opened =
            reverse::with_returns(&self.function, &self.signature).filter(|_| motion != Motion::Split);
        explain::text(&explain::Subject {
            title,
            function: &as_written.function,
            signature: &self.signature,
            listing: &written.listing,
            lines,
            loops: explain::Loops {
                function: opened.as_ref().unwrap_or(&self.function),
                observed: &observed,
                motion,
                arithmetic,
                is_optimized: self.optimize,
            },
        })
    }
}
