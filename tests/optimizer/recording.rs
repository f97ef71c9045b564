//! Ways to record less, or to copy less.

use crate::support::{differences, entry_points};
use tangent::{Differentiable, grad};

fn agrees(entry_points: crate::support::EntryPoints) {
    for x in crate::points() {
        entry_points.check(&x, &differences(entry_points.plain, &x), 1e-7);
    }
}

#[grad]
fn search(x: &[f64]) -> f64 {
    let scale = x[0].cos();
    for i in 1..x.len() {
        if x[i - 1] > 0.0 && x[i] < 0.0 {
            return scale * x[i - 1] * x[i];
        }
    }
    x[0]
}

#[test]
fn a_search_records_only_what_it_finds() {
    let (code, before) = (search::EMITTED, |text| search::EMITTED.find(text).unwrap());
    assert!(before("if taken") < before("stack.push((i"), "{code}");
    agrees(entry_points!(search));
}

#[grad]
fn recurrent(x: &[f64]) -> f64 {
    let n = x.len().isqrt();
    let (mut state, mut next) = (x[..n].to_vec(), vec![0.0; n]);
    for _ in 0..3 {
        for row in 0..n {
            let mut sum = 0.0_f64;
            for column in 0..n {
                sum += x[row * n + column] * state[column];
            }
            next[row] = sum.tanh();
        }
        state.copy_from_slice(&next);
    }
    state.iter().sum()
}

#[test]
fn a_vector_is_recorded_once_for_all_rows() {
    let (short, long) = ([0.1; 20 * 20], [0.1; 40 * 40]);
    let bytes = |x: &[f64]| recurrent::forward(x).1.size_in_bytes();
    assert!(bytes(&long) < 3 * bytes(&short), "{} and {}", bytes(&short), bytes(&long));
    agrees(entry_points!(recurrent));
}

#[derive(Clone, Copy, Differentiable)]
struct Pair {
    first: f64,
    second: f64,
}

#[grad]
fn small_structs(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 1..x.len() {
        let pair = Pair { first: x[i - 1].sin(), second: x[i] };
        let copy = pair;
        total += copy.first * pair.second;
    }
    total
}

#[test]
fn a_small_struct_has_no_adjoint() {
    assert!(!small_structs::EMITTED.contains("witness"), "{}", small_structs::EMITTED);
    agrees(entry_points!(small_structs));
}

#[grad]
fn handed_on(x: &[f64]) -> f64 {
    let squares: Vec<f64> = x.iter().map(|it| it * it).collect();
    let (kept, copied) = (squares.clone(), squares);
    let moved = if x[0] > 0.0 { copied } else { x.to_vec() };
    moved[0] * kept[1]
}

#[test]
fn a_tangent_is_moved_at_its_last_use() {
    assert!(handed_on::JVP_EMITTED.contains("rt::moved"), "{}", handed_on::JVP_EMITTED);
    agrees(entry_points!(handed_on));
}

#[grad]
fn roots(x: &[f64]) -> f64 {
    x.iter().map(|it| it.sqrt()).sum()
}

#[test]
fn jvp_falls_back_on_the_edge_rules() {
    assert_eq!(roots::jvp(&[4.0, 1.0], &[1.0, 0.0]), (3.0, 0.25));
    assert_eq!(roots::jvp(&[4.0, 0.0], &[1.0, 0.0]), (2.0, 0.25));
}
