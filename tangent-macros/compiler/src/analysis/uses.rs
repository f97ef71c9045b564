//! Where derivatives come from and go to, in a stretch of code.

use super::scratch::is_view;
use crate::ir::{BinOp, Kind, Place, Rule, Stmt, Var, Vars, each_statement};
use std::collections::BTreeSet;

type Set = BTreeSet<Var>;

/// What some statements do with varying variables. A reference counts as what it refers to.
#[derive(Default)]
pub struct Uses {
    /// Derivatives pass back to these.
    pub sources: Set,
    /// Floats that get `+=` or `-=`.
    pub added: Set,
    pub overwritten: Set,
    pub declared: Set,
}

impl Uses {
    pub fn of(vars: &Vars, block: &[Stmt]) -> Uses {
        let mut uses = Uses::default();
        let owner = |place: &Place| vars.owner(place).filter(|&owner| vars[owner].varying);
        let owners = |mentions: Vec<Var>| mentions.into_iter().filter_map(|var| owner(&var.into()));
        each_statement(block, &mut |stmt| {
            uses.declared.extend(stmt.declares().into_iter().chain(crate::ir::bindings(stmt)));
            match &stmt.kind {
                _ if is_view(vars, stmt) => return,
                _ if let Some(value) = stmt.value() => match &value.rule {
                    Rule::Passive => {}
                    Rule::Primitive => uses.sources.extend(owners(value.expr.mentions())),
                    Rule::Flows(flows) => {
                        uses.sources.extend(flows.iter().filter_map(|it| owner(&it.source)))
                    }
                },
                Kind::Update(place, op, value) => {
                    uses.sources.extend(owners(value.mentions()));
                    let is_float = |var: &Var| vars[*var].ty.is_float() && owner(place) == Some(*var);
                    if let (Some(var), BinOp::Add | BinOp::Sub) = (place.as_var().filter(is_float), op) {
                        uses.added.insert(var);
                        return;
                    }
                }
                Kind::Moved(moves) => {
                    for (place, flows) in moves {
                        uses.overwritten.extend(owner(place));
                        uses.sources.extend(flows.iter().filter_map(|it| owner(&it.source)));
                    }
                }
                Kind::Call(call) => {
                    uses.sources.extend(call.arguments.iter().filter_map(|it| owner(it.place.as_ref()?)));
                }
                _ => {}
            }
            uses.overwritten.extend(owners(stmt.writes()));
        });
        uses
    }

    pub fn writes(&self, var: Var) -> bool {
        self.added.contains(&var) || self.overwritten.contains(&var)
    }

    pub fn touches(&self, var: Var) -> bool {
        self.writes(var) || self.sources.contains(&var)
    }

    pub fn only_adds_to(&self, var: Var) -> bool {
        !self.sources.contains(&var) && !self.overwritten.contains(&var)
    }

    pub fn is_constant(&self) -> bool {
        self.sources.is_empty() && self.added.is_empty() && self.overwritten.is_empty()
    }
}
