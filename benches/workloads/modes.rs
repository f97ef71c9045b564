//! Times `jvp` against the plain function and `hvp` against `grad_into`, after checking both against `by_hand`.
//!
//! `cargo bench --bench modes` runs every workload; words after `--` choose among them.

// The objectives are timed in the spelling that numerical code has.
#![allow(clippy::needless_range_loop)]

#[path = "../support/timing.rs"]
mod timing;

mod random;

use std::hint::black_box;
use timing::{assert_close, fastest, geometric_mean, is_chosen};

/// The step of the central difference that `hvp` is checked against.
const STEP: f64 = 1e-7;

macro_rules! workloads {
    ($($name:ident)*) => {
        $(mod $name;)*

        /// Each gives the seconds of the plain function, `jvp`, `grad_into` and `hvp`.
        const WORKLOADS: &[(&str, fn() -> [f64; 4])] = &[$((stringify!($name), || {
            use $name::{by_hand, objective, setup};
            let (x, data) = setup(1);
            let direction = random::Lcg(99).vector(x.len(), -1.0, 1.0);
            let found = (objective::jvp(&x, &data, &direction).1, objective::hvp(&x, &data, &direction));
            check(&x, &direction, found, |x, gradient| _ = by_hand(x, &data, gradient));

            let mut gradient = vec![0.0; x.len()];
            fastest([
                &mut || _ = black_box(objective(black_box(&x), black_box(&data))),
                &mut || _ = black_box(objective::jvp(black_box(&x), black_box(&data), black_box(&direction))),
                &mut || _ = black_box(objective::grad_into(black_box(&x), black_box(&data), black_box(&mut gradient))),
                &mut || _ = black_box(objective::hvp(black_box(&x), black_box(&data), black_box(&direction))),
            ])
        })),*];
    };
}

workloads! {
    bundle det gmm heat lennard_jones lennard_jones_vec3 llsq logistic logistic_iter lse lstm mlp
    pendulum pendulum_closure rosenbrock rosenbrock_iter
}

fn check(
    x: &[f64],
    direction: &[f64],
    (slope, product): (f64, Vec<f64>),
    by_hand: impl Fn(&[f64], &mut [f64]),
) {
    let [behind, here, ahead] = [-STEP, 0.0, STEP].map(|step| {
        let (moved, mut gradient): (Vec<f64>, _) =
            (x.iter().zip(direction).map(|(x, d)| x + step * d).collect(), vec![0.0; x.len()]);
        by_hand(&moved, &mut gradient);
        gradient
    });
    assert_close("jvp", &[slope], &[here.iter().zip(direction).map(|(g, d)| g * d).sum()], 1e-8);
    let differences: Vec<f64> = ahead.iter().zip(behind).map(|(a, b)| (a - b) / (2.0 * STEP)).collect();
    assert_close("hvp", &product, &differences, 1e-5);
}

fn main() {
    println!(
        "{:20}{:>12}{:>12}{:>9}{:>15}{:>12}{:>9}",
        "workload", "plain, µs", "jvp, µs", "ratio", "grad_into, µs", "hvp, µs", "ratio"
    );
    let (mut forward, mut second) = (Vec::new(), Vec::new());
    for (name, run) in WORKLOADS.iter().filter(|(name, _)| is_chosen(name)) {
        let [plain, jvp, grad, hvp] = run().map(|seconds| seconds * 1e6);
        println!("{name:20}{plain:12.1}{jvp:12.1}{:9.2}{grad:15.1}{hvp:12.1}{:9.2}", jvp / plain, hvp / grad);
        forward.push(jvp / plain);
        second.push(hvp / grad);
    }
    println!("{:44}{:9.2}{:36.2}", "geometric mean", geometric_mean(&forward), geometric_mean(&second));
}
