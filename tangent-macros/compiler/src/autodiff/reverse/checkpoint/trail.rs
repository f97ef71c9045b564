//! Makes a loop tally the drawn numbers that its derivatives depend on, and the branches that they decide.

use super::super::text::Text;
use crate::analysis::{Draws, calls_out};
use crate::ir::{Block, Callee, Expr, Kind, Place, Stmt, Ty, Var, Vars};
use proc_macro2::Span;
use quote::quote;
use std::collections::BTreeSet;

struct Trail<'a> {
    vars: &'a Vars,
    draws: Draws<'a>,
    log: Var,
    places: usize,
    has_gaps: bool,
}

/// Gives whether the loop may also draw what no tally sees.
pub fn lay(vars: &Vars, looping: &mut Stmt, log: Var) -> bool {
    let (draws, span) = (Draws::of(vars, std::slice::from_ref(looping)), looping.span);
    let mut trail = Trail { vars, draws, log, places: 0, has_gaps: false };
    for body in looping.blocks_mut() {
        trail.block(body, &BTreeSet::new());
        if trail.places > 0 {
            let mut text = Text::new(span);
            let log = text.hole(log);
            body.insert(0, text.statement(quote!(#log.count_step())));
        }
    }
    trail.has_gaps
}

impl Trail<'_> {
    fn note(&mut self, borrow: Expr, span: Span) -> Stmt {
        let (mut text, place) = (Text::new(span), self.places);
        let (log, borrow) = (text.hole(self.log), text.hole(borrow));
        self.places += 1;
        text.statement(quote!(rt::inspect!(#log.tally(#place), #borrow)))
    }

    /// The drawn numbers that a statement uses outside its blocks, where that may bear on a derivative.
    fn numbers(&self, stmt: &Stmt) -> BTreeSet<Var> {
        // An operator reads all of its operands anyway, whatever their types.
        let is_operator =
            matches!(&stmt.kind, Kind::Call(call) if matches!(call.callee, Callee::Operator(_)));
        let is_number =
            |&var: &Var| self.draws.includes(var) && (is_operator || self.vars[var].ty.peeled().is_scalar());
        // Of a test only the outcome counts: it may read a clock.
        let uses = stmt.blocks().is_empty() || matches!(stmt.kind, Kind::For { .. } | Kind::Call(_));
        stmt.mentions().into_iter().filter(is_number).filter(|_| uses && self.draws.matters(stmt)).collect()
    }

    /// Those that stay the same throughout a loop, so that one note before it will do.
    fn invariant_numbers(&self, looping: &Stmt) -> BTreeSet<Var> {
        let mut used = BTreeSet::new();
        looping.visit(&mut |inner| used.extend(self.numbers(inner)));
        used.retain(|&var| !self.vars.may_change(var));
        &used - &crate::ir::declared_in(std::slice::from_ref(looping))
    }

    /// The numbers in `noted` have their notes further out.
    fn block(&mut self, block: &mut Block, noted: &BTreeSet<Var>) {
        for mut stmt in std::mem::take(block) {
            let (span, mut numbers) = (stmt.span, self.numbers(&stmt));
            if stmt.repeats() {
                numbers.extend(self.invariant_numbers(&stmt));
            }
            for &var in numbers.difference(noted) {
                block.push(self.note(Expr::borrow(false, var), span));
            }
            numbers.retain(|&var| !self.vars.may_change(var));
            let is_drawn = self.draws.reach(&stmt) && self.draws.matters(&stmt) && !self.is_covered(&stmt);
            // Closures, threads and the snapshots of an inner loop cannot hold the log.
            let is_closed = matches!(stmt.kind, Kind::Call(_))
                || stmt.label().is_some_and(|label| self.vars.marks.contains_key(&label));
            let mut after = None;
            if is_closed {
                let whole = std::slice::from_ref(&stmt);
                self.has_gaps |= calls_out(&stmt) || self.draws.may_change_derivatives(whole);
            } else if stmt.blocks().is_empty() {
                after = self
                    .stored(&stmt)
                    .filter(|_| is_drawn)
                    .map(|it| self.note(Expr::borrow(false, it), span));
                self.has_gaps |= is_drawn && after.is_none();
            } else {
                for inner in stmt.blocks_mut() {
                    self.block(inner, &(noted | &numbers));
                    if is_drawn {
                        inner.insert(0, self.note(Expr::pure(quote!(&true), Vec::new(), span), span));
                    }
                }
            }
            block.push(stmt);
            block.extend(after);
        }
    }

    /// Whether its numbers are all that is drawn in it.
    fn is_covered(&self, stmt: &Stmt) -> bool {
        let numbers = self.numbers(stmt);
        !self.draws.start_at(stmt)
            && stmt.mentions().iter().all(|var| numbers.contains(var) || !self.draws.includes(*var))
    }

    /// Where a statement leaves a float.
    fn stored(&self, stmt: &Stmt) -> Option<Place> {
        let place = match &stmt.kind {
            Kind::Let(var, Some(_)) => Place::from(*var),
            Kind::Assign(place, _) => place.clone(),
            _ => return None,
        };
        let is_plain = place.operands().into_iter().all(Expr::is_pure);
        (is_plain && matches!(self.vars.type_of(&place), Ty::Float(_))).then_some(place)
    }
}
