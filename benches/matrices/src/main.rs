//! Times the gradient of a matrix product against the product, and a network's gradient against candle's.

mod network;
mod products;

use std::time::{Duration, Instant};

/// In milliseconds. Unlike the wall clock, it stands still while another process has the core.
fn thread_time() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is valid for the call.
    assert_eq!(unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) }, 0);
    1e3 * time.tv_sec as f64 + 1e-6 * time.tv_nsec as f64
}

/// The least time of each contender in milliseconds. They take turns, each a few calls in a row, so that each is
/// timed with the allocator in the state that it leaves itself.
fn race<const N: usize>(mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let (start, mut least) = (Instant::now(), [f64::INFINITY; N]);
    while start.elapsed() < Duration::from_secs(4) {
        for (contender, least) in contenders.iter_mut().zip(&mut least) {
            contender();
            for _ in 0..4 {
                let call = thread_time();
                contender();
                *least = least.min(thread_time() - call);
            }
        }
    }
    least
}

/// Scattered over -1 to 1.
fn entry(i: usize, j: usize) -> f64 {
    ((i * 7919 + j * 104_729 + i * j) as f64).sin()
}

fn main() -> candle_core::Result<()> {
    // SAFETY: there is no other thread yet. candle reads this variable.
    unsafe { std::env::set_var("RAYON_NUM_THREADS", "1") };
    products::run();
    network::run()
}
