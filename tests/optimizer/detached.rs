//! The fields of a struct's derivative get variables of their own for a loop that uses the struct for nothing else.

use tangent::{Differentiable, grad};

#[derive(Clone, Differentiable)]
struct Chain {
    positions: Vec<f64>,
    speeds: Vec<f64>,
    stiffness: f64,
}

#[grad]
fn chain(x: &[f64]) -> Chain {
    Chain { positions: x.to_vec(), speeds: vec![0.1; x.len()], stiffness: x[0] }
}

#[grad]
#[inline(never)]
fn soften(chain: &mut Chain) {
    for i in 0..chain.speeds.len() {
        chain.speeds[i] *= chain.stiffness;
        chain.stiffness *= 0.9;
    }
}

#[grad]
fn fields_alone(x: &[f64]) -> f64 {
    let mut chain = chain(x);
    for _ in 0..3 {
        for i in 0..x.len() {
            chain.speeds[i] -= chain.stiffness * chain.positions[i];
            chain.positions[i] += chain.speeds[i];
        }
        chain.stiffness *= chain.positions[1].cos();
    }
    chain.positions[0] * chain.speeds[2]
}

#[grad]
fn inside_a_whole_use(x: &[f64]) -> f64 {
    let mut chain = chain(x);
    for _ in 0..3 {
        soften(&mut chain);
        for i in 0..x.len() {
            chain.positions[i] += chain.speeds[i] * chain.positions[i];
        }
    }
    chain.positions[0] * chain.positions[2]
}

#[grad]
fn beside_a_whole_use(x: &[f64]) -> f64 {
    let mut chain = chain(x);
    for i in 0..3 {
        soften(&mut chain);
        chain.positions[i] += chain.speeds[i] * chain.positions[i];
    }
    chain.positions[0] * chain.positions[2]
}

check!("let mut d_positions" applies: fields_alone inside_a_whole_use; stays_out: beside_a_whole_use;);

#[grad]
fn leaves_early(x: &[f64]) -> f64 {
    let mut chain = chain(x);
    'steps: for _ in 0..3 {
        for i in 0..x.len() {
            chain.positions[i] += chain.speeds[i] * chain.positions[i];
            if i == 4 {
                break 'steps;
            }
        }
    }
    chain.positions[0] * chain.positions[2]
}

#[test]
fn a_jump_out_of_the_loop_loses_no_field() {
    assert!(fields_alone::JVP_EMITTED.contains("let mut d_positions"));
    crate::points().for_each(|x| crate::support::entry_points!(leaves_early).check_against_differences(&x));
}

#[grad]
fn steady_field(x: &[f64]) -> f64 {
    let mut chain = chain(x);
    for i in 0..x.len() {
        chain.stiffness += chain.positions[i] * x[x.len() - 1 - i];
    }
    chain.speeds[0] *= 2.0;
    chain.stiffness * chain.speeds[0]
}

#[grad]
fn field_that_changes_later(x: &[f64]) -> f64 {
    let mut chain = chain(x);
    for i in 0..x.len() {
        chain.stiffness += chain.positions[i] * x[x.len() - 1 - i];
    }
    chain.positions[0] += 2.0;
    chain.stiffness * chain.positions[0]
}

#[test]
fn a_field_is_read_again_only_if_it_stays() {
    assert!(!steady_field::EMITTED.contains(".push"), "{}", steady_field::EMITTED);
    assert!(field_that_changes_later::EMITTED.contains(".push"), "{}", field_that_changes_later::EMITTED);
    for x in crate::points() {
        crate::support::entry_points!(steady_field).check_against_differences(&x);
        crate::support::entry_points!(field_that_changes_later).check_against_differences(&x);
    }
}
