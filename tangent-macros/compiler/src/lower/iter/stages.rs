//! Emits what each adaptor does with one item.

use super::super::{Lower, Term, Val};
use super::drive::Body;
use super::{Adaptor, Iter};
use crate::ir::{BinOp, Expr, Kind, Label, Ty, Var};
use crate::lower::value::Pace;
use quote::quote;

impl<'a> Lower<'a> {
    /// The item, and whether it passes a test that takes it by reference.
    pub(super) fn tested(&mut self, test: &Val, item: Val) -> (Val, Expr) {
        let (item, borrowed) = self.lend_item(item);
        let passes = self.apply(test, vec![borrowed], &Ty::Bool);
        let passes = self.term(passes);
        (item, self.condition(passes))
    }

    /// The item, and a shared borrow of it.
    pub(super) fn lend_item(&mut self, item: Val) -> (Val, Val) {
        match item {
            Val::Tuple(parts) if parts.iter().any(Val::lends_mutably) => {
                let (parts, borrowed) = parts.into_iter().map(|part| self.lend_item(part)).unzip();
                (Val::Tuple(parts), Val::Tuple(borrowed))
            }
            other => {
                let term = self.term(other);
                let var = self.variable(term);
                (self.read(var.into()).into(), self.borrow(false, var.into()).into())
            }
        }
    }

    /// Runs `present` on what an `Option` or `Result` holds, or else `absent` on its residual.
    pub(super) fn unwrapping(&mut self, value: Val, present: Body<'_, 'a>, absent: Body<'_, 'a>) {
        let term = self.term(value);
        let holder = self.variable(term);
        let payload = self.temporary("item", self.vars[holder].ty.payload());
        let residual = self.temporary("failure", Ty::fallible(Ty::Discrete, self.vars[holder].ty.failure()));
        let (_, sides) = self.sides_of(self.read(holder.into()));
        let side = |step| crate::ir::Place::from(holder).then(step);
        if let Some(failure) = sides.failure.filter(|_| self.vars[holder].varying) {
            (self.vars[residual].varying, self.vars[residual].target) =
                (true, Some(self.vars.resolve(&side(failure))));
        }
        let source = side(sides.payload);
        self.vars[payload].varying = self.vars[holder].varying && !self.vars[payload].ty.is_discrete();
        let moved = if self.vars[payload].ty.is_scalar() {
            self.vars[payload]
                .varying
                .then(|| Kind::Moved(vec![(payload.into(), super::super::value::whole(source))]))
        } else {
            self.vars[payload].target = Some(self.vars.resolve(&source));
            None
        };
        let arm = |this: &mut Self, text, var: Var, moved: Option<Kind>, run: Body<'_, 'a>| {
            let pattern = crate::ir::Code {
                text,
                holes: vec![var.into()],
                writes: Vec::new(),
                pure: false,
                span: this.span,
            };
            let (body, ()) = this.nested(|this| {
                moved.into_iter().for_each(|moved| this.emit(moved));
                run(this, this.read(var.into()).into());
            });
            crate::ir::Arm { pattern, bindings: vec![var], guard: None, body }
        };
        let arms = vec![
            arm(self, quote!(rt::Continue(__0)), payload, moved, present),
            arm(self, quote!(rt::Break(__0)), residual, None, absent),
        ];
        let scrutinee = Expr::effect(quote!(rt::branch(__0)), vec![holder.into()], self.span);
        self.emit(Kind::Match { result: None, scrutinee, arms });
    }

