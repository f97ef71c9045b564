//! Times gradients by the run-time tape and by other tapes, after checking each against a hand-derived one.
//!
//! `cargo run --release` runs every workload; `cargo run --release -- lse heat` runs those two.

// The objectives are timed in the spelling that numerical code has.
#![allow(clippy::needless_range_loop)]

#[cfg(feature = "adolc")]
mod adolc;
mod contenders;
mod number;
mod objectives;
#[path = "../../workloads/random.rs"]
mod random;
mod workloads {
    include!(concat!(env!("OUT_DIR"), "/workloads.rs"));
}

use contenders::Contender;
use std::hint::black_box;
use std::time::{Duration, Instant};

const MIN_ROUNDS: usize = 10;
const MIN_DURATION: Duration = Duration::from_secs(3);
/// Calls in one turn. The first ones bring the contender's memory back into the cache.
const CALLS: usize = 3;
/// Relative to the largest entry. The hand-derived gradients add in another order.
const TOLERANCE: f64 = 1e-8;

/// The fastest call of each contender, in microseconds. They take turns, so that a busy spell slows all
/// alike.
fn race(contenders: &mut [Contender], x: &[f64]) -> Vec<f64> {
    let mut best = vec![f64::INFINITY; contenders.len()];
    let (start, mut rounds) = (Instant::now(), 0);
    while rounds < MIN_ROUNDS || start.elapsed() < MIN_DURATION {
        for ((_, call), best) in contenders.iter_mut().zip(&mut best) {
            for _ in 0..CALLS {
                let start = Instant::now();
                black_box(call(black_box(x)));
                *best = best.min(start.elapsed().as_secs_f64() * 1e6);
            }
        }
        rounds += 1;
    }
    best
}

fn check(workload: &str, contenders: &mut [Contender], x: &[f64], expected: &[f64]) {
    let allowed = TOLERANCE * expected.iter().map(|d| d.abs()).fold(0.0, f64::max);
    for (name, gradient) in contenders {
        let found = gradient(x);
        let agrees =
            found.len() == x.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= allowed);
        assert!(agrees, "{name} gets the gradient of {workload} wrong");
    }
}

/// The contenders' names and times. The first is the plain function.
type Results = (Vec<&'static str>, Vec<f64>);

macro_rules! workloads {
    ($($name:ident)*) => {
        &[$((stringify!($name), || {
            use workloads::$name::{by_hand, objective, setup};
            let (x, data) = setup(1);
            let mut expected = vec![0.0; x.len()];
            by_hand(&x, &data, &mut expected);
            let mut contenders = contenders::all(&data, &x);
            #[cfg(feature = "adolc")]
            contenders.push(adolc::contender(stringify!($name), &data, &x));
            check(stringify!($name), &mut contenders, &x, &expected);
            contenders.insert(0, ("plain", Box::new(|x| vec![objective(x, black_box(&data))])));
            let times = race(&mut contenders, &x);
            (contenders.iter().map(|(name, _)| *name).collect(), times)
        })),*]
    };
}

type Workload = (&'static str, fn() -> Results);

const WORKLOADS: &[Workload] =
    workloads![bundle det gmm heat lennard_jones llsq logistic lse lstm mlp pendulum rosenbrock];

fn print_row(label: &str, cells: impl Iterator<Item = String>) {
    println!("{label:16}{}", cells.map(|cell| format!("{cell:>16}")).collect::<String>());
}

fn main() {
    let chosen: Vec<String> = std::env::args().skip(1).collect();
    let mut rows: Vec<Vec<f64>> = Vec::new();
    for (workload, run) in WORKLOADS {
        if !chosen.is_empty() && !chosen.iter().any(|word| word == workload) {
            continue;
        }
        let (names, times) = run();
        if rows.is_empty() {
            print_row("µs", names.iter().map(|name| name.to_string()));
        }
        print_row(workload, times.iter().map(|time| format!("{time:.0}")));
        rows.push(times);
    }
    let Some(columns) = rows.first().map(Vec::len) else { return eprintln!("no workload has such a name") };
    let mean =
        |column: usize| (rows.iter().map(|row| row[column].ln()).sum::<f64>() / rows.len() as f64).exp();
    print_row("geometric mean", (0..columns).map(|column| format!("{:.0}", mean(column))));
    print_row("over tangent", (0..columns).map(|column| format!("{:.2}", mean(column) / mean(1))));
}
