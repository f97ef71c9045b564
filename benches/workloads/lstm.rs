//! Next-symbol loss of a two-layer LSTM with diagonal weights over 128 steps.

use crate::random::Lcg;
use tangent::grad;

/// For each layer `x` holds four vectors of weights and four of biases (forget, input, output, change).
/// Then come the input scales, the output scales and the output biases. Every vector has `width` entries.
pub struct Data {
    pub layers: usize,
    pub width: usize,
    /// `width` bits for each symbol.
    pub sequence: Vec<f64>,
}

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    let mut rng = Lcg(11);
    let (layers, width) = (2, 14);
    let x = rng.vector((8 * layers + 3) * width, -1.0, 1.0);
    let sequence = (0..(128 * scale + 1) * width).map(|_| rng.uniform(0.0, 1.0).round()).collect();
    (x, Data { layers, width, sequence })
}

#[grad(order = 2)]
fn sigmoid(z: f64) -> f64 {
    1.0 / (1.0 + (-z).exp())
}

#[grad(order = 2)]
fn log_sum_exp(v: &[f64]) -> f64 {
    let mut top = v[0];
    for i in 1..v.len() {
        top = top.max(v[i]);
    }
    let mut sum = 0.0;
    for i in 0..v.len() {
        sum += (v[i] - top).exp();
    }
    top + sum.ln()
}

/// Advances one layer. `signal` comes in as its input and leaves as its output.
#[grad(order = 2)]
fn layer_step(params: &[f64], signal: &mut [f64], hidden: &mut [f64], cell: &mut [f64]) {
    let w = signal.len();
    let (weights, biases) = (&params[..4 * w], &params[4 * w..]);
    for j in 0..w {
        let forget = sigmoid(signal[j] * weights[j] + biases[j]);
        let admit = sigmoid(hidden[j] * weights[w + j] + biases[w + j]);
        let emit = sigmoid(signal[j] * weights[2 * w + j] + biases[2 * w + j]);
        let change = (hidden[j] * weights[3 * w + j] + biases[3 * w + j]).tanh();
        cell[j] = cell[j] * forget + admit * change;
        hidden[j] = emit * cell[j].tanh();
        signal[j] = hidden[j];
    }
}

#[grad(wrt(x), order = 2)]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    let (layers, w) = (data.layers, data.width);
    let steps = data.sequence.len() / w - 1;
    let ends = &x[8 * w * layers..];
    let mut hidden = vec![0.0; layers * w];
    let mut cell = vec![0.0; layers * w];
    let mut signal = vec![0.0; w];
    let mut logits = vec![0.0; w];
    let mut loss = 0.0;
    for t in 0..steps {
        for j in 0..w {
            signal[j] = data.sequence[t * w + j] * ends[j];
        }
        for l in 0..layers {
            layer_step(
                &x[8 * w * l..8 * w * (l + 1)],
                &mut signal,
                &mut hidden[l * w..(l + 1) * w],
                &mut cell[l * w..(l + 1) * w],
            );
        }
        for j in 0..w {
            logits[j] = signal[j] * ends[w + j] + ends[2 * w + j];
        }
        let normaliser = log_sum_exp(&logits);
        for j in 0..w {
            loss += data.sequence[(t + 1) * w + j] * (normaliser - logits[j]);
        }
    }
    loss / (steps * w) as f64
}

/// Replaces `v` by its softmax and returns its log-sum-exp.
fn softmax_in_place(v: &mut [f64]) -> f64 {
    let top = v.iter().fold(f64::NEG_INFINITY, |m, &e| if e > m { e } else { m });
    let mut sum = 0.0;
    for e in v.iter_mut() {
        *e = (*e - top).exp();
        sum += *e;
    }
    let inverse = 1.0 / sum;
    for e in v {
        *e *= inverse;
    }
    top + sum.ln()
}

