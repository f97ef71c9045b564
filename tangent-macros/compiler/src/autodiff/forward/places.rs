//! Finds the tangent of a place, and reads and writes it.

use super::Forward;
use crate::autodiff::derivative_paths::{candidate, chosen, step_into};
use crate::ir::{Block, Expr, Flow, Kind, Place, Role, Rule, SeqKind, Step, Ty, Value, Var};
use quote::{quote, quote_spanned};

/// What a tangent that is a reference refers to.
#[derive(Clone, Copy, PartialEq)]
pub enum Loan {
    Whole,
    /// A slice that is empty if the argument is constant.
    Optional,
    /// A slice of floats that cannot be written, as an `rt::View`.
    Shared,
}

/// A place in a tangent.
#[derive(Clone)]
pub struct Spot {
    /// As Rust reaches it.
    pub place: Place,
    /// As flows name it: the value's own path, from the tangent's variable.
    pub path: Place,
    pub ty: Ty,
    /// It must be reached mutably even to be read.
    pub is_lazy: bool,
}

impl Spot {
    pub fn flows(&self) -> Vec<Flow> {
        vec![Flow { into: Vec::new(), source: self.path.clone(), repeated: false }]
    }

    /// `expr`, as a copy of what is here.
    pub fn copied(&self, expr: Expr) -> Value {
        Value { expr, rule: Rule::Flows(self.flows()) }
    }
}

impl Forward {
    pub(super) fn whole(&self, tangent: Var) -> Spot {
        let place = Place::from(tangent);
        let place = if self.loans.contains_key(&tangent) { place.then(Step::Deref) } else { place };
        Spot { path: place.clone(), place, ty: self.vars[tangent].ty.peeled().clone(), is_lazy: false }
    }

    /// `None` where the tangent is plainly zero.
    pub(super) fn spot(&mut self, place: &Place) -> Option<Spot> {
        let resolved = self.vars.resolve(place);
        let root = resolved.root_var()?;
        let spot = match &resolved.path[..] {
            [Step::Chosen(choice), rest @ ..] => {
                let chosen = self.chosen(root, *choice)?;
                self.descend(chosen, rest)
            }
            path => self.descend(self.whole(*self.tangents.get(&root)?), path),
        };
        (!spot.ty.is_discrete()).then_some(spot)
    }

    pub(super) fn descend(&mut self, mut spot: Spot, path: &[Step]) -> Spot {
        for step in path {
            spot.path = spot.path.folded(step.clone());
            let is_array = matches!(spot.ty, Ty::Seq(SeqKind::Array, _));
            spot.is_lazy |= match step_into(&mut spot.place, &mut spot.ty, step, &mut self.parts, self.span) {
                None | Some(Step::Field(_)) => false,
                Some(Step::Keyed { .. } | Step::Selected(..)) => true,
                Some(_) => !is_array,
            };
        }
        spot
    }

    /// The tangent of whichever place a `&mut` refers to.
    fn chosen(&mut self, reference: Var, choice: Var) -> Option<Spot> {
        let (mut places, mut paths, mut ty) = (Vec::new(), Vec::new(), Ty::Unknown);
        for place in self.choices.get(&reference)?.clone() {
            let spot = self.spot(&candidate(&place, choice))?;
            ty = spot.ty;
            places.push(spot.place);
            paths.push(Place { root: spot.path.root, path: place.path });
        }
        let place = chosen(choice, places, self.span);
        // It is never declared. Flows name it, as they name the reference itself.
        let tangent = self.new_tangent(reference, Ty::reference(true, ty.clone()), false);
        self.choices.insert(tangent, paths);
        Some(Spot { place, path: Place::from(tangent).then(Step::Chosen(choice)), ty, is_lazy: true })
    }

    /// The tangent variables that reaching a spot borrows.
    pub(super) fn roots(&self, spot: &Spot) -> Vec<Var> {
        let mut roots = Expr::Read(spot.place.clone()).mentions();
        roots.retain(|&var| self.vars[var].tangent_of.is_some());
        roots
    }

    pub(super) fn loan(&self, spot: &Spot) -> Option<Loan> {
        self.loans.get(&spot.place.root_var()?).copied()
    }

    /// The float at a spot, if it is plainly one and needs no mutable access.
    pub(super) fn read(&self, spot: &Spot) -> Option<Expr> {
        match (&spot.place.path[..], spot.place.root_var()) {
            _ if !spot.ty.is_float() => None,
            _ if !spot.is_lazy => Some(Expr::Read(spot.place.clone())),
            ([Step::Index(index)], Some(root)) if self.loan(spot) == Some(Loan::Shared) => {
                Some(Expr::Runtime("at", vec![Expr::borrow(false, root), index.clone()]))
            }
            ([Step::Index(index)], Some(root)) => {
                Some(Expr::Runtime("entry", vec![Expr::borrow(false, self.whole(root).place), index.clone()]))
            }
            _ => None,
        }
    }

