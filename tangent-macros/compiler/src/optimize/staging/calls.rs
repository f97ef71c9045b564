//! Takes the calls that can serve a whole column out of their statements.

use crate::ir::{BinOp, Expr, Kind, Op, Place, Step, Stmt, Var, Vars};
use proc_macro2::TokenStream;
use quote::quote;

pub struct Call {
    /// The runtime's function for many arguments, or with exact math that for one.
    pub kernel: TokenStream,
    /// In a loop that runs in lanes, it has a float for each.
    pub argument: Expr,
    /// The statement, with `result` in place of the call.
    pub rest: Stmt,
}

/// Whether the stages keep every bit.
#[derive(Clone, Copy, PartialEq)]
pub enum Math {
    Exact,
    Fast,
}

fn kernel_of(op: Op, math: Math) -> Option<TokenStream> {
    Some(match op {
        // LLVM makes one call of a sine and a cosine that stay together.
        Op::Exp | Op::Ln | Op::Primitive("ln_1p") | Op::Tanh if math == Math::Exact => {
            let name = quote::format_ident!("{}", op.name());
            quote!(rt::Float::#name)
        }
        _ if math == Math::Exact => return None,
        Op::Exp => quote!(rt::vector_exp),
        Op::Ln => quote!(rt::vector_ln),
        Op::Primitive("ln_1p") => quote!(rt::vector_ln_1p),
        Op::Tanh => quote!(rt::vector_tanh),
        Op::Sin => quote!(rt::vector_sin),
        Op::Cos => quote!(rt::vector_cos),
        _ => return None,
    })
}

/// The first such call that a statement always makes.
pub fn first(stmt: &Stmt, result: Place, math: Math) -> Option<Call> {
    let mut rest = stmt.clone();
    let expr = match &mut rest.kind {
        Kind::Let(_, Some(value)) | Kind::Assign(_, value) => &mut value.expr,
        Kind::Update(_, _, expr) => expr,
        _ => return None,
    };
    let (kernel, argument) = match expr {
        Expr::Op(Op::InEachLane, operands) => {
            let [lane, inner] = &mut operands[..] else { return None };
            let (kernel, argument) = take(inner, &result.then(Step::Index(lane.clone())), math)?;
            (kernel, Expr::op(Op::InEachLane, [lane.clone(), argument]))
        }
        _ => take(expr, &result, math)?,
    };
    let written: Vec<Var> = stmt.expr_writes();
    (!argument.mentions().iter().any(|var| written.contains(var))).then_some(Call { kernel, argument, rest })
}

fn take(expr: &mut Expr, result: &Place, math: Math) -> Option<(TokenStream, Expr)> {
    let is_eager = match &*expr {
        Expr::Binary(op, ..) => !matches!(op, BinOp::And | BinOp::Or),
        Expr::Op(op, _) => op.is_arithmetic(),
        other => matches!(other, Expr::Neg(_) | Expr::Cast(..)),
    };
    if !is_eager {
        return None;
    }
    if let Some(inner) = expr.operands_mut().into_iter().find_map(|operand| take(operand, result, math)) {
        return Some(inner);
    }
    let Expr::Op(op, operands) = expr else { return None };
    let (kernel, argument) = (kernel_of(*op, math)?, operands.first().filter(|it| it.only_reads())?.clone());
    *expr = Expr::Read(result.clone());
    Some((kernel, by_value(argument)))
}

/// A method or an operator also takes a reference to a float, and a column does not.
pub fn by_value(float: Expr) -> Expr {
    if matches!(float, Expr::Read(_)) { Expr::op(Op::AsFloat, [float]) } else { float }
}

/// The same statement, in which a `let` with a type for each lane is spelled as one without.
pub fn without_lane_types(vars: &Vars, stmt: &Stmt) -> Option<Stmt> {
    let Kind::Let(var, Some(value)) = &stmt.kind else { return None };
    let Expr::Code(code) = &value.expr else { return None };
    let is_laned =
        matches!(&code.holes[..], [lane, _] if lane.as_var().is_some_and(|it| vars[it].is_bound_by_op));
    is_laned.then(|| Kind::define(*var, Expr::Op(Op::InEachLane, code.holes.clone())).at(stmt.span))
}
