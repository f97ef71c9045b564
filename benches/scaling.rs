//! What checkpoints cost and what threads gain: `cargo bench --features rayon --bench scaling`.
//!
//! `-- checkpoints` or `-- threads` runs one half.

#[path = "../tests/support/heap.rs"]
mod heap;
#[path = "support/timing.rs"]
#[allow(dead_code)]
mod timing;

use rayon::prelude::*;
use std::hint::black_box;
use tangent::grad;
use timing::{assert_close, fastest, is_chosen};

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

#[grad]
fn smoothing(x: &[f64]) -> f64 {
    let mut smooth = vec![0.0; x.len() - 2];
    smooth.par_iter_mut().enumerate().for_each(|(i, s)| *s = (x[i] + 2.0 * x[i + 1] + x[i + 2]).tanh());
    smooth.par_iter().zip(x).map(|(s, x)| (s - x).powi(2)).sum()
}

/// Its steps are so cheap that any work on one thread shows.
#[grad]
fn rosenbrock(x: &[f64]) -> f64 {
    x.par_windows(2).map(|w| 100.0 * (w[1] - w[0] * w[0]).powi(2) + (1.0 - w[0]).powi(2)).sum()
}

fn wave(len: usize) -> Vec<f64> {
    (0..len).map(|i| (1.7 * i as f64).sin()).collect()
}

fn checkpoints() {
    const STEPS: usize = 1_000_000;
    let u = wave(100);
    let runs: [&(dyn Fn(usize) -> Vec<f64> + Sync); 4] = [
        &|steps| vec![taped(&u, steps)],
        &|steps| taped::grad(&u, steps),
        &|steps| by_root::grad(&u, steps),
        &|steps| binomial::grad(&u, steps),
    ];
    let expected = runs[1](STEPS);
    for run in &runs[2..] {
        assert_close("the gradient", &run(STEPS), &expected, 1e-12);
    }
    let megabytes = |run: usize, steps| heap::peak(|| runs[run](steps)) / 1e6;
    let mut timed = runs.map(|run| move || _ = black_box(run(black_box(STEPS))));
    let times = fastest(timed.each_mut().map(|run| run as &mut dyn FnMut())).map(|seconds| 1e3 * seconds);

    println!("{:20}{:>10}{:>10}", format!("{STEPS} steps"), "ms", "peak MB");
    for (run, name) in ["plain", "taped", "#[checkpoint]", "snapshots = 20"].into_iter().enumerate() {
        println!("{name:20}{:10.0}{:10.3}", times[run], megabytes(run, STEPS));
    }
    println!("#[checkpoint] takes the taped time {:+.2} plain runs", (times[2] - times[1]) / times[0]);
    let (short, long) = (megabytes(2, STEPS), megabytes(2, 10 * STEPS));
    println!("ten times the steps take {long:.2} MB, {:.2} times as much", long / short);
}

fn compare<G: Send>(name: &str, value: impl Fn() -> f64 + Sync, gradient: impl Fn() -> G + Sync) {
    let [one, two] = [1, 2].map(|count| rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap());
    let [value_1, value_2, gradient_1, gradient_2] = fastest([
        &mut || _ = black_box(one.install(&value)),
        &mut || _ = black_box(two.install(&value)),
        &mut || _ = black_box(one.install(&gradient)),
        &mut || _ = black_box(two.install(&gradient)),
    ])
    .map(|seconds| 1e3 * seconds);
    let (of_value, of_gradient) = (value_1 / value_2, gradient_1 / gradient_2);
    let ratio = of_gradient / of_value;
    println!("{name:12}{value_1:10.2}{of_value:10.2}{gradient_1:14.2}{of_gradient:10.2}{ratio:22.2}");
}

fn threads() {
    println!("1 → 2 threads  loss, ms  speed-up  gradient, ms  speed-up  ratio of speed-ups");
    let (w, rows, labels) = (wave(50), wave(50 * 20_000), wave(20_000));
    compare("logistic", || logistic(&w, &rows, &labels), || logistic::grad(&w, &rows, &labels));
    let x = wave(2000);
    compare("mixture", || mixture(&x), || mixture::grad(&x));
    let x = wave(100_000);
    compare("smoothing", || smoothing(&x), || smoothing::grad(&x));
    let x = wave(500_000);
    compare("rosenbrock", || rosenbrock(&x), || rosenbrock::grad(&x));
}

fn main() {
    if is_chosen("threads") {
        threads();
    }
    if is_chosen("checkpoints") {
        checkpoints();
    }
}
