//! What a parallel loop runs on: its chunks, and what each chunk gets so that it shares nothing that it writes.

mod copies;
mod loans;
mod windows;

pub use copies::*;
pub use loans::*;
pub use windows::*;

use crate::support::ranges::Integer;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Range;

/// More than one for each thread evens out the load. Each costs a copy of the adjoints that the steps share.
fn most_chunks() -> usize {
    #[cfg(feature = "rayon")]
    if let threads @ 2.. = rayon::current_num_threads() {
        return 4 * threads;
    }
    1
}

/// They depend only on the number of threads, so sums are added up in the same order each time.
pub fn chunks<I: Integer>(start: I, end: I) -> Vec<Range<I>> {
    let len = start.distance(end);
    let count = len.min(most_chunks());
    let bound = |chunk: usize| start.offset(chunk * (len / count) + chunk.min(len % count));
    (0..count).map(|chunk| bound(chunk)..bound(chunk + 1)).collect()
}

/// A function, and the jobs to call it on.
pub struct Work<'a, Job, F, Output>(Vec<Job>, &'a F, PhantomData<Output>);

pub fn work<Job, F: Fn(Job) -> Output, Output>(
    jobs: impl Iterator<Item = Job>,
    function: &mut F,
) -> Work<'_, Job, F, Output> {
    Work(jobs.collect(), function, PhantomData)
}

impl<Job: Send, F: Fn(Job) -> Output + Sync, Output: Send> Work<'_, Job, F, Output> {
    /// The outputs, in the order of the jobs.
    pub fn run_jobs(self) -> Vec<Output> {
        #[cfg(feature = "rayon")]
        if self.0.len() > 1 {
            use crate::sweeps::meter::{meter_bytes, metered};
            use rayon::prelude::*;

            // The size of a tape is counted on the thread that asked for it.
            let moving_count = |job| {
                let (before, output) = (metered(), self.1(job));
                let bytes = metered().wrapping_sub(before);
                meter_bytes(bytes.wrapping_neg());
                (output, bytes)
            };
            let (outputs, bytes): (Vec<Output>, Vec<usize>) =
                self.0.into_par_iter().with_max_len(1).map(moving_count).unzip();
            meter_bytes(bytes.iter().sum());
            return outputs;
        }
        InTurn::run_jobs(self)
    }
}

/// Answers where the inherent method does not apply: a boxed pullback, for one, cannot change threads.
pub trait InTurn<Output> {
    fn run_jobs(self) -> Vec<Output>;
}

impl<Job, F: Fn(Job) -> Output, Output> InTurn<Output> for Work<'_, Job, F, Output> {
    fn run_jobs(self) -> Vec<Output> {
        self.0.into_iter().map(self.1).collect()
    }
}
