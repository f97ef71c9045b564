//! Finds the variable through which Rust lets a sequence be read while slices of it are borrowed.
//!
//! A resolved place starts from the variable that has the derivative. By then that may have been moved, or be lent mutably.

use crate::ir::{Place, Step, Stmt, Var, Vars};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Owners {
    /// The variables so far that have taken over a value, and left its derivative where it was.
    heirs: Vec<Var>,
    /// For each variable that refers to a place, the one through which it was borrowed, if its statement shows that.
    lenders: BTreeMap<Var, Option<Var>>,
}

impl Owners {
    /// `stmt` declares `var`, which refers to a place.
    pub fn note(&mut self, vars: &Vars, var: Var, stmt: &Stmt) {
        let ty = vars.type_of(&var.into());
        if ty.is_owned() && !ty.is_plain_data() {
            self.heirs.push(var);
        } else {
            self.lenders.insert(var, stmt.value().and_then(|it| it.expr.place()?.root_var()));
        }
    }

    /// A resolved place, from the variable that owns it by now.
    pub fn owned(&self, vars: &Vars, place: Place) -> Place {
        self.heirs.iter().rev().find_map(|&heir| through(vars, heir, &place)).unwrap_or(place)
    }

    /// The same from the last `&mut` on the way to `borrowed`, which lies in it. `None` if there may be one that cannot name it.
    pub fn readable(&self, vars: &Vars, owned: Place, borrowed: &Place) -> Option<Place> {
        if vars.is_fixed(&owned) {
            return Some(owned);
        }
        let mut var = borrowed.root_var()?;
        while let Some(&lender) = self.lenders.get(&var) {
            if !vars[var].ty.is_ref() || vars[var].ty.is_mut_ref() {
                return through(vars, var, &vars.resolve(&owned)).filter(|_| vars[var].ty.is_mut_ref());
            }
            var = lender?;
        }
        Some(owned)
    }
}

/// A resolved place, from a variable that refers to all of it or more.
fn through(vars: &Vars, var: Var, place: &Place) -> Option<Place> {
    let target = vars[var].target.as_ref().filter(|it| it.root == place.root)?;
    let mut path = place.path.iter().filter(|it| **it != Step::Deref);
    let is_inside = target.path.iter().filter(|it| **it != Step::Deref).all(|step| path.next() == Some(step));
    is_inside.then(|| Place { path: path.cloned().collect(), ..var.into() })
}
