//! Panics, threads and empty inputs.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use tangent::grad;

/// Holds a copy of `token` when it panics, so that a leak shows in the count.
#[grad(wrt(x))]
fn checked_product(x: &[f64], token: &Rc<f64>) -> f64 {
    let mut product = 1.0;
    for x in x {
        let held = Rc::clone(token);
        assert!(*x != 0.0, "a zero factor");
        product *= x * *held;
    }
    product
}

#[test]
#[allow(clippy::type_complexity)]
fn a_panic_keeps_its_message_leaks_nothing_and_spoils_no_later_call() {
    let token = Rc::new(1.0);
    let calls: [&dyn Fn(&[f64]); 3] =
        [&|x| _ = checked_product::grad(x, &token), &|x| _ = checked_product::forward(x, &token), &|x| {
            _ = checked_product::jvp(x, &token, &[1.0; 3])
        }];
    for call in calls {
        let payload = catch_unwind(AssertUnwindSafe(|| call(&[2.0, 3.0, 0.0]))).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"a zero factor"));
        assert_eq!(Rc::strong_count(&token), 1);
        assert_eq!(checked_product::grad(&[2.0, 3.0], &token), [3.0, 2.0]);
    }
}

#[test]
fn an_empty_slice_has_an_empty_gradient() {
    let token = Rc::new(1.0);
    assert_eq!(checked_product::value_and_grad(&[], &token), (1.0, vec![]));
    assert_eq!(checked_product::jvp(&[], &token, &[]), (1.0, 0.0));
}

#[test]
fn threads_share_no_state() {
    std::thread::scope(|scope| {
        for a in (1..=8).map(f64::from) {
            scope.spawn(move || {
                for b in (1..500).map(f64::from) {
                    assert_eq!(checked_product::grad(&[a, b, 2.0], &Rc::new(1.0)), [2.0 * b, 2.0 * a, a * b]);
                }
            });
        }
    });
}
