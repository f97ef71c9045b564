//! Finds the tangent of a place, and reads and writes it.

use super::Forward;
use crate::autodiff::derivative_paths::{candidate, chosen, step_into};
use crate::ir::{Block, Expr, Flow, Kind, Op, Place, Role, Rule, SeqKind, Step, Ty, Value, Var};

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
pub struct TangentPlace {
    /// As Rust reaches it.
    pub place: Place,
    /// As flows name it: the value's own path, from the tangent's variable.
    pub path: Place,
    pub ty: Ty,
    /// It must be reached mutably even to be read.
    pub is_lazy: bool,
}

impl TangentPlace {
    pub fn flows(&self) -> Vec<Flow> {
        vec![Flow { into: Vec::new(), source: self.path.clone(), repeated: false }]
    }

    /// `expr`, as a copy of what is here.
    pub fn copied(&self, expr: Expr) -> Value {
        Value { expr, rule: Rule::Flows(self.flows()) }
    }
}

impl Forward {
    pub(super) fn whole(&self, tangent: Var) -> TangentPlace {
        let place = Place::from(tangent);
        let place = if self.loans.contains_key(&tangent) { place.then(Step::Deref) } else { place };
        TangentPlace {
            path: place.clone(),
            place,
            ty: self.vars[tangent].ty.peeled().clone(),
            is_lazy: false,
        }
    }

    /// `None` where the tangent is plainly zero.
    pub(super) fn tangent_place(&mut self, place: &Place) -> Option<TangentPlace> {
        let resolved = self.vars.resolve(place);
        let root = resolved.root_var()?;
        let d_place = match &resolved.path[..] {
            [Step::Chosen(choice), rest @ ..] => {
                let chosen = self.chosen(root, *choice)?;
                self.descend(chosen, rest)
            }
            path => self.descend(self.whole(*self.tangents.get(&root)?), path),
        };
        (!d_place.ty.is_discrete()).then_some(d_place)
    }

    pub(super) fn descend(&mut self, mut d_place: TangentPlace, path: &[Step]) -> TangentPlace {
        for step in path {
            d_place.path = d_place.path.folded(step.clone());
            let is_array = matches!(d_place.ty, Ty::Seq(SeqKind::Array(_), _));
            d_place.is_lazy |= match step_into(&mut d_place.place, &mut d_place.ty, step, &mut self.parts) {
                None | Some(Step::Field(_)) => false,
                Some(Step::Keyed { .. } | Step::Selected(..)) => true,
                Some(_) => !is_array,
            };
        }
        d_place
    }

    /// The tangent of whichever place a `&mut` refers to.
    fn chosen(&mut self, reference: Var, choice: Var) -> Option<TangentPlace> {
        let (mut places, mut paths, mut ty) = (Vec::new(), Vec::new(), Ty::Unknown);
        for place in self.choices.get(&reference)?.clone() {
            let d_place = self.tangent_place(&candidate(&place, choice))?;
            ty = d_place.ty;
            places.push(d_place.place);
            paths.push(Place { root: d_place.path.root, path: place.path });
        }
        let place = chosen(choice, places, self.span);
        // It is never declared. Flows name it, as they name the reference itself.
        let tangent = self.new_tangent(reference, Ty::reference(true, ty.clone()), false);
        self.choices.insert(tangent, paths);
        Some(TangentPlace { place, path: Place::from(tangent).then(Step::Chosen(choice)), ty, is_lazy: true })
    }

    /// The tangent variables that reaching a place borrows.
    pub(super) fn roots(&self, d_place: &TangentPlace) -> Vec<Var> {
        let mut roots = Expr::Read(d_place.place.clone()).mentions();
        roots.retain(|&var| self.vars[var].tangent_of.is_some());
        roots
    }

    pub(super) fn loan(&self, d_place: &TangentPlace) -> Option<Loan> {
        self.loans.get(&d_place.place.root_var()?).copied()
    }

    /// The float at a place, if it is plainly one and needs no mutable access.
    pub(super) fn read(&self, d_place: &TangentPlace) -> Option<Expr> {
        match (&d_place.place.path[..], d_place.place.root_var()) {
            _ if !d_place.ty.is_float() => None,
            _ if !d_place.is_lazy => Some(Expr::Read(d_place.place.clone())),
            ([Step::Index(index)], Some(root)) if self.loan(d_place) == Some(Loan::Shared) => {
                Some(Expr::Op(Op::At, vec![Expr::borrow(false, root), index.clone()]))
            }
            ([Step::Index(index)], Some(root)) => {
                Some(Expr::Op(Op::Entry, vec![Expr::borrow(false, self.whole(root).place), index.clone()]))
            }
            _ => None,
        }
    }

