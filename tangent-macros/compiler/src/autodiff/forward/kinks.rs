//! Kinks at order 2 and up, where a primitive takes the side that the direction points to. Its value and its tangent
//! then follow one smooth branch, so that `x.abs().powi(2)` has the curvature 2.

use super::Forward;
use crate::ir::{BinOp, Block, Expr, Kind, Op, Role, Stmt, Ty, Value, Var};
use crate::primitives;

impl Forward {
    /// Gives leans to the primitive that `block[at]` declares, and to its `operands`. The result is what its tangent
    /// gains: zeros, whose own derivatives are NaN where no side can be chosen.
    pub(super) fn take_sides(
        &mut self,
        at: usize,
        directions: &[Option<Var>],
        operands: &mut Vec<Expr>,
        block: &mut Block,
    ) -> Vec<Expr> {
        let Stmt { kind: Kind::Let(result, Some(Value { expr, .. })), .. } = &block[at] else {
            return Vec::new();
        };
        let (Some(op), Some(template)) = (expr.as_op(), primitives::template_of(expr)) else {
            return Vec::new();
        };
        let (result, ty, kinks) = (*result, self.vars[*result].ty.clone(), &template.kinks);
        let Some(zero) = ty.float_kind().map(|kind| Expr::Float(0.0, kind.clone())) else {
            return Vec::new();
        };
        let equal = |left: Expr, right: &Expr| Expr::binary(BinOp::Eq, left, right.clone());
        let unsmooth = |tangent: Expr, is_on_kink: Expr| Expr::Op(Op::Unsmooth, vec![tangent, is_on_kink]);
        if template.is_norm {
            // At the tip it depends on the operand's tangent, and on the operand if that moves.
            let term = |(operand, direction): (&Expr, &Option<Var>)| {
                let both = Expr::binary(
                    BinOp::Add,
                    (*direction)?,
                    Expr::binary(BinOp::Mul, (*direction)?, operand.clone()),
                );
                Some(unsmooth(both, equal(result.into(), &zero)))
            };
            return operands.iter().zip(directions).filter_map(term).collect();
        }
        let Some(arity) = kinks.last().map(|(_, last)| last.unwrap_or(0) + 1) else { return Vec::new() };

        let (mut statement, mut terms) = (block.remove(at), Vec::new());
        operands.resize(arity + kinks.len(), zero.clone());
        for (kink, &(first, second)) in kinks.iter().enumerate() {
            let gap = match (directions[first], second.and_then(|at| directions[at])) {
                _ if operands[arity + kink].as_float().is_some_and(|lean| lean != 0.0) => continue,
                (Some(first), Some(second)) => Expr::binary(BinOp::Sub, first, second),
                (Some(first), None) => first.into(),
                (None, Some(second)) => Expr::Neg(Box::new(second.into())),
                (None, None) => continue,
            };
            // A test in the function, or an earlier direction, may have chosen already.
            let chosen = match operands[arity + kink].clone() {
                earlier if earlier == zero => gap.clone(),
                earlier => Expr::Select(Box::new([equal(earlier.clone(), &zero), gap.clone(), earlier])),
            };
            let lean = self.constant("lean", ty.clone(), chosen, block);
            let is_tie = equal(operands[first].clone(), second.map_or(&zero, |at| &operands[at]));
            let mut is_on_kink = Expr::binary(BinOp::And, is_tie.clone(), equal(lean.into(), &zero));
            // Operands that are equal and move alike may be copies of one value, as in a running maximum.
            let is_computed =
                |at: usize| operands[at].as_var().is_some_and(|var| self.computed.contains(&var));
            if let (Some(direction), Some(second)) =
                (directions[first], second.filter(|&at| directions[at].is_some()))
                && !(is_computed(first) && is_computed(second) && operands[first] != operands[second])
            {
                is_on_kink = Expr::binary(BinOp::And, is_on_kink, equal(direction.into(), &zero));
            }
            terms.push(unsmooth(gap, if self.marks_ties { is_tie } else { is_on_kink }));
            operands[arity + kink] = lean.into();
        }
        if let Kind::Let(_, Some(value)) = &mut statement.kind {
            value.expr = Expr::Op(Op::Leaning(op.name()), operands.clone());
        }
        block.push(statement);
        terms
    }

    fn constant(&mut self, name: &str, ty: Ty, value: Expr, block: &mut Block) -> Var {
        let var = self.vars.add(name, Role::Temporary, ty, self.span);
        block.push(self.at(Kind::define(var, value)));
        var
    }
}
