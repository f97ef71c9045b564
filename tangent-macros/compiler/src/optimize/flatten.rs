//! Opens the blocks that nothing jumps out of, such as the bodies of closures that an iterator called.

use crate::ir::{Block, Expr, Kind, Stmt, Vars, each_block, is_scalar};

/// In the user's function, a block stays if closing it might drop something.
pub fn run(vars: &Vars, body: &mut Block) {
    each_block(body, &mut |block| {
        for stmt in std::mem::take(block) {
            match opened(vars, &stmt) {
                Some(statements) => block.extend(statements),
                None => block.push(stmt),
            }
        }
    });
}

fn opened(vars: &Vars, stmt: &Stmt) -> Option<Block> {
    let Kind::Scope { label, result, body } = &stmt.kind else { return None };
    let (rest, last) = match (result, body.split_last()) {
        (None, _) => (&body[..], None),
        (Some(result), Some((last, rest))) => match &last.kind {
            Kind::Yield(var, value) | Kind::Break(_, Some((var, value))) if var == result => {
                (rest, Some(Kind::Let(*result, Some(value.clone())).at(last.span)))
            }
            _ => return None,
        },
        (Some(_), None) => return None,
    };
    let is_open = |inner: &Stmt| !inner.breaks_to(*label) && !inner.escapes() && drops_nothing(vars, inner);
    let gives_number = result.is_none_or(|result| is_scalar(vars, result));
    (gives_number && rest.iter().all(is_open)).then(|| rest.iter().cloned().chain(last).collect())
}

fn drops_nothing(vars: &Vars, stmt: &Stmt) -> bool {
    match &stmt.kind {
        Kind::Item(_) | Kind::Bind { .. } | Kind::Yield(..) => false,
        Kind::Let(var, Some(value)) if vars[*var].ty.is_copy() => {
            is_scalar(vars, *var) || matches!(value.expr, Expr::Read(_) | Expr::Borrow { .. })
        }
        _ => stmt.declares().into_iter().all(|var| is_scalar(vars, var)),
    }
}

/// The backward sweep has no jumps, and the order of its drops does not show.
pub fn backward(backward: &mut Block) {
    each_block(backward, &mut |block| {
        for stmt in std::mem::take(block) {
            match stmt.kind {
                Kind::Scope { result: None, body, .. } => block.extend(body),
                _ => block.push(stmt),
            }
        }
    });
}
