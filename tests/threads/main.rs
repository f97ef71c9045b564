//! rayon's iterators. Without the feature `rayon` the same code runs as one chunk.

mod chains;
mod sharing;
#[path = "../support/mod.rs"]
mod support;

use support::{EntryPoints, assert_close, differences};

/// Checks every entry point against differences, on several numbers of threads and of elements.
fn check(function: EntryPoints) {
    for threads in [1, 2, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for len in [4, 6, 29] {
            let x: Vec<f64> = (0..len).map(|i| (1.0 + 1.7 * f64::from(i)).sin()).collect();
            let (plain, expected) = ((function.plain)(&x), differences(function.plain, &x));
            let results = pool.install(|| [(function.vjp)(&x, 0.5), (function.split)(&x, 0.5)]);
            for (value, half) in results {
                let gradient: Vec<f64> = half.iter().map(|d| 2.0 * d).collect();
                assert_close("the value", &[value], &[plain], 1e-12);
                assert_close(&format!("the gradient on {threads} threads"), &gradient, &expected, 1e-8);
            }
        }
    }
}

thread_local! {
    static IS_CALLER: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// A test of a function that passes varying values through `probe` in each parallel loop. With the feature, both
/// sweeps of those loops must run in the pool.
macro_rules! in_parallel {
    ($(fn $name:ident($x:ident) $body:tt)*) => {$(
        #[test]
        fn $name() {
            #[tangent::grad]
            fn f($x: &[f64]) -> f64 $body
            crate::check(crate::support::entry_points!(f));

            crate::IS_CALLER.set(cfg!(feature = "rayon") && rayon::current_num_threads() > 1);
            let x = [0.5; 24];
            f::grad(&x);
            f::backward(f::forward(&x).1, &x, 1.0);
        }
    )*};
}
pub(crate) use in_parallel;

fn assert_in_pool() {
    assert!(!IS_CALLER.get(), "a step ran on the calling thread");
}

#[tangent::grad]
fn probe(x: f64) -> f64 {
    assert_in_pool();
    tangent::on_gradient(x, |d| {
        assert_in_pool();
        d
    })
}
