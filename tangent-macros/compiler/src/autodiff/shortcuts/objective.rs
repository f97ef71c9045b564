//! Lets `hvp` and `third` see that the slope along their direction is unknown.
//!
//! Its derivatives by the other inputs are then unknown too, though the side taken may not mention those inputs.

use crate::ir::{Expr, Function, Kind, Op, Role, Var, each_statement};
use quote::quote;

/// Whether a slope in it may be unknown.
pub fn may_doubt(function: &Function) -> bool {
    let mut found = false;
    each_statement(&function.body, &mut |stmt| {
        found |= matches!(stmt.kind, Kind::Call(_))
            || stmt.value().is_some_and(|it| it.expr.as_op() == Some(Op::Doubt));
    });
    found
}

/// The variable of a tangent function that holds `value`, or NaN if the function's result is NaN.
pub fn marked_value(function: &mut Function, value: Var) -> Var {
    if !may_doubt(function) {
        return value;
    }
    let (ty, span) = (function.vars[value].ty.clone(), function.vars[value].span);
    let text = quote!(rt::shortcuts::marked(
        (&&rt::shortcuts::Look(&__0)).has_nan_head_(),
        (&&rt::shortcuts::Look(&__1)).head_setter_(),
        __1,
    ));
    let marked = function.vars.add("value", Role::Named, ty, span);
    function.body.push(
        Kind::define(marked, Expr::pure(text, vec![function.result.into(), value.into()], span)).at(span),
    );
    marked
}