    /// A `&mut` to the place, or to a view of it.
    pub(super) fn access(&self, d_place: &TangentPlace) -> Expr {
        let all = || Expr::borrow(false, Place { root: d_place.place.root.clone(), path: vec![Step::Deref] });
        let is_fixed = d_place.place.as_var().is_some_and(|var| !self.vars[var].mutable);
        match (self.loan(d_place), &d_place.place.path[..]) {
            (Some(Loan::Shared), [Step::Range(start, end)]) => {
                Expr::op(Op::BorrowTemporary, [Expr::op(Op::Window, [all(), start.clone(), end.clone()])])
            }
            (Some(Loan::Shared), [Step::Index(index)]) => {
                Expr::op(Op::BorrowTemporary, [Expr::op(Op::Entry, [all(), index.clone()])])
            }
            (Some(Loan::Shared), _) => Expr::op(Op::BorrowCopy, [all()]),
            _ if is_fixed => Expr::op(Op::BorrowCopy, [Expr::Read(d_place.place.clone())]),
            _ => Expr::borrow(true, d_place.place.clone()),
        }
    }

    /// `present`, which reaches the place, or `absent` if the caller lent nothing.
    pub(super) fn if_present(&self, d_place: &TangentPlace, present: Expr, absent: Op) -> Expr {
        let is_optional = |root: &Var| self.loans.get(root) == Some(&Loan::Optional);
        match self.roots(d_place).into_iter().find(is_optional) {
            Some(root) => {
                Expr::Select(Box::new([Expr::op(Op::IsEmpty, [root.into()]), Expr::op(absent, []), present]))
            }
            None => present,
        }
    }

    /// A copy of the place, in the type that its context wants. With `may_move`, nothing reads the place again.
    pub(super) fn copy(&self, source: &TangentPlace, is_float: bool, may_move: bool) -> Value {
        let expr = self.read(source).filter(|_| is_float).unwrap_or_else(|| {
            let op = match may_move && source.place.as_var().is_some() {
                // A temporary has no context that would tell rustc the type.
                _ if is_float && source.ty.is_float() => Op::Dereference,
                true => Op::MoveTangent,
                false => Op::CopyTangent,
            };
            self.if_present(source, Expr::op(op, [self.access(source)]), Op::Nothing)
        });
        source.copied(expr)
    }

    /// Puts a value in a new variable.
    pub(super) fn hold(
        &mut self,
        source: &TangentPlace,
        ty: Ty,
        value: Value,
        block: &mut Block,
    ) -> TangentPlace {
        let root = source.path.root_var().unwrap_or(Var(0));
        let (of, mutable) = (self.vars[root].tangent_of.unwrap_or(root), !ty.is_float());
        let held = self.new_tangent(of, ty, mutable);
        self.vars[held].role = Role::Temporary;
        block.push(self.at(Kind::Let(held, Some(value))));
        self.whole(held)
    }

    /// The tangent of a float, in a variable that cannot change.
    pub(super) fn settled(&mut self, source: &TangentPlace, block: &mut Block) -> Var {
        match source.place.as_var() {
            Some(var) if !self.vars[var].mutable => var,
            _ => {
                let held = self.hold(source, source.ty.clone(), self.copy(source, true, false), block);
                held.place.as_var().unwrap_or(Var(0))
            }
        }
    }

    fn store(&self, target: &TangentPlace, value: Value, block: &mut Block) {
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

    /// An assignment to any place.
    pub(super) fn put(&self, target: &TangentPlace, Value { expr, rule }: Value, block: &mut Block) {
        let flows = if let Rule::Flows(flows) = rule { flows } else { Vec::new() };
        let holes = vec![expr, Expr::borrow(true, target.place.clone())];
        block.push(self.at(Kind::Do(Expr::op(Op::Put, holes))));
        block.push(self.at(Kind::Moved(vec![(target.path.clone(), flows)])));
    }

    pub(super) fn assign(
        &self,
        target: &TangentPlace,
        source: &TangentPlace,
        may_move: bool,
        block: &mut Block,
    ) {
        self.store(target, self.copy(source, target.ty.is_float(), may_move), block);
    }

    pub(super) fn clear(&self, target: &TangentPlace, block: &mut Block) {
        if let Ty::Float(kind) = &target.ty {
            return self.store(target, Value::passive(Expr::Float(0.0, kind.clone())), block);
        }
        let clear = Expr::op(Op::TakeTangent, [Expr::borrow(true, target.place.clone())]);
        block.push(self.at(Kind::Do(clear)));
        block.push(self.at(Kind::Moved(vec![(target.path.clone(), Vec::new())])));
    }
}
