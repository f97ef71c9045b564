//! Counts operations and allocations at two lengths of `s`, and holds each derivative to the function's own.
//!
//! An operation is a basic block, which LLVM's coverage pass reports, or an allocated word. So the counts are the same in
//! every run.

use super::Program;
use super::inputs::{self, Input};
use crate::oracle::effects;
use crate::oracle::precision::Float;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// A name, the number of `Vec`s that it returns if its allocations count, and a call of an entry point.
pub type Call<F> = (&'static str, Option<usize>, fn(&Input<F>));

const SHORT: u32 = 12;
/// The long input is the first of these on which the function does `ENOUGH`, or the last.
const LONG: [u32; 3] = [100, 400, 1600];
const ENOUGH: usize = 300_000;
/// How much the ratio to the function may grow. A longer input takes other branches, and is less hidden by fixed costs.
const GROWTH: f64 = 4.0;
/// A ratio below this passes, whatever it was on the short input.
const SMALL: f64 = 12.0;

#[derive(Clone, Copy, Default)]
struct Cost {
    operations: usize,
    allocations: usize,
}

thread_local!(static COST: Cell<Cost> = const { Cell::new(Cost { operations: 0, allocations: 0 }) });

fn add(operations: usize, allocations: usize) {
    let so_far = COST.get();
    COST.set(Cost {
        operations: so_far.operations + operations,
        allocations: so_far.allocations + allocations,
    });
}

#[unsafe(no_mangle)]
extern "C" fn __sanitizer_cov_trace_pc() {
    add(1, 0);
}

/// The allocator of a batch.
pub struct Counting;

// SAFETY: every call is passed on to `System` as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        add(layout.size() / size_of::<f64>(), 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn cost_of(run: impl FnOnce()) -> Cost {
    effects::observe(|| {
        COST.take();
        run();
        COST.take()
    })
    .0
}

#[doc(hidden)]
#[macro_export]
macro_rules! counted_calls {
    ($f:path, $F:ty, $allocations_count:literal) => {{
        use $crate::compare::{Call, Input};
        use $f as f;
        let calls: [Call<$F>; 2] = [
            ("value_and_grad", $allocations_count.then_some(2), |Input { at: (x, y, s), c, k, .. }| {
                drop(f::value_and_grad(x, *y, s, c, *k))
            }),
            (
                "jvp",
                $allocations_count.then_some(0),
                |Input { at: (x, y, s), along: (d_x, d_y, d_s), c, k }| {
                    f::jvp(x, *y, s, c, *k, d_x, *d_y, d_s);
                },
            ),
        ];
        calls
    }};
}

pub fn check<F: Float>(plain: Program<F>, calls: &[Call<F>]) -> Result<(), String> {
    let measured = |length| {
        let input = inputs::of_length(length).cast::<F>();
        let (x, y, s) = &input.at;
        let mut own = cost_of(|| _ = plain(x, *y, s, &input.c, input.k));
        // A derivative has an entry for each input, even for one that the function does not read.
        own.operations += 4 * s.len();
        (input, own)
    };
    let is_enough =
        |(input, own): &(Input<F>, Cost)| own.operations >= ENOUGH || input.at.2.len() == LONG[2] as usize;
    let sizes = [measured(SHORT), LONG.into_iter().map(measured).find(is_enough).unwrap()];
    for (name, results, call) in calls {
        let mut ratios = [0.0; 2];
        for ((input, own), ratio) in sizes.iter().zip(&mut ratios) {
            // The first calls fill the pool.
            (0..2).for_each(|_| _ = cost_of(|| call(input)));
            let (cost, length) = (cost_of(|| call(input)), input.at.2.len());
            // At an edge the function runs twice.
            if let Some(results) = results.filter(|results| cost.allocations > 2 * own.allocations + results)
            {
                let (found, allowed) = (cost.allocations - results, own.allocations);
                return Err(format!(
                    "{name} allocates {found} times and the function {allowed}, at length {length}"
                ));
            }
            *ratio = cost.operations as f64 / own.operations as f64;
        }
        let [short, long] = ratios;
        if long > SMALL && long > GROWTH * short {
            return Err(format!(
                "{name} does {short:.1} times the function's work on a short input, and {long:.1} on a long one"
            ));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn linear(_: &[f64], _: f64, s: &[f64], _: &[f64], _: usize) -> f64 {
        add(10 * s.len(), 1);
        0.0
    }

    #[test]
    fn a_constant_factor_passes() {
        assert_eq!(check(linear, &[("grad", Some(1), |input| add(500 * input.at.2.len(), 2))]), Ok(()));
    }

    #[test]
    fn quadratic_work_fails() {
        let found = check(linear, &[("grad", Some(0), |input| add(input.at.2.len().pow(2), 0))]);
        assert!(found.is_err_and(|how| how.contains("on a long one")));
    }

    #[test]
    fn one_more_allocation_fails() {
        assert!(
            check(linear, &[("grad", Some(1), |_| add(1, 4))]).is_err_and(|how| how.contains("allocates 3"))
        );
    }
}
