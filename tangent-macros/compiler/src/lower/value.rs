//! What an expression lowers to, and how it gets a name.

use super::{Lower, Refusal};
use crate::ir::{Code, Expr, Flow, Kind, Place, Role, Rule, Step, Ty, Value, Var};
use proc_macro2::Ident;
use quote::quote;
use std::rc::Rc;

#[derive(Clone)]
pub enum Val {
    Term(Term),
    /// Not built unless it has to be, so that a pattern can take it apart again.
    Tuple(Vec<Val>),
    Closure(Rc<ClosureDef>),
    /// A closure that the function took as a parameter, with the types of its inputs and its output.
    Parameter(Var, Vec<Ty>, Ty),
    Iter(Iter),
    /// `()`, or no value because control never gets here.
    Nothing,
}

/// An expression that is yet to be evaluated. It may be emitted once, before anything that could change it.
#[derive(Clone)]
pub struct Term {
    pub expr: Expr,
    pub ty: Ty,
    /// Constant sources too: a later round may find that they vary.
    pub flows: Vec<Flow>,
}

/// A closure, or the name of a function, with what its names meant where it was written.
#[derive(Clone)]
pub struct ClosureDef {
    pub syntax: syn::Expr,
    pub captured: Vec<(Ident, Val)>,
    /// The number of parameters. That of a function is a guess, which rustc checks.
    pub arity: usize,
    pub varies: bool,
    /// It may write to what it captures, so it matters how often it is called.
    pub writes: bool,
    /// The type of a parameter that has none written.
    pub input: Ty,
    /// The helpers whose bodies were being lowered where it was written.
    pub inlining: Vec<String>,
}

#[derive(Clone)]
pub enum Iter {
    Indexed(Indexed),
    /// A real iterator over constant items. It can be resumed once it is in a variable.
    Native {
        iterator: Expr,
        item: Ty,
        holder: Option<Var>,
    },
    /// A parameter: a closure that gives the next item.
    Pulled(Var, Ty),
    /// By `&mut`, so that what it does not consume stays in the original.
    Borrowed(Box<Iter>),
    Adapted(Box<Iter>, Box<Adaptor>),
}

/// The variables hold an adaptor's state.
#[derive(Clone)]
pub enum Adaptor {
    Map(Val),
    Inspect(Val),
    Cloned,
    Filter(Val),
    FilterMap(Val),
    Flatten,
    /// The variable says whether the end has been met.
    Fuse(Var),
    Enumerate(Var),
    Skip(Var),
    Take(Var),
    /// The step, and the number of items to drop before the next.
    StepBy(Expr, Var),
    /// The variable says whether it has stopped.
    TakeWhile(Val, Var),
    SkipWhile(Val, Var),
    MapWhile(Val),
    Scan(Val, Var),
    Zip(Box<Iter>),
    Chain(Box<Iter>),
}

/// Which item to make.
#[derive(Clone)]
pub struct Request {
    pub position: Expr,
    /// Positions are asked for in descending order.
    pub backwards: bool,
    pub expected: Ty,
}

/// How a consumer asks for its items. std's `fold` need not try for one past the end.
#[derive(Clone)]
pub enum Pace {
    Stepwise,
    /// This many one at a time, and the rest by `fold`.
    FoldsAfter(Expr),
}

/// A request for an item past the end.
#[derive(Clone)]
pub struct Overrun {
    /// The number of such requests before this one.
    pub earlier: Expr,
    pub backwards: bool,
    pub pace: Pace,
}

/// Tests at run time that must all pass. `None` never holds.
pub type Conditions = Option<Vec<Expr>>;

/// When an iterator has std's `TrustedRandomAccess`, its weaker `NoCoerce` form, and `TrustedLen`.
#[derive(Clone)]
pub struct Markers {
    pub random_access: Conditions,
    pub indexable: Conditions,
    pub trusted_len: Conditions,
}

