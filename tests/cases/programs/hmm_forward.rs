//! kind: log likelihood of a three-state Gaussian hidden Markov model, by the forward algorithm in log space
//! x: -1.1, -2.0, -0.7, -1.4, -1.8, -0.9, -1.0, 0.3, 1.9, -0.6, -0.4, -0.2
//! value: -19.002416669390396
//! gradient: 0.324217411358733, 0.212139247632776, -0.551742649338499, 0.399139750757939, -0.356612753041696, 0.0180425777266293, 1.38674824764616, 0.796621633967957, -0.880225537456831, -2.04624429098414, -0.703993223785911, -2.35682197794196

use tangent::grad;

const STATES: usize = 3;
const LN_SQRT_2PI: f64 = 0.918_938_533_204_672_7;
const SIGNAL: [f64; 14] = [-0.8, -1.3, -0.9, 0.1, 0.6, 0.2, 1.7, 2.4, 2.1, 1.2, 0.5, -0.2, -1.1, 1.6];

#[grad]
fn log_sum_exp(terms: &[f64]) -> f64 {
    let mut top = f64::NEG_INFINITY;
    for &t in terms {
        if t > top {
            top = t;
        }
    }
    if top == f64::NEG_INFINITY {
        return top;
    }
    let mut total = 0.0;
    for t in terms {
        total += (t - top).exp();
    }
    top + total.ln()
}

/// Staying put has logit zero; the other entries are read from `logits` row by row.
#[grad]
fn log_transitions(logits: &[f64]) -> [[f64; STATES]; STATES] {
    let mut table = [[0.0; STATES]; STATES];
    let mut next = 0;
    for from in 0..STATES {
        for to in 0..STATES {
            if to != from {
                table[from][to] = logits[next];
                next += 1;
            }
        }
        let norm = log_sum_exp(&table[from]);
        for entry in &mut table[from] {
            *entry -= norm;
        }
    }
    table
}

#[grad]
fn log_emission(y: f64, mean: f64, log_sd: f64) -> f64 {
    let z = (y - mean) * (-log_sd).exp();
    -0.5 * z * z - log_sd - LN_SQRT_2PI
}

#[grad]
pub fn hmm_forward(x: &[f64]) -> f64 {
    let log_a = log_transitions(&x[0..6]);
    let (means, log_sds) = (&x[6..9], &x[9..]);

    // The chain never starts in the last state.
    let mut alpha = [0.7_f64.ln(), 0.3_f64.ln(), f64::NEG_INFINITY];
    for s in 0..STATES {
        alpha[s] += log_emission(SIGNAL[0], means[s], log_sds[s]);
    }
    let mut scratch = [0.0; STATES];
    for &y in &SIGNAL[1..] {
        let previous = alpha;
        for to in 0..STATES {
            for from in 0..STATES {
                scratch[from] = previous[from] + log_a[from][to];
            }
            alpha[to] = log_sum_exp(&scratch) + log_emission(y, means[to], log_sds[to]);
        }
    }
    log_sum_exp(&alpha)
}
