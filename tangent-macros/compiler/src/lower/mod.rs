//! Turns a desugared function into the IR: resolves calls, refuses what has no derivative, names every varying
//! intermediate value, and finds out which variables vary.
//!
//! Some facts about a variable show only after its declaration: that a varying value is stored in it, or
//! that it is used as a float. Lowering records them and starts over until a round learns nothing new.

pub mod addresses;
mod arithmetic;
mod assign;
mod bind;
mod block;
mod borrows;
mod call;
mod call_refusals;
mod cast;
mod checkpoint;
mod chosen_borrows;
mod closure;
mod construct;
mod control;
mod conversion;
mod drops;
mod effects;
mod encoded;
mod error_reads;
mod errors;
mod exact_tests;
mod expr;
mod fallible;
mod fence;
mod gradient_hook;
mod guesses;
mod infer;
mod inline;
mod inner_derivatives;
mod iter;
mod kept_closures;
mod kink_sides;
mod known_functions;
mod libraries;
mod loans;
mod macros;
mod method;
mod method_names;
mod names;
mod opaque;
mod order;
mod own_calls;
mod own_indexing;
mod pattern;
mod place;
mod position;
mod privacy;
mod queries;
mod returned_closures;
mod sequence;
mod short_arrays;
mod slices;
mod solutions;
mod solvers;
mod spelled;
mod taped_call;
mod type_hints;
mod value;
mod variants;
mod views;
mod zip;

use crate::ir::{Block, Function, Kind, Place, Precision, Role, Ty, Var, Vars};
use crate::signature::{Mode, Signature};
use crate::syntax::written_types::mentions;
pub use checkpoint::{checkpoint_function, strip_checkpoints};
use control::Frame;
use fence::Refusal;
pub use guesses::Guesses;
pub use inline::{Context, Helper};
pub use inner_derivatives::IN_FULL;
pub use own_calls::{Demand, Demands};
use proc_macro2::{Ident, Span};
use std::collections::{BTreeMap, BTreeSet};
use value::{Term, Val};

/// Real functions need three or four. Each round may find only one more link of a chain of assignments.
const MAX_ROUNDS: usize = 200;

/// What earlier rounds learned, by the unique names that desugaring gave to variables.
#[derive(Clone, Default, PartialEq)]
struct Facts {
    /// Declared with a constant value, but given a varying one later.
    promoted: BTreeSet<String>,
    /// Closures that are called on varying values, and references that varying values are written through.
    followed: BTreeSet<String>,
    /// Types that the uses imply.
    types: BTreeMap<String, Ty>,
    /// Used in a way that only a reference allows, so that `types` does not apply.
    dereferenced: BTreeSet<String>,
    /// They, or a part of them, may be a reference that is made to refer to something else.
    reseated: BTreeSet<String>,
    /// Nested functions that are called on varying values.
    nested: BTreeSet<String>,
    /// Helpers that must be called, and not inlined.
    called: BTreeSet<String>,
    /// Operations that must not take an operand of unknown type for a float. See `guesses.rs`.
    unguessed: BTreeSet<String>,
}

struct Lower<'a> {
    signature: &'a Signature,
    context: &'a Context,
    sides: &'a kink_sides::Sides,
    /// The names that may pass a number on.
    used: &'a BTreeSet<String>,
    /// The names that may hide a `&mut`. See [`loans::loans`].
    loans: &'a BTreeSet<String>,
    /// What an earlier lowering has found to be a solver's.
    solvers: Option<&'a solvers::Solvers>,
    /// The variables that the macros of `implicit` take their solutions from.
    solutions: Vec<Var>,
    guesses: Guesses,
    /// The variables whose types rustc may infer only from later code.
    open: BTreeSet<Var>,
    /// The helpers whose bodies are being lowered here.
    inlining: Vec<String>,
    facts: Facts,
    vars: Vars,
    /// The unique name of each variable that the user declared.
    keys: BTreeMap<Var, String>,
    env: names::Env,
    choices: BTreeMap<Var, Vec<Place>>,
    /// For each `&mut` in `choices`, the variable that holds the choice.
    selectors: BTreeMap<Var, Var>,
    /// The variables that hold closures whose bodies are kept as tokens.
    closures: BTreeSet<Var>,
    /// The constant variables of unknown type through which a callee could store a value. See [`Lower::may_store`].
    writers: BTreeSet<Var>,
    /// The parameters that are closures, and are held constant.
    held_closures: BTreeSet<Var>,
    /// The variables that hold a library's mutable view.
    views: BTreeSet<Var>,
    /// The variables that are, by their type or their value, a cell or a lock that may hold floats.
    cells: BTreeSet<Var>,
    /// What the slices in the fields of immutable structs were borrowed from.
    borrowed_fields: BTreeMap<Var, Vec<(crate::ir::Step, Place)>>,
    /// How many copies of the code here the choices between borrows have made.
    copies: usize,
    drops: drops::Drops,
    demands: Demands,
    encoded: Option<encoded::Encoded>,
    /// The statements so far of the block being lowered.
    block: Block,
    frames: Vec<Frame>,
    errors: Vec<(Span, Refusal)>,
    /// How deeply expressions and inlined closures nest here.
    depth: usize,
    /// The number of expressions lowered in this round.
    work: usize,
    span: Span,
}

