//! Spells a contribution in the careful arithmetic of the runtime's `sweeps/careful.rs`.

use super::Contribution;
use crate::ir::{BinOp, Expr, Op};

impl Contribution {
    pub fn careful(&self) -> Expr {
        self.signed(&self.expr, false)
    }

    fn signed(&self, formula: &Expr, negate: bool) -> Expr {
        match formula {
            Expr::Select(parts) => {
                let [then, otherwise] = [&parts[1], &parts[2]].map(|side| self.signed(side, negate));
                Expr::Select(Box::new([parts[0].clone(), then, otherwise]))
            }
            Expr::Float(0.0, kind) => Expr::Float(-0.0, kind.clone()),
            _ => match self.unsigned(formula) {
                (expr, is_negated) if is_negated == negate => expr,
                (expr, _) => Expr::Op(Op::Opposite, vec![expr]),
            },
        }
    }

    /// The seed is the first factor of every formula. The flag says that a minus sign is still due: a slope can take
    /// it, where an adjoint's own zero would change its meaning.
    fn unsigned(&self, formula: &Expr) -> (Expr, bool) {
        match formula {
            Expr::Neg(inner) => {
                let (expr, is_negated) = self.unsigned(inner);
                (expr, !is_negated)
            }
            Expr::Binary(op @ (BinOp::Mul | BinOp::Div), left, right) => {
                let (left, is_negated) = self.unsigned(left);
                let right = (**right).clone();
                if right.as_float().is_some_and(|by| by > 0.0 && (by as f32).is_normal()) {
                    return (Expr::binary(*op, left, right), is_negated);
                }
                let slope = if is_negated { Expr::Neg(Box::new(right)) } else { right };
                (Expr::Op(if *op == BinOp::Mul { Op::Times } else { Op::Over }, vec![left, slope]), false)
            }
            seed => {
                let mut seed = seed.clone();
                if let Some([operand, result]) = self.underflow.clone() {
                    seed = Expr::Op(Op::UnlessUnderflow, vec![seed, operand, result]);
                }
                if let Some(is_pole) = self.pole.clone() {
                    seed = Expr::Op(Op::AtPole, vec![seed, is_pole]);
                }
                (seed, false)
            }
        }
    }
}
