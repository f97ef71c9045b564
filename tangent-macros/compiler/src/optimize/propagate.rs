//! Replaces reads of float adjoints by the constants or variables that they are known to equal, and
//! simplifies every expression. Adding to a known zero becomes an assignment.
//!
//! A closure is treated as a loop at the place where it is made: until its last call, the borrow checker
//! lets nothing else touch what it writes.

use super::algebra::{is_negative, is_zero, negated, simplify};
use super::facts::{Table, detach, is_anonymous};
use crate::ir::{BinOp, Block, Expr, Kind, Role, Stmt, Value, Var, Vars, is_scalar};

pub fn run(vars: &Vars, block: &mut Block) {
    let mut writes = Vec::new();
    outer_writes(block, &mut writes);
    Propagation {
        vars,
        writes: writes.into_iter(),
        states: Table::new(vars, State::default()),
        clock: 0,
        closure_start: 0,
    }
    .block(block);
}

/// The variables from outside the block that it writes. Adds the same of each compound statement to `found`.
fn outer_writes(block: &Block, found: &mut Vec<Vec<Var>>) -> Vec<Var> {
    let (mut all, mut declared) = (Vec::new(), Vec::new());
    for stmt in block {
        let (mut written, blocks, at) = (stmt.writes(), stmt.blocks(), found.len());
        if !blocks.is_empty() {
            found.push(Vec::new());
            blocks.into_iter().for_each(|inner| written.append(&mut outer_writes(inner, found)));
            written.sort_unstable();
            written.dedup();
            found[at] = written.clone();
        }
        all.append(&mut written);
        declared.append(&mut stmt.declares());
    }
    declared.sort_unstable();
    all.retain(|var| declared.binary_search(var).is_err());
    all
}

#[derive(Clone, Default)]
struct State {
    /// When the variable was last written.
    written: u32,
    /// What it was set to then, if that was a constant or a variable.
    value: Option<Expr>,
}

struct Propagation<'a> {
    vars: &'a Vars,
    /// What each compound statement writes, in order of appearance.
    writes: std::vec::IntoIter<Vec<Var>>,
    states: Table<State>,
    clock: u32,
    /// Copies from before this time lie outside the current closure, which must not capture anything new.
    closure_start: u32,
}

impl Propagation<'_> {
    fn block(&mut self, block: &mut Block) {
        block.retain_mut(
            |stmt| if stmt.blocks().is_empty() { self.simple(stmt) } else { self.compound(stmt) },
        );
    }

    fn value(&self, var: Var) -> Option<&Expr> {
        let State { written, value } = &self.states[var];
        value.as_ref().filter(|value| {
            value
                .as_var()
                .is_none_or(|source| self.states[source].written < *written && *written > self.closure_start)
        })
    }

    fn set(&mut self, var: Var, value: Option<Expr>) {
        self.clock += 1;
        self.states[var] = State { written: self.clock, value };
    }

    fn assign(&mut self, var: Var, expr: &Expr) {
        let vars = self.vars;
        let tracked = vars[var].ty.is_float() && vars[var].role != Role::Support && is_scalar(vars, var);
        let simple = match expr.as_var() {
            // `let d_mass = d_total;` stays: it is where the reader looks for `d_mass`.
            Some(source) => {
                is_scalar(vars, source) && (is_anonymous(vars, var) || vars[var].role == vars[source].role)
            }
            None => matches!(expr, Expr::Float(..)),
        };
        self.set(var, (tracked && simple).then(|| expr.clone()));
    }

    fn rewrite(&self, stmt: &mut Stmt) {
        for expr in stmt.exprs_mut() {
            simplify(self.vars, expr, &|leaf| self.value(leaf.as_var()?).cloned());
        }
    }

    /// Returns whether the statement is still needed.
    fn simple(&mut self, stmt: &mut Stmt) -> bool {
        for var in stmt.expr_writes() {
            self.set(var, None);
        }
        self.rewrite(stmt);
        if let Kind::Update(place, op @ (BinOp::Add | BinOp::Sub), expr) = &mut stmt.kind {
            if is_zero(expr) {
                return false;
            }
            if place.as_var().and_then(|var| self.value(var)).is_some_and(is_zero) {
                let value = if *op == BinOp::Add { detach(expr) } else { negated(detach(expr)) };
                stmt.kind = Kind::Assign(place.clone(), Value::passive(value));
            } else if is_negative(expr) {
                *op = if *op == BinOp::Add { BinOp::Sub } else { BinOp::Add };
                *expr = negated(detach(expr));
            }
        }
        match &stmt.kind {
            Kind::Let(var, Some(value)) => self.assign(*var, &value.expr),
            Kind::Assign(place, value) if place.as_var().is_some() => {
                let Some(var) = place.as_var() else { return true };
                if value.expr.as_var() == Some(var) || self.value(var) == Some(&value.expr) {
                    return false;
                }
                self.assign(var, &value.expr);
            }
            Kind::Accumulate(_, expr) if is_zero(expr) => return false,
            _ => stmt.writes().into_iter().chain(stmt.declares()).for_each(|var| self.set(var, None)),
        }
        true
    }

    fn compound(&mut self, stmt: &mut Stmt) -> bool {
        let written = self.writes.next().expect("an entry for each compound statement");
        let forgotten = if stmt.repeats() { written.clone() } else { stmt.writes() };
        forgotten.into_iter().for_each(|var| self.set(var, None));
        self.rewrite(stmt);

        let outer_start = self.closure_start;
        if matches!(stmt.kind, Kind::Lambda { .. }) {
            self.closure_start = self.clock;
        }
        let entry: Vec<State> = written.iter().map(|&var| self.states[var].clone()).collect();
        for block in stmt.blocks_mut() {
            written.iter().zip(&entry).for_each(|(&var, state)| self.states[var] = state.clone());
            self.block(block);
        }
        self.closure_start = outer_start;
        written.into_iter().chain(stmt.declares()).for_each(|var| self.set(var, None));
        true
    }
}
