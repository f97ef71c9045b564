//! Declares adjoints, and finds the adjoint of a place.

use super::Reverse;
use crate::autodiff::derivative_paths::{adjoint_type, candidate, chosen, parts_item, step_into};
use crate::ir::{BinOp, Block, Expr, Kind, Op, Place, Role, SeqKind, Step, Stmt, Ty, Var};

/// A place in an adjoint.
#[derive(Clone)]
pub struct AdjointPlace {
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
                self.forward_start.push(Kind::define(witness, Expr::op(Op::NewWitness, [])).at(span));
                self.witnesses.insert(var, witness);
                self.notes.insert(witness);
                Expr::op(Op::Zero, [witness.into()])
            }
        };
        Some(Kind::define(adjoint, zero).at(span))
    }

    /// Tells rustc the type of a variable's adjoint, where the variable has a value.
    pub(super) fn tie_witness(&self, var: Var, forward: &mut Block) {
        if let Some(&witness) = self.witnesses.get(&var) {
            let span = self.vars[var].span;
            let tie = match self.vars[var].tangent_of {
                Some(_) => Expr::op(Op::HasType, [witness.into(), Expr::borrow(false, var)]),
                None if self.vars[var].holds_error => Expr::op(
                    Op::SameWitness,
                    [witness.into(), Expr::op(Op::ErrorType, [Expr::borrow(false, var)])],
                ),
                None => Expr::op(Op::TieWitness, [witness.into(), var.into()]),
            };
            forward.push(Kind::Do(tie).at(span));
        }
    }

    pub(super) fn adjoint_place(&self, adjoint: Var) -> AdjointPlace {
        let place = Place::from(adjoint);
        let place = if self.borrowed.contains(&adjoint) { place.then(Step::Deref) } else { place };
        AdjointPlace { place, ty: self.vars[adjoint].ty.peeled().clone(), may_grow: false }
    }

    pub(super) fn adjoint_of(&mut self, place: &Place) -> Option<AdjointPlace> {
        self.local_sum(place).or_else(|| self.home_of(place))
    }

    /// Where the derivatives of a place end up.
    pub(super) fn home_of(&mut self, place: &Place) -> Option<AdjointPlace> {
        let resolved = self.vars.resolve(place);
        let root = resolved.root_var()?;
        if let [Step::Chosen(choice), rest @ ..] = &resolved.path[..] {
            let chosen = self.chosen(root, *choice)?;
            return Some(self.descend(chosen, rest));
        }
        let d_place = self.adjoint_place(*self.adjoints.get(&root)?);
        Some(self.descend(d_place, &resolved.path))
    }

    pub(super) fn descend(&mut self, mut d_place: AdjointPlace, path: &[Step]) -> AdjointPlace {
        for step in path {
            let is_slice = matches!(d_place.ty, Ty::Seq(SeqKind::Slice, _))
                && d_place.place.root_var().is_some_and(|root| self.borrowed.contains(&root));
            let is_whole =
                d_place.place.path.iter().all(|step| matches!(step, Step::Deref | Step::Range(..)));
            let has_fixed_len = is_slice && is_whole || matches!(d_place.ty, Ty::Seq(SeqKind::Array(_), _));
            match step_into(&mut d_place.place, &mut d_place.ty, step, &mut self.parts) {
                Some(Step::Keyed { .. } | Step::Selected(..) | Step::Accessor(_)) => d_place.may_grow = true,
                Some(Step::Index(_) | Step::Range(..)) => d_place.may_grow |= !has_fixed_len,
                _ => {}
            }
        }
        d_place
    }

    /// The adjoint of whichever place a `&mut` refers to.
    fn chosen(&mut self, reference: Var, choice: Var) -> Option<AdjointPlace> {
        let candidates = self.choices.get(&reference)?.iter().map(|place| candidate(place, choice));
        let d_places: Vec<AdjointPlace> =
            candidates.map(|place| self.adjoint_of(&place)).collect::<Option<_>>()?;
        let ty = d_places.last().map_or(Ty::Unknown, |d_place| d_place.ty.clone());
        Some(AdjointPlace {
            place: chosen(choice, d_places.into_iter().map(|d_place| d_place.place), self.span),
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
        Some(Expr::is_present(root))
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
            Some(d_place) => self.add(d_place, derivative, ty, backward),
            None if !derivative.is_pure() => backward.push(self.at(Kind::Do(derivative))),
            None => {}
        }
    }

    pub(super) fn add(&mut self, d_place: AdjointPlace, mut derivative: Expr, ty: &Ty, backward: &mut Block) {
        // What is taken must be taken whether or not anyone wants it, and before the target is borrowed.
        if !derivative.is_pure() && d_place.place.as_var().is_none() {
            derivative = self.hold(derivative, ty, backward).into();
        }
        let kind = match d_place.ty.is_float() && ty.is_float() {
            true => Kind::Update(d_place.place.clone(), BinOp::Add, derivative),
            false => Kind::Accumulate(d_place.place.clone(), derivative),
        };
        backward.push(self.if_present(&d_place.place, kind));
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
