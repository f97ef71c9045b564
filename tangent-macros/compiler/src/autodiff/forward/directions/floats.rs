//! The faster layout, for a function that calls nothing and holds floats only in std's containers: each float of a
//! tangent becomes `rt::Directions`. An element's directions then lie together, and the statements stay as they are.

use super::Widening;
use crate::ir::{Expr, Function, Kind, Op, Rule, Step, Value};

/// False if the tangent function does not qualify. It is then of no use.
pub fn widen_floats(function: &mut Function) -> bool {
    let (widening, mut fits) = (Widening { vars: &function.vars, nth: function.result }, true);
    for stmt in &mut function.body {
        stmt.visit_mut(&mut |inner| {
            let mut places: Vec<_> = inner.place().into_iter().collect();
            inner.exprs().into_iter().for_each(|expr| expr.visit(&mut |part| places.extend(part.place())));
            fits &= places
                .iter()
                .flat_map(|place| &place.path)
                .all(|step| !matches!(step, Step::Accessor(name) if name != "as_Ok"));
            fits &= !inner.declares().into_iter().any(|var| widening.vars[var].holds_error);
            let is_tangent =
                inner.declares().into_iter().chain(inner.writes()).any(|var| widening.is_tangent(var));
            match &mut inner.kind {
                Kind::Call(_) => fits = false,
                Kind::Let(_, Some(Value { expr, rule })) | Kind::Assign(_, Value { expr, rule })
                    if is_tangent && (matches!(rule, Rule::Primitive) || matches!(expr, Expr::Float(..))) =>
                {
                    fits &= widening.formula(expr).map(|formula| *expr = formula).is_some();
                }
                _ => {}
            }
            for expr in inner.exprs_mut() {
                expr.rewrite(&mut |part| {
                    if part.as_op() == Some(Op::TangentType) {
                        *part = Expr::op(Op::Widened, [part.clone()]);
                    }
                });
            }
        });
    }
    fits
}
