//! Panics, threads and empty inputs, in every mode.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use tangent::{Pattern, grad};

/// Holds copies of `token` when it panics, so that a leak shows in the count.
#[grad(wrt(x), order = 3)]
fn checked_product(x: &[f64], token: &Arc<f64>) -> f64 {
    let mut product = 1.0;
    for x in x {
        let held = Arc::clone(token);
        assert!(*x != 0.0, "a zero factor");
        product *= x * *held;
    }
    product
}

/// The same behind a call, in a loop that is replayed.
#[grad(wrt(x), order = 2)]
fn replayed_product(x: &[f64], token: &Arc<f64>) -> f64 {
    let mut product = 1.0;
    #[checkpoint]
    for i in 0..x.len() {
        product *= checked_product(&x[i..=i], token);
    }
    product
}

/// Each gives the sum of all partial derivatives of its order.
type Mode = (usize, fn(&[f64], &Arc<f64>) -> f64);

fn ones(x: &[f64]) -> Vec<f64> {
    vec![1.0; x.len()]
}

fn sum(entries: impl AsRef<[f64]>) -> f64 {
    entries.as_ref().iter().sum()
}

const MODES: [Mode; 13] = [
    (1, |x, token| sum(checked_product::grad(x, token))),
    (1, |x, token| sum(checked_product::vjp(x, token, 1.0).1)),
    (1, |x, token| {
        let mut buffer = ones(x);
        checked_product::grad_into(x, token, &mut buffer);
        sum(buffer)
    }),
    (1, |x, token| sum(checked_product::backward(checked_product::forward(x, token).1, x, token, 1.0))),
    (1, |x, token| checked_product::jvp(x, token, &ones(x)).1),
    (1, |x, token| sum(checked_product::jacobian(x, token).as_slice())),
    (1, |x, token| {
        let pattern = Pattern::new(1, x.len(), (0..x.len()).map(|column| (0, column)));
        sum(checked_product::sparse_jacobian(x, token, &pattern).values())
    }),
    (2, |x, token| sum(checked_product::hvp(x, token, &ones(x)))),
    (2, |x, token| sum(checked_product::hessian(x, token).as_slice())),
    (3, |x, token| sum(checked_product::third(x, token, &ones(x), &ones(x)))),
    (1, |x, token| sum(replayed_product::grad(x, token))),
    (1, |x, token| replayed_product::jvp(x, token, &ones(x)).1),
    (2, |x, token| sum(replayed_product::hvp(x, token, &ones(x)))),
];

fn expected(order: usize, [a, b, c]: [f64; 3]) -> f64 {
    [a * b + b * c + a * c, 2.0 * (a + b + c), 6.0][order - 1]
}

#[test]
fn a_panic_keeps_its_message_leaks_nothing_and_spoils_no_later_call() {
    let (token, good) = (Arc::new(1.0), [2.0, 3.0, 4.0]);
    for (order, mode) in MODES {
        let payload = catch_unwind(AssertUnwindSafe(|| mode(&[2.0, 3.0, 0.0], &token))).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"a zero factor"));
        assert_eq!(Arc::strong_count(&token), 1);
        assert_eq!(mode(&good, &token), expected(order, good));
    }
}

#[test]
fn an_empty_slice_runs_no_trip_and_has_no_derivative() {
    let token = Arc::new(1.0);
    assert_eq!(checked_product::value_and_grad(&[], &token), (1.0, vec![]));
    MODES.iter().for_each(|(_, mode)| assert_eq!(mode(&[], &token), 0.0));
}

#[test]
fn threads_share_no_state() {
    std::thread::scope(|scope| {
        for a in (1..=8).map(f64::from) {
            scope.spawn(move || {
                for x in (1..50).map(|b| [a, f64::from(b), 2.0]) {
                    for (order, mode) in MODES {
                        assert_eq!(mode(&x, &Arc::new(1.0)), expected(order, x));
                    }
                }
            });
        }
    });
}
