//! Branches, loops and jumps.

use super::{Lower, Refusal, Term, Val};
use crate::ir::{Block, Expr, Kind, Label, Ty, Value, Var};

/// Something that a jump can leave.
#[derive(Clone)]
pub struct Frame {
    name: Option<String>,
    exit: Label,
    result: Option<Var>,
    /// What `continue` becomes. Only a loop has it.
    next: Option<Kind>,
    /// `return` leaves it.
    is_function: bool,
}

impl Frame {
    pub fn function(exit: Label, result: Var) -> Frame {
        Frame { name: None, exit, result: Some(result), next: None, is_function: true }
    }

    pub fn block(name: Option<&syn::Label>, exit: Label, result: Option<Var>) -> Frame {
        let name = name.map(|label| label.name.ident.to_string());
        Frame { name, exit, result, next: None, is_function: false }
    }

    pub fn looping(name: Option<&syn::Label>, exit: Label, result: Option<Var>, next: Kind) -> Frame {
        Frame { next: Some(next), ..Frame::block(name, exit, result) }
    }
}

impl Lower<'_> {
    pub(super) fn is_in_loop(&self) -> bool {
        self.frames.iter().any(|frame| frame.next.is_some())
    }

    /// The type that a `return` here must give, if it is written.
    pub(super) fn returned_type(&self) -> Option<syn::Type> {
        self.vars[self.frames.iter().rfind(|frame| frame.is_function)?.result?].annotation.clone()
    }

    pub(super) fn label(&mut self, written: Option<&syn::Label>, default: &str) -> Label {
        self.vars.label(&written.map_or(default.to_owned(), |label| label.name.ident.to_string()))
    }

    /// The value that a branch or a jump leaves in `result`.
    pub(super) fn leaving(&mut self, result: Var, value: Val) -> Option<Value> {
        if value.is_nothing() {
            return None;
        }
        let term = self.term(value);
        self.vars[result].ty = self.vars[result].ty.or(&term.ty);
        if term.ty.lends_mutably() {
            return Some(self.choose(result, term));
        }
        self.vars[result].varying |= self.varies(&term) && !self.vars[result].ty.is_discrete();
        Some(self.value(term))
    }

    /// Ends a block with its value.
    pub(super) fn give(&mut self, result: Var, value: Val) {
        if let Some(value) = self.leaving(result, value) {
            self.emit(Kind::Yield(result, value));
        }
    }

    /// The value of a compound statement that has just been emitted.
    pub(super) fn result(&mut self, result: Option<Var>) -> Val {
        result.map_or(Val::Nothing, |result| {
            let place = self.place_of(result);
            self.read(place).into()
        })
    }

    /// A branch's block, which ends with the value of `result`.
    pub(super) fn arm(&mut self, result: Option<Var>, lower: impl FnOnce(&mut Self) -> Val) -> Block {
        let arm = self.nested(|this| {
            this.scoped(|this| match (lower(this), result) {
                (value, Some(result)) => this.give(result, value),
                (value, None) => this.discard(value),
            });
        });
        arm.0
    }

    pub(super) fn condition(&mut self, term: Term) -> Expr {
        let var = self.variable(Term::constant(term.expr, Ty::Bool));
        if self.vars[var].name == "t" {
            self.vars[var].name = "taken".to_owned();
        }
        var.into()
    }

    /// `if condition { then }`.
    pub(super) fn when(&mut self, condition: Expr, then: impl FnOnce(&mut Self)) {
        self.either(condition, then, |_| {});
    }

    pub(super) fn either(
        &mut self,
        condition: Expr,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let condition = self.condition(Term::constant(condition, Ty::Bool));
        let (then, otherwise) = (self.nested(then).0, self.nested(otherwise).0);
        self.emit(Kind::If { result: None, condition, then, otherwise });
    }

    pub(super) fn leave_if(&mut self, condition: Expr, label: Label) {
        self.when(condition, |this| this.emit(Kind::Break(label, None)));
    }

    pub(super) fn if_expr(&mut self, branch: &syn::ExprIf, expected: Option<&Ty>) -> Val {
        if let Some(otherwise) = super::kept_closures::unless_plain(branch) {
            return self.structure(otherwise, expected.unwrap_or(&Ty::Unknown));
        }
        let condition = self.tested_condition(&branch.cond);
        let condition = self.condition(condition);
        let known = branch.else_branch.as_ref().map(|(_, otherwise)| self.type_of(otherwise));
        let expected = expected.zip(known).map(|(expected, known)| expected.or(&known));
        let result = expected.as_ref().map(|_| self.temporary("t", Ty::Unknown));
        let then = self.arm(result, |this| this.statements(&branch.then_branch, expected.as_ref()));
        let otherwise = self.arm(result, |this| match &branch.else_branch {
            Some((_, otherwise)) => this.branch(otherwise, expected.as_ref()),
            None => Val::Nothing,
        });
        self.emit(Kind::If { result, condition, then, otherwise });
        self.result(result)
    }

    pub(super) fn loop_body(&mut self, frame: Frame, body: &syn::Block) {
        self.frames.push(frame);
        self.statements(body, None);
        self.frames.pop();
    }

    pub(super) fn while_loop(&mut self, looping: &syn::ExprWhile) -> Val {
        let label = self.label(looping.label.as_ref(), "repeat");
        let frame = Frame::looping(looping.label.as_ref(), label, None, Kind::Continue(label));
        let (body, condition) = self.nested(|this| {
            let mut condition = Some(this.tested_condition(&looping.cond).expr);
            if let Some(holds) = condition.take_if(|_| !this.block.is_empty()) {
                this.leave_if(Expr::Not(Box::new(holds)), label);
            }
            this.loop_body(frame, &looping.body);
            condition
        });
        self.emit(Kind::Loop { label, result: None, condition, body });
        Val::Nothing
    }

    pub(super) fn endless_loop(&mut self, looping: &syn::ExprLoop, expected: Option<&Ty>) -> Val {
        let label = self.label(looping.label.as_ref(), "repeat");
        let result = expected.map(|_| self.temporary("t", Ty::Unknown));
        let frame = Frame::looping(looping.label.as_ref(), label, result, Kind::Continue(label));
        let (body, ()) = self.nested(|this| this.loop_body(frame, &looping.body));
        let mut has_value = false;
        for stmt in &body {
            stmt.visit(&mut |inner| {
                has_value |= matches!(inner.kind, Kind::Break(to, Some(_)) if to == label)
            });
        }
        let result = result.filter(|_| has_value);
        self.emit(Kind::Loop { label, result, condition: None, body });
        self.result(result)
    }

    fn frame(&mut self, label: Option<&syn::Lifetime>) -> Option<Frame> {
        let name = label.map(|label| label.ident.to_string());
        let mut frames = self.frames.iter().rev().take_while(|frame| !frame.is_function);
        let frame = frames
            .find(|frame| if name.is_some() { frame.name == name } else { frame.next.is_some() })
            .cloned();
        if frame.is_none() {
            self.refuse(self.span, Refusal::Syntax);
        }
        frame
    }

    fn leave(&mut self, frame: Option<Frame>, value: Option<&syn::Expr>) -> Val {
        let Some(frame) = frame else { return Val::Nothing };
        let expected = frame.result.map_or(Ty::Unknown, |result| self.vars[result].ty.clone());
        let value = value.map_or(Val::Nothing, |value| self.expr(value, &expected));
        self.jump(frame.exit, frame.result, value);
        Val::Nothing
    }

    pub(super) fn jump(&mut self, label: Label, result: Option<Var>, value: Val) {
        let value = match result {
            Some(result) => self.leaving(result, value).map(|value| (result, value)),
            None => {
                self.discard(value);
                None
            }
        };
        self.emit(Kind::Break(label, value));
    }

    pub(super) fn break_expr(&mut self, jump: &syn::ExprBreak) -> Val {
        let frame = self.frame(jump.label.as_ref());
        self.leave(frame, jump.expr.as_deref())
    }

    pub(super) fn continue_expr(&mut self, jump: &syn::ExprContinue) -> Val {
        if let Some(next) = self.frame(jump.label.as_ref()).and_then(|frame| frame.next) {
            self.emit(next);
        }
        Val::Nothing
    }

    pub(super) fn return_expr(&mut self, jump: &syn::ExprReturn) -> Val {
        let frame = self.frames.iter().rfind(|frame| frame.is_function).cloned();
        let mut value = jump.expr.as_deref().cloned();
        if let (Some(value), Some(annotation)) = (&mut value, self.returned_type()) {
            super::type_hints::spell_out(value, &annotation);
        }
        self.leave(frame, value.as_ref())
    }
}
