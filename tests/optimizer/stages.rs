//! Inner loops that make their calls of `exp` and the like in stages, with the value's own bits.

use tangent::grad;

#[grad]
fn gates(x: &[f64]) -> f64 {
    // More than two batches, at the longest input.
    let mut state = vec![0.5; 4 * x.len()];
    for _ in 0..2 {
        for j in 0..state.len() {
            let gate = 1.0 / (1.0 + (-x[j / 4] * state[j]).exp());
            state[j] = gate * (gate * state[j] + x[j / 4]).tanh();
        }
    }
    state.iter().sum::<f64>() / 4.0
}

#[grad]
fn in_a_chain(x: &[f64]) -> f64 {
    let mut state = 0.5_f64;
    for _ in 0..2 {
        for j in 0..x.len() {
            state = (x[j] + (0.3 * state).exp()).tanh();
        }
    }
    state
}

#[grad]
fn in_an_outer_loop(x: &[f64]) -> f64 {
    x.iter().map(|it| (it.exp() - 1.0).tanh()).sum()
}

check!("map_column_exactly" applies: gates; stays_out: in_a_chain in_an_outer_loop;);
