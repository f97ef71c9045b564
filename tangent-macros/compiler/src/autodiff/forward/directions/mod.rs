//! Several directions in one sweep. Each tangent variable becomes `rt::Directions`, which holds one of its old type for
//! each direction, and each statement about tangents runs once in every direction. So it compiles if the old one does.
//!
//! The user's statements and calls still run once. A callee that has no such function gives `None`, and the caller
//! then returns `None` too, for the driver to start over with single directions.

mod calls;
mod floats;

use crate::ir::{
    BinOp, Expr, Function, Kind, Op, Place, Rule, SeqKind, Step, Stmt, Ty, Var, Vars, each_statement,
};
pub use calls::SEVERAL_ROLE;
pub use floats::widen_floats;
use proc_macro2::Span;
use quote::quote;

/// A longer function with one scalar output is likely an objective, whose Jacobian comes from reverse mode.
const MAX_SCALAR_STATEMENTS: usize = 50;

/// Whether a function can carry several directions, and is worth the time that rustc takes to check that version.
pub fn takes_directions(function: &Function, is_scalar: bool) -> bool {
    let (mut fits, mut statements) = (function.choices.is_empty(), 0);
    each_statement(&function.body, &mut |stmt| {
        statements += 1;
        fits &= if let Kind::Call(call) = &stmt.kind { calls::fits(&function.vars, call) } else { true };
    });
    fits && (!is_scalar || statements <= MAX_SCALAR_STATEMENTS)
}

/// Finishes a tangent function from [`super::Outlet::Directions`]. Its calls come out spelled.
pub fn widen(function: &mut Function) {
    let span = function.vars[function.result].span;
    let nth = function.vars.bound_by_op("nth", span);
    let widening = Widening { vars: &function.vars, nth };
    function.body.iter_mut().for_each(|stmt| stmt.visit_mut(&mut |inner| widening.statement(inner)));
}

struct Widening<'a> {
    vars: &'a Vars,
    nth: Var,
}

fn hidden(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

impl Widening<'_> {
    fn is_tangent(&self, var: Var) -> bool {
        self.vars[var].tangent_of.is_some()
    }

    fn has_tangent(&self, expr: &Expr) -> bool {
        expr.mentions().into_iter().any(|var| self.is_tangent(var))
    }

    fn statement(&self, stmt: &mut Stmt) {
        let span = stmt.span;
        let whole = |place: &Place| place.as_var().filter(|&var| self.is_tangent(var));
        match &mut stmt.kind {
            Kind::Call(call) => calls::widen(self, call, span),
            Kind::Let(var, Some(value)) if self.is_tangent(*var) => {
                let formula =
                    matches!(value.rule, Rule::Primitive).then(|| self.formula(&value.expr)).flatten();
                value.expr = formula.unwrap_or_else(|| self.value(*var, &value.expr));
            }
            Kind::Assign(place, value) if let Some(var) = whole(place) => {
                value.expr = self.value(var, &value.expr)
            }
            Kind::Update(place, ..) if whole(place).is_some() => {}
            Kind::Assign(place, crate::ir::Value { expr, .. }) | Kind::Update(place, _, expr)
                if self.has_tangent(&Expr::Read(place.clone())) =>
            {
                let holes = vec![Expr::Read(place.clone()), expr.clone()];
                let text = match stmt.kind {
                    Kind::Update(_, BinOp::Add, _) => quote!(__0 += __1),
                    Kind::Update(..) => quote!(__0 -= __1),
                    _ => quote!(__0 = __1),
                };
                stmt.kind = Kind::Do(self.in_each_direction(&Expr::effect(text, holes, span)));
            }
            Kind::Do(expr @ Expr::Op(Op::HasType, _)) => self.select(expr, &Expr::Int(0)),
            Kind::Do(expr) if self.has_tangent(expr) => *expr = self.in_each_direction(expr),
            _ => {}
        }
    }

    /// Makes an expression see one direction of each tangent.
    fn select(&self, expr: &mut Expr, nth: &Expr) {
        expr.rewrite(&mut |part| {
            if let Some(place) = part.place_mut()
                && place.root_var().is_some_and(|root| self.is_tangent(root))
            {
                place.path.splice(0..0, [Step::field(0), Step::Index(nth.clone())]);
            }
        });
    }

    fn in_each_direction(&self, expr: &Expr) -> Expr {
        let mut expr = expr.clone();
        self.select(&mut expr, &self.nth.into());
        Expr::op(Op::PerDirection, [self.nth.into(), expr])
    }

    /// All directions of the value of a tangent variable.
    fn value(&self, tangent: Var, expr: &Expr) -> Expr {
        let is_vec =
            |&var: &Var| matches!(self.vars[var].ty, Ty::Seq(SeqKind::Vec, _)) && !self.vars[var].guessed;
        match self.vars[tangent].tangent_of.filter(is_vec) {
            _ if expr.as_var().is_some() => expr.clone(),
            _ if self.has_tangent(expr) => self.in_each_direction(expr),
            Some(of) if expr.as_op() == Some(Op::Zero) => {
                Expr::Op(Op::Roomy, vec![expr.clone(), Expr::Len(of.into())])
            }
            _ => Expr::Op(Op::Splat, vec![expr.clone()]),
        }
    }

    /// A primitive's tangent in the arithmetic of directions, which computes each partial derivative once.
    fn formula(&self, formula: &Expr) -> Option<Expr> {
        Some(match formula {
            Expr::Read(_) if self.has_tangent(formula) => formula.clone(),
            Expr::Float(..) => Expr::Op(Op::Splat, vec![formula.clone()]),
            Expr::Neg(inner) => Expr::Neg(Box::new(self.formula(inner)?)),
            Expr::Binary(op @ (BinOp::Add | BinOp::Sub), left, right) => {
                Expr::binary(*op, self.formula(left)?, self.formula(right)?)
            }
            Expr::Binary(op @ (BinOp::Mul | BinOp::Div), left, right) if !self.has_tangent(right) => {
                Expr::binary(*op, self.formula(left)?, (**right).clone())
            }
            Expr::Select(parts) => {
                Expr::Select(Box::new([parts[0].clone(), self.formula(&parts[1])?, self.formula(&parts[2])?]))
            }
            Expr::Op(op @ (Op::Along | Op::AlongPole), operands) => {
                let directions = operands[..2].iter().map(|it| self.formula(it));
                let all = directions.chain(operands[2..].iter().cloned().map(Some));
                Expr::Op(
                    if *op == Op::Along { Op::AlongDirections } else { Op::AlongPoleDirections },
                    all.collect::<Option<_>>()?,
                )
            }
            _ => return None,
        })
    }
}