pub struct Lowered {
    /// It is of no use if there is a refusal.
    pub function: Function,
    pub refusal: Option<syn::Error>,
    pub demands: Demands,
    /// The unique names of the user's variables that vary.
    pub varying: Vec<String>,
    keys: BTreeMap<Var, String>,
}

/// The untuned function comes first, and leaves its `guesses` for the tuned one.
pub fn run(
    sig: &syn::Signature,
    body: &syn::Block,
    signature: &Signature,
    context: &Context,
    guesses: &mut Guesses,
) -> syn::Result<Lowered> {
    let (mut facts, encoded) = (Facts::default(), encoded::watch(body, &signature.types.site));
    let sides = &kink_sides::Sides::of(body, context);
    let names = |float: &str| mentions(sig, float) || mentions(body, float);
    let used = &error_reads::used_names(context.helpers.values().map(|it| &*it.item.block).chain([body]));
    let helpers = context.helpers.values().map(|it| (&it.item.sig, &*it.item.block));
    let loans = &loans::loans(helpers.chain([(sig, body)]));
    let mut solvers = None;
    for _ in 0..MAX_ROUNDS {
        let mut lower = Lower {
            signature,
            context,
            sides,
            used,
            loans,
            solvers: solvers.as_ref(),
            solutions: Vec::new(),
            guesses: std::mem::take(guesses),
            open: BTreeSet::new(),
            inlining: Vec::new(),
            facts: facts.clone(),
            vars: Vars::default(),
            keys: BTreeMap::new(),
            env: names::Env::default(),
            choices: BTreeMap::new(),
            selectors: BTreeMap::new(),
            closures: BTreeSet::new(),
            writers: BTreeSet::new(),
            held_closures: BTreeSet::new(),
            views: BTreeSet::new(),
            cells: BTreeSet::new(),
            borrowed_fields: BTreeMap::new(),
            copies: 1,
            drops: drops::Drops::default(),
            demands: Demands::default(),
            encoded: encoded.clone(),
            block: Block::new(),
            frames: Vec::new(),
            errors: Vec::new(),
            depth: 0,
            work: 0,
            span: sig.ident.span(),
        };
        let (parameters, result) = lower.function(sig, body);
        lower.declare_selectors();
        lower.check_passed_closures();
        lower.check_privacy();
        *guesses = std::mem::take(&mut lower.guesses);
        if lower.facts == facts || lower.is_exhausted() {
            lower.open_needless_scopes();
            lower.mark_error_holders(result);
            let varying = lower
                .keys
                .iter()
                .filter(|(var, _)| lower.vars[**var].varying)
                .map(|(_, key)| key.clone())
                .collect();
            let mut function = Function {
                vars: lower.vars,
                parameters,
                body: lower.block,
                result,
                choices: lower.choices,
                level: Default::default(),
                parts: Default::default(),
                precision: Precision { has_single: names("f32"), has_double: names("f64") },
            };
            if lower.solvers.is_none()
                && lower.errors.is_empty()
                && let Some(found) = solvers::Solvers::of(&function, signature, &lower.keys, &lower.solutions)
            {
                (solvers, facts) = (Some(found), Facts::default());
                continue;
            }
            guesses.is_complete = true;
            if lower.errors.is_empty() {
                borrows::run(&mut function);
            }
            return Ok(Lowered {
                function,
                demands: lower.demands,
                varying,
                keys: lower.keys,
                refusal: fence::report(lower.errors).err(),
            });
        }
        facts = lower.facts;
    }
    Err(Refusal::TooLarge.error(sig.ident.span()))
}

