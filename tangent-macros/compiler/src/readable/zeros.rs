//! Declares adjoints and stacks in few lines.
//!
//! The sweeps tell rustc the type of each adjoint through a witness: one statement declares it, one ties it to the
//! value, and one asks it for a zero. Most zeros can have their type from elsewhere.

use super::{definition, each_statement_mut, remove, rewrite};
use crate::ir::{
    Block, Code, Expr, FloatKind, Kind, Op, Precision, Role, SeqKind, Stmt, Ty, Var, Vars, each_block,
    each_statement,
};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

/// More declarations than this would not fit a line.
const ZEROS_IN_A_LINE: usize = 4;
const LETTERS_IN_A_LINE: usize = 22;
const NAMES_IN_A_LINE: usize = 5;

fn code(text: TokenStream, holes: Vec<Expr>) -> Expr {
    Expr::pure(text, holes, Span::call_site())
}

/// The adjoint and the witness of `let d_x = x_type.zero();`.
fn zero(stmt: &Stmt) -> Option<(Var, Var)> {
    match definition(stmt)? {
        (adjoint, Expr::Op(Op::Zero, operands)) => Some((adjoint, operands[0].as_var()?)),
        _ => None,
    }
}

/// The witness and the value of `rt::witness!(x_type, x);`.
fn tie(stmt: &Stmt) -> Option<(Var, Var)> {
    match &stmt.kind {
        Kind::Do(Expr::Op(Op::TieWitness, operands)) => Some((operands[0].as_var()?, operands[1].as_var()?)),
        _ => None,
    }
}

