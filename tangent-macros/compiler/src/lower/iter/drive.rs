//! Emits the loops of an iterator around a body.
//!
//! Every adaptor updates its state before it runs the body. So a body may leave, and the next drive resumes.

use super::super::control::Frame;
use super::super::{Lower, Term, Val};
use super::{Indexed, Iter};
use crate::ir::{BinOp, Callee, Expr, Kind, Label, Op, Role, Ty, Value, Var};
use crate::lower::value::{Overrun, Pace, Request};
use quote::quote;

pub type Body<'b, 'a> = &'b mut dyn FnMut(&mut Lower<'a>, Val);

impl<'a> Lower<'a> {
    pub(in super::super) fn for_loop(&mut self, looping: &syn::ExprForLoop) -> Val {
        let iter = self.iterator(&looping.expr);
        let exit = self.label(looping.label.as_ref(), "items");
        self.leavable(exit, |this| {
            this.drive(&iter, &Ty::Unknown, &mut |this, item| {
                let next = this.vars.label("item");
                let frame = Frame::looping(looping.label.as_ref(), exit, None, Kind::Break(next, None));
                let (body, ()) = this.nested(|this| {
                    this.scoped(|this| {
                        this.bind(&looping.pat, item);
                        this.loop_body(frame, &looping.body);
                    });
                });
                if body.iter().any(|stmt| stmt.breaks_to(next)) {
                    this.emit(Kind::Scope { label: next, result: None, body });
                } else {
                    this.block.extend(body);
                }
            });
        });
        Val::Nothing
    }

    /// Emits statements that a `break` to `exit` leaves.
    pub(super) fn leavable(&mut self, exit: Label, lower: impl FnOnce(&mut Self)) {
        let (mut body, ()) = self.nested(lower);
        let first = body.iter().position(|stmt| stmt.breaks_to(exit)).unwrap_or(body.len());
        let mut rest = body.split_off(first);
        self.block.extend(body);
        match &mut rest[..] {
            [] => {}
            [only]
                if only.repeats()
                    && let Some(own) = only.label() =>
            {
                only.visit_mut(&mut |stmt| {
                    if let Kind::Break(label, _) = &mut stmt.kind
                        && *label == exit
                    {
                        *label = own;
                    }
                });
                self.block.extend(rest);
            }
            _ => self.emit(Kind::Scope { label: exit, result: None, body: rest }),
        }
    }

    /// Asks for one item after the other.
    pub(super) fn drive(&mut self, iter: &Iter, expected: &Ty, body: Body<'_, 'a>) {
        self.drive_at(&Pace::Stepwise, iter, expected, body);
    }

    pub(in super::super) fn drive_at(&mut self, pace: &Pace, iter: &Iter, expected: &Ty, body: Body<'_, 'a>) {
        match iter {
            Iter::Indexed(indexed) => {
                self.counted_loop(indexed, expected, body);
                self.overrun(indexed, pace);
            }
            Iter::Native { iterator, item, holder } => {
                let (label, (pattern, var)) = (self.vars.label("items"), self.item_pattern(item.clone()));
                let iterator = holder.map_or(iterator.clone(), |holder| Expr::borrow(true, holder));
                let (body, ()) = self.nested(|this| body(this, this.read(var.into()).into()));
                self.emit(Kind::Each { label, pattern, bindings: vec![var], iterator, body });
            }
            Iter::Pulled(..) => {
                let label = self.vars.label("items");
                let (body, ()) = self.nested(|this| {
                    let item = this.pull(iter, label);
                    body(this, item);
                });
                self.emit(Kind::Loop { label, result: None, condition: None, body });
            }
            Iter::Borrowed(inner) => self.drive(inner, expected, body),
            Iter::Adapted(inner, adaptor) => {
                let stop = self.vars.label("items");
                self.leavable(stop, |this| this.drive_adapted(pace, inner, adaptor, stop, expected, body));
            }
        }
    }

    /// Asks for an item past the end.
    fn overrun(&mut self, indexed: &Indexed, pace: &Pace) {
        let Some(past_end) = &indexed.past_end else { return };
        let mut earlier = Expr::Int(0);
        if let Some(cursor) = indexed.cursor {
            earlier = self.settled_integer(Expr::from(cursor).minus(indexed.end.clone()));
            self.emit(Kind::Update(cursor.into(), BinOp::Add, Expr::Int(1)));
        }
        past_end(self, Overrun { earlier, backwards: indexed.reversed, pace: pace.clone() });
    }

