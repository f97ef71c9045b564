//! Folds constants and simplifies arithmetic, in adjoint code only.
//!
//! A zero that the compiler made is symbolic: a product with it vanishes even where the other factor is
//! infinite. A zero that the user wrote is a number like any other. A sign is kept on a product's first factor.

use super::facts::detach;
use crate::ir::{BinOp, Expr, FloatKind, Op, Vars, float_kind, is_scalar, is_untyped};
use crate::syntax::written_types::is_float_type;

pub fn is_zero(expr: &Expr) -> bool {
    matches!(expr, Expr::Float(value, _) if *value == 0.0)
}

/// Simplifies `expr`, after putting in the `known` values of its leaves.
pub fn simplify(vars: &Vars, expr: &mut Expr, known: &impl Fn(&Expr) -> Option<Expr>) {
    match expr {
        Expr::Read(_) | Expr::Lit(_) | Expr::Int(_) | Expr::Float(..) => {
            if let Some(value) = known(expr) {
                *expr = value;
            }
            return;
        }
        Expr::Len(_) | Expr::Take(_) | Expr::Borrow { .. } => return,
        Expr::Op(op, operands) if op.is_method() => {
            for (position, operand) in operands.iter_mut().enumerate() {
                // rustc finds no methods on a bare literal.
                let typed = (position == 0).then(|| operand.clone());
                simplify(vars, operand, known);
                if let Some(typed) = typed.filter(|_| is_untyped(operand)) {
                    *operand = typed;
                }
            }
        }
        _ => expr.operands_mut().into_iter().for_each(|operand| simplify(vars, operand, known)),
    }
    *expr = match detach(expr) {
        Expr::Neg(inner) if inner.as_int().is_none() => negated(*inner),
        Expr::Binary(op, left, right) => binary(vars, op, *left, *right),
        Expr::Op(op @ (Op::Powi | Op::Powf), operands) => power(vars, op, operands),
        Expr::Op(op, mut operands) if op.is_careful() && is_zero(&operands[0]) => operands.remove(0),
        Expr::Op(op @ (Op::Times | Op::Over), ref operands)
            if let [Expr::Op(Op::Opposite, adjoint), slope] = &operands[..] =>
        {
            Expr::op(op, [adjoint[0].clone(), Expr::Neg(Box::new(slope.clone()))])
        }
        Expr::Select(parts) => select(*parts),
        Expr::Cast(inner, ty) => match inner.as_int().map(|value| value as f64).or(inner.as_float()) {
            Some(value) if is_exact(value) && is_float_type(&ty) && (value != 0.0 || is_zero(&inner)) => {
                Expr::Float(value, FloatKind::Concrete)
            }
            _ => Expr::Cast(inner, ty),
        },
        other => other,
    };
}

/// Whether a number means the same as an `f32` and as an `f64`.
fn is_exact(value: f64) -> bool {
    value.is_finite() && f64::from(value as f32) == value
}

pub fn is_negative(expr: &Expr) -> bool {
    match expr {
        Expr::Neg(_) => true,
        Expr::Float(value, _) => *value < 0.0,
        Expr::Binary(BinOp::Mul | BinOp::Div, left, _) => is_negative(left),
        _ => false,
    }
}

pub fn negated(expr: Expr) -> Expr {
    match expr {
        Expr::Neg(inner) => *inner,
        Expr::Float(value, kind) => Expr::Float(0.0 - value, kind),
        Expr::Binary(op @ (BinOp::Mul | BinOp::Div), left, right) => Expr::binary(op, negated(*left), *right),
        other => Expr::Neg(Box::new(other)),
    }
}

/// `left op right`, where both are simplified already.
pub fn binary(vars: &Vars, op: BinOp, left: Expr, right: Expr) -> Expr {
    if let Some(folded) = fold(op, &left, &right) {
        return folded;
    }
    if !left.is_pure() || !right.is_pure() {
        return Expr::binary(op, left, right);
    }
    match op {
        BinOp::Add | BinOp::Sub => sum(vars, op, left, right),
        BinOp::Mul => product(vars, left, right),
        BinOp::Div => quotient(vars, left, right),
        _ => Expr::binary(op, left, right),
    }
}

fn fold(op: BinOp, left: &Expr, right: &Expr) -> Option<Expr> {
    if let (Some(a), Some(b)) = (left.as_int(), right.as_int()) {
        let value = match op {
            BinOp::Add => a.checked_add(b),
            // In code that never runs the two may be unsigned, and rustc would refuse a negative literal.
            BinOp::Sub => a.checked_sub(b).filter(|_| a >= b || a < 0),
            BinOp::Mul => a.checked_mul(b),
            _ => return compare(op, a, b),
        };
        return value.map(Expr::Int);
    }
    let (a, b) = (left.as_float()?, right.as_float()?);
    let value = match op {
        _ if !is_exact(a) || !is_exact(b) => return None,
        BinOp::Add => a + b,
        BinOp::Sub => a - b,
        BinOp::Mul => a * b,
        BinOp::Div => a / b,
        _ => return compare(op, a, b),
    };
    let kind = match (left, right) {
        (Expr::Float(_, kind), _) | (_, Expr::Float(_, kind)) => kind.clone(),
        _ => FloatKind::Concrete,
    };
    // A computed zero must not pass for a symbolic one.
    (is_exact(value) && value != 0.0).then_some(Expr::Float(value, kind))
}

