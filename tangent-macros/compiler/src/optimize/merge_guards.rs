//! Gives each chain of careful operations one test in place of one for each link.
//!
//! A zero, an infinity or a NaN in any link is still one at the end of the plain chain. So an ordinary number there is
//! the careful result too.

use crate::ir::{BinOp, Block, Expr};
use quote::quote;

pub fn run(backward: &mut Block) {
    for stmt in backward {
        stmt.visit_mut(&mut |inner| {
            let span = inner.span;
            inner.exprs_mut().into_iter().for_each(|expr| split(expr, span));
        });
    }
}

fn split(expr: &mut Expr, span: proc_macro2::Span) {
    let (mut plain, mut links) = (expr.clone(), 0);
    if matches!(expr, Expr::Runtime(..) | Expr::Binary(..))
        && expr.is_pure()
        && strip(&mut plain, &mut links)
        && links > 1
    {
        let text = quote!(match __0 {
            plain if rt::is_ordinary(plain) => plain,
            _ => __1,
        });
        *expr = Expr::pure(text, vec![plain, expr.clone()], span);
    } else {
        expr.operands_mut().into_iter().for_each(|operand| split(operand, span));
    }
}

/// Turns careful operations into plain ones. False if the expression belongs to a vector loop, which has no branches.
fn strip(expr: &mut Expr, links: &mut usize) -> bool {
    let mut is_scalar = true;
    expr.rewrite(&mut |part| {
        let Expr::Runtime(name, operands) = part else { return };
        *part = match (*name, &operands[..]) {
            ("times", [adjoint, slope]) => Expr::binary(BinOp::Mul, adjoint.clone(), slope.clone()),
            ("over", [adjoint, divisor]) => Expr::binary(BinOp::Div, adjoint.clone(), divisor.clone()),
            ("opposite", [adjoint]) => Expr::Neg(Box::new(adjoint.clone())),
            ("at_pole" | "unless_underflow" | "if_moved", [adjoint, ..]) => adjoint.clone(),
            _ => return is_scalar &= !crate::primitives::CAREFUL.contains(name),
        };
        *links += 1;
    });
    is_scalar
}
