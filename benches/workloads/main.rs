//! Times generated gradients against tuned hand-written ones, after checking that they agree.
//!
//! `cargo bench` runs every workload; `cargo bench -- lse heat` runs those with either word in their name.
//!
//! A workload is a module with `setup(scale)`, which makes its synthetic input, `objective`, which is
//! ordinary code under `#[grad]`, and `by_hand`, its gradient derived on paper. All are model-written.

// The objectives are timed in the spelling that numerical code has.
#![allow(clippy::needless_range_loop)]

mod measure;
mod random;

mod bundle;
mod det;
mod gmm;
mod heat;
mod lennard_jones;
mod lennard_jones_vec3;
mod llsq;
mod logistic;
mod logistic_iter;
mod lse;
mod lstm;
mod mlp;
mod pendulum;
mod pendulum_closure;
mod rosenbrock;
mod rosenbrock_iter;

use measure::{Times, measure};
use std::process::ExitCode;

type Workload = (&'static str, fn() -> Result<Times, String>);

macro_rules! workloads {
    ($($name:ident,)*) => {
        &[$((stringify!($name), || {
            let (x, data) = $name::setup(1);
            measure(&x, &data, $name::objective, $name::by_hand, $name::objective::grad_into)
        })),*]
    };
}

const WORKLOADS: &[Workload] = workloads![
    bundle,
    det,
    gmm,
    heat,
    lennard_jones,
    lennard_jones_vec3,
    llsq,
    logistic,
    logistic_iter,
    lse,
    lstm,
    mlp,
    pendulum,
    pendulum_closure,
    rosenbrock,
    rosenbrock_iter,
];

fn main() -> ExitCode {
    // Cargo passes flags of its own, such as `--bench`.
    let filters: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let is_chosen = |name: &str| filters.is_empty() || filters.iter().any(|word| name.contains(word));

    println!(
        "{:20}{:>12}{:>12}{:>14}{:>16}",
        "workload", "plain, µs", "hand, µs", "#[grad], µs", "#[grad] / hand"
    );
    let mut status = ExitCode::SUCCESS;
    let mut ratios = Vec::new();
    for (name, run) in WORKLOADS.iter().filter(|(name, _)| is_chosen(name)) {
        match run() {
            Ok(Times { plain, by_hand, generated }) => {
                let ratio = generated / by_hand;
                println!("{name:20}{plain:12.1}{by_hand:12.1}{generated:14.1}{ratio:16.2}");
                ratios.push(ratio);
            }
            Err(disagreement) => {
                println!("{name:20}WRONG: {disagreement}");
                status = ExitCode::FAILURE;
            }
        }
    }
    if !ratios.is_empty() {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        println!("{:58}{mean:16.2}", "geometric mean");
    }
    status
}
