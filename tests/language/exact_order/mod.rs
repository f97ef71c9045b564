//! The derivatives do what the plain function does, in the same order. Each function here logs its effects.

/// One test for each of these functions.
macro_rules! check_effects {
    ($($name:ident,)*) => {
        mod matches_the_plain_function {
            $(#[test]
            fn $name() {
                super::super::check(crate::support::entry_points!(super::$name));
            })*
        }
    };
}

mod drops;
mod operands;
mod panics;
mod sorts;
mod surplus;

use crate::support::{EntryPoints, assert_close, assert_same_bits, differences, unit};
use std::cell::RefCell;

thread_local!(static LOG: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) });

/// Logs `site`, and gives a number that depends on how much has been logged.
pub fn draw(site: u32) -> f64 {
    0.5 + 0.1 * tick(site) as f64
}

pub fn tick(site: u32) -> usize {
    LOG.with_borrow_mut(|log| {
        log.push(site);
        log.len()
    })
}

fn observe<T>(run: impl FnOnce() -> T) -> (T, Vec<u32>) {
    LOG.take();
    (run(), LOG.take())
}

/// Each mode must give the plain function's value and log, and the gradient of its differences.
fn check(function: EntryPoints) {
    let x = &crate::POINTS[0];
    let (plain, log) = observe(|| (function.plain)(x));
    let expected = differences(|x| observe(|| (function.plain)(x)).0, x);
    let along = |at| observe(|| (function.jvp)(x, &unit(x.len(), at)));
    let ((value, _), forward_log) = along(0);
    let modes = [
        ("value_and_grad", observe(|| (function.value_and_grad)(x))),
        ("backward", observe(|| (function.split)(x, 1.0))),
        ("jvp", ((value, (0..x.len()).map(|at| along(at).0.1).collect()), forward_log)),
    ];
    for (mode, ((value, gradient), found)) in modes {
        assert_eq!(found, log, "the effects of `{mode}`");
        assert_same_bits(&format!("the value of `{mode}`"), value, plain);
        assert_close(&format!("the gradient of `{mode}`"), &gradient, &expected, 1e-7);
    }
}
