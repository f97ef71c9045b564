//! Loops that run each iteration's adjoint right after it.

use std::cell::RefCell;
use tangent::{Differentiable, grad};

#[grad]
fn norm(v: &[f64]) -> f64 {
    let mut sum = 0.0;
    for i in 0..v.len() {
        sum += v[i] * v[i];
    }
    sum.sqrt()
}

#[grad]
fn all_pairs(x: &[f64]) -> f64 {
    let mut energy = x[0] * x[1];
    for i in 0..x.len() {
        let weight = x[i].cos();
        for j in i + 1..x.len() {
            energy -= weight / (2.0 + (x[i] - x[j]).powi(2));
        }
        energy += weight * x[i];
    }
    energy / 8.0
}

#[grad]
fn nonlinear_in_its_total(x: &[f64]) -> f64 {
    let shift = x[0] * x[1];
    let mut sum = 0.0;
    for &v in x {
        sum += (v - shift).exp();
    }
    shift + if sum > 10.0 { sum.ln() } else { sum.sqrt() }
}

#[grad]
fn factor_found_too_late(x: &[f64]) -> f64 {
    let shift = x[0] * x[1];
    let mut sum = 0.0;
    for &v in x {
        sum += (v - shift).exp();
    }
    if sum > 10.0 { shift + sum.ln() } else { sum.sqrt() }
}

#[grad]
fn with_a_penalty(x: &[f64]) -> f64 {
    let loss: f64 = x.windows(2).map(|w| (w[0] * w[1]).sin()).sum();
    loss + norm(x)
}

#[grad]
fn folded(x: &[f64]) -> f64 {
    x.iter().fold(0.0_f64, |sum, v| sum + v.sin())
}

#[grad]
fn two_loops_one_total(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        total += x[i].sin();
    }
    total += norm(x);
    for i in 1..x.len() {
        total += (x[i] * x[i - 1]).cos();
    }
    3.0 * total
}

#[grad]
fn total_rescaled_between_loops(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        total += x[i].sin();
    }
    total *= 0.25;
    for i in 1..x.len() {
        total += (x[i] * x[i - 1]).cos();
    }
    total
}

#[grad]
fn leaves_before_adding(x: &[f64]) -> f64 {
    let (mut total, mut i) = (0.0, 0);
    while i < x.len() {
        let wave = x[i].sin() * norm(&x[..=i]);
        i += 1;
        if wave < 0.0 {
            continue;
        }
        if i > 30 {
            break;
        }
        total += wave.sqrt();
    }
    total
}

#[grad]
fn scratch_filled_first(x: &[f64]) -> f64 {
    let mut scratch = vec![x[0]; 4];
    let mut total = 0.0;
    for i in 0..x.len() - 3 {
        // The last element keeps the value that it had before the loop.
        for j in 0..3 {
            scratch[j] = x[i + j].sin();
        }
        total += norm(&scratch);
    }
    total
}

#[grad]
fn scratch_changed_by_an_inner_loop(x: &[f64]) -> f64 {
    let (mut scratch, mut norms) = (vec![0.0; 2], vec![0.0; 3]);
    let mut total = 0.0;
    for i in 0..x.len() - 4 {
        for k in 0..3 {
            for j in 0..2 {
                scratch[j] = x[i + j + k] + 2.0;
            }
            norms[k] = norm(&scratch);
        }
        total += norm(&norms);
    }
    total / 8.0
}

#[grad]
fn reads_through_a_live_mutable_borrow(x: &[f64]) -> f64 {
    let mut copy = x.to_vec();
    let view = &mut copy[1..];
    view[0] *= 2.0;
    let mut total = 0.0;
    for i in 0..view.len() {
        for j in 0..2 {
            total += (view[i] * view[j]).sin();
        }
        let mut row = 0.0;
        for j in 0..3 {
            row += view[j] * view[i];
        }
        total += row.cos();
    }
    total
}

