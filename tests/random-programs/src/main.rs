use random_programs::Depth;
use std::process::ExitCode;

const USAGE: &str = "usage: random-programs [--thorough] <count> [<first seed> [<failures to shrink>]]";

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1).peekable();
    let depth = arguments.next_if_eq("--thorough").map_or(Depth::Lean, |_| Depth::Thorough);
    let numbers: Result<Vec<u64>, _> = arguments.map(|argument| argument.parse()).collect();
    let (count, first, shrunk) = match numbers.as_deref() {
        Ok(&[count]) => (count, 0, u64::MAX),
        Ok(&[count, first]) => (count, first, u64::MAX),
        Ok(&[count, first, shrunk]) => (count, first, shrunk),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    let seeds = first..first.saturating_add(count);
    let reports = random_programs::check(seeds, depth, shrunk as usize, |line| println!("{line}"));
    if reports.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
