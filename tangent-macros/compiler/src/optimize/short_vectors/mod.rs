//! Turns a short `Vec` of floats whose length is known into an array. Expects A-normal form.
//!
//! Neither it nor its derivative then needs the heap, and LLVM unrolls the loops over both.

mod lengths;

use crate::ir::{Expr, Function, Kind, Op, SeqKind, Stmt, Ty, Var, Vars, each_block, each_statement};
use crate::syntax::written_types::constructor;
use lengths::{Lengths, Origin, indexed, lengthened, looked_into, sliced};
use proc_macro2::Literal;
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

/// A longer array costs more to move than a `Vec` does.
const MAX_LEN: usize = 16;

pub fn run(function: &mut Function) {
    let is_vector = |vars: &Vars, var: Var| {
        matches!(&vars[var].ty, Ty::Seq(SeqKind::Vec, element) if element.is_float()) && vars[var].varying
    };
    let Function { vars, body, result, .. } = function;
    if !vars.marks.is_empty() || !vars.all().any(|var| is_vector(vars, var)) {
        return;
    }
    let Some(lengths) = Lengths::find(vars, body) else { return };
    let mut arrays = lengths.of.clone();
    arrays.retain(|&var, len| {
        let is_spelled = vars[var].annotation.as_ref().is_none_or(|ty| element_of(ty).is_some());
        is_vector(vars, var) && (1..=MAX_LEN).contains(len) && is_spelled && var != *result
    });
    if arrays.is_empty() {
        return;
    }
    drop_those_used_as_vectors(vars, body, &mut arrays);
    if arrays.is_empty() {
        return;
    }
    each_block(body, &mut |block| {
        block.retain(|stmt| lengthened(stmt).is_none_or(|(vector, _)| !arrays.contains_key(&vector)));
        block.iter_mut().for_each(|stmt| rewrite(vars, stmt, &lengths, &arrays));
    });
    for (var, len) in arrays {
        let info = &mut vars[var];
        info.ty = Ty::seq(SeqKind::array(len), info.ty.element());
        let len = Literal::usize_unsuffixed(len);
        info.annotation =
            info.annotation.as_ref().and_then(element_of).map(|it| syn::parse_quote!([#it; #len]));
    }
}

/// The `T` of `Vec<T>`.
fn element_of(written: &syn::Type) -> Option<syn::Type> {
    let (name, arguments) = constructor(written)?;
    arguments.first().filter(|_| name == "Vec").map(|it| syn::Type::clone(it))
}

/// The variable that a statement sets as a whole, and to what.
fn set_by(stmt: &Stmt) -> Option<(Var, &Expr)> {
    match &stmt.kind {
        Kind::Let(var, Some(value)) => Some((*var, &value.expr)),
        Kind::Assign(place, value) => Some((place.as_var()?, &value.expr)),
        _ => None,
    }
}

fn copied(expr: &Expr) -> Option<Var> {
    if let Origin::Copied(place) = Origin::of(expr)? { place.as_var() } else { None }
}

/// Keeps those that are only used as an array can be, and that are moved only to and from others that are kept.
fn drop_those_used_as_vectors(vars: &Vars, body: &[Stmt], arrays: &mut BTreeMap<Var, usize>) {
    let (mut uses, mut unfit) = (BTreeMap::<Var, isize>::new(), BTreeSet::new());
    let mut partners = BTreeMap::<Var, Vec<Var>>::new();
    each_statement(body, &mut |stmt| {
        let mut fitting: Vec<Var> =
            stmt.place().and_then(|it| indexed(it).or(it.as_var())).into_iter().collect();
        fitting.extend(sliced(vars, stmt).into_iter().chain(lengthened(stmt).map(|it| it.0)));
        for expr in stmt.exprs() {
            expr.visit(&mut |part| match part {
                Expr::Len(place) => fitting.extend(place.as_var().or(indexed(place))),
                Expr::Code(code) if copied(part).is_none() => fitting.extend(looked_into(code)),
                other => fitting.extend(other.place().and_then(indexed).or_else(|| copied(other))),
            });
        }
        if let Some((var, value)) = set_by(stmt).filter(|it| arrays.contains_key(&it.0)) {
            match Origin::of(value) {
                Some(Origin::Moved(place)) if let Some(source) = place.as_var() => {
                    fitting.push(source);
                    partners.entry(source).or_default().push(var);
                    partners.entry(var).or_default().push(source);
                }
                Some(Origin::Moved(_) | Origin::Copied(_)) => _ = unfit.insert(var),
                _ => {}
            }
        }
        stmt.mentions().into_iter().for_each(|var| *uses.entry(var).or_default() += 1);
        fitting.into_iter().for_each(|var| *uses.entry(var).or_default() -= 1);
    });
    unfit.extend(uses.into_iter().filter(|it| it.1 != 0).map(|it| it.0));
    unfit.extend(partners.keys().filter(|var| !arrays.contains_key(var)));
    while let Some(var) = unfit.pop_first() {
        arrays.remove(&var);
        unfit.extend(partners.remove(&var).unwrap_or_default());
    }
}

fn rewrite(vars: &Vars, stmt: &mut Stmt, lengths: &Lengths, arrays: &BTreeMap<Var, usize>) {
    let (span, set) = (stmt.span, set_by(stmt).and_then(|(var, _)| arrays.get_key_value(&var)));
    if let (Some((&var, &len)), Some(value)) = (set, stmt.kind.value_mut()) {
        let len = Literal::usize_unsuffixed(len);
        let text = match Origin::of(&value.expr) {
            Some(Origin::Listed(elements, _)) => quote!([#elements]),
            _ => quote!([__0; #len]),
        };
        match &mut value.expr {
            Expr::Code(code) => {
                let is_repeated = text.to_string().contains(';');
                code.holes.truncate(if is_repeated { 1 } else { usize::MAX });
                code.text = text;
            }
            new @ Expr::Op(Op::NewVec, _) => {
                let zero = vars[var].ty.element().float_kind().map(|kind| Expr::Float(0.0, kind.clone()));
                *new = Expr::effect(text, zero.into_iter().collect(), span);
            }
            _ => {}
        }
    }
    for expr in stmt.exprs_mut() {
        expr.rewrite(&mut |part| match part {
            // The backward sweep then has no length to record.
            Expr::Len(place) if let Some(len) = lengths.of_place(vars, place) => {
                *part = Expr::Lit(syn::Lit::new(Literal::usize_suffixed(len)));
            }
            _ if copied(part).is_some_and(|var| arrays.contains_key(&var))
                && let Expr::Code(code) = part =>
            {
                code.text = quote!(__0.to_vec());
            }
            _ => {}
        });
    }
}
