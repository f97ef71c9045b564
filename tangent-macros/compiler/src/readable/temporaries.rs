//! Puts back the temporaries that the optimiser leaves: constants, lengths, and values that the next statement uses.

use super::{definition, mention_counts, remove, rewrite};
use crate::ir::{
    Block, Expr, Kind, Op, Role, Step, Stmt, Ty, Var, Vars, each_block, each_statement, is_primal, is_scalar,
    is_untyped,
};
use crate::optimize::Renaming;
use crate::syntax::is_keyword;
use crate::syntax::tokens::is_punct;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::BTreeMap;

pub fn inline(vars: &mut Vars, body: &mut Block) {
    inline_constants(vars, body);
    loop {
        let counts = mention_counts(vars, body);
        let is_unused = |stmt: &Stmt| {
            definition(stmt).is_some_and(|(var, value)| {
                vars[var].role == Role::Temporary
                    && counts[var.0 as usize] == 0
                    && (value.only_reads() || vars[var].ty == Ty::Key)
            })
        };
        let before = crate::ir::statement_count(body);
        remove(body, is_unused);
        if crate::ir::statement_count(body) == before {
            break;
        }
    }
    without_references(vars, body);
    name_copies(vars, body);
    let counts = mention_counts(vars, body);
    let is_passing = |var: Var| {
        let is_anonymous = vars[var].role == Role::Temporary || !is_primal(vars, var);
        is_anonymous && vars[var].annotation.is_none() && counts[var.0 as usize] == 1
    };
    each_block(body, &mut |block| {
        for mut stmt in std::mem::take(block) {
            name_items(&mut stmt, &is_passing);
            while block.last().is_some_and(|last| absorb(vars, last, &mut stmt, &is_passing)) {
                block.pop();
            }
            block.push(stmt);
        }
    });
    without_unused_results(vars, body, &counts);
}

/// `let x = &xs[i];` becomes `let x = xs[i];`, if every use is `*x`.
fn without_references(vars: &Vars, body: &mut Block) {
    let dereferenced = |expr: &Expr| match expr {
        Expr::Read(place) if place.path == [Step::Deref] => place.root_var(),
        _ => None,
    };
    let (mut other_uses, mut references) = (mention_counts(vars, body), BTreeMap::new());
    each_statement(body, &mut |stmt| {
        for expr in stmt.exprs() {
            expr.visit(&mut |part| {
                dereferenced(part).into_iter().for_each(|it| other_uses[it.0 as usize] -= 1)
            });
        }
        for var in stmt.declares() {
            let is_borrow = matches!(definition(stmt), Some((_, Expr::Borrow { mutable: false, .. })));
            *references.entry(var).or_insert(true) &= is_borrow;
        }
    });
    let is_needless = |var: Var| {
        let info = &vars[var];
        references.get(&var) == Some(&true)
            && other_uses[var.0 as usize] == 0
            && info.annotation.is_none()
            && matches!(&info.ty, Ty::Ref { to, .. } if to.is_scalar())
    };
    rewrite(body, &mut |expr| {
        if let Some(var) = dereferenced(expr).filter(|&it| is_needless(it)) {
            *expr = var.into();
        }
    });
    super::each_statement_mut(body, &mut |stmt| {
        if let Kind::Let(var, Some(value)) = &mut stmt.kind
            && let (true, Expr::Borrow { place, .. }) = (is_needless(*var), &value.expr)
        {
            value.expr = Expr::Read(place.clone());
        }
    });
}