/// Backpropagation through time. Every gate is kept, so the way back calls nothing.
pub fn by_hand(x: &[f64], data: &Data, grad: &mut [f64]) -> f64 {
    let (layers, w) = (data.layers, data.width);
    let steps = data.sequence.len() / w - 1;
    let mean = 1.0 / (steps * w) as f64;
    let (stack, ends) = x.split_at(8 * w * layers);
    let (scale_in, scale_out, bias_out) = (&ends[..w], &ends[w..][..w], &ends[2 * w..][..w]);
    let (d_stack, d_ends) = grad.split_at_mut(8 * w * layers);
    d_ends.fill(0.0);
    let (d_scale_in, rest) = d_ends.split_at_mut(w);
    let (d_scale_out, d_bias_out) = rest.split_at_mut(w);

    // Each unit's four weights and four biases, side by side.
    let place = |unit: usize, i: usize| (8 * (unit / w) + i) * w + unit % w;
    let units: Vec<[f64; 8]> = (0..layers * w).map(|u| std::array::from_fn(|i| stack[place(u, i)])).collect();
    let mut state = vec![[0.0; 2]; layers * w];
    let mut tape: Vec<[f64; 8]> = Vec::with_capacity(steps * layers * w);
    let mut d_tops = Vec::with_capacity(steps * w);
    let (mut signal, mut logits) = (vec![0.0; w], vec![0.0; w]);
    let mut loss = 0.0;
    for (symbol, next) in data.sequence.chunks_exact(w).zip(data.sequence[w..].chunks_exact(w)) {
        for j in 0..w {
            signal[j] = symbol[j] * scale_in[j];
        }
        for (units, state) in units.chunks_exact(w).zip(state.chunks_exact_mut(w)) {
            // The gates first and the cells after, so that no call waits for the one before it.
            let start = tape.len();
            tape.extend(units.iter().zip(&*state).zip(&signal).map(|((p, &[hidden, cell]), &input)| {
                let forget = sigmoid(input * p[0] + p[4]);
                let admit = sigmoid(hidden * p[1] + p[5]);
                let emit = sigmoid(input * p[2] + p[6]);
                let change = (hidden * p[3] + p[7]).tanh();
                [forget, admit, emit, change, input, hidden, cell, cell * forget + admit * change]
            }));
            for ((entry, state), signal) in tape[start..].iter_mut().zip(state).zip(&mut signal) {
                let cell = entry[7];
                entry[7] = cell.tanh();
                *signal = entry[2] * entry[7];
                *state = [*signal, cell];
            }
        }
        let (mut mass, mut score) = (0.0, 0.0);
        for j in 0..w {
            logits[j] = signal[j] * scale_out[j] + bias_out[j];
            mass += next[j];
            score += next[j] * logits[j];
        }
        loss += mass * softmax_in_place(&mut logits) - score;
        for j in 0..w {
            let d_logit = mean * (mass * logits[j] - next[j]);
            d_scale_out[j] += d_logit * signal[j];
            d_bias_out[j] += d_logit;
            logits[j] = d_logit * scale_out[j];
        }
        d_tops.extend_from_slice(&logits);
    }

    let mut d_units = vec![[0.0; 8]; layers * w];
    let mut d_state = state;
    d_state.fill([0.0; 2]);
    let history = tape.chunks_exact(layers * w).zip(d_tops.chunks_exact_mut(w));
    for ((entries, d_signal), symbol) in history.zip(data.sequence.chunks_exact(w)).rev() {
        for l in (0..layers).rev() {
            let (entries, units) = (&entries[l * w..][..w], &units[l * w..][..w]);
            let (d_units, d_state) = (&mut d_units[l * w..][..w], &mut d_state[l * w..][..w]);
            for j in 0..w {
                let [forget, admit, emit, change, input, hidden, cell, squashed] = entries[j];
                let d_hidden = d_state[j][0] + d_signal[j];
                let d_cell = d_state[j][1] + d_hidden * emit * (1.0 - squashed * squashed);
                let d = [
                    d_cell * cell * forget * (1.0 - forget),
                    d_cell * change * admit * (1.0 - admit),
                    d_hidden * squashed * emit * (1.0 - emit),
                    d_cell * admit * (1.0 - change * change),
                ];
                let sources = [input, hidden, input, hidden];
                for i in 0..4 {
                    d_units[j][i] += d[i] * sources[i];
                    d_units[j][4 + i] += d[i];
                }
                let p = &units[j];
                d_signal[j] = d[0] * p[0] + d[2] * p[2];
                d_state[j] = [d[1] * p[1] + d[3] * p[3], d_cell * forget];
            }
        }
        for j in 0..w {
            d_scale_in[j] += d_signal[j] * symbol[j];
        }
    }
    for (u, d_unit) in d_units.iter().enumerate() {
        for i in 0..8 {
            d_stack[place(u, i)] = d_unit[i];
        }
    }
    loss * mean
}