pub type PastEnd = dyn Fn(&mut Lower<'_>, Overrun);

pub type Item = dyn Fn(&mut Lower<'_>, Request) -> Val;

#[derive(Clone)]
pub struct Indexed {
    pub start: Expr,
    pub end: Expr,
    pub reversed: bool,
    /// `start..end` is a range of the user's, and not one of `usize` from 0.
    pub is_raw: bool,
    pub item: Rc<Item>,
    /// What asking for an item past the end does, if anything.
    pub past_end: Option<Rc<PastEnd>>,
    pub markers: Rc<Markers>,
    /// It consumes a `Vec` from the front, so `collect` can write into the same buffer.
    pub is_in_place: bool,
    /// Making an item moves it, or calls a closure that may print, say.
    pub is_mapped: bool,
    /// The next position, in an iterator that can be resumed.
    pub cursor: Option<Var>,
}

impl Val {
    pub fn is_nothing(&self) -> bool {
        matches!(self, Val::Nothing)
    }

    pub fn without_flows(self) -> Val {
        match self {
            Val::Term(term) => Val::Term(Term { flows: Vec::new(), ..term }),
            other => other,
        }
    }

    /// Whether it exists only at compile time.
    pub fn is_static(&self) -> bool {
        match self {
            Val::Term(_) | Val::Nothing => false,
            Val::Tuple(parts) => parts.iter().any(Val::is_static),
            Val::Closure(_) | Val::Parameter(..) | Val::Iter(_) => true,
        }
    }

    pub fn ty(&self) -> Ty {
        match self {
            Val::Term(term) => term.ty.clone(),
            Val::Tuple(parts) => Ty::Tuple(parts.iter().map(Val::ty).collect()),
            Val::Closure(_) | Val::Parameter(..) | Val::Iter(_) | Val::Nothing => Ty::Unknown,
        }
    }

    pub fn lends_mutably(&self) -> bool {
        match self {
            Val::Tuple(parts) => parts.iter().any(Val::lends_mutably),
            other => other.ty().lends_mutably(),
        }
    }
}

impl From<Term> for Val {
    fn from(term: Term) -> Val {
        Val::Term(term)
    }
}

impl Term {
    pub fn constant(expr: impl Into<Expr>, ty: Ty) -> Term {
        Term { expr: expr.into(), ty, flows: Vec::new() }
    }

    /// The place that the whole value comes from.
    pub fn source(&self) -> Option<&Place> {
        match &self.flows[..] {
            [Flow { into, source, repeated: false }] if into.is_empty() => Some(source),
            _ => None,
        }
    }

    /// Its flows, as those of a value that has it at `steps`.
    pub fn flows_into(&self, steps: &[Step]) -> impl Iterator<Item = Flow> {
        self.flows.iter().map(move |flow| Flow { into: [steps, &flow.into].concat(), ..flow.clone() })
    }
}

pub fn whole(source: Place) -> Vec<Flow> {
    vec![Flow { into: Vec::new(), source, repeated: false }]
}

impl Lower<'_> {
    pub(super) fn read(&self, place: Place) -> Term {
        Term { ty: self.vars.type_of(&place), flows: whole(place.clone()), expr: Expr::Read(place) }
    }

    pub(super) fn borrow(&self, mutable: bool, place: Place) -> Term {
        let ty = Ty::reference(mutable, self.vars.type_of(&place));
        Term { ty, flows: whole(place.clone()), expr: Expr::Borrow { mutable, place } }
    }

    /// Rust around the given operands, with no derivative.
    pub(super) fn code(&self, text: proc_macro2::TokenStream, holes: Vec<Expr>, ty: Ty) -> Term {
        Term::constant(Expr::effect(text, holes, self.span), ty)
    }

    /// Rust around one operand whose adjoint it shares, such as `Some(__0)`.
    pub(super) fn wrapped(&self, text: proc_macro2::TokenStream, inner: Term, ty: Ty) -> Term {
        Term { flows: inner.flows, ..self.code(text, vec![inner.expr], ty) }
    }

    pub(super) fn varies(&self, term: &Term) -> bool {
        !term.ty.is_discrete() && term.flows.iter().any(|flow| self.vars.is_varying(&flow.source))
    }

    pub(super) fn term(&mut self, value: Val) -> Term {
        match value {
            Val::Term(term) => term,
            Val::Nothing => Term::constant(Expr::pure(quote!(()), Vec::new(), self.span), Ty::Unknown),
            Val::Tuple(parts) => {
                let parts: Vec<Term> = parts.into_iter().map(|part| self.stored(part)).collect();
                let holes = (0..parts.len()).map(Code::hole);
                let text = if parts.len() == 1 { quote!((__0,)) } else { quote!((#(#holes),*)) };
                let ty = Ty::Tuple(parts.iter().map(|part| part.ty.clone()).collect());
                self.assembled(text, parts, ty, |at| vec![Step::field(at)])
            }
            Val::Closure(closure) => self.closure_term(&closure),
            Val::Parameter(..) => self.refused(self.span, Refusal::EscapingClosure),
            Val::Iter(_) => self.refused(self.span, Refusal::EscapingIterator),
        }
    }

    /// A value on its way into a container, where a `&mut` could not be followed.
    pub(super) fn stored(&mut self, value: Val) -> Term {
        let term = self.term(value);
        if term.ty.lends_mutably() && self.varies(&term) {
            return self.refused(self.span, Refusal::StoredReference);
        }
        term
    }

    /// A value built from parts. `steps` says where each part lies in it.
    pub(super) fn assembled(
        &self,
        text: proc_macro2::TokenStream,
        parts: Vec<Term>,
        ty: Ty,
        steps: impl Fn(usize) -> Vec<Step>,
    ) -> Term {
        let mut flows = Vec::new();
        for (at, part) in parts.iter().enumerate().filter(|(_, part)| self.varies(part)) {
            flows.extend(part.flows_into(&steps(at)));
        }
        Term { flows, ..self.code(text, parts.into_iter().map(|part| part.expr).collect(), ty) }
    }

    pub(super) fn value(&self, term: Term) -> Value {
        if !self.varies(&term) {
            return Value::passive(term.expr);
        }
        let flows = term.flows.into_iter().filter(|flow| self.vars.is_varying(&flow.source));
        Value { expr: term.expr, rule: Rule::Flows(flows.collect()) }
    }

    /// Whether an expression has the same value, and no effect, wherever it is evaluated.
    pub(super) fn is_settled(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Read(place) => place.as_var().is_some_and(|var| !self.vars[var].mutable),
            Expr::Lit(_) | Expr::Int(_) | Expr::Float(..) => true,
            Expr::Neg(_) | Expr::Binary(..) => expr.operands().into_iter().all(|part| self.is_settled(part)),
            _ => false,
        }
    }

    /// Evaluates a term into a new variable, unless it is one that cannot change.
    pub(super) fn variable(&mut self, term: Term) -> Var {
        if let Some(var) = term.expr.as_var().filter(|&var| !self.vars[var].mutable) {
            return var;
        }
        let var = self.temporary("t", term.ty.clone());
        if let Some(original) = term.expr.as_var() {
            self.vars[var].name = format!("{}_then", self.vars[original].name.trim_start_matches("r#"));
        }
        self.initialise(var, term)
    }

    /// Evaluates a value now, so that it can be used later, and more than once.
    pub(super) fn settle(&mut self, value: Val) -> Val {
        match value {
            Val::Term(term) if !self.is_settled(&term.expr) => {
                let (is_constant, var) = (term.flows.is_empty(), self.variable(term));
                let settled = self.read(var.into());
                Val::Term(if is_constant { Term { flows: Vec::new(), ..settled } } else { settled })
            }
            Val::Tuple(parts) => Val::Tuple(parts.into_iter().map(|part| self.settle(part)).collect()),
            other => other,
        }
    }

    pub(super) fn settled(&mut self, term: Term) -> Expr {
        let value = self.settle(term.into());
        self.term(value).expr
    }

    /// Lowers operands in order. One that a later operand's statements could change is evaluated before them.
    pub(super) fn operands(
        &mut self,
        count: usize,
        mut lower: impl FnMut(&mut Self, usize) -> Val,
    ) -> Vec<Val> {
        let mut values: Vec<Val> = Vec::new();
        let mut waiting = 0;
        for at in 0..count {
            let (statements, value) = self.nested(|this| lower(this, at));
            if !statements.is_empty() {
                for earlier in &mut values[std::mem::replace(&mut waiting, at)..] {
                    // The borrow checker keeps what is borrowed from changing.
                    if !matches!(earlier, Val::Term(Term { expr: Expr::Borrow { .. }, .. })) {
                        *earlier = self.settle(earlier.clone());
                    }
                }
                self.block.extend(statements);
            }
            values.push(value);
        }
        values
    }

    /// Evaluates a value for its effects.
    pub(super) fn discard(&mut self, value: Val) {
        match value {
            Val::Term(Term { expr, .. }) => {
                let is_ours = expr.as_var().is_some_and(|var| self.vars[var].role == Role::Temporary);
                if !is_ours && !matches!(expr, Expr::Lit(_)) {
                    self.emit(Kind::Do(expr));
                }
            }
            Val::Tuple(parts) => parts.into_iter().for_each(|part| self.discard(part)),
            Val::Closure(_) | Val::Parameter(..) | Val::Iter(_) | Val::Nothing => {}
        }
    }
}
