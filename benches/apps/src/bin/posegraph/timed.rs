//! The function that is timed, and its input.

use crate::graph::{Graph, Values};

pub fn setup() -> (Vec<f64>, (Graph, Values)) {
    let (graph, start) = crate::sim::circuit(8);
    (vec![0.0; start.dim()], (graph, start))
}

#[tangent::grad(wrt(x))]
pub fn objective(x: &[f64], problem: &(Graph, Values)) -> f64 {
    problem.0.cost_after(&problem.1, x)
}
