//! The peak heap use of checkpointed gradients. It has a binary of its own for the allocator that counts.

#[path = "support/heap.rs"]
mod heap;

use heap::peak;
use tangent::grad;

macro_rules! simulation {
    ($name:ident, $step:ident, $steps:ident, $($head:tt)*) => {
        #[grad(order = 2)]
        fn $name(start: &[f64], $steps: usize) -> f64 {
            let (mut u, mut $step) = (start.to_vec(), 0);
            $($head)* {
                for i in 1..u.len() {
                    u[i] += 1e-6 * (u[i - 1] - u[i] * u[i]);
                }
                $step += 1;
            }
            u.iter().sum::<f64>() / $step as f64
        }
    };
}

simulation!(taped, step, steps, for _ in 0..steps);
simulation!(counted, step, steps, #[checkpoint] for _ in 0..steps);
simulation!(uncounted, step, steps, #[checkpoint] while step < steps);
simulation!(binomial, step, steps, #[checkpoint(snapshots = 20)] for _ in 0..steps);

const START: [f64; 100] = [0.5; 100];

fn grows_as_a_root(gradient: fn(&[f64], usize) -> Vec<f64>, steps: usize) -> f64 {
    let (short, long) = (peak(|| gradient(&START, steps)), peak(|| gradient(&START, 10 * steps)));
    println!("{steps} steps: {short} bytes; ten times as many: {long} bytes");
    assert!(long <= 3.5 * short);
    short
}

#[test]
fn memory_grows_as_the_root_of_the_steps() {
    let tape = peak(|| taped::grad(&START, 2000));
    assert!(grows_as_a_root(|x, steps| counted::grad(x, steps), 2000) < tape / 10.0);
    assert!(grows_as_a_root(|x, steps| uncounted::grad(x, steps), 2000) < tape / 10.0);
}

#[test]
fn also_at_second_order() {
    let tape = peak(|| taped::hvp(&START, 1000, &START));
    assert!(grows_as_a_root(|x, steps| counted::hvp(x, steps, x), 1000) < tape / 10.0);
}

#[test]
fn a_fixed_number_of_snapshots_bounds_it() {
    let snapshot = size_of_val(&START) as f64;
    let snapshots = peak(|| binomial::grad(&START, 5000)) / snapshot;
    assert!(snapshots < 35.0, "{snapshots}");
}

#[test]
fn a_split_tape_holds_only_snapshots() {
    let size = counted::forward(&START, 2500).1.size_in_bytes();
    assert!((50..55).contains(&(size / size_of_val(&START))), "{size}");
}

#[test]
#[cfg_attr(debug_assertions, ignore = "takes minutes without --release")]
fn a_million_steps_fit_in_16_megabytes() {
    assert!(grows_as_a_root(|x, steps| counted::grad(x, steps), 1_000_000) < 16e6);
    assert!(grows_as_a_root(|x, steps| uncounted::grad(x, steps), 1_000_000) < 16e6);
}
