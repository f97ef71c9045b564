//! Generates well-typed programs, compiles them with `#[grad]`, and compares every mode with an oracle: the same
//! text over dual numbers. A program that fails is shrunk.
//!
//! `cargo run -p random-programs -- [--thorough] <count> [<first seed>]` runs as many as asked.

mod batch;
pub mod compare;
mod generate;
pub mod oracle;
mod program;
mod random;
mod shrink;
mod tally;

pub use batch::Depth;
use batch::{Outcome, Workshop};
use std::ops::Range;
use tally::{Point, Tally};

/// Large enough to hide the cost of the shared library, small enough that one failure to compile costs little.
const BATCH: usize = 250;

/// Checks the program of each seed, and returns a report on each that fails. The first `shrunk` are shrunk.
pub fn check(seeds: Range<u64>, depth: Depth, shrunk: usize, mut progress: impl FnMut(&str)) -> Vec<String> {
    let (workshop, seeds) = (Workshop::new(depth), seeds.collect::<Vec<u64>>());
    let (mut reports, mut compared, mut points) = (Vec::new(), 0, Tally::default());
    for seeds in seeds.chunks(BATCH) {
        let programs: Vec<_> = seeds.iter().map(|&seed| generate::program(seed)).collect();
        for ((seed, mut program), mut outcome) in
            seeds.iter().zip(programs.clone()).zip(workshop.run(&programs))
        {
            match outcome {
                Outcome::Agrees(tally) => {
                    compared += 1;
                    points.add(tally);
                }
                _ => {
                    if reports.len() < shrunk {
                        (program, outcome) = shrink::shrink(program, outcome, |all| workshop.run(all));
                    }
                    reports.push(format!("seed {seed}: {outcome}\n{}", program.formatted()));
                    progress(&reports[reports.len() - 1]);
                }
            }
        }
        let last = seeds[seeds.len() - 1];
        progress(&format!("to seed {last}: {compared} agree, {} fail; points: {points}", reports.len()));
    }
    // A few programs say little about the shares.
    if compared >= 50 {
        assert!(points.share(Point::LeftOut) < 0.2, "too many points are left out: {points}");
        assert!(points.share(Point::SmoothAtEdge) > 0.2, "too few points are smooth at an edge: {points}");
    }
    reports
}
