//! Sees through the references that some statements declare.

use crate::ir::{Expr, Kind, Place, Step, Stmt, Var, Vars};
use std::collections::BTreeMap;

/// The place that each of them borrows or copies.
pub struct Views<'a>(BTreeMap<Var, &'a Place>);

impl<'a> Views<'a> {
    pub fn of(vars: &Vars, statements: impl IntoIterator<Item = &'a Stmt>) -> Self {
        let view = |stmt: &'a Stmt| match &stmt.kind {
            Kind::Let(var, Some(value)) if vars[*var].ty.is_ref() && !vars[*var].mutable => {
                let is_place = matches!(value.expr, Expr::Read(_) | Expr::Borrow { .. });
                Some((*var, value.expr.place().filter(|_| is_place)?))
            }
            _ => None,
        };
        Views(statements.into_iter().filter_map(view).collect())
    }

    /// The same place, from a variable that is none of them.
    pub fn behind(&self, place: &Place) -> Place {
        let Some(view) = place.root_var().and_then(|root| self.0.get(&root)) else { return place.clone() };
        let steps = view.path.iter().chain(&place.path).filter(|step| **step != Step::Deref);
        let root = Place { root: view.root.clone(), path: Vec::new() };
        self.behind(&steps.fold(root, |whole, step| whole.folded(step.clone())))
    }
}
