//! `#[grad(stages)]`. The snapshots in `tangent-macros` hold the whole text of each stage.

use tangent::{Differentiable, grad};

#[grad(stages)]
fn scaled(x: f64, y: f64) -> f64 {
    x.tanh() * y
}

#[derive(Differentiable)]
struct Spring(f64);

#[grad]
impl Spring {
    #[grad(stages, optimize = false)]
    fn energy(&self) -> f64 {
        self.0 * self.0
    }
}

fn names(stages: &[(&str, &str)]) -> String {
    stages.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_stages_come_in_order_and_end_in_the_code_that_runs() {
    let all = "desugared lowered prepared analyses reversed optimised taped tidied emitted";
    assert_eq!(names(scaled::STAGES), all);
    let (_, emitted) = scaled::STAGES.last().unwrap();
    assert!(emitted.lines().count() > 3 && emitted.lines().all(|line| scaled::EMITTED.contains(line)));
}

#[test]
fn without_the_optimiser_its_stages_are_left_out() {
    assert_eq!(names(Spring::ENERGY_STAGES), "desugared lowered analyses reversed taped emitted");
}

#[test]
fn the_graph_joins_an_operation_to_its_operand() {
    assert!(
        scaled::GRAPH.contains("n2 [label=\"let tanh_x = x.tanh()\", style=filled];"),
        "{}",
        scaled::GRAPH
    );
    assert!(scaled::GRAPH.contains("n0 -> n2;"));
    assert!(Spring::ENERGY_GRAPH.starts_with("digraph"));
}
