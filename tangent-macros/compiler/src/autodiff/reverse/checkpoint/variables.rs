//! Sorts the variables that a checkpointed loop uses by how its replay gets them, and writes the code for each.
//!
//! What is taken for an input is declared again without `mut`, so a write that was missed here does not compile.

use super::super::Reverse;
use super::super::reread::Access;
use super::super::text::Text;
use crate::analysis::effects;
use crate::ir::{self, Block, Expr, Kind, Place, Role, Step, Stmt, Ty, Var, Vars};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use std::collections::{BTreeMap, BTreeSet};

/// std clones no longer tuple.
const MAX_TUPLE: usize = 12;

#[derive(Clone, Copy, PartialEq)]
enum Input {
    /// Still there, and unchanged, when the backward sweep runs.
    Lasting,
    /// A parameter at this position, with the `Option` in which it may be handed again.
    Handed(usize, Var),
    /// Copied once.
    Copied,
    /// The loop's header may use it up, so every run starts from a new copy.
    Header,
}

pub struct Variables {
    /// What the steps may write, and every snapshot holds.
    state: Vec<Var>,
    inputs: Vec<(Var, Input)>,
    /// The inputs that only the replay has, each a reference to a field of a constant.
    fields: BTreeMap<Var, Place>,
}

/// The variables that some steps may write, directly or through a reference that they make.
fn written(vars: &Vars, body: &[Stmt]) -> BTreeSet<Var> {
    let mut found = BTreeSet::new();
    crate::ir::each_statement(body, &mut |stmt| {
        for var in stmt.writes().into_iter().filter(|&var| vars.may_change(var)) {
            found.extend([var].into_iter().chain(vars.owner(&var.into())));
        }
        // Reading a `&mut`, or matching on a place, may borrow it anew.
        for expr in stmt.exprs() {
            expr.visit(&mut |part| {
                if let Expr::Read(place) = part
                    && !vars.type_of(place).is_copy()
                    && !matches!(place.path.last(), Some(Step::Index(_)))
                {
                    found.extend(place.root_var());
                }
            });
        }
    });
    found.retain(|&var| vars.may_change(var));
    found
}

