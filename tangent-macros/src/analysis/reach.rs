//! Finds the floats that reach the result on every path. The adjoints of the others may be zero only because
//! the value was unused, and must then not be multiplied by an infinite partial derivative.
//!
//! It follows whole float variables only. Leaving one out costs a guard and is never wrong.

use crate::ir::{Expr, Function, Kind, Label, Rule, Stmt, Value, Var};
use std::collections::{BTreeMap, BTreeSet};

type Set = BTreeSet<Var>;

/// A second pass nearly always settles a loop. Giving up after it keeps nested loops cheap.
const PASSES: usize = 2;
const MAX_DEPTH: usize = 8;

/// The immutable variables whose values surely reach the result.
pub fn sure_to_reach(function: &Function) -> Set {
    let mut reach = Reach { sure: Set::new(), after: BTreeMap::new(), depth: 0 };
    if function.vars[function.result].ty.is_float() {
        reach.block(&function.body, Set::from([function.result]));
    }
    reach.sure.retain(|&var| !function.vars[var].mutable);
    reach.sure
}

struct Reach {
    sure: Set,
    /// What reaches the result from the end of each labelled statement.
    after: BTreeMap<Label, Set>,
    depth: usize,
}

/// The variables that pass into a value whatever they hold.
fn inputs(value: &Value) -> Vec<Var> {
    match (&value.rule, &value.expr) {
        (Rule::Primitive, Expr::Method(name, _)) if is_selective(name) => Vec::new(),
        (Rule::Primitive, expr) => expr.mentions(),
        (Rule::Flows(_), Expr::Read(place)) => place.as_var().into_iter().collect(),
        _ => Vec::new(),
    }
}

/// Whether a method can ignore a change in one of its operands.
fn is_selective(name: &str) -> bool {
    const SELECTIVE: &str = "max min clamp abs abs_sub copysign hypot floor ceil round round_ties_even trunc signum \
        div_euclid powf along_";
    SELECTIVE.split_whitespace().any(|selective| selective == name)
}

impl Reach {
    /// From what reaches the result after a block, to what does before it.
    fn block(&mut self, block: &[Stmt], after: Set) -> Set {
        block.iter().rev().fold(after, |reaching, stmt| self.statement(stmt, reaching))
    }

    fn statement(&mut self, stmt: &Stmt, mut reaching: Set) -> Set {
        let define = |reaching: &mut Set, var: Var, value: &Value| {
            let reaches = reaching.remove(&var);
            let is_constant = matches!(&value.expr, Expr::Method(name, operands)
                if name == "powi" && operands.get(1).and_then(Expr::as_int).is_none_or(|power| power == 0));
            reaching.extend(if reaches && !is_constant { inputs(value) } else { Vec::new() });
            reaches
        };
        match &stmt.kind {
            Kind::Let(var, Some(value)) => {
                if define(&mut reaching, *var, value) {
                    self.sure.insert(*var);
                } else {
                    self.sure.remove(var);
                }
            }
            Kind::Assign(place, value) if let Some(var) = place.as_var() => {
                _ = define(&mut reaching, var, value)
            }
            Kind::Yield(var, value) => _ = define(&mut reaching, *var, value),
            Kind::Update(place, _, value) if let Some(var) = place.as_var() => {
                reaching.extend(value.as_var().filter(|_| reaching.contains(&var)));
            }
            Kind::Break(label, value) => {
                reaching = self.after.get(label).cloned().unwrap_or_default();
                value.iter().for_each(|(var, value)| _ = define(&mut reaching, *var, value));
            }
            Kind::Continue(_) => reaching.clear(),
            Kind::Scope { label, body, .. } => {
                self.after.insert(*label, reaching.clone());
                reaching = self.block(body, reaching);
            }
            Kind::If { .. } | Kind::Match { .. } => {
                let sides: Vec<Set> =
                    stmt.blocks().into_iter().map(|side| self.block(side, reaching.clone())).collect();
                reaching = sides.into_iter().reduce(|a, b| &a & &b).unwrap_or_default();
            }
            Kind::For { label, body, .. }
            | Kind::Each { label, body, .. }
            | Kind::Loop { label, body, .. } => {
                self.after.insert(*label, reaching.clone());
                reaching = self.repeated(body, reaching);
            }
            // Anything else may overwrite what it borrows, or leave.
            _ if stmt.escapes() => reaching.clear(),
            _ => stmt.visit(&mut |inner| inner.writes().iter().for_each(|var| _ = reaching.remove(var))),
        }
        if let Kind::Let(_, Some(_)) | Kind::Assign(..) | Kind::Match { .. } = stmt.kind {
            stmt.exprs().into_iter().flat_map(Expr::writes).for_each(|var| _ = reaching.remove(&var));
        }
        reaching
    }

    fn repeated(&mut self, body: &[Stmt], mut reaching: Set) -> Set {
        self.depth += 1;
        for pass in 0..=PASSES {
            if pass == PASSES || self.depth > MAX_DEPTH {
                reaching.clear();
            }
            let kept = &self.block(body, reaching.clone()) & &reaching;
            if std::mem::replace(&mut reaching, kept) == reaching {
                break;
            }
        }
        self.depth -= 1;
        reaching
    }
}
