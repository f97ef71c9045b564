//! Spells the compiler's own operations as a person would.

use super::{calls, each_statement_mut, rewrite};
use crate::ir::{
    BinOp, Block, Callee, Expr, FloatKind, Kind, Op, Place, Root, Step, Ty, Value, Vars, float_kind,
    is_untyped,
};
use proc_macro2::Span;
use quote::quote;

pub fn respell(vars: &Vars, body: &mut Block) {
    let mut needs_parts = false;
    each_statement_mut(body, &mut |stmt| {
        statement(vars, &mut stmt.kind);
        stmt.place_mut().into_iter().for_each(|place| needs_parts |= simplify_path(vars, place));
    });
    rewrite(body, &mut |expr| {
        expr.place_mut().into_iter().for_each(|place| needs_parts |= simplify_path(vars, place));
        expression(vars, expr);
    });
    if !needs_parts && vars.marks.is_empty() {
        let is_parts = |text: String| text.replace(' ', "").starts_with("rt::parts!");
        body.retain(|stmt| !matches!(&stmt.kind, Kind::Item(code) if is_parts(code.text.to_string())));
    }
}

fn statement(vars: &Vars, kind: &mut Kind) {
    match kind {
        Kind::Do(Expr::Take(place)) if let Some(float) = float_kind(vars, &Expr::Read(place.clone())) => {
            *kind = Kind::Assign(place.clone(), Value::passive(Expr::Float(0.0, float)));
        }
        Kind::Update(_, _, value) => without_conversion(value),
        Kind::Call(call) if is_back(&call.callee) => {
            call.arguments
                .iter_mut()
                .filter(|it| it.closure.is_none())
                .for_each(|it| calls::shorten_slot(&mut it.expr));
        }
        Kind::Match { result: None, scrutinee, arms }
            if scrutinee.as_var().is_some_and(|var| vars[var].name == "arm" && vars[var].ty == Ty::Int)
                && let [first, second] = &arms[..]
                && first.pattern.is_spelled("0")
                && second.pattern.is_spelled("_")
                && first.guard.is_none() =>
        {
            let (mut then, mut otherwise) = (first.body.clone(), second.body.clone());
            let mut test = BinOp::Eq;
            if then.is_empty() {
                (then, otherwise, test) = (otherwise, then, BinOp::Ne);
            }
            let condition = Expr::binary(test, scrutinee.clone(), Expr::Int(0));
            *kind = Kind::If { result: None, condition, then, otherwise };
        }
        _ => {}
    }
}

fn is_back(callee: &Callee) -> bool {
    matches!(callee, Callee::Spelled { text, .. } if text.to_string().replace(' ', "").starts_with("rt::back!"))
}

/// Arithmetic takes a reference to a number as it takes the number.
fn without_conversion(operand: &mut Expr) {
    if let Expr::Op(Op::AsFloat | Op::AsInteger, inner) = operand {
        *operand = inner.swap_remove(0);
    }
}

fn expression(vars: &Vars, expr: &mut Expr) {
    let code = |text, holes| Expr::pure(text, holes, Span::call_site());
    match expr {
        Expr::Float(zero, _) if *zero == 0.0 => *zero = 0.0,
        Expr::Binary(op @ BinOp::Add, _, right) if is_negated(right) => {
            *op = BinOp::Sub;
            drop_negation(right);
        }
        Expr::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Div, left, right)
            // A generic float has no operators for references.
            if ![&**left, &**right].iter().any(|it| is_generic(vars, it)) =>
        {
            [left, right].into_iter().for_each(|operand| without_conversion(operand));
        }
        Expr::Op(Op::AsFloat | Op::AsInteger, operands) if is_item(&operands[0]) => *expr = operands.swap_remove(0),
        Expr::Op(Op::ShownPullBack, operands) => operands.iter_mut().for_each(calls::shorten_slot),
        Expr::Op(Op::Shorter, operands) => *expr = code(quote!(usize::min(__0, __1)), std::mem::take(operands)),
        Expr::Op(Op::SaturatingSub, operands) if !is_untyped(&operands[0]) => {
            *expr = code(quote!(__0.saturating_sub(__1)), std::mem::take(operands));
        }
        Expr::Op(Op::Endless, _) => *expr = code(quote!(usize::MAX), Vec::new()),
        Expr::Op(Op::Next, operands) if let Expr::Borrow { place, .. } = &operands[0] => {
            *expr = Expr::effect(quote!(__0.next()), vec![Expr::Read(place.clone())], Span::call_site());
        }
        Expr::Op(Op::SequenceLen, operands) if let Expr::Borrow { place, .. } = &operands[0] => {
            *expr = Expr::Len(place.clone());
        }
        Expr::Code(it) if it.is_spelled("IntoIterator::into_iter(__0)") => {
            let is_iterator = matches!(&it.holes[0], Expr::Code(inner) if inner.text.to_string().replace(' ', "").ends_with("iter()"));
            it.text = if is_iterator { quote!(__0) } else { quote!(__0.into_iter()) };
        }
        _ => {}
    }
}

/// Whether a product starts with a minus sign.
fn is_negated(expr: &Expr) -> bool {
    match expr {
        Expr::Binary(BinOp::Mul | BinOp::Div, first, _) => is_negated(first),
        other => matches!(other, Expr::Neg(_)),
    }
}

fn drop_negation(expr: &mut Expr) {
    match expr {
        Expr::Binary(_, first, _) => drop_negation(first),
        Expr::Neg(inner) => *expr = (**inner).clone(),
        _ => {}
    }
}

fn is_generic(vars: &Vars, expr: &Expr) -> bool {
    matches!(float_kind(vars, expr), Some(FloatKind::Generic(_)))
}

/// Whether an expression is just the name of a constant.
pub fn is_item(expr: &Expr) -> bool {
    let is_constant = |path: &syn::Path| {
        path.segments.last().is_some_and(|it| !it.ident.to_string().contains(char::is_lowercase))
    };
    match expr {
        Expr::Read(Place { root: Root::Item(_), path }) => path.is_empty(),
        Expr::Code(code) if code.holes.is_empty() => {
            syn::parse2(code.text.clone()).is_ok_and(|it| is_constant(&it))
        }
        _ => false,
    }
}

/// Drops the steps that ask a known struct for itself as a variant. Tells whether any accessor is of an unknown type.
fn simplify_path(vars: &Vars, place: &mut Place) -> bool {
    let mut ty = place.root_var().map(|root| &vars[root].ty);
    let mut is_unknown = false;
    place.path.retain(|step| {
        let outer = ty.take().map(Ty::peeled);
        ty = match (step, outer) {
            (Step::Accessor(name), Some(outer))
                if outer.record().is_some_and(|it| name.strip_prefix("as_") == Some(&it.name)) =>
            {
                ty = Some(outer);
                return false;
            }
            (Step::Accessor(name), _) => {
                is_unknown |= outer.and_then(Ty::record).is_none();
                outer.and_then(|it| it.field(name))
            }
            (Step::Index(_), Some(Ty::Seq(_, element))) => Some(element),
            (Step::Deref | Step::Range(..), _) => outer,
            _ => None,
        };
        true
    });
    is_unknown
}
