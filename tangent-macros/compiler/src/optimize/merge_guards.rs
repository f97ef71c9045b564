//! Gives each chain of careful operations one test in place of one for each link.
//!
//! A zero, an infinity or a NaN in any link is still one at the end of the plain chain. So an ordinary number there is
//! the careful result too.

use crate::ir::{BinOp, Block, Expr, Op};

pub fn run(backward: &mut Block) {
    for stmt in backward {
        stmt.visit_mut(&mut |inner| inner.exprs_mut().into_iter().for_each(split));
    }
}

fn split(expr: &mut Expr) {
    let (mut plain, mut links) = (expr.clone(), 0);
    if (expr.as_op().is_some_and(Op::is_careful) || matches!(expr, Expr::Binary(..)))
        && expr.is_pure()
        && strip(&mut plain, &mut links)
        && links > 1
    {
        *expr = Expr::op(Op::OrdinaryOr, [plain, expr.clone()]);
    } else {
        expr.operands_mut().into_iter().for_each(split);
    }
}

/// Turns careful operations into plain ones. False if the expression belongs to a vector loop, which has no branches.
fn strip(expr: &mut Expr, links: &mut usize) -> bool {
    let mut is_scalar = true;
    expr.rewrite(&mut |part| {
        let Expr::Op(op, operands) = part else { return };
        *part = match (*op, &operands[..]) {
            (Op::Times, [adjoint, slope]) => Expr::binary(BinOp::Mul, adjoint.clone(), slope.clone()),
            (Op::Over, [adjoint, divisor]) => Expr::binary(BinOp::Div, adjoint.clone(), divisor.clone()),
            (Op::Opposite, [adjoint]) => Expr::Neg(Box::new(adjoint.clone())),
            (Op::AtPole | Op::UnlessUnderflow | Op::IfMoved, [adjoint, ..]) => adjoint.clone(),
            _ => return is_scalar &= !op.is_careful(),
        };
        *links += 1;
    });
    is_scalar
}
