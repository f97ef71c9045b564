//! Forward-mode differentiation: from a function to one that also computes tangents.
//!
//! A tangent has the type of its value's adjoint. The new function takes a slot for each parameter and a `&mut` for
//! the result's tangent, and each statement is followed by its tangent's. After [`flatten`] it is again a function
//! that either mode can differentiate, and that is all there is to higher orders.
//!
//! So every tangent statement must say where its value comes from, in flows, as the user's statements do.

mod call_syntax;
mod calls;
mod directions;
mod fitted;
mod flatten;
mod guards;
mod kinks;
mod last_uses;
mod moves;
mod places;
mod primitives;
mod statements;
mod tune;
mod usage;

use crate::autodiff::derivative_paths::adjoint_type;
use crate::ir::{Block, Code, Expr, Function, Kind, Op, Parts, Place, Role, Stmt, Ty, Var, Vars};
use crate::signature::{Form, Mode, Signature};
pub use call_syntax::{name_callees, spell_call};
pub use directions::{SEVERAL_ROLE, takes_directions, widen, widen_floats};
pub use flatten::{flatten, prune, unguard};
pub use guards::{drop_guard, merge_guards, without_guards};
pub use last_uses::run as move_last_uses;
use places::Loan;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};
pub use tune::tune;

/// Where the new function leaves the result's tangent.
pub enum Outlet {
    /// In its last parameter.
    Parameter,
    /// The same, for a function that is to be differentiated again.
    Inner,
    /// In its own result, of this type, for a reverse sweep to start from. The old result is an ordinary variable.
    Result(Box<syn::Type>),
    /// The same, where the sweep also gives the derivative by the direction, which is the gradient. With `marks_ties`
    /// that is NaN at a tie, and not the slope of one side.
    ResultByDirection { ty: Box<syn::Type>, marks_ties: bool },
    /// In its last parameter, with several directions. The function is then for [`widen`] to finish.
    Directions,
}

impl Outlet {
    pub fn is_parameter(&self) -> bool {
        !matches!(self, Outlet::Result(_) | Outlet::ResultByDirection { .. })
    }

    pub fn has_varying_direction(&self) -> bool {
        !matches!(self, Outlet::Result(_))
    }
}

struct Forward {
    vars: Vars,
    choices: BTreeMap<Var, Vec<Place>>,
    parts: Parts,
    usage: usage::Usage,
    /// The tangent of each variable that has one so far.
    tangents: BTreeMap<Var, Var>,
    /// The tangents that are references.
    loans: BTreeMap<Var, Loan>,
    /// The variables that are declared without a value.
    deferred: BTreeSet<Var>,
    /// Copies that are read once.
    stand_ins: BTreeSet<Var>,
    /// The results of primitives.
    computed: BTreeSet<Var>,
    has_directions: bool,
    is_differentiated_again: bool,
    marks_ties: bool,
    span: Span,
}

/// `openers` has, for each parameter, the method that opens its slot if it is no float and no slice.
pub fn run(function: &Function, signature: &Signature, openers: &[TokenStream], outlet: &Outlet) -> Function {
    let span = function.vars[function.result].span;
    let mut forward = Forward {
        vars: function.vars.clone(),
        choices: function.choices.clone(),
        parts: function.parts.clone(),
        usage: usage::Usage::of(function),
        tangents: BTreeMap::new(),
        loans: BTreeMap::new(),
        deferred: BTreeSet::new(),
        stand_ins: BTreeSet::new(),
        computed: BTreeSet::new(),
        has_directions: matches!(outlet, Outlet::Directions),
        is_differentiated_again: function.level.0 > 0
            || matches!(outlet, Outlet::Inner)
            || !outlet.is_parameter(),
        marks_ties: matches!(outlet, Outlet::ResultByDirection { marks_ties: true, .. }),
        span,
    };
    let (mut parameters, mut body) = (function.parameters.clone(), Block::new());
    for (at, parameter) in signature.parameters.iter().enumerate() {
        let (var, origin) = (function.parameters[at], function.parameters[parameter.origin.unwrap_or(at)]);
        let slot = match parameter.mode {
            Mode::Varying(form) => forward.open(var, origin, form, &openers[at], &mut body),
            Mode::Constant | Mode::Closure { .. } | Mode::Iterator { .. } => {
                let slot = forward.new_tangent(var, Ty::Discrete, false);
                forward.vars[slot].varying = false;
                slot
            }
        };
        forward.vars[slot].role = Role::Parameter;
        forward.vars[slot].varying &= outlet.has_varying_direction() || parameter.ty.lends_mutably();
        parameters.push(slot);
    }
    // The signature says what type it has, and the result's own type may say less.
    let mut result = function.result;
    let out = match outlet {
        Outlet::Parameter | Outlet::Inner => forward.lent_tangent(result, true),
        Outlet::Directions => {
            let out = forward.lent_tangent(result, true);
            body.push(forward.reopen(quote!(__0.each_mut()), vec![out.into()]));
            out
        }
        Outlet::Result(ty) | Outlet::ResultByDirection { ty, .. } => {
            let out = forward.declare_unassigned(result, &mut body);
            forward.vars[out].annotation = Some((**ty).clone());
            out
        }
    };
    forward.tangents.insert(result, out);
    body.extend(forward.block(function.body.clone(), &[]));

    forward.span = span;
    let target = forward.whole(out);
    if let Some(source) = forward.tangent_place(&result.into()).filter(|source| source.path != target.path) {
        forward.assign(&target, &source, true, &mut body);
    }
    if outlet.is_parameter() {
        parameters.push(out);
    } else {
        result = forward.define(result, target.copied(out.into()), false, &mut body);
    }
    let Forward { vars, choices, parts, .. } = forward;
    Function {
        vars,
        parameters,
        body,
        result,
        choices,
        level: function.level.next(),
        parts,
        precision: function.precision,
    }
}

