//! Rust's order of evaluation, where it depends on a type that the macro cannot see.

use super::method_names::is_place;
use super::queries::has_call;
use super::{Lower, Term, Val, infer};
use crate::ir::{Argument, Callee, Expr, FloatKind, Kind, Place, SeqKind, Step, Stmt, Ty, Var};
use quote::{ToTokens, quote};

impl Lower<'_> {
    /// The receiver and the arguments of a call of `method`.
    ///
    /// A receiver stays a place, and so is read after the arguments. One that is taken by value must be read before any
    /// that changes it. Where it is not known how it is taken, rustc confirms that none does.
    pub(super) fn receiver_and_arguments(
        &mut self,
        mut receiver: Place,
        method: &str,
        arguments: &[&syn::Expr],
    ) -> (Place, Vec<Val>) {
        let (statements, values) = self.nested(|this| this.arguments(&method, 1, arguments));
        let may_change = receiver.root_var().is_some_and(|root| {
            statements.iter().any(|stmt| may_write(stmt, root))
                || values.iter().any(|value| !self.is_constant(value) && writes(value, root))
        });
        let is_never_copied =
            matches!(self.vars.type_of(&receiver).peeled(), Ty::Seq(SeqKind::Vec | SeqKind::Slice, _));
        if !may_change || is_never_copied || !self.is_writable(&receiver) {
            self.block.extend(statements);
            return (receiver, values);
        }
        if self.site().callee(&method).map_or(infer::is_float_method(method), |it| it.consumes_receiver()) {
            while self.vars.type_of(&receiver).is_ref() {
                receiver = receiver.then(Step::Deref);
            }
            // It is immutable, so rustc refuses a namesake that takes `&mut self`.
            let copy = self.variable(self.read(receiver));
            self.block.extend(statements);
            return (copy.into(), values);
        }
        let borrow = self.code(quote!(__0.held_()), vec![Expr::Read(receiver.clone())], Ty::Discrete);
        let borrow = self.variable(borrow);
        self.block.extend(statements);
        let values = self.placed_in_order(&values);
        self.run_code(quote!(rt::release(__0)), vec![borrow.into()]);
        (receiver, values)
    }

    /// Whether `left op= right` must find its place first, as Rust does unless both sides are primitive numbers.
    pub(super) fn finds_place_first(&self, update: &syn::ExprBinary) -> bool {
        let is_not_primitive = |ty: Ty| match ty {
            Ty::Float(kind) => matches!(kind, FloatKind::Generic(_)),
            Ty::Named(_) | Ty::Unknown => false,
            other => !other.is_scalar(),
        };
        is_place(&update.left)
            && (has_call(update.left.to_token_stream()) || super::effects::assigns(&update.right))
            && !super::method_names::lends_mutably(&update.left)
            && (self.context.overloaded_targets.contains(&update.left.to_token_stream().to_string())
                || [&update.left, &update.right].into_iter().any(|side| is_not_primitive(self.type_of(side))))
    }
}

/// Whether a closure among `arguments` borrows part of a receiver, which the method then cannot take by `&mut`.
pub fn is_captured(receiver: &Place, arguments: &[Argument]) -> bool {
    let fields = |place: &Place| -> Vec<Step> {
        place.path.iter().filter(|step| matches!(step, Step::Field(_))).cloned().collect()
    };
    let overlaps = |place: &Place| {
        place.root == receiver.root && fields(place).iter().zip(&fields(receiver)).all(|(a, b)| a == b)
    };
    let mut found = false;
    for stmt in arguments.iter().filter_map(|it| it.closure.as_ref()).flat_map(|closure| &closure.body) {
        stmt.visit(&mut |inner| {
            found |= match &inner.kind {
                Kind::Call(call) => call.arguments.iter().filter_map(|it| it.place.as_ref()).any(overlaps),
                _ => inner.place().is_some_and(overlaps),
            }
        });
    }
    found
}

fn may_write(stmt: &Stmt, var: Var) -> bool {
    let mut found = false;
    stmt.visit(&mut |inner| {
        let mut written = inner.writes();
        // Every receiver that could be written counts as written.
        if let Kind::Call(call) = &inner.kind
            && let Callee::Method(..) = &call.callee
            && call.arguments.iter().skip(1).all(|argument| !argument.written)
            && call.target.function.is_some()
            && !call.target.mutates_receiver
        {
            written = inner.expr_writes();
        }
        found |= written.contains(&var);
    });
    found
}

fn writes(value: &Val, var: Var) -> bool {
    match value {
        Val::Term(Term { expr, .. }) => expr.writes().contains(&var),
        Val::Tuple(parts) => parts.iter().any(|part| writes(part, var)),
        Val::Closure(_) | Val::Parameter(..) | Val::Iter(_) | Val::Nothing => false,
    }
}
