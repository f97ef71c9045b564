//! Adds up in a local what every iteration of a fused loop contributes to one element.

use super::Reverse;
use super::adjoints::AdjointPlace;
use crate::autodiff::derivative_paths::adjoint_type;
use crate::ir::{Block, Expr, Kind, Op, Place, Role, Step, Stmt, Ty, Var};
use std::collections::BTreeSet;

/// The sums of the innermost fused loop.
pub struct Sums {
    /// What the loop declares or writes.
    changing: BTreeSet<Var>,
    locals: Vec<(Place, Var)>,
    pub before: Block,
    pub after: Block,
}

impl Sums {
    pub fn new(vars: &crate::ir::Vars, looping: &Stmt) -> Sums {
        let mut changing = BTreeSet::new();
        looping.visit(&mut |stmt| {
            changing.extend(stmt.declares().into_iter().chain(crate::ir::bindings(stmt)));
            changing.extend(stmt.writes().into_iter().filter_map(|var| vars.owner(&var.into())));
            if let Kind::Moved(moves) = &stmt.kind {
                changing.extend(moves.iter().filter_map(|(place, _)| vars.owner(place)));
            }
        });
        Sums { changing, locals: Vec::new(), before: Block::new(), after: Block::new() }
    }
}

impl Reverse<'_> {
    /// The local that stands for the adjoint of a place: a float, or part of an element that the user has copied.
    pub(super) fn local_sum(&mut self, place: &Place) -> Option<AdjointPlace> {
        let (sums, root) = (self.fused.sums.as_ref()?, place.root_var()?);
        let info = &self.vars[root];
        let is_copy = info.target.is_some() && info.ty.is_named() && !sums.changing.contains(&root);
        let (whole, rest) = if is_copy { (root.into(), &place.path[..]) } else { (place.clone(), &[][..]) };
        let (element, ty) = (self.vars.resolve(&whole), adjoint_type(&self.vars.type_of(&whole)));
        let is_fixed = |var: &Var| !sums.changing.contains(var) && !self.vars[*var].mutable;
        let fits = (is_copy || ty.is_float())
            && matches!(element.path.last(), Some(Step::Index(_)))
            && element.root_var().is_some_and(|owner| !sums.changing.contains(&owner))
            && element.operands().into_iter().all(|index| index.mentions().iter().all(is_fixed));
        if !fits {
            return None;
        }
        let known = sums.locals.iter().find(|(known, _)| *known == element).map(|(_, sum)| *sum);
        let sum = known.or_else(|| self.start_sum(element, root, ty))?;
        Some(self.descend(self.adjoint_place(sum), rest))
    }

    fn start_sum(&mut self, element: Place, root: Var, ty: Ty) -> Option<Var> {
        let (home, span) = (self.home_of(&element)?, self.span);
        let name = format!("{}_sum", self.vars[root].name.trim_start_matches("r#"));
        let named = self.vars.add(name, Role::Support, ty.clone(), span);
        let sum = self.vars.add("d", Role::Adjoint(named), ty.clone(), span);
        self.vars[sum].mutable = true;
        let mut added = Block::new();
        let (zero, after) = match &ty {
            // If no iteration read the element, its index may be out of range.
            Ty::Float(kind) => {
                self.add(home, sum.into(), &ty, &mut added);
                (self.zero(kind), Kind::when(self.is_reached(sum, kind), added))
            }
            _ => (
                Expr::op(Op::Fresh, [Expr::borrow(true, home.place.clone())]),
                Kind::Accumulate(home.place, sum.into()),
            ),
        };
        let sums = self.fused.sums.as_mut()?;
        sums.locals.push((element, sum));
        sums.before.push(Kind::define(sum, zero).at(span));
        sums.after.push(after.at(span));
        Some(sum)
    }
}
