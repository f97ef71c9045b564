//! Side effects happen once, in the original order.

use crate::support::panic_message;
use std::cell::RefCell;
use tangent::grad;

/// Records each request, and never gives the same answer twice.
#[derive(Default)]
struct Log(RefCell<Vec<&'static str>>);

impl Log {
    fn draw(&self, label: &'static str) -> f64 {
        self.0.borrow_mut().push(label);
        self.0.borrow().len() as f64
    }
}

#[grad(wrt(x))]
fn inner(x: f64, log: &Log) -> f64 {
    x * log.draw("callee")
}

#[grad(wrt(x))]
fn noisy(x: f64, log: &Log) -> f64 {
    let mut total = log.draw("left") * x - x * log.draw("right");
    let _unused = x * log.draw("unused");
    for _ in 0..2 {
        total *= log.draw("loop");
    }
    if x > 0.0 || log.draw("skipped") > 0.0 {
        total += inner(x, log);
    }
    log.draw("last");
    total
}

#[test]
fn every_entry_point_repeats_the_plain_calls_effects() {
    let calls: [fn(&Log); 5] = [
        |log| assert_eq!(noisy(2.0, log), -28.0),
        |log| assert_eq!(noisy::grad(2.0, log), -14.0),
        |log| assert_eq!(noisy::value_and_grad(2.0, log), (-28.0, -14.0)),
        |log| assert_eq!(noisy::grad_into(2.0, log, &mut 0.0), -28.0),
        |log| assert_eq!(noisy::vjp(2.0, log, 0.5), (-28.0, -7.0)),
    ];
    for call in calls {
        let log = Log::default();
        call(&log);
        assert_eq!(log.0.into_inner(), ["left", "right", "unused", "loop", "loop", "callee", "last"]);
    }
}

#[test]
fn identical_calls_are_not_merged() {
    #[grad(wrt(x))]
    fn difference(x: f64, log: &Log) -> f64 {
        x * log.draw("same") - x * log.draw("same")
    }
    assert_eq!(difference::grad(2.0, &Log::default()), -1.0);
}

#[test]
fn a_mutable_generator_advances_once() {
    struct Counter(u32);

    impl Counter {
        fn advance(&mut self) -> f64 {
            self.0 += 1;
            f64::from(self.0)
        }
    }

    #[grad(wrt(x))]
    fn product(x: f64, counter: &mut Counter) -> f64 {
        let mut total = x;
        for _ in 0..3 {
            total *= counter.advance();
        }
        total
    }
    let mut counter = Counter(1);
    assert_eq!(product::grad(0.5, &mut counter), 24.0);
    assert_eq!(counter.0, 4);
}

#[test]
#[should_panic(expected = "-2 is not positive")]
fn an_assertion_still_fires() {
    #[grad]
    fn logarithm(x: f64) -> f64 {
        assert!(x > 0.0, "{x} is not positive");
        x.ln()
    }
    logarithm::grad(-2.0);
}

#[test]
#[should_panic(expected = "index out of bounds")]
fn an_unused_read_is_still_bounds_checked() {
    #[grad]
    fn first(x: &[f64]) -> f64 {
        let _unused = x[3];
        x[0]
    }
    first::grad(&[1.0]);
}

#[test]
fn a_closure_in_a_condition_stores_what_it_is_given() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let mut seen: Vec<f64> = Vec::new();
        let is_large = x.iter().any(|x| {
            seen.push(*x);
            *x > 5.0
        });
        if is_large { 0.0 } else { seen[0] * seen[1] }
    }
    assert_eq!(f::grad(&[2.0, 3.0]), [3.0, 2.0]);
}

#[test]
fn a_size_of_zero_has_the_panic_of_std() {
    #[grad]
    fn f(x: &[f64], sizes: [usize; 4]) -> f64 {
        let firsts: f64 = x.chunks(sizes[0]).zip(x.chunks_exact(sizes[1])).map(|(a, b)| a[0] * b[0]).sum();
        firsts + x.windows(sizes[2]).step_by(sizes[3]).map(|window| window[0]).sum::<f64>()
    }
    for zero in 0..4 {
        let sizes = std::array::from_fn(|at| usize::from(at != zero));
        assert_eq!(panic_message(|| f::grad(&[1.0], sizes)), panic_message(|| f(&[1.0], sizes)));
    }
}
