//! The kinds of arithmetic in which a backward sweep can run.

use super::Reverse;
use crate::ir::{BinOp, Expr, FloatKind, Function, Op, Place, Value, Var, each_statement};
use crate::primitives::Contribution;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, PartialEq)]
pub enum Arithmetic {
    /// The formulas as they stand. Where a zero meets an infinity the gradient is not finite, and the caller repeats
    /// the function with care.
    Plain,
    /// With the edge rules of the runtime's `sweeps/careful.rs`.
    Careful,
    /// For `SOURCE`: the formulas as they stand, whichever of the two runs.
    Shown { may_scale: bool },
}

impl Arithmetic {
    /// Whether fused loops may run with the seed 1, and have their sums scaled later.
    pub(super) fn may_scale(self) -> bool {
        matches!(self, Arithmetic::Plain | Arithmetic::Shown { may_scale: true })
    }
}

/// The operands of roots, logarithms and divisors, whose slopes are infinite at 0, and the factors of those.
fn before_poles(function: &Function) -> BTreeSet<Var> {
    let (mut pending, mut factors) = (Vec::new(), BTreeMap::<Var, Vec<Var>>::new());
    each_statement(&function.body, &mut |stmt| {
        let Some(Value { expr, .. }) = stmt.value() else { return };
        let parts = match expr {
            Expr::Binary(BinOp::Div, dividend, divisor) => {
                pending.extend(divisor.as_var());
                Vec::from_iter(dividend.as_var())
            }
            Expr::Op(
                Op::Sqrt | Op::Cbrt | Op::Powf | Op::Recip | Op::Ln | Op::Log | Op::Log2 | Op::Log10,
                operands,
            ) => {
                return pending.extend(operands.first().and_then(Expr::as_var));
            }
            Expr::Binary(BinOp::Mul, ..) | Expr::Neg(_) | Expr::Read(_) => Vec::from_iter(expr.mentions()),
            _ => return,
        };
        if let Some(var) = stmt.declares().first().copied().or(stmt.place().and_then(Place::as_var)) {
            factors.entry(var).or_default().extend(parts);
        }
    });
    let mut found = BTreeSet::new();
    while let Some(var) = pending.pop() {
        found.insert(var);
        pending.extend(factors.remove(&var).into_iter().flatten());
    }
    found
}

/// Exponentials and powers, the products that they are factors of, and the products that lead straight to a pole.
/// Watching every product would slow each loop and record values for nothing else.
pub fn prone_to_underflow(function: &Function) -> BTreeSet<Var> {
    let mut found = BTreeSet::new();
    each_statement(&function.body, &mut |stmt| {
        let (Some(Value { expr, .. }), Some(&var)) = (stmt.value(), stmt.declares().first()) else { return };
        let is_prone = match expr {
            Expr::Op(Op::Exp | Op::Exp2 | Op::Powf | Op::Powi, _) => true,
            Expr::Binary(BinOp::Mul, left, right) if left == right => true,
            Expr::Binary(BinOp::Div, part, _) | Expr::Neg(part) => {
                part.as_var().is_some_and(|it| found.contains(&it))
            }
            Expr::Binary(BinOp::Mul, ..) | Expr::Read(_) => {
                expr.mentions().iter().any(|it| found.contains(it))
            }
            _ => false,
        };
        found.extend(is_prone.then_some(var));
    });
    &found | &before_poles(function)
}

impl Reverse<'_> {
    pub(super) fn is_careful(&self) -> bool {
        self.arithmetic == Arithmetic::Careful
    }

    /// What an adjoint starts from.
    pub(super) fn zero(&self, kind: &FloatKind) -> Expr {
        Expr::Float(if self.is_careful() { -0.0 } else { 0.0 }, kind.clone())
    }

    pub(super) fn opposite(&self, adjoint: Expr) -> Expr {
        if self.is_careful() { Expr::Op(Op::Opposite, vec![adjoint]) } else { Expr::Neg(Box::new(adjoint)) }
    }

    /// Whether anything has been added to an adjoint.
    pub(super) fn is_reached(&self, adjoint: Var, kind: &FloatKind) -> Expr {
        match self.arithmetic {
            Arithmetic::Careful => Expr::Op(Op::IsReached, vec![adjoint.into()]),
            Arithmetic::Plain | Arithmetic::Shown { .. } => Expr::binary(BinOp::Ne, adjoint, self.zero(kind)),
        }
    }

    /// What `operation` contributes to one of its operands.
    pub(super) fn with_edge_rules(
        &self,
        mut contribution: Contribution,
        result: Var,
        operation: &Expr,
        operand: Var,
    ) -> Expr {
        if !self.is_careful() {
            return contribution.expr;
        }
        contribution.underflow.take_if(|_| !self.prone_to_underflow.contains(&result));
        let is_tangent = |var: &Var| self.vars[*var].tangent_of.is_some();
        let is_product = matches!(operation, Expr::Binary(BinOp::Mul | BinOp::Div, ..));
        let direction = operation.mentions().into_iter().find(is_tangent);
        match direction.filter(|_| is_product && !is_tangent(&operand)) {
            Some(direction) => Expr::Op(Op::IfMoved, vec![contribution.careful(), direction.into()]),
            None => contribution.careful(),
        }
    }
}