/// Gives the witnesses that are left, each with its value.
pub fn without_witnesses(vars: &Vars, body: &mut Block, precision: Precision) -> BTreeMap<Var, Var> {
    let inferred = typed_by_pullbacks(body);
    each_statement_mut(body, &mut |stmt| {
        let Some((adjoint, _)) = zero(stmt) else { return };
        if inferred.contains(&adjoint) {
            stmt.kind = Kind::define(adjoint, Expr::op(Op::Nothing, []));
        }
    });
    let counts = super::mention_counts(vars, body);
    each_block(body, &mut |block| beside_values(block, &counts));
    each_statement_mut(body, &mut |stmt| {
        if let Some((adjoint, _)) = zero(stmt)
            && let Some(ty) = spelled(&vars[adjoint].ty, precision)
        {
            stmt.kind = Kind::define(adjoint, code(quote!(rt::zero_of::<#ty>()), Vec::new()));
        }
    });

    let (mut used, mut witnesses) = (BTreeSet::new(), BTreeMap::new());
    each_statement(body, &mut |stmt| match tie(stmt) {
        Some((witness, value)) => _ = witnesses.insert(witness, value),
        None => used.extend(stmt.mentions()),
    });
    remove(body, |stmt| {
        let declared = definition(stmt).filter(|(_, value)| value.as_op() == Some(Op::NewWitness));
        tie(stmt).map(|it| it.0).or(declared.map(|it| it.0)).is_some_and(|it| !used.contains(&it))
    });
    witnesses
}

fn spelled(ty: &Ty, precision: Precision) -> Option<TokenStream> {
    Some(match ty {
        Ty::Float(FloatKind::Concrete) if precision.has_double && !precision.has_single => quote!(f64),
        Ty::Seq(SeqKind::Vec, element) => spelled(element, precision).map(|it| quote!(Vec<#it>))?,
        Ty::Tuple(parts) => {
            let parts: Vec<_> = parts.iter().map(|it| spelled(it, precision)).collect::<Option<_>>()?;
            quote!((#(#parts,)*))
        }
        _ => ty.record().filter(|it| it.arguments.is_empty())?.name.parse().ok()?,
    })
}

/// The adjoints that are only added to as a whole, until a pullback takes them as its seed.
fn typed_by_pullbacks(body: &Block) -> BTreeSet<Var> {
    let (mut seeds, mut looked_into) = (BTreeSet::new(), BTreeSet::new());
    each_statement(body, &mut |stmt| {
        let is_pullback = match &stmt.kind {
            Kind::Do(call) => matches!(call.as_op(), Some(Op::PullBack | Op::ShownPullBack)),
            Kind::Call(call) => call.pullback.is_none() && !stmt.blocks().is_empty(),
            _ => false,
        };
        let operands = if let Kind::Do(call) = &stmt.kind { call.operands() } else { stmt.exprs() };
        let mut whole = Vec::new();
        if let (true, [slots @ .., seed, _]) = (is_pullback, &operands[..]) {
            seeds.extend(seed.as_var());
            whole.extend(seed.as_var());
            let lent =
                slots.iter().map(|it| if it.as_op() == Some(Op::Lend) { it.operands()[0] } else { it });
            whole.extend(lent.filter_map(|it| it.place()?.as_var()));
        } else if let Kind::Accumulate(place, _) = &stmt.kind {
            whole.extend(place.as_var());
        }
        looked_into.extend(stmt.mentions().into_iter().filter(|var| !whole.contains(var)));
    });
    &seeds - &looked_into
}

/// Where a value and its adjoint are declared in the same block, the adjoint takes the place of the tie.
fn beside_values(block: &mut Block, counts: &[usize]) {
    let mut ties = BTreeMap::new();
    for stmt in std::mem::take(block) {
        if let Some((witness, value)) = tie(&stmt).filter(|it| counts[it.0.0 as usize] == 2) {
            ties.insert(witness, (block.len(), value));
        } else if let Some((adjoint, witness)) = zero(&stmt)
            && let Some((at, value)) = ties.remove(&witness)
        {
            block[at].kind = Kind::define(adjoint, code(quote!(rt::zero!(__0)), vec![value.into()]));
            continue;
        }
        block.push(stmt);
    }
}

/// Whether a `let` starts an adjoint at a zero that needs no other variable.
pub fn is_bare_zero(vars: &Vars, stmt: &Stmt) -> bool {
    definition(stmt).is_some_and(|(var, value)| {
        matches!(vars[var].role, Role::Adjoint(_))
            && vars[var].annotation.is_none()
            && matches!(value, Expr::Float(0.0, _) | Expr::Op(Op::Nothing | Op::Zero, _))
    })
}

/// Declares the stacks together, and the witnesses, and the zeros that one statement of the user's needs.
pub fn gather(vars: &Vars, body: &mut Block) {
    let is_stack: fn(Op) -> bool = |op| op.is_new_stack() || op == Op::NewOnce;
    let is_witness: fn(Op) -> bool = |op| op == Op::NewWitness;
    for (makes, name) in [(is_witness, quote!(witnesses)), (is_stack, quote!(stacks))] {
        let is_one = |it: &Stmt| definition(it).and_then(|it| it.1.as_op()).is_some_and(makes);
        if body.iter().filter(|it| is_one(it)).count() < 2 {
            continue;
        }
        let declared: Vec<Expr> =
            body.extract_if(.., |it| is_one(it)).flat_map(|it| it.declares()).map(Expr::from).collect();
        let lines = declared.chunks(NAMES_IN_A_LINE).map(|names| {
            let holes = (0..names.len()).map(Code::hole);
            Kind::Do(code(quote!(rt::#name!(#(#holes),*)), names.to_vec())).at(Span::call_site())
        });
        body.splice(0..0, lines);
    }
    each_block(body, &mut |block| {
        let statements = std::mem::take(block);
        for run in statements.chunk_by(|_, next| !matches!(next.kind, Kind::Comment(_))) {
            let first = run.iter().position(|it| is_bare_zero(vars, it)).unwrap_or(run.len());
            let (zeros, rest): (Vec<&Stmt>, Vec<&Stmt>) =
                run[first..].iter().partition(|it| is_bare_zero(vars, it));
            block.extend_from_slice(&run[..first]);
            for op in [None, Some(Op::Nothing), Some(Op::Zero)] {
                let alike =
                    zeros.iter().copied().filter(|it| definition(it).is_some_and(|it| it.1.as_op() == op));
                let most = if op == Some(Op::Zero) { 1 } else { ZEROS_IN_A_LINE };
                block.extend(in_lines(vars, alike, most).iter().map(|line| together(line)));
            }
            block.extend(rest.into_iter().cloned());
        }
    });
    rewrite(body, &mut |expr| {
        if expr.as_op() == Some(Op::Nothing) {
            *expr = code(quote!(rt::zero()), Vec::new());
        }
    });
}

fn in_lines<'a>(vars: &Vars, zeros: impl Iterator<Item = &'a Stmt>, most: usize) -> Vec<Vec<&'a Stmt>> {
    let letters = |stmt: &&Stmt| match stmt.declares().first().map(|&it| vars[it].role) {
        Some(Role::Adjoint(of)) => vars[of].name.len() + 1,
        _ => 0,
    };
    let mut lines: Vec<Vec<&Stmt>> = Vec::new();
    for zero in zeros {
        match lines.last_mut() {
            Some(line)
                if line.len() < most
                    && line.iter().chain([&zero]).map(letters).sum::<usize>() <= LETTERS_IN_A_LINE =>
            {
                line.push(zero)
            }
            _ => lines.push(vec![zero]),
        }
    }
    lines
}

/// `let (mut a, mut b) = (0.0, 0.0);`
fn together(zeros: &[&Stmt]) -> Stmt {
    if let [only] = zeros {
        return (*only).clone();
    }
    let (bindings, values): (Vec<Var>, Vec<Expr>) =
        zeros.iter().filter_map(|it| definition(it)).map(|(var, value)| (var, value.clone())).unzip();
    let are_inferred = values.iter().all(|it| it.as_op() == Some(Op::Nothing));
    let value = if are_inferred { Expr::op(Op::Nothing, []) } else { Expr::op(Op::Tuple, values) };
    let holes = (0..bindings.len()).map(Code::hole);
    let pattern = Code::pattern(quote!((#(mut #holes),*)), &bindings, zeros[0].span);
    Kind::Bind { pattern, bindings, value, otherwise: None }.at(zeros[0].span)
}
