//! Names are declared before they are used, and jumps have somewhere to go.

use super::Fault;
use crate::ir::{Kind, Label, Stmt, Var, Vars};
use std::collections::{BTreeMap, BTreeSet};

pub struct Scopes<'a> {
    vars: &'a Vars,
    visible: BTreeSet<Var>,
    /// The order in which they came into view, so that a block's end can hide its own.
    declared: Vec<Var>,
    labels: Vec<Label>,
    /// What each `Restore` brings back: everything in view at its `Record`.
    recorded: BTreeMap<u32, Vec<Var>>,
    /// If set, a variable that is not in view is noted here, and is no fault.
    free: Option<Vec<Var>>,
}

impl<'a> Scopes<'a> {
    pub fn new(vars: &'a Vars, given: &[Var]) -> Scopes<'a> {
        let visible = given.iter().copied().collect();
        Scopes {
            vars,
            visible,
            declared: Vec::new(),
            labels: Vec::new(),
            recorded: BTreeMap::new(),
            free: None,
        }
    }

    /// The variables that a block takes from further out.
    pub fn free(vars: &Vars, block: &[Stmt]) -> Result<Vec<Var>, Fault> {
        let mut scopes = Scopes { free: Some(Vec::new()), ..Scopes::new(vars, &[]) };
        scopes.statements(block)?;
        Ok(scopes.free.unwrap_or_default())
    }

    fn declare(&mut self, vars: impl IntoIterator<Item = Var>) {
        self.declared.extend(vars.into_iter().filter(|&var| self.visible.insert(var)));
    }

    /// What they declare stays in view.
    pub fn statements(&mut self, block: &[Stmt]) -> Result<(), Fault> {
        block.iter().try_for_each(|stmt| self.statement(stmt))
    }

    fn statement(&mut self, stmt: &Stmt) -> Result<(), Fault> {
        let bindings = stmt.bindings();
        // A guard sees the bindings of its arm.
        let is_bound = |var: &Var| matches!(stmt.kind, Kind::Match { .. }) && bindings.concat().contains(var);
        let mut missing =
            stmt.mentions().into_iter().filter(|var| !self.visible.contains(var) && !is_bound(var));
        if let Some(free) = &mut self.free {
            free.extend(missing);
        } else if let Some(var) = missing.next() {
            return Err(Fault(format!("`{}` is used where it is not declared", self.vars[var].name)));
        }
        let mut labels: Vec<Label> = stmt.label().into_iter().collect();
        match &stmt.kind {
            Kind::Break(label, _) | Kind::Continue(label) if !self.labels.contains(label) => {
                return Err(Fault(format!("a jump to `'{}` is outside it", self.vars.label_name(*label))));
            }
            Kind::Call(call) => {
                labels
                    .extend(call.arguments.iter().flat_map(|argument| &argument.closure).map(|it| it.label));
            }
            Kind::Record(segment) => _ = self.recorded.insert(*segment, self.declared.clone()),
            Kind::Restore(segment) => self.declare(self.recorded.get(segment).cloned().unwrap_or_default()),
            _ => {}
        }
        let (outer, outer_labels) = (self.declared.len(), self.labels.len());
        self.labels.extend(labels);
        for (at, block) in stmt.blocks().into_iter().enumerate() {
            self.declare(bindings.get(at).into_iter().flatten().copied());
            self.statements(block)?;
            self.declared.drain(outer..).for_each(|var| _ = self.visible.remove(&var));
        }
        self.labels.truncate(outer_labels);
        self.declare(stmt.declares());
        Ok(())
    }
}