/// Where a variable is only copied into another variable, it takes that variable's place.
fn name_copies(vars: &mut Vars, body: &mut Block) {
    let (counts, mut renaming) = (mention_counts(vars, body), Renaming::default());
    let mut declarations = vec![0; counts.len()];
    each_statement(body, &mut |stmt| {
        if let Some((var, _)) = definition(stmt) {
            declarations[var.0 as usize] += 1;
        }
    });
    each_statement(body, &mut |stmt| {
        let Some((copy, source)) = definition(stmt).and_then(|(var, value)| Some((var, value.as_var()?)))
        else {
            return;
        };
        let (to, from) = (&vars[copy], &vars[source]);
        if matches!(from.role, Role::Temporary | Role::Named)
            && !from.pinned
            && from.tangent_of.is_none()
            && is_primal(vars, copy)
            && (counts[source.0 as usize], declarations[copy.0 as usize]) == (1, 1)
            && !(to.mutable || from.mutable || to.pinned || renaming.variables.contains_key(&source))
            && (to.annotation.is_none() || to.annotation == from.annotation)
        {
            renaming.variables.insert(copy, source);
        }
    });
    remove(body, |stmt| definition(stmt).is_some_and(|it| renaming.variables.contains_key(&it.0)));
    super::each_statement_mut(body, &mut |stmt| {
        renaming.uses(stmt);
        if let Kind::Pop(_, popped) = &mut stmt.kind {
            popped.iter_mut().for_each(|var| *var = renaming.var(*var));
        }
    });
    for (&copy, &source) in &renaming.variables {
        if vars[copy].role == Role::Named {
            (vars[source].name, vars[source].role) = (vars[copy].name.clone(), Role::Named);
        }
    }
    for var in vars.all() {
        if let Role::Adjoint(of) = &mut vars[var].role {
            *of = renaming.var(*of);
        }
        vars[var].tangent_of = vars[var].tangent_of.map(|of| renaming.var(of));
    }
}

/// `let (_, pullback) = ..`
fn without_unused_results(vars: &mut Vars, body: &mut Block, counts: &[usize]) {
    super::each_statement_mut(body, &mut |stmt| {
        if let Kind::Call(call) = &mut stmt.kind
            && call.pullback.is_some()
            && vars[call.result].role == Role::Temporary
            && counts[call.result.0 as usize] == 0
        {
            call.result = vars.add("_", Role::Temporary, Ty::Unknown, stmt.span);
            vars[call.result].pinned = true;
        }
    });
}

/// Those that name a constant, or the length of a shared slice among the parameters.
fn inline_constants(vars: &Vars, body: &mut Block) {
    let is_constant = |value: &Expr| match value {
        Expr::Len(place) => {
            place.path.iter().all(|step| *step == Step::Deref)
                && place.root_var().is_some_and(|it| {
                    vars[it].role == Role::Parameter && matches!(vars[it].ty, Ty::Ref { mutable: false, .. })
                })
        }
        other => super::operations::is_item(other),
    };
    let (mut values, mut recorded) = (BTreeMap::new(), Vec::new());
    each_statement(body, &mut |stmt| match (definition(stmt), &stmt.kind) {
        (Some((var, value)), _) => {
            let info = &vars[var];
            if info.role == Role::Temporary
                && !info.mutable
                && info.annotation.is_none()
                && is_constant(value)
            {
                values.insert(var, value.clone());
            }
        }
        (_, Kind::Pop(_, popped)) => recorded.extend(popped.iter().copied()),
        _ => {}
    });
    recorded.iter().for_each(|var| _ = values.remove(var));
    // A `let` that a longer path or a borrow still needs is not unused, and stays.
    rewrite(body, &mut |expr| {
        if let Some(value) = expr.as_var().and_then(|var| values.get(&var)) {
            *expr = value.clone();
        }
    });
    let counts = mention_counts(vars, body);
    remove(body, |stmt| {
        definition(stmt).is_some_and(|(it, _)| values.contains_key(&it) && counts[it.0 as usize] == 0)
    });
}

/// `for item in items { let pattern = item; .. }` becomes `for pattern in items { .. }`.
fn name_items(stmt: &mut Stmt, is_passing: &impl Fn(Var) -> bool) {
    let Kind::Each { pattern, bindings, body, .. } = &mut stmt.kind else { return };
    let &[item] = &bindings[..] else { return };
    let Some(at) = body.iter().take(2).position(|it| it.mentions() == [item]) else { return };
    if !is_passing(item) || !pattern.is_spelled("__0") {
        return;
    }
    if let Kind::Bind { pattern: inner, bindings: names, value, otherwise: None } = &body[at].kind
        && value.as_var() == Some(item)
        && !inner.text.clone().into_iter().any(|it| is_punct(Some(&it), ':'))
    {
        (*pattern, *bindings) = (inner.clone(), names.clone());
        body.remove(at);
    }
}

