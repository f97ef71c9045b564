//! The log density of a hierarchical count and survival model of machine failures.

#![allow(dead_code, reason = "the benchmark runs one function of a whole application")]

mod data;
mod dist;
mod error;
mod model;
mod timed;
mod transform;

use timed::{objective, setup};

fn main() {
    let (x, data) = setup();
    apps::report(
        "bayes",
        &x,
        2e-2,
        |x| objective(x, &data),
        |x, gradient| objective::grad_into(x, &data, gradient),
    );
}
