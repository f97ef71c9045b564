//! Declares adjoints, and finds the adjoint of a place.

use super::Reverse;
use crate::autodiff::derivative_paths::{adjoint_type, candidate, chosen, parts_item, step_into};
use crate::ir::{BinOp, Block, Expr, Kind, Place, Role, SeqKind, Step, Stmt, Ty, Var};
use quote::quote;

pub fn is_present(slice: Var) -> Expr {
    Expr::Not(Box::new(Expr::Method("is_empty".to_owned(), vec![slice.into()])))
}

/// A place in an adjoint.
#[derive(Clone)]
pub struct Spot {
    pub place: Place,
    pub ty: Ty,
    /// It lies behind an accessor, or perhaps past the end of a sequence that grows, so it must be reached mutably even to be read.
    pub may_grow: bool,
}

impl Reverse<'_> {
    pub(super) fn new_adjoint(&mut self, var: Var) -> Var {
        let (ty, span) = (adjoint_type(&self.vars[var].ty), self.vars[var].span);
        let adjoint = self.vars.add("d", Role::Adjoint(var), ty, span);
        self.vars[adjoint].mutable = true;
        self.adjoints.insert(var, adjoint);
        adjoint
    }

    /// The adjoint of a parameter, which the caller lends.
    pub(super) fn borrowed_adjoint(&mut self, var: Var) -> Var {
        let adjoint = self.new_adjoint(var);
        let info = &mut self.vars[adjoint];
        (info.ty, info.mutable) = (Ty::reference(true, info.ty.clone()), false);
        self.borrowed.insert(adjoint);
        adjoint
    }

    /// `let mut d_var = zero;`, if the variable has an adjoint of its own that is not declared yet.
    pub(super) fn declare_adjoint(&mut self, var: Var) -> Option<Stmt> {
        let info = &self.vars[var];
        if !info.varying
            || info.target.is_some()
            || self.choices.contains_key(&var)
            || self.adjoints.contains_key(&var)
        {
            return None;
        }
        let (span, adjoint) = (info.span, self.new_adjoint(var));
        let zero = match &self.vars[adjoint].ty {
            Ty::Float(kind) => self.zero(kind),
            _ => {
                let name = format!("{}_type", self.vars[var].name.trim_start_matches("r#"));
                // As a temporary it counts as a value that the backward sweep only reads.
                let witness = self.vars.add(name, Role::Temporary, Ty::Discrete, span);
                self.forward_start.push(
                    Kind::define(witness, Expr::pure(quote!(rt::witness()), Vec::new(), span)).at(span),
                );
                self.witnesses.insert(var, witness);
                self.notes.insert(witness);
                Expr::pure(quote!(__0.zero()), vec![witness.into()], span)
            }
        };
        Some(Kind::define(adjoint, zero).at(span))
    }

    /// Tells rustc the type of a variable's adjoint, where the variable has a value.
    pub(super) fn testify(&self, var: Var, forward: &mut Block) {
        if let Some(&witness) = self.witnesses.get(&var) {
            let span = self.vars[var].span;
            let text = match &self.vars[var] {
                info if info.tangent_of.is_some() => quote!(rt::has_type(__0, &__1)),
                info if info.holds_error => quote!(rt::same_witness(__0, rt::error_type!(tie_error, &__1))),
                _ => quote!(rt::witness!(__0, __1)),
            };
            forward.push(Kind::Do(Expr::effect(text, vec![witness.into(), var.into()], span)).at(span));
        }
    }

    pub(super) fn spot(&self, adjoint: Var) -> Spot {
        let place = Place::from(adjoint);
        let place = if self.borrowed.contains(&adjoint) { place.then(Step::Deref) } else { place };
        Spot { place, ty: self.vars[adjoint].ty.peeled().clone(), may_grow: false }
    }

    pub(super) fn adjoint_of(&mut self, place: &Place) -> Option<Spot> {
        self.local_sum(place).or_else(|| self.home_of(place))
    }

    /// Where the derivatives of a place end up.
    pub(super) fn home_of(&mut self, place: &Place) -> Option<Spot> {
        let resolved = self.vars.resolve(place);
        let root = resolved.root_var()?;
        if let [Step::Chosen(choice), rest @ ..] = &resolved.path[..] {
            let chosen = self.chosen(root, *choice)?;
            return Some(self.descend(chosen, rest));
        }
        let spot = self.spot(*self.adjoints.get(&root)?);
        Some(self.descend(spot, &resolved.path))
    }

    pub(super) fn descend(&mut self, mut spot: Spot, path: &[Step]) -> Spot {
        for step in path {
            let is_slice = matches!(spot.ty, Ty::Seq(SeqKind::Slice, _))
                && spot.place.root_var().is_some_and(|root| self.borrowed.contains(&root));
            let is_whole = spot.place.path.iter().all(|step| matches!(step, Step::Deref | Step::Range(..)));
            let has_fixed_len = is_slice && is_whole || matches!(spot.ty, Ty::Seq(SeqKind::Array, _));
            match step_into(&mut spot.place, &mut spot.ty, step, &mut self.parts, self.span) {
                Some(Step::Keyed { .. } | Step::Selected(..) | Step::Accessor(_)) => spot.may_grow = true,
                Some(Step::Index(_) | Step::Range(..)) => spot.may_grow |= !has_fixed_len,
                _ => {}
            }
        }
        spot
    }

    /// The adjoint of whichever place a `&mut` refers to.
    fn chosen(&mut self, reference: Var, choice: Var) -> Option<Spot> {
        let candidates = self.choices.get(&reference)?.iter().map(|place| candidate(place, choice));
        let spots: Vec<Spot> = candidates.map(|place| self.adjoint_of(&place)).collect::<Option<_>>()?;
        let ty = spots.last().map_or(Ty::Unknown, |spot| spot.ty.clone());
        Some(Spot {
            place: chosen(choice, spots.into_iter().map(|spot| spot.place), self.span),
            ty,
            may_grow: true,
        })
    }

    /// The adjoint variables that reaching a place borrows.
    pub(super) fn roots(&self, place: &Place) -> Vec<Var> {
        let mut roots = Expr::Read(place.clone()).mentions();
        roots.retain(|&var| matches!(self.vars[var].role, Role::Adjoint(_)));
        roots
    }

    /// The test that an optional adjoint is there, if a place lies in one.
    pub(super) fn presence(&self, place: &Place) -> Option<Expr> {
        let root = self.roots(place).into_iter().find(|root| self.optional.contains(root))?;
        Some(is_present(root))
    }

    pub(super) fn if_present(&self, place: &Place, kind: Kind) -> Stmt {
        match self.presence(place) {
            Some(condition) => self.at(Kind::If {
                result: None,
                condition,
                then: vec![self.at(kind)],
                otherwise: Block::new(),
            }),
            None => self.at(kind),
        }
    }

    /// Adds a derivative of type `ty` to the adjoint of a place.
    pub(super) fn contribute(&mut self, place: &Place, derivative: Expr, ty: &Ty, backward: &mut Block) {
        match self.adjoint_of(place) {
            Some(spot) => self.add(spot, derivative, ty, backward),
            None if !derivative.is_pure() => backward.push(self.at(Kind::Do(derivative))),
            None => {}
        }
    }

    pub(super) fn add(&mut self, spot: Spot, mut derivative: Expr, ty: &Ty, backward: &mut Block) {
        // What is taken must be taken whether or not anyone wants it, and before the target is borrowed.
        if !derivative.is_pure() && spot.place.as_var().is_none() {
            derivative = self.hold(derivative, ty, backward).into();
        }
        let kind = match spot.ty.is_float() && ty.is_float() {
            true => Kind::Update(spot.place.clone(), BinOp::Add, derivative),
            false => Kind::Accumulate(spot.place.clone(), derivative),
        };
        backward.push(self.if_present(&spot.place, kind));
    }

    /// Puts an adjoint in a variable.
    pub(super) fn hold(&mut self, value: Expr, ty: &Ty, backward: &mut Block) -> Var {
        let var = match ty.is_float() {
            true => {
                let primal = self.vars.add("t", Role::Temporary, ty.clone(), self.span);
                self.vars.add("d", Role::Adjoint(primal), ty.clone(), self.span)
            }
            false => self.support("d_moved", true),
        };
        self.vars[var].ty = ty.clone();
        backward.push(self.at(Kind::define(var, value)));
        var
    }

    pub(super) fn parts(&self) -> Option<Stmt> {
        parts_item(&self.parts, self.span)
    }
}