/// Makes `stmt` compute the temporary that the statement before it declares, if nothing else would then come first.
fn absorb(vars: &Vars, before: &Stmt, stmt: &mut Stmt, is_passing: &impl Fn(Var) -> bool) -> bool {
    let Some((var, value)) = definition(before).filter(|it| is_passing(it.0)) else { return false };
    let (reads, writes) = (value.mentions(), stmt.writes());
    let is_apart = !writes.iter().any(|it| reads.contains(it));
    let is_value = is_primal(vars, var) && !is_untyped(value);
    match &mut stmt.kind {
        // A seed that nothing has added to.
        Kind::Do(Expr::Op(Op::ShownPullBack, operands))
            if let [.., seed, _] = &operands[..]
                && seed.as_var() == Some(var) =>
        {
            let (at, is_zero) = (operands.len() - 2, value.as_op() == Some(Op::Nothing));
            if is_zero || is_apart && !is_untyped(value) && vars[var].ty.is_float() {
                operands[at] = value.clone();
                super::calls::shorten_slot(&mut operands[at]);
                return true;
            }
            false
        }
        Kind::Update(_, _, sum) if !is_primal(vars, var) && sum.as_var() == Some(var) && is_apart => {
            *sum = value.clone();
            true
        }
        _ if !is_value || !is_apart => false,
        // A temporary inside the value would live as long as the whole statement, which matters to no number.
        Kind::If { condition, .. } if is_scalar(vars, var) => {
            put(vec![if let Expr::Not(inner) = condition { &mut **inner } else { condition }], var, value)
        }
        Kind::For { start, end, .. } if is_scalar(vars, var) => put(vec![start, end], var, value),
        Kind::Each { iterator, .. } if matches!(&*iterator, Expr::Borrow { place, .. } if place.as_var() == Some(var)) =>
        {
            *iterator = value.clone();
            true
        }
        Kind::Call(call) if call.arguments.iter().all(|it| it.closure.is_none()) && !vars[var].mutable => {
            put(call.arguments.iter_mut().map(|it| &mut it.expr).collect(), var, value)
        }
        Kind::Let(..) | Kind::Assign(..) | Kind::Push(..) | Kind::Yield(..) => {
            put(stmt.exprs_mut(), var, value)
        }
        _ => false,
    }
}

/// Puts `value` in place of `var`, among expressions that are evaluated in order or the literals among them.
fn put(exprs: Vec<&mut Expr>, var: Var, value: &Expr) -> bool {
    let reads = value.mentions();
    for expr in exprs {
        if expr.as_var() == Some(var) {
            *expr = value.clone();
            return true;
        }
        if expr.mentions().contains(&var) {
            return match expr {
                Expr::Op(Op::Tuple | Op::Some, parts) => put(parts.iter_mut().collect(), var, value),
                Expr::Code(code) if is_literal(code.text.clone()) => {
                    put(code.holes.iter_mut().collect(), var, value)
                }
                _ => false,
            };
        }
        // It would now run before the value, and might move what that reads.
        let commutes =
            expr.is_pure() && (value.only_reads() || expr.mentions().is_empty() || reads.is_empty());
        if !commutes || !is_plain(expr) && expr.mentions().iter().any(|it| reads.contains(it)) {
            return false;
        }
    }
    false
}

fn is_plain(expr: &Expr) -> bool {
    !matches!(expr, Expr::Read(crate::ir::Place { path, .. }) if path.is_empty())
        && !matches!(expr, Expr::Code(_))
}

/// Whether opaque code only builds a struct, an array or a vector, and so evaluates each hole once.
fn is_literal(text: TokenStream) -> bool {
    let tokens: Vec<TokenTree> = text.into_iter().collect();
    let is_vec = |pair: &[TokenTree]| matches!(&pair[0], TokenTree::Ident(name) if name == "vec");
    tokens.windows(2).all(|pair| !is_punct(pair.last(), '!') || is_vec(pair))
        && tokens.into_iter().all(|token| match token {
            TokenTree::Group(group) => {
                group.delimiter() != Delimiter::Parenthesis && is_literal(group.stream())
            }
            TokenTree::Punct(punct) => ",:!".contains(punct.as_char()),
            TokenTree::Ident(name) => !is_keyword(&name.to_string()) || name == "Self",
            TokenTree::Literal(_) => true,
        })
}
