//! Lets reads of one float share a temporary while nothing writes to it, so that it is recorded once and its
//! adjoint is updated once. Reads of one size do too, so that indices can be compared. Expects A-normal form.

use super::Renaming;
use super::facts::{borrowed_constant, is_plain_number};
use crate::analysis::effects::moved_by;
use crate::ir::{Block, Expr, Function, Kind, Op, Place, Role, Step, Ty, Var, Vars};
use std::collections::BTreeSet;

/// Bounds the search for an earlier read, which keeps the pass linear.
const REMEMBERED: usize = 64;

pub fn share(function: &mut Function) {
    let Function { vars, body, .. } = function;
    let borrowed = vars.all().filter_map(|var| vars[var].target.as_ref()?.root_var()).collect();
    let mut sharing = Sharing { vars, renaming: Renaming::default(), borrowed };
    sharing.block(body, Vec::new());
    let Sharing { renaming, .. } = sharing;
    renaming.replace_variables(function);
}

struct Sharing<'a> {
    vars: &'a Vars,
    renaming: Renaming,
    /// References stand for these, so they keep their own variables.
    borrowed: BTreeSet<Var>,
}

impl Sharing<'_> {
    fn block(&mut self, block: &Block, mut reads: Vec<(Expr, Var)>) {
        for stmt in block {
            if let Kind::Let(var, Some(value)) = &stmt.kind
                && !self.borrowed.contains(var)
                && (self.reads_float(*var, &value.expr)
                    || self.reads_size(*var, &value.expr)
                    || borrowed_constant(self.vars, *var, &value.expr).is_some())
            {
                let (info, mut expr) = (&self.vars[*var], value.expr.clone());
                self.renaming.expr(&mut expr);
                let is_same = |(read, earlier): &&(Expr, Var)| {
                    let earlier = &self.vars[*earlier];
                    *read == expr
                        && earlier.varying == info.varying
                        && (info.ty.is_scalar() || earlier.annotation == info.annotation)
                };
                match reads.iter().rev().take(REMEMBERED).find(is_same) {
                    Some((_, earlier)) => _ = self.renaming.variables.insert(*var, *earlier),
                    None => reads.push((expr, *var)),
                }
                continue;
            }
            let mut written = Vec::new();
            stmt.visit(&mut |inner| {
                written.extend(inner.writes());
                // A constant may hide a `&mut`, which a plain read lends.
                written.extend(moved_by(self.vars, inner).into_iter().filter(|&it| !self.vars[it].varying))
            });
            reads.drain(..reads.len().saturating_sub(REMEMBERED));
            // A borrow counts as a write, and the borrow checker lets no read come between it and its uses.
            let owners: Vec<_> = written.iter().map(|&var| self.vars.owner(&var.into())).collect();
            reads.retain(|(read, _)| {
                !read.mentions().into_iter().any(|var| owners.contains(&self.vars.owner(&var.into())))
            });
            stmt.blocks().into_iter().for_each(|inner| self.block(inner, reads.clone()));
        }
    }

    fn reads_float(&self, var: Var, expr: &Expr) -> bool {
        let info = &self.vars[var];
        let read = match expr {
            Expr::Op(Op::AsFloat, operands) => &operands[0],
            other => other,
        };
        info.role == Role::Temporary
            && info.ty.is_float()
            && !info.mutable
            && info.annotation.is_none()
            && matches!(read, Expr::Read(place) if !self.may_be_lent(place))
    }

    fn reads_size(&self, var: Var, expr: &Expr) -> bool {
        let Expr::Read(place) = expr else { return false };
        !self.vars.are_for_reading
            && is_plain_number(self.vars, var)
            && matches!(place.path.last(), Some(Step::Field(_)))
            && self.vars.type_of(place) == Ty::Int
    }

    /// Whether a place may lie behind a `&mut` that lowering did not see, through which any call could write.
    fn may_be_lent(&self, place: &Place) -> bool {
        let root = place.root_var().map(|root| &self.vars[root]);
        root.is_some_and(|root| {
            root.ty == Ty::Unknown && !root.varying && !root.mutable && !place.path.is_empty()
        })
    }
}
