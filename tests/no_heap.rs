//! `grad_into` allocates nothing unless the function or its tape does. It has a binary of its own for the allocator.

#![allow(clippy::needless_range_loop, reason = "range loops are under test")]

#[path = "support/heap.rs"]
mod heap;

use tangent::grad;

#[grad]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[grad(tune = false)]
fn neighbours(x: &[f64]) -> f64 {
    x.windows(2).map(|pair| (pair[1] - pair[0] * pair[0]).powi(2)).sum()
}

#[grad(tune = false)]
fn calls_in_a_loop(x: &[f64]) -> f64 {
    let weights = [0.5; 5];
    x.windows(5).map(|row| dot(row, &weights).exp().ln_1p()).sum::<f64>() / x.len() as f64
}

#[grad(tune = true)]
fn lanes_with_an_array(x: &[f64]) -> f64 {
    let (mut total, mut offset) = (0.0, [0.0; 3]);
    for i in 0..x.len() {
        for c in 0..3 {
            offset[c] = x[i] - x[c];
        }
        total += dot(&offset, &x[3..]).sin();
    }
    total
}

#[grad]
fn recurrence(x: &[f64]) -> f64 {
    x.iter().fold(0.0_f64, |state, v| (state + v).sin())
}

fn bytes(grad_into: impl Fn(&[f64], &mut [f64]) -> f64 + Sync) -> f64 {
    let (x, mut gradient) = ([0.25; 100], [0.0; 100]);
    heap::peak(|| grad_into(&x, &mut gradient))
}

#[test]
fn a_function_with_no_tape_takes_no_heap() {
    assert_eq!(bytes(|x, d_x| neighbours::grad_into(x, d_x)), 0.0);
    assert_eq!(bytes(|x, d_x| calls_in_a_loop::grad_into(x, d_x)), 0.0);
}

#[grad]
fn fixed_point(x: f64) -> f64 {
    let mut y = x;
    while (y - (x * y).cos()).abs() > 1e-12 {
        y = (x * y).cos();
    }
    y
}

#[grad]
fn iterated(x: &[f64]) -> f64 {
    fixed_point(x[0]) * fixed_point(x[1])
}

#[test]
fn an_iteration_on_one_float_has_no_tape() {
    assert_eq!(bytes(|x, d_x| iterated::grad_into(x, d_x)), 0.0);
}

#[test]
fn lanes_take_only_their_records() {
    assert!(lanes_with_an_array::EMITTED.contains("rt::interleaved"));
    // One short stack, at most.
    assert!(bytes(|x, d_x| lanes_with_an_array::grad_into(x, d_x)) <= 128.0);
}

#[test]
fn a_tape_of_known_length_is_reserved_at_once() {
    assert!((800.0..=1200.0).contains(&bytes(|x, d_x| recurrence::grad_into(x, d_x))));
}

#[grad]
fn halves(x: &[f64]) -> f64 {
    if x.len() < 4 {
        return recurrence(x);
    }
    let (left, right) = x.split_at(x.len() / 2);
    let mut state = halves(left) * halves(right);
    while state.abs() < 0.9 {
        state = state.exp() * 0.5 + 0.1;
    }
    state
}

#[test]
fn a_second_call_allocates_nothing() {
    let (x, mut gradient) = ([0.25; 100], [0.0; 100]);
    assert!(heap::added(|| halves::grad_into(&x, &mut gradient)) > 0.0);
    assert_eq!(heap::added(|| halves::grad_into(&x, &mut gradient)), 0.0);
}

#[grad(order = 2)]
fn well(at: f64, depths: &[f64]) -> f64 {
    depths.iter().map(|depth| (at * depth).cos()).sum()
}

#[grad(order = 2, wrt(at))]
fn fixed_well(at: f64, depths: &[f64]) -> f64 {
    well(at, depths)
}

#[grad]
fn descent(x: &[f64]) -> f64 {
    let mut at = x[0];
    for step in 0..5 {
        at -= 0.1 * fixed_well::grad(at, &[1.0, f64::from(step)]);
    }
    at
}

#[test]
fn a_nested_gradient_allocates_only_at_first() {
    let mut gradient = [0.0];
    descent::grad_into(&[0.25], &mut gradient);
    assert_eq!(heap::added(|| descent::grad_into(&[0.25], &mut gradient)), 0.0);
}

#[test]
fn a_jacobian_allocates_only_at_first() {
    #[grad(out(y))]
    fn plain(x: &[f64], y: &mut [f64]) {
        for i in 0..y.len() {
            y[i] = x[i % x.len()] * x[0].sin();
        }
    }
    #[grad(out(y))]
    fn with_a_call(x: &[f64], y: &mut [f64]) {
        #[grad]
        fn square(x: f64) -> f64 {
            x * x
        }
        for i in 0..y.len() {
            y[i] = square(x[i % x.len()]) * x[0];
        }
    }
    // One sweep, several forward ones, and backward ones.
    for (rows, cols) in [(20, 3), (20, 30), (2, 30)] {
        let (x, mut y, mut matrix) = (vec![0.5; cols], vec![0.0; rows], vec![0.0; rows * cols]);
        let mut both = || {
            plain::jacobian_into(&x, &mut y, &mut matrix);
            with_a_call::jacobian_into(&x, &mut y, &mut matrix);
        };
        both();
        assert_eq!(heap::added(both), 0.0, "{rows} by {cols}");
        assert_eq!(matrix[0], 0.75);
    }
}

#[grad]
fn sorted_and_copied(x: &[f64]) -> f64 {
    let mut four = [x[0], x[1] * x[0], x[2], -x[3]];
    four.sort_by(|a, b| a.total_cmp(b));
    four.copy_within(..2, 1);
    four[0] * four[3] + four[1]
}

#[test]
fn the_rules_of_std_allocate_only_at_first() {
    let (x, mut gradient) = ([0.5, 2.0, 3.0, 4.0], [0.0; 4]);
    let mut both = || sorted_and_copied::grad_into(&x, &mut gradient) + sorted_and_copied::jvp(&x, &x).1;
    both();
    assert_eq!(heap::added(both), 0.0);
    assert_eq!(gradient, [0.0, 0.0, -4.0, -4.0]);
}