    pub(super) fn drive_adapted(
        &mut self,
        pace: &Pace,
        inner: &Iter,
        adaptor: &Adaptor,
        stop: Label,
        expected: &Ty,
        body: Body<'_, 'a>,
    ) {
        let is_zero = |counter: &Var| Expr::binary(BinOp::Eq, *counter, Expr::Int(0));
        let count_down = |this: &mut Self, counter: &Var| {
            this.emit(Kind::Update((*counter).into(), BinOp::Sub, Expr::Int(1)))
        };
        match adaptor {
            Adaptor::Take(left) => self.leave_if(is_zero(left), stop),
            Adaptor::TakeWhile(_, stopped) => self.leave_if((*stopped).into(), stop),
            Adaptor::Chain(other) => {
                self.drive_at(pace, inner, expected, body);
                return self.drive_at(pace, other, expected, body);
            }
            Adaptor::Fuse(ended) => {
                self.leave_if((*ended).into(), stop);
                self.drive_at(pace, inner, expected, body);
                return self.set_flag(*ended);
            }
            _ => {}
        }
        let is_resumed = inner.is_resumable();
        let (inner_pace, inner) = match (adaptor, pace) {
            (Adaptor::Take(_), _) => (Pace::Stepwise, self.inside_take(inner, pace)),
            (Adaptor::Zip(other), _) => (Pace::Stepwise, self.left_of_zip(inner, other, pace)),
            (Adaptor::StepBy(..) | Adaptor::TakeWhile(..) | Adaptor::MapWhile(_) | Adaptor::Scan(..), _) => {
                (Pace::Stepwise, inner.clone())
            }
            (Adaptor::Skip(left), Pace::FoldsAfter(steps)) => {
                (Pace::FoldsAfter(self.settled_integer(steps.clone().plus((*left).into()))), inner.clone())
            }
            _ => (pace.clone(), inner.clone()),
        };
        let keeps_items =
            matches!(adaptor, Adaptor::Filter(_) | Adaptor::Skip(_) | Adaptor::Take(_) | Adaptor::StepBy(..));
        let wanted = if keeps_items { expected } else { &Ty::Unknown };
        self.drive_at(&inner_pace, &inner, wanted, &mut |this, item| match adaptor {
            Adaptor::Map(function) => {
                let item = this.apply(function, vec![item], expected);
                body(this, item);
            }
            Adaptor::Inspect(function) => {
                let (item, borrowed) = this.lend_item(item);
                let nothing = this.apply(function, vec![borrowed], &Ty::Unknown);
                this.discard(nothing);
                body(this, item);
            }
            Adaptor::Cloned => {
                let item = this.term(item);
                let item = this.cloned(item, true);
                body(this, item.into());
            }
            Adaptor::Filter(test) => {
                let (item, passes) = this.tested(test, item);
                this.when(passes, |this| body(this, item));
            }
            Adaptor::FilterMap(function) => {
                let item = this.apply(function, vec![item], &Ty::option(expected.clone()));
                this.unwrapping(item, body, &mut |_, _| {});
            }
            Adaptor::Flatten if matches!(item.ty(), Ty::Maybe(..)) => {
                this.unwrapping(item, body, &mut |_, _| {})
            }
            Adaptor::Flatten => {
                let items = this.iterator_over(item);
                this.drive_at(pace, &items, expected, body);
            }
            Adaptor::Enumerate(count) => {
                let position = this.settled_integer((*count).into());
                this.set(*count, position.clone().plus(Expr::Int(1)));
                body(this, Val::Tuple(vec![Term::constant(position, Ty::Int).into(), item]));
            }
            Adaptor::Skip(left) => {
                let item = this.settle(item);
                this.either(is_zero(left), |this| body(this, item), |this| count_down(this, left));
            }
            Adaptor::Take(left) => {
                count_down(this, left);
                body(this, item);
                this.leave_if(is_zero(left), stop);
            }
            Adaptor::StepBy(step, gap) => {
                let item = this.settle(item);
                let taken = |this: &mut Self| {
                    this.set(*gap, step.clone().minus(Expr::Int(1)));
                    body(this, item);
                };
                this.either(is_zero(gap), taken, |this| count_down(this, gap));
            }
            Adaptor::TakeWhile(test, stopped) => {
                let (item, passes) = this.tested(test, item);
                this.when(Expr::Not(Box::new(passes)), |this| {
                    this.set_flag(*stopped);
                    this.emit(Kind::Break(stop, None));
                });
                body(this, item);
            }
            Adaptor::SkipWhile(test, started) => {
                let (item, _) = this.lend_item(item);
                this.when(Expr::Not(Box::new((*started).into())), |this| {
                    let (_, passes) = this.tested(test, item.clone());
                    this.set(*started, Expr::Not(Box::new(passes)));
                });
                this.when((*started).into(), |this| body(this, item));
            }
            Adaptor::MapWhile(function) | Adaptor::Scan(function, _) => {
                let mut arguments = vec![item];
                if let Adaptor::Scan(_, state) = adaptor {
                    arguments =
                        vec![this.borrow(true, (*state).into()).into(), this.settle(arguments.remove(0))];
                }
                let item = this.apply(function, arguments, &Ty::option(expected.clone()));
                this.unwrapping(item, body, &mut |this, _| this.emit(Kind::Break(stop, None)));
            }
            Adaptor::Zip(other) => {
                let item = this.settle(item);
                let other = this.pull(other, stop);
                body(this, Val::Tuple(vec![item, other]));
            }
            Adaptor::Chain(_) | Adaptor::Fuse(_) => {}
        });
        // Having met the end, neither makes up for it if it is asked again.
        match adaptor {
            Adaptor::Skip(left) if is_resumed => self.set(*left, Expr::Int(0)),
            Adaptor::Take(left) if is_resumed => count_down(self, left),
            _ => {}
        }
    }
}
