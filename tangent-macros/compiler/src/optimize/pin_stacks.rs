//! Keeps the stacks of a very long function in memory.
//!
//! LLVM otherwise turns each into three values that live through both sweeps, and its register allocator takes time in the
//! product of those values and the function's blocks. So many would be spilled anyway.

use crate::ir::{Block, Expr, Kind, Op, Stmt, Var};

/// A function of 200 lines, mostly loops, has about 30.
const MAX_IN_REGISTERS: usize = 48;

fn declared_stack(stmt: &Stmt) -> Option<Var> {
    let Kind::Let(stack, Some(value)) = &stmt.kind else { return None };
    matches!(value.expr, Expr::Op(Op::NewStack | Op::NewReservedStack, _)).then_some(*stack)
}

/// Whether the forward sweep has that many.
pub fn run(forward: &mut Block) -> bool {
    if forward.iter().filter_map(declared_stack).count() <= MAX_IN_REGISTERS {
        return false;
    }
    for stmt in std::mem::take(forward) {
        let pin =
            declared_stack(&stmt).map(|stack| Kind::Do(Expr::op(Op::Pin, [stack.into()])).at(stmt.span));
        forward.extend([stmt].into_iter().chain(pin));
    }
    true
}