#[derive(Clone, Copy, Differentiable)]
struct Point {
    x: f64,
    y: f64,
}

#[grad]
fn structs_are_scaled(x: &[f64]) -> f64 {
    let points: Vec<Point> = x.chunks_exact(2).map(|p| Point { x: p[0], y: p[1] }).collect();
    let mut total = 0.0;
    for a in &points {
        for b in &points {
            total += f64::sin(a.x * b.y);
        }
    }
    total * 0.125
}

#[grad]
fn total_feeds_back(x: &[f64]) -> f64 {
    let mut total = 0.0_f64;
    for i in 0..x.len() {
        total += (x[i] - total).sin() / 4.0;
    }
    total
}

#[grad]
fn two_totals(x: &[f64]) -> f64 {
    let (mut above, mut below) = (0.0, 0.0);
    for i in 0..x.len() {
        above += x[i].sin();
        below += x[i].cos();
    }
    above / below
}

#[grad]
fn leaves_after_adding(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        total += x[i].sin();
        if i == 4 {
            break;
        }
    }
    total
}

#[grad]
fn source_overwritten_afterwards(x: &[f64]) -> f64 {
    let mut copy = x.to_vec();
    let mut total = 0.0;
    for i in 0..copy.len() {
        total += copy[i].sin();
    }
    copy[0] = x[1] * x[2];
    total + copy[0]
}

#[grad]
fn scratch_read_before_its_fill(x: &[f64]) -> f64 {
    let mut scratch = vec![1.0; 3];
    let mut total = 0.0;
    for i in 0..x.len() - 3 {
        total += norm(&scratch);
        for j in 0..3 {
            scratch[j] = x[i + j].sin();
        }
    }
    total
}

#[grad]
fn scratch_filled_in_part(x: &[f64]) -> f64 {
    let mut scratch = vec![1.0; 3];
    let mut total = 0.0;
    for i in 0..x.len() - 3 {
        for j in 0..3 - i % 3 {
            scratch[j] = x[i + j].sin();
        }
        total += norm(&scratch);
    }
    total
}

#[grad]
fn scratch_filled_sometimes(x: &[f64]) -> f64 {
    let mut last = 1.0;
    let mut total = 0.0;
    for i in 0..x.len() {
        if i % 2 == 0 {
            last = x[i].sin();
        }
        total += last * x[i];
    }
    total
}

#[grad]
fn scratch_read_afterwards(x: &[f64]) -> f64 {
    let mut last = x[0];
    let mut total = last;
    for i in 0..x.len() {
        last = x[i].sin();
        total += last * last;
    }
    total + last
}

#[grad]
fn needs_no_tape(x: &[f64]) -> f64 {
    x.iter().map(|v| v * v).sum()
}

check! {
    "followed by its adjoint"
    applies: all_pairs nonlinear_in_its_total with_a_penalty folded two_loops_one_total
        total_rescaled_between_loops leaves_before_adding scratch_filled_first
        scratch_changed_by_an_inner_loop reads_through_a_live_mutable_borrow structs_are_scaled;
    stays_out: total_feeds_back two_totals leaves_after_adding
        source_overwritten_afterwards scratch_read_before_its_fill scratch_filled_in_part
        scratch_filled_sometimes scratch_read_afterwards needs_no_tape factor_found_too_late;
}

#[test]
fn a_fused_nest_has_no_stack() {
    assert!(!all_pairs::EMITTED.contains("Stack"), "{}", all_pairs::EMITTED);
}

#[test]
fn a_total_that_does_not_reach_the_result_contributes_nothing() {
    #[grad]
    fn capped(x: &[f64]) -> f64 {
        let mut total = 0.0_f64;
        for i in 0..x.len() {
            total += x[i].sqrt();
        }
        total.max(10.0)
    }
    assert!(capped::EMITTED.contains("followed by its adjoint"));
    assert_eq!(capped::grad(&[0.0, 1.0]), [0.0, 0.0]);
}

