//! Finds searches whose answer depends on a varying value only through comparisons, for a warning.
//!
//! A search is a loop that tests a trial point, and keeps that point or not. Bisection keeps it on either side, and makes the
//! next one from those that it kept. A search of a grid keeps the best. The answer of either moves in steps.

use super::value_flow::{Choice, Flows, RESULT, Reads, as_local, bound_by, is_comparison};
use crate::signature::{Mode, Signature};
use crate::syntax::bare;
use crate::syntax::desugar::written_name;
use crate::types::Findings;
use std::collections::BTreeSet;
use syn::{Expr, Ident, Stmt};

pub struct Staircase {
    pub span: proc_macro2::Span,
    /// The trial point and what it is tested against, as the user names them.
    pub point: Ident,
    pub varying: Ident,
    /// Of a bisection: the two sides of its test, in the point and in what the loop does not change.
    pub sides: Option<[Expr; 2]>,
}

struct Search<'a> {
    flows: Flows<'a>,
    findings: &'a Findings,
    signature: &'a Signature,
    parameters: BTreeSet<String>,
    varying: BTreeSet<String>,
    /// What the outputs are computed from.
    reaching: BTreeSet<String>,
}

/// `sig` and `body` are desugared.
pub fn staircases(
    sig: &syn::Signature,
    body: &syn::Block,
    signature: &Signature,
    findings: &Findings,
) -> Vec<Staircase> {
    let (flows, mut parameters, mut outputs) =
        (Flows::of(body), BTreeSet::new(), BTreeSet::from([RESULT.to_owned()]));
    if flows.choices.is_empty() {
        return Vec::new();
    }
    for (input, parameter) in
        sig.inputs.iter().zip(&signature.parameters).filter(|it| it.1.mode != Mode::Constant)
    {
        let names =
            if let syn::FnArg::Typed(it) = input { bound_by(&it.pat) } else { vec!["self".to_owned()] };
        outputs.extend(names.iter().filter(|_| parameter.ty.lends_mutably()).cloned());
        parameters.extend(names.into_iter().filter(|_| !parameter.is_out));
    }
    let reaching = flows.sources(&outputs, 0..flows.writes.len(), false);
    let search = Search {
        varying: flows.computed_from(&parameters),
        flows,
        findings,
        signature,
        parameters,
        reaching,
    };
    let mut warned = BTreeSet::new();
    let found = search.flows.choices.iter().filter_map(|it| Some((it.repeated_by, search.staircase(it)?)));
    found.filter(|it| warned.insert(it.0)).map(|it| it.1).collect()
}

/// The locals that a branch copies: to a variable, or into its value.
fn kept<'a>(expr: &'a Expr, found: &mut Vec<&'a Ident>) {
    match bare(expr) {
        Expr::Assign(it) => kept(&it.right, found),
        Expr::Block(it) => kept_in(&it.block, found),
        Expr::If(it) => {
            kept_in(&it.then_branch, found);
            it.else_branch.iter().for_each(|(_, otherwise)| kept(otherwise, found));
        }
        Expr::Tuple(it) => it.elems.iter().for_each(|part| kept(part, found)),
        other => found.extend(as_local(other)),
    }
}

fn kept_in<'a>(block: &'a syn::Block, found: &mut Vec<&'a Ident>) {
    for stmt in &block.stmts {
        match stmt {
            Stmt::Expr(expr, _) => kept(expr, found),
            // A destructuring assignment has become this.
            Stmt::Local(syn::Local { pat: syn::Pat::Tuple(_), init: Some(init), .. }) => {
                kept(&init.expr, found)
            }
            _ => {}
        }
    }
}

impl Search<'_> {
    fn varies(&self, name: &String) -> bool {
        let is_discrete = self.findings.locals.get(name).is_some_and(|it| it.peeled().is_integer());
        !is_discrete && self.varying.contains(name)
    }

    fn is_float(&self, name: &Ident) -> bool {
        let site = &self.signature.types.site;
        self.findings.locals.get(&name.to_string()).is_some_and(|it| site.index().is_float(&site.context, it))
    }

    fn staircase(&self, choice: &Choice) -> Option<Staircase> {
        let (flows, branch, writes) =
            (&self.flows, choice.branch, self.flows.loops[choice.repeated_by].clone());
        let is_inner = |name: &String| flows.writes_to(name, writes.clone()).next().is_some();
        let (mut then, mut otherwise) = (Vec::new(), Vec::new());
        kept_in(&branch.then_branch, &mut then);
        branch.else_branch.iter().for_each(|(_, it)| kept(it, &mut otherwise));
        then.iter().chain(&otherwise).find(|it| self.is_float(it))?;
        let tested = flows.sources(&Reads::of([&*branch.cond]).all, writes.clone(), true);
        let is_point = |name: &&Ident| {
            let key = name.to_string();
            self.is_float(name) && tested.contains(&key) && self.reaching.contains(&key)
        };
        [&mut then, &mut otherwise].into_iter().for_each(|it| it.retain(is_point));

        // The next point is computed from this one, and from nothing else that varies.
        let is_narrowed = |point: &&&Ident| {
            let (key, mut parts) = (point.to_string(), BTreeSet::new());
            flows
                .writes_to(&key, writes.clone())
                .for_each(|reads| parts.extend(reads.values.iter().cloned()));
            let sources = flows.sources(&parts, writes.clone(), false);
            parts.len() > 1
                && sources.contains(&key)
                && !sources.iter().any(|it| !is_inner(it) && self.varies(it))
        };
        let mut outer = tested.iter().filter(|it| !is_inner(it) && self.varies(it));
        let narrowed = then.iter().find(is_narrowed).filter(|_| otherwise.iter().any(|it| is_narrowed(&it)));
        let (point, varying) = match narrowed {
            Some(point) => (*point, outer.next()?),
            None => {
                let parameters = flows.sources(&outer.cloned().collect(), 0..flows.writes.len(), false);
                let point = then.iter().chain(&otherwise).find(|it| !self.varies(&it.to_string()))?;
                (
                    *point,
                    self.parameters
                        .iter()
                        .find(|it| parameters.contains(*it) && !self.reaching.contains(*it))?,
                )
            }
        };
        let side = |side: &Expr| {
            let defined = flows.definitions.iter().find(|it| it.0 != point && as_local(side) == Some(it.0));
            let side = defined.filter(|it| is_inner(&it.0.to_string())).map_or(side, |it| it.1);
            Reads::of([side]).all.iter().all(|it| point == it || !is_inner(it)).then(|| side.clone())
        };
        let sides = match bare(&branch.cond) {
            Expr::Binary(test)
                if is_comparison(&test.op) && narrowed.is_some() && otherwise.contains(&point) =>
            {
                side(&test.left).zip(side(&test.right)).map(Into::into)
            }
            _ => None,
        };
        let varying = written_name(&Ident::new(varying, point.span()));
        Some(Staircase { span: branch.if_token.span, point: written_name(point), varying, sides })
    }
}
