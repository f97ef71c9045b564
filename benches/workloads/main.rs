//! Times generated gradients against hand-written ones, after checking that they agree.
//!
//! `cargo bench` runs every workload; `cargo bench -- lse heat` runs those with either word in their name.
//! `SCALE=10` makes the inputs ten times the work.
//!
//! A workload is a module with `setup(scale)`, which makes its synthetic input, `objective`, which is
//! ordinary code under `#[grad]`, and `by_hand`, its gradient derived on paper. All are model-written. One that
//! respells another has only its own `objective`.

// The objectives are timed in the spelling that numerical code has.
#![allow(clippy::needless_range_loop)]

#[path = "../support/second_build.rs"]
mod second_build;
#[path = "../support/timing.rs"]
mod timing;

mod idioms;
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

use idioms::{bundle_from_fn, det_minors, gmm_structs, particle, rk4_collect, slice_cursor};
use std::hint::black_box;
use timing::{assert_close, fastest, geometric_mean, is_chosen};

/// A name, and what gives the seconds of the plain function, `by_hand` and `grad_into` at a scale.
type Workload = (&'static str, fn(usize) -> [f64; 3]);

macro_rules! workloads {
    ($($name:ident)*) => {
        &[$((stringify!($name), |scale| {
            use $name::{by_hand, objective, setup};
            let (x, data) = setup(scale);
            let (mut expected, mut found) = (vec![f64::NAN; x.len()], vec![f64::NAN; x.len()]);
            by_hand(&x, &data, &mut expected);
            let value = objective::grad_into(&x, &data, &mut found);
            let tolerance = if cfg!(tangent_fast_math) { 1e-10 } else { 0.0 };
            assert_close(concat!("the value of ", stringify!($name)), &[value], &[objective(&x, &data)], tolerance);
            // The hand-written gradients add in another order.
            assert_close(concat!("the gradient of ", stringify!($name)), &found, &expected, 1e-8);

            let input = || black_box((&x[..], &data));
            fastest([
                &mut || _ = black_box(objective(input().0, input().1)),
                &mut || _ = black_box(by_hand(input().0, input().1, black_box(&mut expected))),
                &mut || _ = black_box(objective::grad_into(input().0, input().1, black_box(&mut found))),
            ])
        })),*]
    };
}

const TUNED: &[Workload] = workloads! {
    bundle det gmm heat lennard_jones lennard_jones_vec3 llsq logistic logistic_iter lse lstm mlp
    pendulum pendulum_closure rosenbrock rosenbrock_iter
};
const IDIOMS: &[Workload] =
    workloads!(bundle_from_fn det_minors gmm_structs particle rk4_collect slice_cursor);

fn table(title: &str, workloads: &[Workload], scale: usize) {
    let (mut exact, mut fast) = (Vec::new(), Vec::new());
    for (name, run) in workloads.iter().filter(|(name, _)| is_chosen(name)) {
        let second: [f64; 3] = second_build::times(&["bench", "--bench", "workloads"], name);
        let first = run(scale);
        let [plain, by_hand, generated, with_option] =
            [first[0].min(second[0]), first[1].min(second[1]), first[2], second[2]]
                .map(|seconds| seconds * 1e6);
        if exact.is_empty() {
            let [plain, hand, grad, fast] =
                ["plain", "hand", "#[grad]", "fast_math"].map(|it| format!("{it}, µs"));
            println!("\n{title:20}{plain:>12}{hand:>12}{grad:>14}{:>8}{fast:>16}{:>8}", "÷ hand", "÷ hand");
        }
        let ratios = [generated / by_hand, with_option / by_hand];
        println!(
            "{name:20}{plain:12.1}{by_hand:12.1}{generated:14.1}{:8.2}{with_option:16.1}{:8.2}",
            ratios[0], ratios[1]
        );
        exact.push(ratios[0]);
        fast.push(ratios[1]);
    }
    if !exact.is_empty() {
        println!("{:58}{:8.2}{:24.2}", "geometric mean", geometric_mean(&exact), geometric_mean(&fast));
    }
}

fn main() {
    let scale = std::env::var("SCALE").map_or(Some(1), |text| text.parse().ok().filter(|&scale| scale > 0));
    let scale = scale.expect("SCALE must be a whole number above 0");
    if let Some(wanted) = second_build::request() {
        let (_, run) =
            TUNED.iter().chain(IDIOMS).find(|(name, _)| *name == wanted).expect("no such workload");
        return second_build::answer(&run(scale));
    }
    table("tuned by hand", TUNED, scale);
    table("idioms", IDIOMS, scale);
}
