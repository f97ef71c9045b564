//! Several directions in one sweep. The statements stay the same, and each float of a tangent becomes `rt::Lanes`.
//!
//! Only std's containers have such a form, and no callee has.

use super::Forward;
use crate::ir::{BinOp, Expr, FloatKind, Function, Kind, Rule, Step};
use crate::optimize::each_statement;
use quote::quote;

/// Whether a tangent function would be valid with lanes, if its parameters are.
pub fn takes_lanes(tangent: &Function) -> bool {
    let mut fits = true;
    each_statement(&tangent.body, &mut |stmt| {
        let mut places: Vec<_> = stmt.place().into_iter().collect();
        stmt.exprs().into_iter().for_each(|expr| expr.visit(&mut |part| places.extend(part.place())));
        fits &= places.iter().flat_map(|place| &place.path).all(|step| !matches!(step, Step::Accessor(_)));
        fits &= match &stmt.kind {
            Kind::Call(_) => false,
            Kind::Let(_, Some(value)) => {
                !matches!((&value.rule, &value.expr), (Rule::Primitive, Expr::Cast(..)))
            }
            _ => true,
        };
    });
    fits
}

impl Forward {
    /// The tangent of a constant float.
    pub(super) fn zero(&self, kind: FloatKind) -> Expr {
        match &self.lanes {
            Some(float) => self.code(quote!(rt::nothing::<rt::Lanes<#float>>()), Vec::new()),
            None => Expr::Float(0.0, kind),
        }
    }

    /// A tangent's formula, for lanes. The tangent is the left operand of every product in it.
    pub(super) fn widen(&self, formula: &mut Expr) {
        match formula {
            Expr::Float(_, kind) => *formula = self.zero(kind.clone()),
            Expr::Neg(inner) | Expr::Binary(BinOp::Mul | BinOp::Div, inner, _) => self.widen(inner),
            Expr::Binary(_, left, right) => [left, right].into_iter().for_each(|term| self.widen(term)),
            Expr::Select(parts) => parts[1..].iter_mut().for_each(|side| self.widen(side)),
            Expr::Runtime(guard, operands) => {
                operands.iter_mut().filter(|_| *guard == "along").for_each(|operand| self.widen(operand));
                *formula = Expr::Method((*guard).to_owned(), std::mem::take(operands));
            }
            _ => {}
        }
    }
}
