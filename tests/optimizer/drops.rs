//! The locals of an inlined helper or a block are dropped at its end.

use std::cell::Cell;
use tangent::{Differentiable, grad};

thread_local!(static HELD: Cell<u32> = const { Cell::new(0) });

struct Guard;

impl Guard {
    fn new() -> Guard {
        HELD.set(HELD.get() + 1);
        Guard
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        HELD.set(HELD.get() - 1);
    }
}

fn held() -> f64 {
    f64::from(HELD.get())
}

#[grad]
fn with_guards(v: f64) -> f64 {
    let _guards = [Guard::new(), Guard::new()];
    v * held()
}

#[grad]
fn with_a_borrowed_guard(v: f64) -> f64 {
    let _guard = &Guard::new();
    v * held()
}

#[grad(tune = true)]
fn in_helpers(x: f64) -> f64 {
    let first = with_guards(x);
    let second = with_a_borrowed_guard(x);
    first + second + x * held()
}

#[grad]
fn in_blocks(x: f64) -> f64 {
    let mut total = 0.0;
    {
        let _guards = [Guard::new(), Guard::new()];
        total += x * held();
    }
    {
        let _guard = &Guard::new();
        total += x * held();
    }
    total + x * held()
}

#[test]
fn constant_locals() {
    assert!(!in_helpers::EMITTED.contains("with_guards::"), "{}", in_helpers::EMITTED);
    assert_eq!((in_helpers(2.0), in_blocks(2.0)), (6.0, 6.0));
    assert_eq!([in_helpers::value_and_grad(2.0), in_helpers::jvp(2.0, 1.0)], [(6.0, 3.0); 2]);
    assert_eq!([in_blocks::value_and_grad(2.0), in_blocks::jvp(2.0, 1.0)], [(6.0, 3.0); 2]);
}

mod varying {
    use super::*;

    #[derive(Differentiable)]
    struct Counted {
        value: f64,
    }

    impl Drop for Counted {
        fn drop(&mut self) {
            HELD.set(HELD.get() + 1);
        }
    }

    #[grad]
    fn squared(value: f64) -> f64 {
        let counted = Counted { value };
        counted.value * counted.value
    }

    #[grad(tune = true)]
    fn times_drops(x: f64) -> f64 {
        let square = squared(x);
        square * f64::from(HELD.take())
    }

    #[grad]
    fn after_a_block(x: f64) -> f64 {
        let square = {
            let counted = Counted { value: x };
            counted.value * counted.value
        };
        square * f64::from(HELD.take())
    }

    #[test]
    fn varying_locals() {
        assert_eq!([after_a_block::value_and_grad(3.0), after_a_block::jvp(3.0, 1.0)], [(9.0, 6.0); 2]);
        assert_eq!(times_drops(3.0), 9.0);
        assert_eq!([times_drops::value_and_grad(3.0), times_drops::jvp(3.0, 1.0)], [(9.0, 6.0); 2]);
    }
}
