//! The tangents of primitives. A template is linear in `d[y]`, so an operand's tangent can stand in its place.

use super::Forward;
use super::places::TangentPlace;
use crate::ir::{BinOp, Block, Expr, Op, Rule, Ty, Value, Var};
use crate::primitives::{self, Contribution};

impl Forward {
    /// The tangent's expression is a whole tree, until [`super::flatten`] takes it apart.
    pub(super) fn primitive(&mut self, result: Var, expr: &Expr, block: &mut Block) {
        self.computed.insert(result);
        let tangent = match expr {
            Expr::Cast(operand, ty) => {
                self.cast_source(operand, block).map(|it| Expr::Cast(Box::new(it.into()), ty.clone()))
            }
            _ => self.chain_rule(result, expr, block),
        };
        match tangent {
            Some(expr) => _ = self.define(result, Value { expr, rule: Rule::Primitive }, false, block),
            None => self.declare(result, &[], false, block),
        }
        self.check_finite(result, &result.into(), block);
    }

    /// With the option `check_finite`, tests the tangent of an output of what gave `result`.
    pub(super) fn check_finite(&mut self, result: Var, output: &crate::ir::Place, block: &mut Block) {
        let Some(&site) = self.vars.sites.get(&result) else { return };
        let Some(d_place) = self.tangent_place(output) else { return };
        // The other loans are of slices that the function does not write.
        if self.loan(&d_place).is_none_or(|loan| loan == super::places::Loan::Whole) {
            let derivative = Expr::borrow(d_place.is_lazy, d_place.place);
            block.push(self.at(crate::autodiff::finite::check(site, derivative, None, self.span)));
        }
    }

    /// The operand may turn out to be an integer, whose tangent cannot be cast.
    fn cast_source(&mut self, operand: &Expr, block: &mut Block) -> Option<Var> {
        let source = self.tangent_place(operand.place()?)?;
        if source.ty.is_float() {
            return Some(self.settled(&source, block));
        }
        let float = self.if_present(&source, Expr::op(Op::Castable, [self.access(&source)]), Op::Nothing);
        self.hold(&source, Ty::Unknown, source.copied(float), block).place.as_var()
    }

    fn chain_rule(&mut self, result: Var, expr: &Expr, block: &mut Block) -> Option<Expr> {
        let (template, ty) = (primitives::template_in(&self.vars, expr)?, self.vars[result].ty.clone());
        let (kind, statement) = (ty.float_kind()?, block.len() - 1);
        let mut operands: Vec<Expr> = expr.operands().into_iter().cloned().collect();
        let mut direction = |operand: &Expr| {
            let varying = operand.as_var().filter(|&var| self.vars[var].varying)?;
            let source = TangentPlace { ty: ty.clone(), ..self.tangent_place(&varying.into())? };
            Some(self.settled(&source, block))
        };
        let directions: Vec<Option<Var>> = operands.iter().map(&mut direction).collect();
        let mut terms = Vec::new();
        if self.is_differentiated_again {
            terms = self.take_sides(statement, &directions, &mut operands, block);
        }
        for (at, direction) in directions.into_iter().enumerate().rev() {
            let Some(direction) = direction else { continue };
            let mut contributions = template.splice(kind, result.into(), &operands, direction.into());
            let Some(contribution) = contributions.get_mut(at).and_then(Option::take) else { continue };
            terms.insert(0, guarded(direction, contribution, &operands[at], result));
        }
        // A square.
        if let [first, second] = &terms[..]
            && first == second
        {
            return Some(Expr::binary(BinOp::Mul, first.clone(), Expr::Float(2.0, kind.clone())));
        }
        terms.into_iter().reduce(|sum, term| match term {
            Expr::Neg(term) => Expr::binary(BinOp::Sub, sum, *term),
            term => Expr::binary(BinOp::Add, sum, term),
        })
    }
}

/// A term with the edge rules of the runtime's `along`.
fn guarded(
    direction: Var,
    Contribution { expr, finite, pole, .. }: Contribution,
    operand: &Expr,
    result: Var,
) -> Expr {
    if finite {
        return expr;
    }
    let op = if pole.is_some() { Op::AlongPole } else { Op::Along };
    Expr::Op(op, [direction.into(), expr, operand.clone(), result.into()].into_iter().chain(pole).collect())
}
