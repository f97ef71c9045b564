//! Builds expressions with literal operands folded, so that `x.powi(2)` leaves no branch even unoptimised.

use crate::ir::{BinOp, Expr, FloatKind, Op};

pub fn as_bool(expr: &Expr) -> Option<bool> {
    match expr {
        Expr::Lit(syn::Lit::Bool(literal)) => Some(literal.value),
        _ => None,
    }
}

/// An `i32` is exact as an `f64`.
pub fn as_number(expr: &Expr) -> Option<f64> {
    expr.as_float().or_else(|| expr.as_int().map(|value| value as f64))
}

pub fn not(operand: Expr) -> Expr {
    as_bool(&operand).map_or_else(|| Expr::Not(Box::new(operand)), |value| Expr::bool(!value))
}

pub fn binary(op: BinOp, left: Expr, right: Expr, kind: &FloatKind) -> Expr {
    if let (Some(a), Some(b)) = (as_number(&left), as_number(&right)) {
        let number = |value: f64| {
            if left.as_int().is_some() { Expr::Int(value as i64) } else { Expr::Float(value, kind.clone()) }
        };
        match op {
            BinOp::Add => return number(a + b),
            BinOp::Sub => return number(a - b),
            BinOp::Eq => return Expr::bool(a == b),
            BinOp::Ne => return Expr::bool(a != b),
            BinOp::Lt => return Expr::bool(a < b),
            BinOp::Le => return Expr::bool(a <= b),
            BinOp::Gt => return Expr::bool(a > b),
            BinOp::Ge => return Expr::bool(a >= b),
            _ => {}
        }
    }
    match (op, as_bool(&left), as_bool(&right)) {
        (BinOp::And, Some(true), _)
        | (BinOp::And, _, Some(false))
        | (BinOp::Or, Some(false), _)
        | (BinOp::Or, _, Some(true)) => right,
        (BinOp::And | BinOp::Or, Some(_), _) | (BinOp::And | BinOp::Or, _, Some(_)) => left,
        (BinOp::Mul, ..) if right.as_float() == Some(1.0) => left,
        _ => Expr::binary(op, left, right),
    }
}

pub fn method(op: Op, mut operands: Vec<Expr>, kind: &FloatKind) -> Expr {
    match (op, operands.last().and_then(as_number)) {
        (Op::Powi | Op::Powf, Some(0.0)) => Expr::Float(1.0, kind.clone()),
        (Op::Powi | Op::Powf, Some(1.0)) => operands.swap_remove(0),
        (Op::IsNan, Some(value)) => Expr::bool(value.is_nan()),
        _ => Expr::Op(op, operands),
    }
}

pub fn float_like(like: Expr, integer: Expr, kind: &FloatKind) -> Expr {
    match integer.as_int() {
        Some(value) => Expr::Float(value as f64, kind.clone()),
        None => Expr::Op(Op::FloatLike, vec![like, integer]),
    }
}
