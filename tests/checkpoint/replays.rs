//! What runs again, and what happens if it runs differently.

use std::cell::Cell;
use tangent::grad;

thread_local! {
    static CALLS: Cell<u32> = const { Cell::new(0) };
}

fn count() -> f64 {
    CALLS.set(CALLS.get() + 1);
    f64::from(CALLS.get())
}

fn calls(run: impl FnOnce()) -> u32 {
    CALLS.set(0);
    run();
    CALLS.get()
}

#[grad]
fn counted(x: f64, steps: u32, snapshots: usize) -> f64 {
    let mut y = x;
    #[checkpoint(snapshots = snapshots)]
    for _ in 0..steps {
        count();
        y = y.sin();
    }
    y
}

#[test]
fn each_step_runs_twice() {
    #[grad]
    fn f(x: f64) -> f64 {
        let mut y = x;
        #[checkpoint]
        for _ in 0..1000 {
            count();
            y = y.sin();
        }
        y
    }
    assert_eq!(calls(|| _ = f::grad(0.5)), 2000);
}

#[test]
fn enough_snapshots_repeat_no_more() {
    assert_eq!(calls(|| _ = counted::grad(0.5, 100, 100)), 200);
}

#[test]
fn few_snapshots_repeat_steps_a_few_times() {
    // 10 snapshots reach C(14, 4) = 1001 steps with 4 repetitions, besides the taped one.
    assert!((3000..5000).contains(&calls(|| _ = counted::grad(0.5, 1000, 10))));
}

#[test]
#[should_panic = "at least one snapshot"]
fn no_snapshots() {
    counted::grad(0.5, 10, 0);
}

#[grad]
fn drifting(x: f64, steps: u32) -> f64 {
    let mut y = x;
    #[checkpoint]
    for _ in 0..steps {
        y = (y * count()).sin();
    }
    y
}

#[test]
#[should_panic = "ran differently when steps 90..100 were replayed"]
fn a_diverging_replay_panics() {
    drifting::grad(0.5, 100);
}

#[test]
#[should_panic = "ran differently"]
fn so_does_one_of_a_single_step() {
    drifting::grad(0.5, 1);
}

#[test]
#[allow(clippy::useless_vec)]
#[should_panic = "ran differently when steps 0..10 were replayed"]
fn so_does_one_that_ends_well() {
    #[grad]
    fn f(x: f64) -> f64 {
        let mut u = vec![x];
        #[checkpoint]
        for step in 0..100 {
            u[0] = (u[0] + if step == 5 { count() } else { 0.0 }).sin();
        }
        u[0]
    }
    f::grad(0.5);
}

#[grad]
fn leaving(mut x: f64, at_call: u32) -> f64 {
    #[checkpoint]
    for _ in 0..1 {
        if count() == f64::from(at_call) {
            return x;
        }
        x *= x;
    }
    x
}

#[test]
#[should_panic = "ran differently"]
fn so_does_one_that_returns_early() {
    calls(|| _ = leaving::grad(0.5, 2));
}

#[test]
#[should_panic = "ran differently"]
fn so_does_one_that_fails_to_return() {
    calls(|| _ = leaving::grad(0.5, 1));
}

#[test]
fn a_nan_is_no_divergence() {
    assert!(counted::grad(f64::NAN, 10, 2).is_nan());
}

#[test]
fn a_generator_is_replayed_from_its_clone() {
    #[derive(Clone, PartialEq, Debug)]
    struct Generator(u32);

    impl Generator {
        fn draw(&mut self) -> f64 {
            self.0 = self.0 * 5 % 7;
            f64::from(self.0)
        }
    }

    #[grad(wrt(x))]
    fn f(x: f64, generator: &mut Generator) -> f64 {
        let mut y = x;
        #[checkpoint]
        for _ in 0..5 {
            y *= generator.draw();
        }
        y
    }
    let mut generator = Generator(1);
    assert_eq!(f::grad(1.0, &mut generator), 5.0 * 4.0 * 6.0 * 2.0 * 3.0);
    assert_eq!(generator, Generator(3));
}
