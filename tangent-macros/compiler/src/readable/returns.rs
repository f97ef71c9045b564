//! Lets the derivative return where the function does, if it then has nothing to pass back.
//!
//! That is so where the function returns a constant, and where it fails: no entry point gives a gradient with an error.

use super::copies::opened;
use super::{definition, each_statement_mut};
use crate::ir::{
    Arm, Block, Code, Expr, Function, Kind, Label, Place, Role, Selection, Step, Stmt, Ty, Var, Vars,
    each_block, each_statement,
};
use quote::quote;
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
pub struct Returns {
    /// How many adjoints the derivative returns after the value.
    pub adjoints: usize,
    /// The function has outputs besides its result, which need the backward sweep whatever that is.
    pub writes: bool,
}

/// Rewrites all of the function's `return`s or none.
pub fn return_early(Function { vars, body, result, .. }: &mut Function, returns: Returns) -> bool {
    let Some(Stmt { kind: Kind::Scope { label, result: Some(value), body: inner }, .. }) = body.last_mut()
    else {
        return false;
    };
    let label = *label;
    let mut is_possible = value == result && vars[*result].target.is_none();
    is_possible &= matches!(inner.last(), Some(Stmt { kind: Kind::Yield(..), .. }));
    each_statement(inner, &mut |stmt| {
        if matches!(stmt.kind, Kind::Break(to, _) if to == label) {
            is_possible &=
                stmt.value().is_some_and(|it| it.is_failure() || it.is_constant() && !returns.writes);
        }
    });
    if !is_possible {
        return false;
    }
    let zeros = vec![quote!(rt::zero()); returns.adjoints];
    let attempt = if zeros.is_empty() { quote!(__0?) } else { quote!(rt::attempt!(__0, #(#zeros),*)) };
    let is_result = vars[*result].ty.is_result();
    let mut attempted = BTreeSet::new();
    each_block(inner, &mut |block| {
        for stmt in std::mem::take(block) {
            let Some((tried, arm)) = question_mark(&stmt, label) else {
                block.push(stmt);
                continue;
            };
            attempted.extend(tried.as_var());
            vars[arm.bindings[0]].role = Role::Temporary;
            let (pattern, bindings) =
                (Code::pattern(quote!(__0), &arm.bindings, stmt.span), arm.bindings.clone());
            let value = Expr::effect(attempt.clone(), vec![tried.clone()], stmt.span);
            block.push(Kind::Bind { pattern, bindings, value, otherwise: None }.at(stmt.span));
            block.extend(opened(arm.body.clone()));
        }
    });
    if is_result {
        without_keys(vars, inner, &attempted);
    }
    let text = if zeros.is_empty() { quote!(return __0) } else { quote!(return (__0, #(#zeros),*)) };
    each_statement_mut(inner, &mut |stmt| {
        if let Kind::Break(to, Some((_, value))) = &stmt.kind
            && *to == label
        {
            stmt.kind = Kind::Do(Expr::effect(text.clone(), vec![value.expr.clone()], stmt.span));
        }
    });
    let statements = opened(std::mem::take(inner));
    body.pop();
    body.extend(statements);
    true
}

/// The operand of a `?`, and the arm in which it succeeds. Lowering spells it as a `match`.
fn question_mark(stmt: &Stmt, body: Label) -> Option<(&Expr, &Arm)> {
    let Kind::Match { result: Some(_), scrutinee: Expr::Code(branch), arms } = &stmt.kind else {
        return None;
    };
    let [success, failure] = &arms[..] else { return None };
    let leaves = matches!(&failure.body.last()?.kind, Kind::Break(to, Some((_, it))) if *to == body && it.is_passed_on());
    let succeeds = success.bindings.len() == 1 && matches!(success.body.last()?.kind, Kind::Yield(..));
    (leaves && succeeds && branch.is_spelled("rt::branch(__0)")).then(|| (&branch.holes[0], success))
}

/// In a function that returns a `Result`, so is the operand of a `?`. No key need tell it from an `Option`.
fn without_keys(vars: &mut Vars, body: &mut Block, attempted: &BTreeSet<Var>) {
    let mut keys = BTreeSet::new();
    each_statement(body, &mut |stmt| {
        if let Some((key, Expr::Code(code))) = definition(stmt).filter(|it| vars[it.0].ty == Ty::Key)
            && code.is_spelled("rt::key_of(__0)")
            && code.holes[0].place().and_then(Place::as_var).is_some_and(|it| attempted.contains(&it))
        {
            keys.insert(key);
        }
    });
    let resolve = |place: &mut Place| {
        for step in &mut place.path {
            if matches!(&*step, Step::Selected(Selection::Payload, key) if key.as_var().is_some_and(|it| keys.contains(&it)))
            {
                *step = Step::ok();
            }
        }
    };
    each_statement_mut(body, &mut |stmt| {
        stmt.flows_mut().into_iter().for_each(|flow| resolve(&mut flow.source))
    });
    vars.all().for_each(|var| vars[var].target.iter_mut().for_each(resolve));
}
