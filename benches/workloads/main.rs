//! Times generated gradients against tuned hand-written ones, after checking that they agree.
//!
//! `cargo bench` runs every workload; `cargo bench -- lse heat` runs those with either word in their name.
//!
//! A workload is a module with `setup(scale)`, which makes its synthetic input, `objective`, which is
//! ordinary code under `#[grad]`, and `by_hand`, its gradient derived on paper. All are model-written. One that
//! respells another has only its own `objective`.

// The objectives are timed in the spelling that numerical code has.
#![allow(clippy::needless_range_loop)]

#[path = "../support/timing.rs"]
mod timing;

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

use std::hint::black_box;
use timing::{assert_close, fastest, geometric_mean, is_chosen};

macro_rules! workloads {
    ($($name:ident)*) => {
        /// Each gives the seconds of the plain function, `by_hand` and `grad_into`.
        const WORKLOADS: &[(&str, fn() -> [f64; 3])] = &[$((stringify!($name), || {
            use $name::{by_hand, objective, setup};
            let (x, data) = setup(1);
            let (mut expected, mut found) = (vec![f64::NAN; x.len()], vec![f64::NAN; x.len()]);
            by_hand(&x, &data, &mut expected);
            let value = objective::grad_into(&x, &data, &mut found);
            assert_eq!(value.to_bits(), objective(&x, &data).to_bits(), "the value of {}", stringify!($name));
            // The hand-written gradients add in another order.
            assert_close(concat!("the gradient of ", stringify!($name)), &found, &expected, 1e-8);

            let input = || black_box((&x[..], &data));
            fastest([
                &mut || _ = black_box(objective(input().0, input().1)),
                &mut || _ = black_box(by_hand(input().0, input().1, black_box(&mut expected))),
                &mut || _ = black_box(objective::grad_into(input().0, input().1, black_box(&mut found))),
            ])
        })),*];
    };
}

workloads! {
    bundle det gmm heat lennard_jones lennard_jones_vec3 llsq logistic logistic_iter lse lstm mlp
    pendulum pendulum_closure rosenbrock rosenbrock_iter
}

fn main() {
    println!(
        "{:20}{:>12}{:>12}{:>14}{:>16}",
        "workload", "plain, µs", "hand, µs", "#[grad], µs", "#[grad] / hand"
    );
    let mut ratios = Vec::new();
    for (name, run) in WORKLOADS.iter().filter(|(name, _)| is_chosen(name)) {
        let [plain, by_hand, generated] = run().map(|seconds| seconds * 1e6);
        println!("{name:20}{plain:12.1}{by_hand:12.1}{generated:14.1}{:16.2}", generated / by_hand);
        ratios.push(generated / by_hand);
    }
    println!("{:58}{:16.2}", "geometric mean", geometric_mean(&ratios));
}
