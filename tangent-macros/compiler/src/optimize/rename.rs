//! Puts variables in place of others, and copies blocks so that every variable is still declared once.

use crate::ir::{
    Block, Expr, Flow, Function, Kind, Place, Root, Step, Stmt, Var, Vars, each_block, each_statement,
};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Renaming {
    pub variables: BTreeMap<Var, Var>,
    /// The variables that give way to literals where they are indices.
    pub indices: BTreeMap<Var, i64>,
}

impl Renaming {
    pub fn of(variables: BTreeMap<Var, Var>) -> Renaming {
        Renaming { variables, indices: BTreeMap::new() }
    }

    pub fn var(&self, var: Var) -> Var {
        self.variables.get(&var).copied().unwrap_or(var)
    }

    /// Renames in a whole function, and drops the declarations of the variables that give way.
    pub fn replace_variables(&self, Function { vars, body, choices, .. }: &mut Function) {
        each_block(body, &mut |block| {
            block.retain(|stmt| !matches!(&stmt.kind, Kind::Let(var, _) if self.variables.contains_key(var)));
            block.iter_mut().for_each(|stmt| self.uses(stmt));
        });
        for var in vars.all() {
            vars[var].target.iter_mut().for_each(|target| self.place(target));
        }
        choices.values_mut().flatten().for_each(|place| self.place(place));
    }

    fn root(&self, place: &mut Place) {
        if let Root::Var(var) = &mut place.root {
            *var = self.var(*var);
        }
        for step in &mut place.path {
            if let Step::Index(index) = step
                && let Some(&literal) = index.as_var().and_then(|var| self.indices.get(&self.var(var)))
            {
                *index = Expr::Int(literal);
            }
        }
    }

    pub fn expr(&self, expr: &mut Expr) {
        expr.rewrite(&mut |part| match part {
            Expr::Code(code) => code.writes.iter_mut().for_each(|var| *var = self.var(*var)),
            _ => part.place_mut().into_iter().for_each(|place| self.root(place)),
        });
    }

    pub fn place(&self, place: &mut Place) {
        self.root(place);
        place.operands_mut().into_iter().for_each(|operand| self.expr(operand));
    }

    fn flow(&self, flow: &mut Flow) {
        self.place(&mut flow.source);
        for step in &mut flow.into {
            match step {
                Step::Index(operand) | Step::Selected(_, operand) => self.expr(operand),
                Step::Range(a, b) | Step::Keyed { index: a, key: b } => {
                    [a, b].into_iter().for_each(|operand| self.expr(operand));
                }
                _ => {}
            }
        }
    }

    /// Renames what a statement mentions outside its blocks, but not what it declares.
    pub fn uses(&self, stmt: &mut Stmt) {
        stmt.exprs_mut().into_iter().for_each(|expr| self.expr(expr));
        stmt.place_mut().into_iter().for_each(|place| self.root(place));
        stmt.flows_mut().into_iter().for_each(|flow| self.flow(flow));
        match &mut stmt.kind {
            Kind::Moved(moves) => moves.iter_mut().for_each(|(place, _)| self.place(place)),
            Kind::Call(call) => {
                call.arguments.iter_mut().flat_map(|it| &mut it.place).for_each(|place| self.place(place));
            }
            _ => {}
        }
    }

    /// A copy of a block with variables of its own. Only `let`s, pops and `for` loops may declare any.
    pub fn copy(&mut self, vars: &mut Vars, block: &[Stmt]) -> Block {
        let mut fresh = Vec::new();
        each_statement(block, &mut |stmt| {
            let index = if let Kind::For { index, .. } = stmt.kind { Some(index) } else { None };
            for var in stmt.declares().into_iter().chain(index) {
                fresh.push(twin(vars, var));
                self.variables.insert(var, fresh[fresh.len() - 1]);
            }
        });
        for var in fresh {
            vars[var].target.iter_mut().for_each(|target| self.place(target));
        }
        let mut copy = block.to_vec();
        for stmt in &mut copy {
            stmt.visit_mut(&mut |inner| {
                self.uses(inner);
                match &mut inner.kind {
                    Kind::Let(var, _) | Kind::For { index: var, .. } => *var = self.var(*var),
                    Kind::Pop(_, values) => values.iter_mut().for_each(|var| *var = self.var(*var)),
                    _ => {}
                }
            });
        }
        copy
    }
}

/// A new variable with the same name and type.
pub fn twin(vars: &mut Vars, var: Var) -> Var {
    let info = vars[var].clone();
    let twin = vars.add("", info.role, info.ty.clone(), info.span);
    vars[twin] = info;
    twin
}
