//! Each push has its pop, in a place that runs as often.

use super::{Fault, Sweeps};
use crate::ir::{Block, Expr, Kind, Op, Role, Stmt, Var, Vars};
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Store {
    Stack(Var),
    Segment(u32),
}

/// How often a statement runs.
#[derive(Clone, Copy, Default)]
struct Path {
    loops: usize,
    /// Some path through the innermost loop's body, or through the sweep, avoids it.
    is_conditional: bool,
}

struct Site {
    path: Path,
    /// The number of values, where the statement shows it.
    width: Option<usize>,
}

#[derive(Default)]
struct Sites {
    pushes: Vec<Site>,
    pops: Vec<Site>,
}

pub fn check(sweeps: &Sweeps) -> Result<(), Fault> {
    let mut all = BTreeMap::new();
    collect(sweeps.vars, sweeps.forward, Path::default(), &mut all);
    collect(sweeps.vars, sweeps.backward, Path::default(), &mut all);
    let is_taped = sweeps.is_taped();
    for (store, sites) in all {
        let problem = match (&sites.pushes[..], &sites.pops[..]) {
            // The optimiser drops what the backward sweep does not need, and taping then drops the push.
            ([_], []) if !is_taped => continue,
            ([], _) => "is popped but never pushed",
            (_, []) => "is pushed but never popped",
            ([push], [pop]) => match mismatch(push, pop) {
                Some(problem) => problem,
                None => continue,
            },
            _ => "is pushed or popped in several places",
        };
        return Err(Fault(match store {
            Store::Stack(stack) => format!("`{}` {problem}", sweeps.vars[stack].name),
            Store::Segment(segment) => format!("segment {segment} {problem}"),
        }));
    }
    Ok(())
}

/// For each stack, the number of loops around each of its pushes, and around each of its pops.
pub fn depths(vars: &Vars, block: &Block) -> BTreeMap<Var, [Vec<usize>; 2]> {
    let mut all = BTreeMap::new();
    collect(vars, block, Path::default(), &mut all);
    let depths = |sites: Vec<Site>| sites.iter().map(|site| site.path.loops).collect();
    let of_stack = |(store, Sites { pushes, pops })| match store {
        Store::Stack(stack) => Some((stack, [pushes, pops].map(depths))),
        Store::Segment(_) => None,
    };
    all.into_iter().filter_map(of_stack).collect()
}

fn mismatch(push: &Site, pop: &Site) -> Option<&'static str> {
    if push.width.zip(pop.width).is_some_and(|(pushed, popped)| pushed != popped) {
        Some("is pushed and popped with different numbers of values")
    } else if push.path.loops != pop.path.loops {
        Some("is pushed and popped inside different numbers of loops")
    } else if push.path.is_conditional && !pop.path.is_conditional {
        Some("is popped on a path that does not push it")
    } else {
        None
    }
}

fn is_stack(vars: &Vars, var: Var) -> bool {
    vars[var].role == Role::Support
}

fn collect(vars: &Vars, block: &Block, mut path: Path, all: &mut BTreeMap<Store, Sites>) {
    for stmt in block {
        let site = |width| Site { path, width };
        match &stmt.kind {
            Kind::Push(stack, values) => {
                all.entry(Store::Stack(*stack)).or_default().pushes.push(site(Some(values.len())));
            }
            Kind::Pop(stack, values) => {
                all.entry(Store::Stack(*stack)).or_default().pops.push(site(Some(values.len())));
            }
            Kind::Record(segment) => all.entry(Store::Segment(*segment)).or_default().pushes.push(site(None)),
            Kind::Restore(segment) => all.entry(Store::Segment(*segment)).or_default().pops.push(site(None)),
            _ => {}
        }
        for (stack, is_whole_loop) in
            pops_in_expressions(stmt).into_iter().filter(|(var, _)| is_stack(vars, *var))
        {
            let path =
                if is_whole_loop { Path { loops: path.loops + 1, is_conditional: false } } else { path };
            all.entry(Store::Stack(stack)).or_default().pops.push(Site { path, width: None });
        }
        let inner = match &stmt.kind {
            // It runs for the iterations that were counted, which need not be all.
            Kind::For { index, .. } if vars[*index].counts_trips => {
                Path { loops: path.loops + 1, is_conditional: true }
            }
            _ if stmt.repeats() => Path { loops: path.loops + 1, is_conditional: false },
            Kind::Scope { .. } => path,
            Kind::Match { arms, .. } if arms.len() == 1 => path,
            _ => Path { is_conditional: true, ..path },
        };
        stmt.blocks().into_iter().for_each(|block| collect(vars, block, inner, all));
        path.is_conditional |= stmt.escapes();
    }
}

/// The stacks that a statement pops in its expressions, and whether that stands for the pops of a whole loop.
fn pops_in_expressions(stmt: &Stmt) -> Vec<(Var, bool)> {
    let mut found = Vec::new();
    for expr in stmt.exprs() {
        expr.visit(&mut |part| {
            if let Expr::Op(op @ (Op::Pop | Op::TentativePop | Op::DiscardRecords), operands) = part {
                found.extend(operands[0].as_var().map(|stack| (stack, *op == Op::DiscardRecords)));
            }
        });
    }
    found
}

/// Assertions for the end of the backward sweep, on the stacks that are in scope there.
pub fn empty_stacks(vars: &Vars, forward: &Block, mut name: impl FnMut(Var) -> syn::Ident) -> TokenStream {
    let mut all = BTreeMap::new();
    collect(vars, forward, Path::default(), &mut all);
    let stacks = forward.iter().flat_map(Stmt::declares).filter(|&var| all.contains_key(&Store::Stack(var)));
    let names = stacks.filter(|&var| is_stack(vars, var)).map(&mut name);
    quote!(#(#names.assert_empty();)*)
}