    pub(super) fn counted_loop(&mut self, indexed: &Indexed, expected: &Ty, body: Body<'_, 'a>) {
        let (label, index) = (self.vars.label("items"), self.temporary("i", Ty::Int));
        let start =
            indexed.cursor.map_or(indexed.start.clone(), |cursor| self.settled_integer(cursor.into()));
        let (body, ()) = self.nested(|this| {
            if let Some(cursor) = indexed.cursor {
                this.set(cursor, Expr::from(index).plus(Expr::Int(1)));
            }
            let request =
                Request { position: index.into(), backwards: indexed.reversed, expected: expected.clone() };
            let item = (indexed.item)(this, request);
            body(this, item);
        });
        self.adopt_name(index, &body);
        let mut start = start;
        if start.as_int().and(indexed.end.as_int()).is_some() && casts_arithmetic(&body) {
            // The backward loop would otherwise count in `i32`, and recompute with overflow.
            start = self.variable(Term::constant(start, Ty::Int)).into();
        }
        self.emit(Kind::For {
            label,
            index,
            start,
            end: indexed.end.clone(),
            reversed: indexed.reversed,
            body,
        });
    }

    /// Names a loop's index after the user's variable that only copies it. Tidying then removes the copy.
    fn adopt_name(&mut self, index: Var, body: &[crate::ir::Stmt]) {
        let copies = |kind: &Kind| match kind {
            Kind::Let(var, Some(value)) if value.expr.as_var() == Some(index) => Some(*var),
            _ => None,
        };
        let Some(copy) = body.iter().take(3).find_map(|stmt| copies(&stmt.kind)) else { return };
        let named = self.vars[copy].clone();
        if named.role == Role::Named && !named.mutable && !named.pinned && named.annotation.is_none() {
            let info = &mut self.vars[index];
            (info.name, info.role, info.span) = (named.name, Role::Named, named.span);
            (self.vars[copy].name, self.vars[copy].role) = ("t".to_owned(), Role::Temporary);
        }
    }

    pub(in super::super) fn set(&mut self, var: Var, value: Expr) {
        self.emit(Kind::Assign(var.into(), Value::passive(value)));
    }

    pub(super) fn set_flag(&mut self, flag: Var) {
        self.set(flag, Expr::pure(quote!(true), Vec::new(), self.span));
    }

    /// The next item of a resumable iterator. Without one, it leaves `stop`.
    pub(super) fn pull(&mut self, iter: &Iter, stop: Label) -> Val {
        if let Iter::Indexed(indexed @ Indexed { cursor: Some(cursor), end, item, .. }) = iter {
            let position = self.settled_integer((*cursor).into());
            self.when(Expr::binary(BinOp::Ge, position.clone(), end.clone()), |this| {
                this.overrun(indexed, &Pace::Stepwise);
                this.emit(Kind::Break(stop, None));
            });
            self.set(*cursor, position.clone().plus(Expr::Int(1)));
            return item(self, Request { position, backwards: false, expected: Ty::Unknown });
        }
        let next = self.next(iter);
        let next = self.settle(next);
        let next = self.term(next);
        self.leave_if(Expr::op(Op::IsExhausted, [next.expr.clone()]), stop);
        Term { ty: next.ty.payload(), expr: Expr::op(Op::Item, [next.expr]), flows: next.flows }.into()
    }

    /// `iter.next()`, of a resumable iterator.
    pub(in super::super) fn next(&mut self, iter: &Iter) -> Val {
        match iter {
            Iter::Borrowed(inner) => self.next(inner),
            Iter::Pulled(source, item) => self
                .call_of_type(Callee::Closure(*source), Vec::new(), Ty::option(item.clone()), &Ty::Unknown)
                .into(),
            Iter::Native { holder: Some(holder), item, .. } => {
                Term::constant(Expr::op(Op::Next, [Expr::borrow(true, *holder)]), Ty::option(item.clone()))
                    .into()
            }
            _ => self.search(iter, &mut |this, item, found| found(this, item)),
        }
    }

    /// `Some` of the first value that `look` hands to its last argument, or `None`.
    pub(super) fn search(&mut self, iter: &Iter, look: &mut dyn FnMut(&mut Self, Val, Body<'_, 'a>)) -> Val {
        let (label, result) = (self.vars.label("found"), self.temporary("found", Ty::Unknown));
        let (body, ()) = self.nested(|this| {
            this.drive(iter, &Ty::Unknown, &mut |this, item| {
                look(this, item, &mut |this, found| {
                    let found = this.some(found);
                    this.jump(label, Some(result), found.into());
                });
            });
            let none = Value::passive(Expr::effect(quote!(None), Vec::new(), this.span));
            this.emit(Kind::Yield(result, none));
        });
        self.emit(Kind::Scope { label, result: Some(result), body });
        self.result(Some(result))
    }

    pub(super) fn some(&mut self, value: Val) -> Term {
        let term = self.term(value);
        let ty = Ty::option(term.ty.clone());
        self.wrapped(quote!(Some(__0)), term, ty)
    }
}

/// Whether a block has both a cast and arithmetic.
fn casts_arithmetic(body: &[crate::ir::Stmt]) -> bool {
    let (mut casts, mut computes) = (false, false);
    crate::ir::each_statement(body, &mut |stmt| {
        for expr in stmt.exprs() {
            expr.visit(&mut |part| {
                casts |= matches!(part, Expr::Cast(..));
                computes |= matches!(part, Expr::Binary(..));
            });
        }
    });
    casts && computes
}
