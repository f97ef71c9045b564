//! What checkpoints cost and what threads gain: `cargo bench --features rayon --bench scaling`.

use rayon::prelude::*;
use std::hint::black_box;
use std::time::Instant;
use tangent::grad;

macro_rules! simulation {
    ($name:ident, $(#[$mark:meta])?) => {
        #[grad]
        fn $name(start: &[f64], steps: usize) -> f64 {
            let (mut u, mut next) = (start.to_vec(), start.to_vec());
            $(#[$mark])?
            for _ in 0..steps {
                for i in 1..u.len() - 1 {
                    next[i] = u[i] + 1e-6 * (u[i - 1] - 2.0 * u[i] + u[i + 1] - u[i] * u[i] * u[i]);
                }
                std::mem::swap(&mut u, &mut next);
            }
            u.iter().map(|u| u * u).sum()
        }
    };
}

simulation!(taped,);
simulation!(by_root, #[checkpoint]);
simulation!(binomial, #[checkpoint(snapshots = 20)]);

#[grad(wrt(w))]
fn logistic(w: &[f64], rows: &[f64], labels: &[f64]) -> f64 {
    rows.par_chunks(w.len())
        .zip(labels)
        .map(|(row, label)| {
            let score: f64 = row.iter().zip(w).map(|(x, w)| x * w).sum();
            (-label * score).exp().ln_1p()
        })
        .sum()
}

#[grad]
fn mixture(x: &[f64]) -> f64 {
    let densities: Vec<f64> =
        x.par_iter().map(|a| x[..64].iter().map(|b| (-(a - b) * (a - b)).exp()).sum::<f64>()).collect();
    densities.par_iter().map(|density| density.ln()).sum()
}

/// The least time that each takes, in milliseconds. They take turns, so that noise falls on all alike.
fn fastest<const N: usize>(rounds: usize, runs: [&dyn Fn(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (best, run) in best.iter_mut().zip(runs) {
            let start = Instant::now();
            run();
            *best = best.min(1e3 * start.elapsed().as_secs_f64());
        }
    }
    best
}

fn wave(len: usize) -> Vec<f64> {
    (0..len).map(|i| (1.7 * i as f64).sin()).collect()
}

fn checkpoints() {
    let (u, steps) = (wave(100), black_box(1_000_000));
    let [plain, tape, root, fixed] = fastest(
        5,
        [
            &|| _ = black_box(taped(&u, steps)),
            &|| _ = black_box(taped::grad(&u, steps)),
            &|| _ = black_box(by_root::grad(&u, steps)),
            &|| _ = black_box(binomial::grad(&u, steps)),
        ],
    );
    println!(
        "simulation: plain {plain:.0} ms, taped {tape:.0}, checkpointed {root:.0}, 20 snapshots {fixed:.0}"
    );
}

fn threads<G: Send>(name: &str, value: impl Fn() -> f64 + Sync, gradient: impl Fn() -> G + Sync) {
    let [one, two] = [1, 2].map(|count| rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap());
    let [value_1, value_2, gradient_1, gradient_2] = fastest(
        500,
        [
            &|| _ = black_box(one.install(&value)),
            &|| _ = black_box(two.install(&value)),
            &|| _ = black_box(one.install(&gradient)),
            &|| _ = black_box(two.install(&gradient)),
        ],
    );
    println!(
        "{name}: value {value_1:.2} ms, {:.2} times as fast on two threads; gradient {gradient_1:.2} ms, {:.2} times",
        value_1 / value_2,
        gradient_1 / gradient_2
    );
}

fn main() {
    let (w, rows, labels, x) = (wave(50), wave(50 * 20_000), wave(20_000), wave(2000));
    threads("logistic", || logistic(&w, &rows, &labels), || logistic::grad(&w, &rows, &labels));
    threads("mixture", || mixture(&x), || mixture::grad(&x));
    checkpoints();
}
