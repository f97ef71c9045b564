//! Branches, loops and early exits.

#![allow(clippy::needless_range_loop, reason = "range loops are under test")]

use crate::mixing::digest;
use tangent::grad;

#[grad]
fn else_if_chain(x: &[f64]) -> f64 {
    if x[0] > 1.0 {
        x[0] * x[1]
    } else if x[0] > 0.0 {
        x[2].sin()
    } else {
        x[3] / x[0]
    }
}

#[grad]
fn condition_overwritten_in_its_branch(x: &[f64]) -> f64 {
    let mut a = x[0];
    if a > 0.0 {
        a *= -a;
    } else {
        a = a * x[1] + 2.0;
    }
    a * x[2]
}

#[grad]
fn match_on_integer(x: &[f64]) -> f64 {
    let mut a = x[0];
    for i in 0..6 {
        match i {
            0 | 4 => a *= x[i],
            1..=2 => a = a.sin() + x[i],
            _ => {}
        }
    }
    a
}

#[grad]
fn short_circuit(x: &[f64]) -> f64 {
    let mut a = x[0];
    if x[1] > 0.0 && {
        a *= x[2];
        a > 0.0
    } {
        a *= x[3];
    }
    if x[2] > 0.0 || {
        a *= a;
        a > 1.0
    } {
        a *= x[4];
    }
    a
}

#[grad]
fn reversed_range(x: &[f64]) -> f64 {
    let mut a = 0.5;
    for i in (1..x.len()).rev() {
        a = (a * x[i]).sin() + x[i - 1];
    }
    a
}

#[grad]
fn inclusive_range(x: &[f64]) -> f64 {
    let mut a = 0.5;
    for i in 1..=4 {
        a = (a * x[i]).sin() + x[i];
    }
    a
}

#[grad]
fn stepped_ranges(x: &[f64]) -> f64 {
    let mut a = 0.5;
    for i in (0..6).step_by(4).rev() {
        a = a * x[i] + 1.0;
    }
    for i in (0..6).rev().step_by(4) {
        a = a * x[i] + 1.0;
    }
    a
}

#[grad]
fn range_ending_at_the_largest_integer(x: &[f64]) -> f64 {
    let mut a = x[0];
    for i in 253..=u8::MAX {
        a = (a * x[usize::from(i % 6)]).cos();
    }
    a
}

#[grad]
fn negative_range(x: &[f64]) -> f64 {
    let mut a = x[0];
    for n in -2..3 {
        a = a.sin() + x[1].powi(n);
    }
    a
}

#[grad]
fn empty_loops(x: &[f64]) -> f64 {
    let mut a = x[0] * x[1];
    for i in x.len()..2 {
        a *= x[i];
    }
    for v in &x[3..3] {
        a = *v;
    }
    while a > 100.0 {
        a *= 0.5;
    }
    a
}

#[grad]
fn triangular_loops(x: &[f64]) -> f64 {
    let mut a = 0.5;
    for i in 0..4 {
        for j in 0..i {
            a = (a + x[i] * x[j]).sin();
        }
    }
    a
}

#[grad]
fn bound_changes_inside_the_loop(x: &[f64]) -> f64 {
    let mut v = vec![x[0], x[1]];
    for i in 0..v.len() {
        v.push(v[i] * v[i + 1]);
    }
    digest(&v)
}

#[grad]
fn while_on_a_varying_value(x: &[f64]) -> f64 {
    let mut a = x[0].abs();
    while a < 5.0 {
        a = a * 1.5 + x[1] * x[1];
    }
    a
}

#[grad]
fn while_condition_writes(x: &[f64]) -> f64 {
    let mut a = x[0];
    let mut steps = 0;
    while {
        a = (a * x[1]).cos();
        steps < 2
    } {
        steps += 1;
        a *= x[2];
    }
    a
}

#[grad]
fn loop_with_a_value(x: &[f64]) -> f64 {
    let mut a = x[0];
    let mut i = 0;
    let last = loop {
        a *= x[i];
        if i == 3 {
            break a.sin();
        }
        a += 1.0;
        i += 1;
    };
    last * a
}

#[grad]
fn labelled_break_and_continue(x: &[f64]) -> f64 {
    let mut a = 0.5;
    'rows: for i in 0..6 {
        for j in 0..6 {
            a = (a * x[j]).sin() + x[i];
            if j == i {
                continue 'rows;
            }
            if i + j == 5 {
                break 'rows;
            }
            a *= 0.9;
        }
        a = 0.0;
    }
    a
}

#[grad]
fn labelled_block(x: &[f64]) -> f64 {
    let mut a = x[0];
    let b = 'early: {
        a *= x[1];
        if a > 0.0 {
            break 'early a * a;
        }
        a = a.sin();
        x[2]
    };
    a * b
}

#[grad]
fn return_from_a_loop(x: &[f64]) -> f64 {
    let mut a = 1.0;
    for &v in x {
        a *= v;
        if v > 1.65 {
            return a * a;
        }
        a += 0.5;
    }
    a.sin()
}

#[grad]
fn return_inside_an_expression(x: &[f64]) -> f64 {
    let a = x[0] * x[1];
    a.sin() * if a < 0.0 { x[2] } else { return a * x[3] }
}

#[grad]
fn accumulator_read_in_the_loop(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for &v in x {
        total += if total > 0.0 { v * v } else { v };
    }
    total
}

#[grad]
fn last_iteration_wins(x: &[f64]) -> f64 {
    let mut last = 0.0;
    for &v in x {
        if v > 0.0 {
            last = v.ln();
        }
    }
    last * x[0]
}

check! {
    else_if_chain,
    condition_overwritten_in_its_branch,
    match_on_integer,
    short_circuit,
    reversed_range,
    inclusive_range,
    stepped_ranges,
    range_ending_at_the_largest_integer,
    negative_range,
    empty_loops,
    triangular_loops,
    bound_changes_inside_the_loop,
    while_on_a_varying_value,
    while_condition_writes,
    loop_with_a_value,
    labelled_break_and_continue,
    labelled_block,
    return_from_a_loop,
    return_inside_an_expression,
    accumulator_read_in_the_loop,
    last_iteration_wins,
}