#[test]
fn an_infinite_factor_leaves_unused_inputs_at_zero() {
    #[grad]
    fn root(x: &[f64]) -> f64 {
        let mut total = 0.0_f64;
        for i in 1..x.len() {
            total += x[i].sin();
        }
        total.sqrt()
    }
    assert_eq!(root::grad(&[1.0, 0.0]), [0.0, f64::INFINITY]);
}

#[test]
fn a_sum_that_leaves_the_range_before_it_is_scaled() {
    fn steep(v: f32) -> f32 {
        v * 100.0
    }
    #[grad]
    fn soft_max(x: &[f32]) -> f32 {
        x.iter().map(|v| (v * 100.0).exp()).sum::<f32>().ln() / 100.0
    }
    #[grad]
    fn with_a_call(x: &[f32]) -> f32 {
        x.iter().map(|v| (v * steep(1.0)).exp()).sum::<f32>().ln() / 100.0
    }
    #[grad]
    fn rescaled(x: &[f32]) -> f32 {
        x.iter().map(|v| (v / 1e30).sin() / 1e20).sum::<f32>() * 1e30
    }
    #[grad]
    fn rescaled_with_a_call(x: &[f32]) -> f32 {
        x.iter().map(|v| (v / 1e30).sin() / steep(1e18)).sum::<f32>() * 1e30
    }
    for source in [soft_max::EMITTED, rescaled::EMITTED, rescaled_with_a_call::EMITTED] {
        assert!(source.contains("followed by its adjoint"), "{source}");
    }
    for gradient in [soft_max::grad(&[0.85, 0.84]), with_a_call::grad(&[0.85, 0.84])] {
        assert!((gradient[0] - 1.0 / (1.0 + (-1.0_f32).exp())).abs() < 1e-4, "{gradient:?}");
    }
    for gradient in [rescaled::grad(&[1e30]), rescaled_with_a_call::grad(&[1e30])] {
        assert!((gradient[0] / (1e-20 * 1.0_f32.cos()) - 1.0).abs() < 1e-4, "{gradient:?}");
    }
}

#[test]
fn the_seed_of_a_mutable_parameter_is_not_scaled() {
    #[grad]
    fn measure(x: &mut [f64]) -> f64 {
        let mut total = 0.0;
        for i in 0..x.len() {
            total += x[i].exp();
        }
        3.0 * total
    }
    assert_eq!(measure::vjp(&mut [0.0, 0.0], (1.0, vec![10.0, 20.0])).1, [13.0, 23.0]);
}

#[test]
fn effects_happen_once_and_in_order() {
    #[grad(wrt(x))]
    fn logged(x: &[f32], log: &RefCell<Vec<usize>>) -> f32 {
        let mut total = 0.0;
        for i in 0..x.len() {
            log.borrow_mut().push(i);
            total += x[i].exp();
        }
        log.borrow_mut().push(9);
        total / 2.0
    }
    let log = RefCell::default();
    assert!(logged::EMITTED.contains("followed by its adjoint"));
    assert_eq!(logged::grad(&[0.0, 0.0], &log), [0.5, 0.5]);
    assert_eq!(log.into_inner(), [0, 1, 9]);
}

#[test]
fn scratch_space_may_be_filled_up_to_a_variable() {
    #[grad]
    fn windows(x: &[f64], width: usize) -> f64 {
        let mut scratch = vec![0.0; width];
        let mut total = 0.0;
        for i in 0..x.len() - width {
            for j in 0..width {
                scratch[j] = x[i + j].sin();
            }
            total += scratch[0] * scratch[1];
        }
        total / 2.0
    }
    assert!(windows::EMITTED.contains("followed by its adjoint"));
    let x = [0.3, -1.2, 0.8, 2.1, 0.5];
    let expected = crate::support::differences(|x| windows(x, 2), &x);
    crate::support::assert_close("the gradient", &windows::grad(&x, 2), &expected, 1e-8);
}