fn compare<T: PartialOrd>(op: BinOp, a: T, b: T) -> Option<Expr> {
    let holds = match op {
        BinOp::Eq => a == b,
        BinOp::Ne => a != b,
        BinOp::Lt => a < b,
        BinOp::Le => a <= b,
        BinOp::Gt => a > b,
        BinOp::Ge => a >= b,
        _ => return None,
    };
    Some(Expr::bool(holds))
}

/// Whether an operand can stand in for an operation on it. One that may be a reference cannot.
fn stands_alone(vars: &Vars, expr: &Expr) -> bool {
    expr.as_var().is_none_or(|var| is_scalar(vars, var))
}

fn sum(vars: &Vars, op: BinOp, left: Expr, right: Expr) -> Expr {
    let adds = op == BinOp::Add;
    if is_zero(&right) && stands_alone(vars, &left) {
        return left;
    }
    if is_zero(&left) && stands_alone(vars, &right) {
        return if adds { right } else { negated(right) };
    }
    let Some(kind) = float_kind(vars, &right) else { return Expr::binary(op, left, right) };
    if is_negative(&right) {
        return sum(vars, if adds { BinOp::Sub } else { BinOp::Add }, left, negated(right));
    }
    match (left, right) {
        (left, right) if adds && same_product(&left, &right) => doubled(vars, left, kind),
        (left, right) if !adds && is_negative(&left) && same_product(&negated(left.clone()), &right) => {
            doubled(vars, left, kind)
        }
        (Expr::Binary(inner @ (BinOp::Add | BinOp::Sub), first, last), right)
            if inner == op && same_product(&last, &right) =>
        {
            Expr::binary(op, *first, doubled(vars, right, kind))
        }
        (left, right) if adds && is_negative(&left) => Expr::binary(BinOp::Sub, right, negated(left)),
        (left, right) => Expr::binary(op, left, right),
    }
}

fn same_product(a: &Expr, b: &Expr) -> bool {
    a == b
        || matches!((a, b), (Expr::Binary(BinOp::Mul, p, q), Expr::Binary(BinOp::Mul, r, s)) if p == s && q == r)
}

/// Doubles the first factor, which products by one adjoint then share.
fn doubled(vars: &Vars, expr: Expr, kind: FloatKind) -> Expr {
    match expr {
        Expr::Binary(BinOp::Mul, left, right) => Expr::binary(BinOp::Mul, doubled(vars, *left, kind), *right),
        other => binary(vars, BinOp::Mul, Expr::Float(2.0, kind), other),
    }
}

fn product(vars: &Vars, left: Expr, right: Expr) -> Expr {
    match (left, right) {
        (zero, _) | (_, zero) if is_zero(&zero) => zero,
        (one, other) | (other, one) if one.as_float() == Some(1.0) && stands_alone(vars, &other) => other,
        (one, other) | (other, one) if one.as_float() == Some(-1.0) => negated(other),
        (left, right) if is_negative(&right) && float_kind(vars, &right).is_some() => {
            Expr::binary(BinOp::Mul, negated(left), negated(right))
        }
        (left, right) => Expr::binary(BinOp::Mul, left, right),
    }
}

fn quotient(vars: &Vars, left: Expr, right: Expr) -> Expr {
    if is_zero(&left) {
        return left;
    }
    let inverse = right.as_float().filter(|by| is_exact(*by) && is_power_of_two(*by) && is_exact(by.recip()));
    match (inverse, float_kind(vars, &right)) {
        (Some(by), Some(kind)) => product(vars, left, Expr::Float(by.recip(), kind)),
        _ => Expr::binary(BinOp::Div, left, right),
    }
}

fn is_power_of_two(value: f64) -> bool {
    value.is_normal() && value.to_bits() << 12 == 0
}

fn power(vars: &Vars, op: Op, mut operands: Vec<Expr>) -> Expr {
    if let [base, exponent] = &mut operands[..] {
        let exponent = exponent.as_float().or(exponent.as_int().map(|value| value as f64));
        if exponent == Some(1.0) && stands_alone(vars, base) {
            return detach(base);
        }
        if exponent == Some(2.0) && base.as_var().is_some() {
            return Expr::binary(BinOp::Mul, base.clone(), detach(base));
        }
    }
    Expr::Op(op, operands)
}

fn select([condition, then, otherwise]: [Expr; 3]) -> Expr {
    match condition {
        Expr::Lit(syn::Lit::Bool(holds)) if holds.value => then,
        Expr::Lit(syn::Lit::Bool(_)) => otherwise,
        _ if then == otherwise && condition.is_pure() => then,
        _ => Expr::Select(Box::new([condition, then, otherwise])),
    }
}
