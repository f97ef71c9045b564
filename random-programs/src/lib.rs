//! Generates well-typed programs, compiles them with `#[grad]`, and compares every mode with an oracle: the same
//! text over dual numbers. A program that fails is shrunk.
//!
//! `cargo run -p random-programs -- <count> [<first seed>]` runs as many as asked.

mod batch;
pub mod compare;
mod generate;
pub mod oracle;
mod program;
mod shrink;

use batch::{Outcome, Workshop};
use std::ops::Range;

/// Large enough to hide cargo's start, small enough that one failure to compile costs little.
const BATCH: usize = 25;

/// Checks the program of each seed, and returns a report on each that fails. The first `shrunk` are shrunk.
pub fn check(seeds: Range<u64>, shrunk: usize, mut progress: impl FnMut(&str)) -> Vec<String> {
    let (workshop, seeds) = (Workshop::new(), seeds.collect::<Vec<u64>>());
    let (mut reports, mut compared) = (Vec::new(), 0);
    for seeds in seeds.chunks(BATCH) {
        let programs: Vec<_> = seeds.iter().map(|&seed| generate::program(seed)).collect();
        for ((seed, mut program), mut outcome) in
            seeds.iter().zip(programs.clone()).zip(workshop.run(&programs))
        {
            match outcome {
                Outcome::Agrees => compared += 1,
                Outcome::Overflows => {}
                _ => {
                    if reports.len() < shrunk {
                        (program, outcome) = shrink::shrink(program, outcome, |all| workshop.run(all));
                    }
                    reports.push(format!("seed {seed}: {outcome}\n{}", program.formatted()));
                    progress(&reports[reports.len() - 1]);
                }
            }
        }
        progress(&format!("to seed {}: {compared} agree, {} fail", seeds[seeds.len() - 1], reports.len()));
    }
    assert!(2 * (compared + reports.len()) >= seeds.len() || seeds.len() < BATCH, "most programs overflow");
    reports
}
