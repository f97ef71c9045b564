//! A `return` or a `?` whose value comes from the parameters alone does not keep a loop from being fused.

use crate::support::{assert_close, differences};
use tangent::{Differentiable, grad};

#[grad]
fn guarded(x: &[f64]) -> f64 {
    if x.len() == 6 {
        return 1.5;
    }
    x.iter().map(|v| v.exp()).sum::<f64>().ln()
}

#[grad]
fn base_case(x: &[f64]) -> f64 {
    if let [a, .., b] = x
        && x.len() == 7
    {
        let gap = a - b;
        return gap.sin() * x[1];
    }
    x.iter().map(|v| v.exp()).sum()
}

#[grad]
fn from_the_loop(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        if i == 6 {
            return x[0];
        }
        total += x[i].sin();
    }
    total
}

#[grad]
fn after_the_loop(x: &[f64]) -> f64 {
    let total: f64 = x.iter().map(|v| v.exp()).sum();
    if total > 20.0 {
        return x[1] * x[2];
    }
    total.sqrt()
}

#[grad]
fn of_a_local(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        if i == 6 {
            return total;
        }
        total += x[i].sin();
    }
    total
}

check! {
    "followed by its adjoint"
    applies: guarded base_case from_the_loop after_the_loop;
    stays_out: of_a_local;
}

#[derive(Clone, Copy, Debug, Differentiable, PartialEq)]
struct Normal {
    mean: f64,
    deviation: f64,
}

#[derive(Debug, Differentiable, PartialEq)]
struct OutOfRange(f64);

#[grad]
fn score(normal: &Normal, x: f64) -> Result<f64, OutOfRange> {
    let z = (x - normal.mean) / normal.deviation;
    if z.abs() > 5.0 { Err(OutOfRange(z)) } else { Ok(z) }
}

#[grad(wrt(normal, shift, x))]
fn misfit(normal: &Normal, shift: f64, x: &[f64], most: usize) -> Result<f64, OutOfRange> {
    let mut total = 0.0;
    for (i, v) in x.iter().enumerate() {
        if i == most {
            return Ok(shift * normal.mean);
        }
        total += score(normal, v + shift)?.cosh();
    }
    Ok(total)
}

#[test]
fn an_exit_drops_what_earlier_iterations_have_added() {
    assert!(misfit::EMITTED.contains("followed by its adjoint"));
    let normal = Normal { mean: 0.5, deviation: 2.0 };
    let exit = (Normal { mean: 3.0, deviation: 0.0 }, 0.5, vec![0.0; 3]);
    assert_eq!(misfit::grad(&normal, 3.0, &[1.0, 2.0, 3.0], 2), Ok(exit));
    assert_eq!(misfit::grad(&normal, 0.0, &[1.0, 12.5], 9), Err(OutOfRange(6.0)));
    let (_, by_shift, by_x) = misfit::grad(&normal, 0.25, &[1.0, 2.0], 9).unwrap();
    let expected = differences(|x| misfit(&normal, x[0], &x[1..], 9).unwrap(), &[0.25, 1.0, 2.0]);
    assert_close("the gradient", &[by_shift, by_x[0], by_x[1]], &expected, 1e-8);
}

#[grad]
fn endless(x: f64) -> f64 {
    let mut state = x;
    for step in 0..usize::MAX / 64 {
        if step == 3 {
            return x * x;
        }
        state = state.sin();
    }
    state
}

#[test]
fn a_loop_that_may_return_reserves_no_tape() {
    assert!(!endless::EMITTED.contains("reserve_for"));
    assert_eq!(endless::grad(3.0), 6.0);
}

#[grad]
fn until_large(x: &[f64]) -> f64 {
    let mut state = 0.3;
    for v in x {
        state += (state * v).sin();
        if state > 1.5 {
            break;
        }
        state *= state;
    }
    state
}

#[grad]
fn until_missing(x: &[f64]) -> f64 {
    let mut state = 0.3_f64;
    for i in 0..6 {
        state = (state * state + 0.1).sin();
        let Some(v) = x.get(2 * i) else { return state * state };
        state *= v;
    }
    state
}

#[grad]
fn until_large_in_each_row(x: &[f64]) -> f64 {
    let mut state = 0.3;
    for row in 0..3 {
        for v in x {
            state += (state * v).sin();
            if state > 0.5 * f64::from(row) {
                break;
            }
            state *= state;
        }
    }
    state
}

mod exits_from_all_loops_need_no_stack {
    use super::*;

    check! {
        "rt::Latch"
        applies: until_large until_missing;
        stays_out: until_large_in_each_row;
    }
}
