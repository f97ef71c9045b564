//! Keeps a shortcut for one point, such as `if w == 0.0 { continue; }`, from hiding a slope.
//!
//! Where an exact test of a varying value comes out equal, a *trial* runs both sides with no effect and gives a verdict:
//!
//! - the same values: the other side runs, and the bits of the side taken are put back where the sides meet;
//! - different values: the side taken runs;
//! - unknown: the side taken runs, and its outputs depend on the tested value with a NaN slope.
//!
//! Each side still stands once in the function, and the result is ordinary IR for every mode and order.

mod comparison;
mod condition;
mod doubt;
mod edits;
mod flags;
mod iterates;
mod loans;
mod objective;
mod outputs;
mod planner;
mod region;
mod sources;
mod survey;
mod syntax;
mod trial;
mod vacant;

use crate::ir::{Block, Function, Kind, Vars, each_block, each_statement};
use crate::signature::Types;
use condition::{Conditions, has_test};
pub use objective::{marked_value, may_doubt};
use std::collections::BTreeSet;
use survey::Survey;
pub use trial::{ROLE as TRIAL_ROLE, helper, member as tried_member};
pub use vacant::take_over_doubts;

pub struct Followed {
    pub function: Function,
    /// The number of tests that have no trial, and so may give NaN.
    pub untried: usize,
}

/// `None` if the function has no branch on an exact test.
pub fn run(function: &Function, types: &Types) -> Option<Followed> {
    // Such a function only says which part of its receiver it chose.
    if function.vars[function.result].ty.lends_mutably() {
        return None;
    }
    let mut function = function.clone();
    let mut may_test = false;
    each_statement(&function.body, &mut |stmt| {
        may_test |= stmt.exprs().into_iter().any(|it| syntax::may_test(&function.vars, it))
    });
    if may_test {
        // Scratch space shows as such only once a loop's index is no longer copied.
        crate::optimize::copies(&mut function);
    }
    let Function { vars, body, .. } = &mut function;
    let flags = if may_test { flags::flags(vars, body) } else { BTreeSet::new() };
    let conditions = condition::conditions(vars, types, body);
    if conditions.is_empty() {
        return None;
    }
    enclose_steps(vars, body, &conditions);
    let survey = Survey::of(vars, body);
    let (mut edits, doubts, untried) = planner::plan(vars, types, &conditions, &survey, flags, body);
    if edits.is_empty() {
        return None;
    }
    edits::apply(vars, body, &mut edits, &mut 0);
    doubts.spread(&mut function);
    Some(Followed { function, untried })
}

/// Turns each `continue` beside an exact test into the end of a scope, after which the sides can meet.
fn enclose_steps(vars: &mut Vars, body: &mut Block, conditions: &Conditions) {
    each_block(body, &mut |block| {
        for stmt in block {
            let Kind::Loop { label, body, .. } = &mut stmt.kind else { continue };
            if !has_test(body, conditions) {
                continue;
            }
            let (step, mut is_continued) = (vars.label("step"), false);
            for inner in body.iter_mut() {
                inner.visit_mut(&mut |jump| {
                    if matches!(jump.kind, Kind::Continue(to) if to == *label) {
                        (jump.kind, is_continued) = (Kind::Break(step, None), true);
                    }
                });
            }
            if is_continued {
                *body =
                    vec![Kind::Scope { label: step, result: None, body: std::mem::take(body) }.at(stmt.span)];
            }
        }
    });
}