fn tuple(parts: &[TokenStream]) -> TokenStream {
    let (first, rest) = parts.split_at(parts.len().min(MAX_TUPLE - 1));
    let rest = (!rest.is_empty()).then(|| tuple(rest));
    quote!((#(#first,)* #rest))
}

/// The path to one part of a [`tuple`].
fn part(root: Var, at: usize) -> Place {
    let path = (0..at / (MAX_TUPLE - 1)).map(|_| MAX_TUPLE - 1).chain([at % (MAX_TUPLE - 1)]);
    path.fold(root.into(), |place: Place, field| place.then(Step::field(field)))
}

fn member(step: &Step) -> Option<&syn::Member> {
    if let Step::Field(member) = step { Some(member) } else { None }
}

/// A borrow of a variable's value, or of what it plainly refers to.
fn contents(vars: &Vars, var: Var) -> Expr {
    let place = Place::from(var);
    Expr::borrow(false, if vars[var].ty.is_ref() { place.then(Step::Deref) } else { place })
}

fn save(vars: &Vars, var: Var, text: &mut Text) -> TokenStream {
    let (info, span) = (&vars[var], Span::mixed_site().located_at(vars[var].span));
    // So that rustc reports a type that cannot be cloned at the variable's declaration.
    let hole = text.hole(contents(vars, var));
    let borrow = quote_spanned!(span=> &*(#hole));
    match info.ty {
        Ty::Ref { mutable: true, .. } => quote_spanned!(span=> rt::replay::exclusive(#borrow)),
        Ty::Ref { .. } => quote_spanned!(span=> rt::replay::shared(#borrow)),
        Ty::Float(_) | Ty::Int | Ty::Bool | Ty::Seq(..) | Ty::Named(_)
            if !info.guessed && !info.ty.borrows() =>
        {
            quote_spanned!(span=> rt::replay::value(#borrow))
        }
        _ => quote_spanned!(span=> rt::replay::save!(save_variable, #borrow)),
    }
}

/// `let var = value;`, with `mut` only if the replay may write it.
fn declare(var: Var, is_mutable: bool, value: Expr, span: Span) -> Stmt {
    let text = if is_mutable { quote!(mut __0) } else { quote!(__0) };
    Text::new(span).bind(text, vec![var], value)
}

impl Variables {
    pub(super) fn of(reverse: &Reverse, looping: &Stmt) -> Variables {
        let (vars, whole) = (&reverse.vars, std::slice::from_ref(looping));
        let (mut used, body) =
            (ir::free_in(whole), looping.blocks().into_iter().flatten().cloned().collect::<Block>());
        // The adjoint of a reference is found by the indices that it was made with.
        let targets = used.iter().filter_map(|&var| vars[var].target.as_ref());
        used.extend(targets.flat_map(Place::operands).flat_map(Expr::mentions).collect::<Vec<Var>>());
        let state: Vec<Var> = written(vars, &body).intersection(&used).copied().collect();

        let header = looping.mentions();
        let is_moved = |var: Var| match &looping.kind {
            Kind::Each { iterator, .. } => effects::consumes(iterator, var),
            _ => false,
        };
        let reader = body.iter().flat_map(Stmt::declares).next().unwrap_or(reverse.handed.flags);
        let input = |var: Var| {
            let info = &vars[var];
            let access = reverse.handed.access(vars, &var.into(), reader);
            Some(match access.filter(|_| info.target.is_none() && !info.ty.is_scalar()) {
                _ if header.contains(&var)
                    && (vars.may_change(var) || is_moved(var) && !info.ty.is_copy()) =>
                {
                    Input::Header
                }
                _ if state.contains(&var) => return None,
                Some(Access::Direct(_)) => Input::Lasting,
                Some(Access::IfHanded(at, _)) => Input::Handed(at, reverse.handed.reread[at]),
                None => Input::Copied,
            })
        };
        let inputs = used.iter().filter_map(|&var| Some((var, input(var)?))).collect();
        Variables { state, inputs, fields: BTreeMap::new() }
    }

    /// Replaces each constant that may have to be copied by the fields of it that the loop uses.
    pub(super) fn narrow(&mut self, vars: &mut Vars, looping: &mut Stmt) {
        for (var, input) in std::mem::take(&mut self.inputs) {
            let applies = matches!(input, Input::Handed(..) | Input::Copied) && !vars[var].varying;
            match applies.then(|| super::fields::narrow(vars, looping, var)).flatten() {
                Some(fields) => {
                    self.inputs.extend(fields.iter().map(|&(reference, _)| (reference, input)));
                    self.fields.extend(fields);
                }
                None => self.inputs.push((var, input)),
            }
        }
    }

    pub(super) fn add_input(&mut self, var: Var) {
        self.inputs.push((var, Input::Copied));
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Var> {
        self.inputs.iter().map(|&(var, _)| var).chain(self.state.iter().copied())
    }

    fn saved_inputs(&self) -> impl Iterator<Item = (Var, Input)> {
        self.inputs.iter().copied().filter(|&(_, input)| input != Input::Lasting)
    }

    /// Those that the replay declares again.
    pub(super) fn redeclared(&self) -> impl Iterator<Item = Var> {
        self.saved_inputs().map(|(var, _)| var).chain(self.state.iter().copied())
    }

    /// What the replay reads from the backward sweep around it.
    pub(super) fn borrowed(&self) -> impl Iterator<Item = Var> {
        self.inputs.iter().filter_map(|&(var, input)| match input {
            Input::Lasting => Some(var),
            Input::Handed(_, reread) => Some(reread),
            Input::Copied | Input::Header => None,
        })
    }

    pub(super) fn save_inputs(&self, reverse: &Reverse, text: &mut Text) -> TokenStream {
        let saved = self.saved_inputs().map(|(var, input)| {
            let copy = match self.fields.get(&var) {
                Some(field) => {
                    let span = Span::mixed_site().located_at(reverse.vars[var].span);
                    let borrow = text.hole(Expr::borrow(false, field.clone()));
                    quote_spanned!(span=> rt::replay::shared(&*(#borrow)))
                }
                None => save(&reverse.vars, var, text),
            };
            let Input::Handed(at, _) = input else { return copy };
            let is_handed = text.hole(reverse.handed.flag(at));
            quote!(if #is_handed { None } else { Some(#copy) })
        });
        tuple(&saved.collect::<Vec<_>>())
    }

    pub(super) fn save_state(&self, vars: &Vars, text: &mut Text) -> TokenStream {
        tuple(&self.state.iter().map(|&var| save(vars, var, text)).collect::<Vec<_>>())
    }

    /// Shows the state to the inspector that `start` gives.
    pub(super) fn digest(&self, start: TokenStream, vars: &Vars, text: &mut Text) -> TokenStream {
        let holes = self.state.iter().map(|&var| text.hole(contents(vars, var)));
        quote!(rt::replay::digest!(#start #(, #holes)*))
    }

    /// The declarations of the inputs from their copies in `saved`: those made once, and those made for each run.
    pub(super) fn open_inputs(&self, vars: &mut Vars, saved: Var, span: Span) -> (Block, Block) {
        let (mut once, mut each) = (Block::new(), Block::new());
        for (at, (var, input)) in self.saved_inputs().enumerate() {
            let code = |text, holes| Expr::effect(text, holes, span);
            let copy = Expr::Read(part(saved, at));
            match input {
                Input::Handed(_, reread) => {
                    let members = self.fields.get(&var).map(|field| field.path.iter().filter_map(member));
                    let projection = members.map(|members| quote!(.map(|__whole| &__whole #(.#members)*)));
                    let text = quote!(rt::replay::either(__0 #projection, &__1));
                    let value = code(text, vec![reread.into(), copy]);
                    once.push(declare(var, false, value, span));
                }
                Input::Header => {
                    let own = vars.add("copy", Role::Support, Ty::Unknown, span);
                    each.push(declare(own, true, code(quote!(__0.clone()), vec![copy]), span));
                    each.push(declare(var, true, code(quote!(__0.open()), vec![own.into()]), span));
                }
                Input::Copied | Input::Lasting => {
                    once.push(declare(var, false, code(quote!(__0.view()), vec![copy]), span));
                }
            }
        }
        (once, each)
    }

    pub(super) fn open_state(&self, saved: Var, span: Span) -> impl Iterator<Item = Stmt> {
        self.state.iter().enumerate().map(move |(at, &var)| {
            declare(
                var,
                true,
                Expr::effect(quote!(__0.open()), vec![Expr::Read(part(saved, at))], span),
                span,
            )
        })
    }
}
