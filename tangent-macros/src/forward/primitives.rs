//! The tangents of primitives. A template is linear in `d[y]`, so an operand's tangent can stand in its place.

use super::Forward;
use crate::ir::{BinOp, Block, Expr, Rule, Ty, Value, Var};
use crate::reverse::template_name;
use crate::templates::{self, Contribution};
use quote::quote;

impl Forward {
    /// The tangent's expression is a whole tree, until [`super::flatten`] takes it apart.
    pub(super) fn primitive(&mut self, result: Var, expr: &Expr, block: &mut Block) {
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
        let Some(spot) = self.spot(output) else { return };
        // The other loans are of slices that the function does not write.
        if self.loan(&spot).is_none_or(|loan| loan == super::spots::Loan::Whole) {
            let derivative = Expr::borrow(spot.is_lazy, spot.place);
            block.push(self.at(crate::finite::check(site, derivative, None, self.span)));
        }
    }

    /// The operand may turn out to be an integer, whose tangent cannot be cast.
    fn cast_source(&mut self, operand: &Expr, block: &mut Block) -> Option<Var> {
        let source = self.spot(operand.place()?)?;
        if source.ty.is_float() {
            return Some(self.settled(&source, block));
        }
        let float = self.if_present(
            &source,
            self.code(quote!(rt::castable(__0)), vec![self.access(&source)]),
            "nothing",
        );
        self.hold(&source, Ty::Unknown, source.copied(float), block).place.as_var()
    }

    fn chain_rule(&mut self, result: Var, expr: &Expr, block: &mut Block) -> Option<Expr> {
        let (template, ty) = (templates::lookup(template_name(expr))?, self.vars[result].ty.clone());
        let operands: Vec<Expr> = expr.operands().into_iter().cloned().collect();
        let mut terms: Vec<Expr> = Vec::new();
        for (at, operand) in operands.iter().enumerate() {
            let varying = operand.as_var().filter(|&var| self.vars[var].varying);
            let Some(mut source) = varying.and_then(|var| self.spot(&var.into())) else { continue };
            source.ty = ty.clone();
            let direction = self.settled(&source, block);
            let mut contributions =
                template.splice(ty.float_kind()?, result.into(), &operands, direction.into());
            terms.extend(
                contributions.get_mut(at)?.take().map(|contribution| guarded(direction, contribution)),
            );
        }
        // A square.
        if let [first, second] = &terms[..]
            && first == second
        {
            return Some(Expr::binary(BinOp::Mul, first.clone(), Expr::Float(2.0, ty.float_kind()?.clone())));
        }
        terms.into_iter().reduce(|sum, term| match term {
            Expr::Neg(term) => Expr::binary(BinOp::Sub, sum, *term),
            term => Expr::binary(BinOp::Add, sum, term),
        })
    }
}

/// An operand that does not move contributes exactly 0, even where its partial derivative is infinite.
fn guarded(direction: Var, Contribution { expr, finite, .. }: Contribution) -> Expr {
    match expr {
        _ if finite => expr,
        Expr::Binary(BinOp::Mul, left, partial) if left.as_var() == Some(direction) => {
            Expr::Runtime("times", vec![*left, *partial])
        }
        _ => Expr::Runtime("along", vec![direction.into(), expr]),
    }
}
