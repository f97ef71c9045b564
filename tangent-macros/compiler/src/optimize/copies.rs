//! Removes the temporaries that only copy an integer, and names others after the field or length that they hold.

use super::facts::is_plain_number;
use super::rename::{Renaming, twin};
use crate::ir::{Expr, Function, Kind, Op, Role, Step, Ty, Var, Vars, each_statement};
use std::collections::BTreeMap;

pub fn run(function: &mut Function) {
    let Function { vars, body, .. } = function;
    let mut renaming = Renaming::default();
    each_statement(body, &mut |stmt| {
        let Kind::Let(var, Some(value)) = &stmt.kind else { return };
        let var = *var;
        if is_fixed(vars, var) && matches!(&value.expr, Expr::Lit(it) if it.suffix() == "usize") {
            renaming.indices.extend(value.expr.as_int().map(|literal| (var, literal)));
        }
        if vars[var].role != Role::Temporary {
            return;
        }
        match value.expr.as_var() {
            Some(source)
                if is_fixed(vars, var) && is_fixed(vars, source) && vars[var].annotation.is_none() =>
            {
                renaming.variables.insert(var, renaming.var(source));
            }
            _ if ["t", "len"].contains(&vars[var].name.as_str())
                && let Some(name) = description(vars, &value.expr) =>
            {
                vars[var].name = name;
            }
            _ => {}
        }
    });
    renaming.replace_variables(function);
}

/// The parameters of inlined helpers and the floats of small structs are copies of other numbers, and give way to those.
pub fn drop_named_copies(function: &mut Function) {
    let Function { vars, body, result, .. } = function;
    let (mut renaming, mut typeless) = (Renaming::default(), BTreeMap::new());
    for stmt in body {
        stmt.visit_mut(&mut |stmt| match &mut stmt.kind {
            Kind::For { index, .. } => _ = typeless.insert(*index, Typeless::Index),
            Kind::Let(var, Some(value)) if var != result && is_steady(vars, *var) => {
                let is_alike = |&it: &Var| {
                    is_steady(vars, it)
                        && vars[it].ty == vars[*var].ty
                        && vars[it].varying == vars[*var].varying
                };
                let Some(source) = value.expr.as_var().map(|it| renaming.var(it)).filter(is_alike) else {
                    typeless.extend(vars[*var].annotation.is_none().then_some((*var, Typeless::Variable)));
                    return;
                };
                let (written, copy) = (vars[*var].annotation.clone(), *var);
                let has_type = vars[source].role == Role::Parameter || vars[source].annotation.is_some();
                match written.as_ref().map(|_| typeless.remove(&source)) {
                    // A loop's index has no place for a type, so one copy stays to tell it.
                    Some(Some(Typeless::Index)) => {
                        (vars[source].annotation, *var) = (written, twin(vars, copy))
                    }
                    Some(Some(Typeless::Variable)) => vars[source].annotation = written,
                    Some(None) if !has_type => return,
                    _ => {}
                }
                renaming.variables.insert(copy, source);
            }
            _ => {}
        });
    }
    renaming.replace_variables(function);
}

/// What may learn its type only from a copy.
enum Typeless {
    Index,
    Variable,
}

fn is_steady(vars: &Vars, var: Var) -> bool {
    is_plain_number(vars, var) && vars[var].target.is_none()
}

fn is_fixed(vars: &Vars, var: Var) -> bool {
    vars[var].ty == Ty::Int && is_plain_number(vars, var)
}

fn description(vars: &Vars, expr: &Expr) -> Option<String> {
    let field = |path: &[Step]| path.last()?.field_name();
    let name = match expr {
        Expr::Op(Op::AsFloat | Op::AsInteger, operands) => description(vars, operands.first()?)?,
        Expr::Read(place) => field(&place.path)?,
        Expr::Len(place) => {
            let whole = place.root_var().filter(|_| place.path.iter().all(|step| *step == Step::Deref));
            let owner = whole.filter(|&var| vars[var].role != Role::Temporary).map(|var| &vars[var].name);
            format!("{}_len", field(&place.path).or(owner.cloned())?.trim_start_matches("r#"))
        }
        _ => return None,
    };
    // A capitalised name might be that of a constant in scope, and so make a pattern.
    (!name.starts_with(char::is_uppercase)).then_some(name)
}
