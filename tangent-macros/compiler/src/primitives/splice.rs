//! Fills a template with a call site's operands.

use super::{Argument, Contribution, Template, Term, fold};
use crate::ir::{BinOp, Expr, FloatKind, Op};

/// Stands for `d[y]` until the formula has been classified, since the real one may look like any operand.
const SEED: Expr = Expr::Op(Op::Seed, Vec::new());

impl Template {
    /// One entry for each of the template's arguments: `None` where the derivative is zero or there is none.
    /// Any further `arguments` are leans. All are `None` if there are too few, a call that rustc rejects.
    pub fn splice(
        &self,
        kind: &FloatKind,
        result: Expr,
        arguments: &[Expr],
        d_result: Expr,
    ) -> Vec<Option<Contribution>> {
        let (arguments, leans) = arguments.split_at(self.arity().min(arguments.len()));
        let site = Site { kind, result, arguments, leans };
        let contribution = |(at, argument): (usize, &Argument)| {
            let mut expr = site.fill(argument.formula.as_ref().filter(|_| arguments.len() == self.arity())?);
            let pole =
                argument.pole.as_ref().map(|it| site.fill(it)).filter(|it| fold::as_bool(it) != Some(false));
            let underflow = argument.underflow.as_ref().map(|it| [arguments[at].clone(), site.fill(it)]);
            let finite = is_finite(&expr);
            if is_zero(&expr) {
                return None;
            }
            expr.rewrite(&mut |part| {
                if *part == SEED {
                    *part = d_result.clone();
                }
            });
            Some(Contribution { expr, finite, pole, underflow })
        };
        self.arguments.iter().enumerate().map(contribution).collect()
    }
}

struct Site<'a> {
    kind: &'a FloatKind,
    result: Expr,
    arguments: &'a [Expr],
    leans: &'a [Expr],
}

impl Site<'_> {
    fn fill(&self, term: &Term) -> Expr {
        match term {
            Term::Result => self.result.clone(),
            Term::Argument(at) => self.arguments[*at].clone(),
            Term::Seed => SEED,
            Term::Lean(kink) => self.leans.get(*kink).cloned().unwrap_or(Expr::Float(0.0, self.kind.clone())),
            Term::Float(value) => Expr::Float(*value, self.kind.clone()),
            Term::Int(value) => Expr::Int(*value),
            Term::Neg(inner) => Expr::Neg(Box::new(self.fill(inner))),
            Term::Not(inner) => fold::not(self.fill(inner)),
            Term::Binary(op, parts) => {
                fold::binary(*op, self.fill(&parts[0]), self.fill(&parts[1]), self.kind)
            }
            Term::Op(op, operands) => {
                fold::method(*op, operands.iter().map(|operand| self.fill(operand)).collect(), self.kind)
            }
            Term::Select(parts) => {
                let [condition, then, otherwise] = &**parts;
                let condition = self.fill(condition);
                match fold::as_bool(&condition) {
                    Some(holds) => self.fill(if holds { then } else { otherwise }),
                    None => Expr::Select(Box::new([condition, self.fill(then), self.fill(otherwise)])),
                }
            }
            Term::FloatLike(parts) => fold::float_like(self.fill(&parts[0]), self.fill(&parts[1]), self.kind),
            Term::IsLiteral(inner) => Expr::bool(fold::as_number(&self.fill(inner)).is_some()),
        }
    }
}

fn is_zero(expr: &Expr) -> bool {
    expr.as_float() == Some(0.0)
}

fn is_finite(expr: &Expr) -> bool {
    match expr {
        Expr::Neg(inner) => is_finite(inner),
        Expr::Select(parts) => parts[1..].iter().all(is_finite),
        Expr::Binary(BinOp::Mul, left, right) => {
            is_finite(left) && right.as_float().is_some_and(f64::is_finite)
        }
        Expr::Binary(BinOp::Div, left, right) => {
            is_finite(left) && right.as_float().is_some_and(f64::is_normal)
        }
        _ => *expr == SEED || is_zero(expr),
    }
}
