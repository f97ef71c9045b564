//! The primitives that have a kink, and how one is told which side of it to take.

use crate::ir::Expr;

/// The pairs of operands at whose tie a primitive has a kink. `None` stands for 0.
pub fn kinks(name: &str) -> &'static [(usize, Option<usize>)] {
    match name {
        "abs" => &[(0, None)],
        "max" | "min" | "abs_sub" => &[(0, Some(1))],
        "clamp" => &[(0, Some(1)), (0, Some(2))],
        _ => &[],
    }
}

/// Whether it has a cone's tip where its result is 0, which has no sides.
pub fn is_norm(name: &str) -> bool {
    name == "hypot"
}

/// The primitive with one more operand for each kink, which its template reads as `lean(k)`.
pub fn leaning(name: &str, operands: Vec<Expr>) -> Expr {
    let name = match name {
        "abs" => "leaning_abs",
        "max" => "leaning_max",
        "min" => "leaning_min",
        "abs_sub" => "leaning_abs_sub",
        _ => "leaning_clamp",
    };
    Expr::Runtime(name, operands)
}