impl Lower<'_> {
    fn function(&mut self, sig: &syn::Signature, body: &syn::Block) -> (Vec<Var>, Var) {
        let signature = self.signature;
        let parameters = sig.inputs.iter().zip(&signature.parameters);
        let parameters = parameters.map(|(input, parameter)| self.parameter(input, parameter));
        let parameters: Vec<Var> = parameters.collect();
        self.note_held_closures(sig, &parameters);
        for (&var, fields) in parameters.iter().zip(&self.context.fields) {
            self.vars[var].fields.extend(fields.iter().cloned());
        }

        let result = self.vars.add("result", Role::Named, signature.result.clone(), self.span);
        self.vars[result].annotation = Some(signature.result_type.clone());
        let label = self.vars.label("body");
        self.frames.push(Frame::function(label, result));
        let mut body = body.clone();
        type_hints::spell_tail(&mut body, &signature.result_type);
        let value = self.statements(&body, Some(&signature.result));

        let first_exit = self.block.iter().position(|stmt| stmt.breaks_to(label));
        if first_exit.is_none() && !value.is_nothing() {
            let term = self.term(value);
            return (parameters, self.initialise(result, term));
        }
        self.give(result, value);
        // What comes before the first `return` stays outside, where the backward sweep can see it.
        let outside = if signature.result == Ty::Discrete { self.block.len() } else { 0 };
        let body = self.block.split_off(first_exit.unwrap_or(outside));
        self.emit(Kind::Scope { label, result: Some(result), body });
        (parameters, result)
    }

    fn parameter(&mut self, input: &syn::FnArg, parameter: &crate::signature::Parameter) -> Var {
        let (ident, is_mut) = match input {
            syn::FnArg::Receiver(receiver) => (
                Ident::new("self", receiver.self_token.span),
                receiver.reference.is_none() && receiver.mutability.is_some(),
            ),
            syn::FnArg::Typed(typed) => match &*typed.pat {
                syn::Pat::Ident(binding) => (binding.ident.clone(), binding.mutability.is_some()),
                _ => (Ident::new("argument", self.span), false),
            },
        };
        let var = self.declare(&ident, parameter.ty.clone(), false);
        self.cells.extend(queries::shows_float_cell(&parameter.written).then_some(var));
        self.vars[var].role = Role::Parameter;
        self.vars[var].ty = parameter.ty.clone();
        self.vars[var].varying = matches!(parameter.mode, Mode::Varying(_));
        match &parameter.mode {
            Mode::Closure { inputs, output } => {
                self.env.set(&ident, Val::Parameter(var, inputs.clone(), output.clone()));
            }
            Mode::Iterator { item } => {
                self.env.set(&ident, Val::Iter(value::Iter::Pulled(var, item.clone())))
            }
            _ if crate::syntax::written_types::is_mutable_view(&parameter.written) => {
                let view = self.declare(&ident, Ty::Unknown, true);
                self.declare_view(
                    view,
                    crate::ir::Place::from(var).then(crate::ir::Step::transparent()),
                    var.into(),
                );
            }
            Mode::Constant | Mode::Varying(_) if self.moves_parameter(&parameter.ty, is_mut) => {
                let copy = self.declare(&ident, parameter.ty.clone(), is_mut);
                if std::mem::take(&mut self.vars[copy].pinned) {
                    self.vars[copy].name = "this".to_owned();
                }
                let original = self.read(var.into());
                self.initialise(copy, original);
            }
            Mode::Constant | Mode::Varying(_) => {}
        }
        var
    }

    fn emit(&mut self, kind: Kind) {
        self.note_open(&kind);
        self.block.push(kind.at(self.span));
    }

    /// Emits Rust that has no derivative.
    fn run_code(&mut self, text: proc_macro2::TokenStream, holes: Vec<crate::ir::Expr>) {
        self.emit(Kind::Do(crate::ir::Expr::effect(text, holes, self.span)));
    }

    /// Collects the statements that `lower` emits.
    fn nested<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> (Block, T) {
        let (outer, span) = (std::mem::take(&mut self.block), self.span);
        let value = lower(self);
        self.span = span;
        (std::mem::replace(&mut self.block, outer), value)
    }

    fn temporary(&mut self, name: &str, ty: Ty) -> Var {
        self.vars.add(name, Role::Temporary, ty, self.span)
    }

    /// A variable that the compiler's own statements overwrite. It varies unless its type cannot.
    fn state(&mut self, name: &str, initial: Term) -> Var {
        let var = self.temporary(name, initial.ty.clone());
        self.vars[var].mutable = true;
        self.vars[var].varying = !initial.ty.is_discrete();
        self.initialise(var, initial)
    }
}
