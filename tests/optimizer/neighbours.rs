//! Loops that add to neighbouring elements of an adjoint, and write each of them once.

use tangent::grad;

#[grad]
fn pairs(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() - 1 {
        total += (x[i + 1] - x[i] * x[i]).powi(2);
    }
    total
}

#[grad]
fn fused_with_a_gap(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 2..x.len() - 1 {
        total += (x[i + 1] * x[i - 2]).sin() * x[i];
    }
    total
}

#[grad]
fn empty_and_single_ranges(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for end in 0..4 {
        for i in 2..end {
            total += (x[i - 1] * x[i]).sin();
        }
    }
    total
}

#[grad]
fn stencil(x: &[f64]) -> f64 {
    let mut next = x.to_vec();
    for i in 1..x.len() - 1 {
        next[i] = x[i] * (x[i - 1] - 2.0 * x[i] + x[i + 1]);
    }
    next[0] + next[1] * next[2] + next[x.len() - 2]
}

#[grad]
fn one_neighbour_is_conditional(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        total += x[i].sin();
        if i + 1 < x.len() {
            total += x[i] * x[i + 1];
        }
    }
    total
}

#[grad]
fn neighbours_feed_each_other(x: &[f64]) -> f64 {
    let mut y = x.to_vec();
    for i in 1..y.len() {
        y[i] += 0.5 * y[i - 1];
    }
    y[y.len() - 1]
}

#[grad]
fn fused_downward(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in (1..x.len()).rev() {
        total += (x[i - 1] * x[i]).sin();
    }
    total
}

check! {
    "_here"
    applies: pairs fused_with_a_gap empty_and_single_ranges stencil;
    stays_out: one_neighbour_is_conditional neighbours_feed_each_other fused_downward;
}

#[test]
fn an_element_that_no_iteration_reads_may_be_out_of_range() {
    #[grad]
    fn weighted(x: &[f64], at: usize, count: usize) -> f64 {
        let mut total = 0.0;
        for i in 0..count {
            total += (x[at] * x[i]).sin();
        }
        total
    }
    assert!(weighted::EMITTED.contains("d_x_sum"), "{}", weighted::EMITTED);
    assert_eq!(weighted::grad(&[1.0], 7, 0), [0.0]);
    assert_eq!(weighted::grad(&[0.0, 2.0], 1, 1), [2.0, 0.0]);
}
