//! Drops the tests by which a `zip` pulls exactly as many items as std's does, where one more pull changes nothing.

use super::{definition, rewrite};
use crate::analysis::effects::has_unknown_call;
use crate::ir::{Block, Callee, Expr, Kind, Op, Role, Var, Vars, each_statement};
use crate::syntax::tokens::is_punct;
use proc_macro2::TokenTree;
use std::collections::BTreeSet;

pub fn without_limits(vars: &Vars, body: &mut Block) {
    let (mut limits, mut iterators) = (Vec::new(), BTreeSet::new());
    each_statement(body, &mut |stmt| {
        if let Some((var, Expr::Op(Op::Limit, operands))) = definition(stmt) {
            limits.push(var);
            iterators.extend(operands[0].mentions());
        }
    });
    if limits.is_empty() || has_effects(vars, body, &iterators) {
        return;
    }
    let is_limit = |expr: &Expr| expr.as_var().is_some_and(|var| limits.contains(&var));
    rewrite(body, &mut |expr| match expr {
        Expr::Op(Op::Limit, _) => *expr = Expr::op(Op::Endless, []),
        Expr::Op(Op::Shorter, operands) if is_limit(&operands[1]) => *expr = operands.swap_remove(0),
        Expr::Code(code) if code.is_spelled("Iterator::take(__0, __1)") && is_limit(&code.holes[1]) => {
            *expr = code.holes.swap_remove(0);
        }
        _ => {}
    });
}

/// Whether making an item may have an effect: in an opaque iterator, or before one is asked.
fn has_effects(vars: &Vars, body: &Block, iterators: &BTreeSet<Var>) -> bool {
    let is_users = |var: &Var| vars[*var].role != Role::Temporary && vars.may_change(*var);
    let mut found = false;
    each_statement(body, &mut |stmt| {
        if definition(stmt).is_some_and(|(var, _)| iterators.contains(&var)) {
            found |= stmt.mentions().iter().any(is_users);
            stmt.exprs()
                .into_iter()
                .for_each(|expr| expr.visit(&mut |part| found |= may_act_later(vars, part)));
        }
        for block in stmt.blocks() {
            let pulls = |it: &_| definition(it).is_some_and(|(_, value)| value.as_op() == Some(Op::Next));
            let before = &block[..block.iter().rposition(pulls).unwrap_or(0)];
            each_statement(before, &mut |inner| {
                let is_call =
                    matches!(&inner.kind, Kind::Call(call) if !matches!(call.callee, Callee::Operator(_)));
                found |= is_call
                    || inner.writes().iter().any(is_users)
                    || inner.exprs().into_iter().any(|it| has_unknown_call(vars, it));
            });
        }
    });
    found
}

/// Whether it is opaque code that hands a closure on, and calls something that the compiler does not know.
fn may_act_later(vars: &Vars, expr: &Expr) -> bool {
    let Expr::Code(code) = expr else { return false };
    let has_closure = |token| matches!(token, TokenTree::Group(it) if it.stream().into_iter().any(|it| is_punct(Some(&it), '|')));
    code.text.clone().into_iter().any(has_closure) && has_unknown_call(vars, expr)
}