    /// A `&mut` to the spot, or to a view of it.
    pub(super) fn access(&self, spot: &Spot) -> Expr {
        let all = || Expr::borrow(false, Place { root: spot.place.root.clone(), path: vec![Step::Deref] });
        let is_fixed = spot.place.as_var().is_some_and(|var| !self.vars[var].mutable);
        match (self.loan(spot), &spot.place.path[..]) {
            (Some(Loan::Shared), [Step::Range(start, end)]) => {
                self.code(quote!(&mut rt::window(__0, __1, __2)), vec![all(), start.clone(), end.clone()])
            }
            (Some(Loan::Shared), [Step::Index(index)]) => {
                self.code(quote!(&mut rt::entry(__0, __1)), vec![all(), index.clone()])
            }
            (Some(Loan::Shared), _) => self.code(quote!(&mut { __0 }), vec![all()]),
            _ if is_fixed => self.code(quote!(&mut { __0 }), vec![Expr::Read(spot.place.clone())]),
            _ => Expr::borrow(true, spot.place.clone()),
        }
    }

    /// `present`, which reaches the spot, or `absent` if the caller lent nothing.
    pub(super) fn if_present(&self, spot: &Spot, present: Expr, absent: &'static str) -> Expr {
        let is_optional = |root: &Var| self.loans.get(root) == Some(&Loan::Optional);
        match self.roots(spot).into_iter().find(is_optional) {
            Some(root) => {
                let is_absent = Expr::Method("is_empty".to_owned(), vec![Expr::Read(root.into())]);
                let absent = quote::format_ident!("{absent}", span = self.here());
                let absent = self.code(quote_spanned!(self.here()=> rt::#absent()), Vec::new());
                Expr::Select(Box::new([is_absent, absent, present]))
            }
            None => present,
        }
    }

    /// A copy of the spot, in the type that its context wants. With `may_move`, nothing reads the spot again.
    pub(super) fn copy(&self, source: &Spot, is_float: bool, may_move: bool) -> Value {
        let expr = self.read(source).filter(|_| is_float).unwrap_or_else(|| {
            let text = match may_move && source.place.as_var().is_some() {
                // A temporary has no context that would tell rustc the type.
                _ if is_float && source.ty.is_float() => quote_spanned!(self.here()=> *__0),
                true => quote_spanned!(self.here()=> rt::moved(__0)),
                false => quote_spanned!(self.here()=> rt::copy(__0)),
            };
            self.if_present(source, self.code(text, vec![self.access(source)]), "nothing")
        });
        source.copied(expr)
    }

    /// Puts a value in a new variable.
    pub(super) fn hold(&mut self, source: &Spot, ty: Ty, value: Value, block: &mut Block) -> Spot {
        let root = source.path.root_var().unwrap_or(Var(0));
        let (of, mutable) = (self.vars[root].tangent_of.unwrap_or(root), !ty.is_float());
        let held = self.new_tangent(of, ty, mutable);
        self.vars[held].role = Role::Temporary;
        block.push(self.at(Kind::Let(held, Some(value))));
        self.whole(held)
    }

    /// The tangent of a float, in a variable that cannot change.
    pub(super) fn settled(&mut self, source: &Spot, block: &mut Block) -> Var {
        match source.place.as_var() {
            Some(var) if !self.vars[var].mutable => var,
            _ => {
                let held = self.hold(source, source.ty.clone(), self.copy(source, true, false), block);
                held.place.as_var().unwrap_or(Var(0))
            }
        }
    }

    fn store(&self, target: &Spot, value: Value, block: &mut Block) {
        let is_sized = match target.place.path.last() {
            Some(Step::Range(..)) => false,
            Some(Step::Deref) => {
                !matches!(target.ty, Ty::Seq(SeqKind::Slice, _) | Ty::Named(_) | Ty::Unknown)
            }
            _ => true,
        };
        if is_sized && target.place.root_var().is_some() {
            block.push(self.at(Kind::Assign(target.place.clone(), value)));
        } else {
            self.put(target, value, block);
        }
    }

    /// An assignment to any spot.
    pub(super) fn put(&self, target: &Spot, Value { expr, rule }: Value, block: &mut Block) {
        let flows = if let Rule::Flows(flows) = rule { flows } else { Vec::new() };
        let holes = vec![expr, Expr::borrow(true, target.place.clone())];
        block.push(self.at(Kind::Do(self.code(quote!(rt::put(__0, __1)), holes))));
        block.push(self.at(Kind::Moved(vec![(target.path.clone(), flows)])));
    }

    pub(super) fn assign(&self, target: &Spot, source: &Spot, may_move: bool, block: &mut Block) {
        self.store(target, self.copy(source, target.ty.is_float(), may_move), block);
    }

    pub(super) fn clear(&self, target: &Spot, block: &mut Block) {
        if let Ty::Float(kind) = &target.ty {
            return self.store(target, Value::passive(Expr::Float(0.0, kind.clone())), block);
        }
        let clear = self.code(quote!(rt::take(__0)), vec![Expr::borrow(true, target.place.clone())]);
        block.push(self.at(Kind::Do(clear)));
        block.push(self.at(Kind::Moved(vec![(target.path.clone(), Vec::new())])));
    }
}
