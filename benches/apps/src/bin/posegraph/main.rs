//! The cost of a visual pose graph on SE(3).

#![allow(dead_code, reason = "the benchmark runs one function of a whole application")]

mod camera;
mod factors;
mod graph;
mod lie;
mod sim;
mod timed;

use timed::{objective, setup};

fn main() {
    let (x, data) = setup();
    apps::report(
        "posegraph",
        &x,
        2e-3,
        |x| objective(x, &data),
        |x, gradient| objective::grad_into(x, &data, gradient),
    );
}
