//! What holds for one run of a program over dual numbers, and what the run meets.

use super::dual::Orders;
use super::precision::Precision;
use std::cell::Cell;

#[derive(Clone, Copy, Default)]
pub struct Run {
    pub precision: Precision,
    /// Whether it is beside the point. The run at the point gives only the value and the effects.
    pub steps: bool,
    pub promise: Option<Promise>,
    /// A tie, a pole, an overflow or an underflow.
    pub met_edge: bool,
    pub met_infinity: bool,
    pub met_template: bool,
    /// Reverse mode does not watch every product for underflow, so a pole after one may give NaN.
    pub met_underflowed_product: bool,
    /// The derivatives that a shortcut allows to be NaN, whether or not its value reaches the result.
    pub may_be_nan: Orders,
    /// The sizes of the terms of sums that may be added up in any order.
    pub reordered: f64,
}

/// What the edge rules promise of a piece of code that is smooth where it is spelled with a tie.
#[derive(Clone, Copy, PartialEq)]
pub enum Promise {
    Right,
    RightOrNan,
}

/// Ends a promise when it is dropped.
pub struct Promised(Option<Promise>);

thread_local!(static RUN: Cell<Run> = Cell::default());

pub fn observe<T>(precision: Precision, steps: bool, program: impl FnOnce() -> T) -> (T, Run) {
    RUN.set(Run { precision, steps, ..Run::default() });
    (program(), RUN.take())
}

pub fn current() -> Run {
    RUN.get()
}

pub fn change(edit: impl FnOnce(&mut Run)) {
    let mut run = RUN.get();
    edit(&mut run);
    RUN.set(run);
}

pub fn enter_template() {
    change(|run| run.met_template = true);
}

impl Promise {
    pub fn begin(self) -> Promised {
        let outer = current().promise;
        change(|run| run.promise = Some(self));
        Promised(outer)
    }
}

impl Drop for Promised {
    fn drop(&mut self) {
        change(|run| run.promise = self.0);
    }
}
