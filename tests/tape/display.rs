//! The trace and the graph.

use crate::tester::record;

#[test]
fn a_trace_shows_each_step_with_its_value_and_adjoint() {
    let tape =
        record(|x| [if x[0] < x[1] { (2.0 - x[0]).atan2(-x[1]) } else { x[0] }, x[1] * 1e-9], &[1.0, 3.0]);
    let expected = "\
step                  value  adjoint
v0 = input 0           1.00     0.30
v1 = input 1           3.00     0.10
v2 = v0 < v1           true
v3 = 2 - v0            1.00    -0.30
v4 = -v1              -3.00    -0.10
v5 = atan2(v3, v4)     2.82     1.00  output 0
v6 = v1 * 1e-9      3.00e-9           output 1
";
    assert_eq!(format!("{:.2}", tape.trace(&[1.0, 0.0])), expected);
}

#[test]
fn a_graph_has_an_edge_for_each_operand() {
    let tape = record(|x| [x[0] * x[0]], &[3.0, 4.0]);
    let expected = r#"digraph tape {
    rankdir=LR;
    node [shape=box];
    v0 [label="v0 = input 0\nvalue 3.000\nadjoint 6.000"];
    v1 [label="v1 = input 1\nvalue 4.000", style=dashed];
    v2 [label="v2 = v0 * v0\nvalue 9.000\nadjoint 1.000\noutput 0"];
    v0 -> v2;
    v0 -> v2;
}
"#;
    assert_eq!(tape.graph(&[1.0]).to_string(), expected);
}
