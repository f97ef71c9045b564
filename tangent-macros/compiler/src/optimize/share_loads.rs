//! Lets reads of one float share a temporary while nothing writes to it, so that it is recorded once and its
//! adjoint is updated once. Expects A-normal form.

use crate::ir::{Block, Expr, Kind, Op, Place, Role, Root, Stmt, Var, Vars};
use std::collections::{BTreeMap, BTreeSet};

/// Bounds the search for an earlier read, which keeps the pass linear.
const REMEMBERED: usize = 64;

pub fn share(vars: &Vars, body: &mut Block) {
    let borrowed = vars.all().filter_map(|var| vars[var].target.as_ref()?.root_var()).collect();
    Sharing { vars, replaced: BTreeMap::new(), borrowed }.block(body, Vec::new());
}

struct Sharing<'a> {
    vars: &'a Vars,
    replaced: BTreeMap<Var, Var>,
    /// References stand for these, so they keep their own variables.
    borrowed: BTreeSet<Var>,
}

impl Sharing<'_> {
    fn block(&mut self, block: &mut Block, mut reads: Vec<(Expr, Var)>) {
        block.retain_mut(|stmt| {
            self.substitute(stmt);
            if let Kind::Let(var, Some(value)) = &stmt.kind
                && self.is_plain_read(*var, &value.expr)
            {
                let is_same = |(read, earlier): &&(Expr, Var)| {
                    *read == value.expr && self.vars[*earlier].varying == self.vars[*var].varying
                };
                if let Some((_, earlier)) = reads.iter().rev().take(REMEMBERED).find(is_same) {
                    self.replaced.insert(*var, *earlier);
                    return false;
                }
                reads.push((value.expr.clone(), *var));
                return true;
            }
            let mut written = Vec::new();
            stmt.visit(&mut |inner| written.extend(inner.writes()));
            reads.drain(..reads.len().saturating_sub(REMEMBERED));
            // A borrow counts as a write, and the borrow checker lets no read come between it and its uses.
            let owners: Vec<_> = written.iter().map(|&var| self.vars.owner(&var.into())).collect();
            reads.retain(|(read, _)| {
                !read.mentions().into_iter().any(|var| owners.contains(&self.vars.owner(&var.into())))
            });
            stmt.blocks_mut().into_iter().for_each(|inner| self.block(inner, reads.clone()));
            true
        });
    }

    fn is_plain_read(&self, var: Var, expr: &Expr) -> bool {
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
            && !self.borrowed.contains(&var)
    }

    /// Whether a place may lie behind a `&mut` that lowering did not see, through which any call could write.
    fn may_be_lent(&self, place: &Place) -> bool {
        let root = place.root_var().map(|root| &self.vars[root]);
        root.is_some_and(|root| {
            root.ty == crate::ir::Ty::Unknown && !root.varying && !root.mutable && !place.path.is_empty()
        })
    }

    fn substitute(&self, stmt: &mut Stmt) {
        let replace = |place: &mut Place| {
            if let Some(&earlier) = place.root_var().and_then(|var| self.replaced.get(&var)) {
                place.root = Root::Var(earlier);
            }
        };
        for expr in stmt.exprs_mut() {
            expr.rewrite(&mut |part| part.place_mut().into_iter().for_each(replace));
        }
        stmt.flows_mut().into_iter().for_each(|flow| replace(&mut flow.source));
        if let Kind::Call(call) = &mut stmt.kind {
            call.arguments.iter_mut().flat_map(|argument| &mut argument.place).for_each(replace);
        }
    }
}
