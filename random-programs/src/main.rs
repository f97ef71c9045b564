use std::process::ExitCode;

const USAGE: &str = "usage: random-programs <count> [<first seed> [<failures to shrink>]]";

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|argument| argument.parse()).collect();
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
    let reports = random_programs::check(seeds, shrunk as usize, |line| println!("{line}"));
    if reports.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