impl Forward {
    /// Gives a parameter its tangent. The slot and what it lends share a name.
    fn open(&mut self, var: Var, origin: Var, form: Form, opener: &TokenStream, body: &mut Block) -> Var {
        let is_written = self.vars[var].ty.lends_mutably();
        let tangent = match form {
            Form::Local => self.new_tangent(var, adjoint_type(&self.vars[var].ty), false),
            Form::Slice | Form::Reference => self.lent_tangent(var, is_written),
        };
        self.tangents.insert(var, tangent);
        let is_shared = self.vars[var].ty.element().is_float() && !self.usage.keyed.contains(&var);
        let (text, spare) = match form {
            Form::Local if opener.to_string() == "open" => (quote!(__0.value()), None),
            Form::Local => (quote!(*__0.#opener(&mut rt::nothing())), None),
            Form::Slice if is_shared && !is_written => {
                self.loans.insert(tangent, Loan::Shared);
                (quote!(__0.elements(__1)), None)
            }
            Form::Slice => {
                self.loans.extend((!is_written).then_some((tangent, Loan::Optional)));
                (quote!(__0.open_elements(__1, __2)), Some(Op::NewPooled))
            }
            Form::Reference => (quote!(__0.#opener(__2)), Some(Op::Nothing)),
        };
        let span = self.vars[var].span;
        let mut holes = vec![tangent.into(), Expr::Len(origin.into())];
        if let Some(zero) = spare {
            let spare = self.vars.add("spare", Role::Support, Ty::Unknown, span);
            self.vars[spare].mutable = true;
            let zero = if self.has_directions {
                Expr::op(Op::Splat, [Expr::op(Op::Nothing, [])])
            } else {
                Expr::op(zero, [])
            };
            body.push(Kind::define(spare, zero).at(span));
            holes.push(Expr::borrow(true, spare));
        }
        body.push(self.reopen(text, holes));
        tangent
    }

    /// Declares the first hole again.
    fn reopen(&self, text: TokenStream, holes: Vec<Expr>) -> Stmt {
        let span = holes[0].as_var().map_or(self.span, |var| self.vars[var].span);
        let mutability = self.has_directions.then(|| quote!(mut));
        let text = quote!(let #mutability __0 = #text;);
        Kind::Item(Code { text, holes, writes: Vec::new(), pure: false, span }).at(span)
    }

    /// A variable for a tangent of `of`, or of a part of it.
    fn new_tangent(&mut self, of: Var, ty: Ty, mutable: bool) -> Var {
        let role = if self.vars[of].role == Role::Temporary { Role::Temporary } else { Role::Named };
        let tangent = self.vars.add("d", role, ty, self.vars[of].span);
        let info = &mut self.vars[tangent];
        (info.tangent_of, info.mutable, info.varying) = (Some(of), mutable, true);
        tangent
    }

    /// A tangent that a caller lends.
    fn lent_tangent(&mut self, of: Var, is_written: bool) -> Var {
        let tangent = self.new_tangent(of, Ty::reference(is_written, adjoint_type(&self.vars[of].ty)), false);
        self.vars[tangent].role = Role::Parameter;
        self.loans.insert(tangent, Loan::Whole);
        tangent
    }

    fn at(&self, kind: Kind) -> Stmt {
        kind.at(self.span)
    }
}
