//! The text of `f::explain()`: what is constant, each statement beside its derivative, and what became of each loop.

mod calls;
mod constants;
mod loops;
mod records;

use crate::ir::Function;
use crate::readable::{Line, Listing, Sweep};
use crate::signature::Signature;
pub use loops::{Loops, Observed};
use std::fmt::Write;

const COLUMNS: usize = 100;
/// The width of the labels on the left.
const LABEL: usize = 12;

pub struct Subject<'a> {
    /// The function's name and place.
    pub title: String,
    /// As it is written, without inlined helpers.
    pub function: &'a Function,
    pub signature: &'a Signature,
    pub listing: &'a Listing,
    /// Those of `SOURCE`.
    pub lines: &'a [Line],
    pub loops: Loops<'a>,
}

pub fn text(subject: &Subject) -> String {
    let sections = [
        ("VALUES", constants::describe(subject.function, subject.signature)),
        ("STATEMENTS", statements(subject.listing, subject.lines)),
        ("LOOPS", subject.loops.describe(subject.function, subject.listing)),
        ("CALLS", calls::describe(subject.loops.function, &subject.signature.types.site)),
    ];
    let mut text = format!("{}\n", subject.title);
    for (heading, section) in sections.iter().filter(|it| !it.1.is_empty()) {
        _ = write!(text, "\n{heading}\n\n{}\n", section.trim_end());
    }
    text
}

fn statements(listing: &Listing, lines: &[Line]) -> String {
    let mut code = vec![[Vec::new(), Vec::new()]; listing.statements.len()];
    let mut previous = None;
    for line in lines.iter().filter(|line| !line.is_quote) {
        // The end of a block means nothing apart from the statements inside it.
        let is_stray = line.origin != previous && line.text.trim().trim_end_matches([';', ',']) == "}";
        if let (Some((at, sweep)), false) = (line.origin, is_stray) {
            code[at][usize::from(sweep == Sweep::Backward)].push(line.text.as_str());
        }
        previous = line.origin.filter(|_| !is_stray);
    }
    let mut text = String::new();
    for (statement, sweeps) in listing.statements.iter().zip(code) {
        text += &heading(statement.line, &format!("{}{}", "    ".repeat(statement.depth), statement.text));
        for (label, lines) in ["forward", "backward"].into_iter().zip(sweeps) {
            let indent = |line: &&str| line.len() - line.trim_start_matches(' ').len();
            let least = lines.iter().map(indent).min().unwrap_or(0);
            for (at, line) in lines.iter().enumerate() {
                _ = writeln!(text, "  {:LABEL$}{}", if at == 0 { label } else { "" }, &line[least..]);
            }
        }
        text.push('\n');
    }
    text
}

fn heading(line: usize, text: &str) -> String {
    format!("{:width$}{text}\n", format!("line {line}"), width = LABEL + 2)
}

/// A label, and a text that is wrapped beside it.
fn entry(label: &str, text: &str) -> String {
    let mut lines = vec![format!("  {label:width$}", width = LABEL - 1)];
    for word in text.split(' ') {
        if lines.last().is_some_and(|line| line.chars().count() + word.chars().count() >= COLUMNS) {
            lines.push(" ".repeat(LABEL + 1));
        }
        lines.last_mut().into_iter().for_each(|line| line.extend([" ", word]));
    }
    lines.join("\n") + "\n"
}

/// `a`, `b` and `c`, each in backticks and once.
fn list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut seen = std::collections::BTreeSet::new();
    let names: Vec<String> =
        names.into_iter().filter(|it| seen.insert(*it)).map(|it| format!("`{it}`")).collect();
    match names.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
