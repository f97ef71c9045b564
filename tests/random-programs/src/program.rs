//! A program's text, and the forms in which it is compiled.
//!
//! The text is Rust over `f64`, with marks. `«simpler¦part»` is a part that shrinking may replace. `⟪a ‖+=‖ b⟫`
//! is an assigning operator, whose operands Rust evaluates in another order unless they are primitive.
//! `#[tuned]` is `#[grad]` with its default of `tune = true`. The oracle does not get `⌊a template⌋`, and [`MARKS`] has the rest.

use crate::oracle::precision::Precision;
use std::io::Write;
use std::ops::Range;
use std::process::{Command, Stdio};

const HELPERS: &str = include_str!("generate/helpers.rs.in");

/// Each mark, with its text over floats and over dual numbers.
const MARKS: [(&str, &str, &str); 9] = [
    ("⟪", "", "update!("),
    ("‖", "", ", "),
    ("⟫", "", ")"),
    ("⟦", "{ ", "{ let _promise = Promise::Right.begin(); "),
    ("⟧", " }", " }"),
    ("⟅", "{ ", "{ let _promise = Promise::RightOrNan.begin(); "),
    ("⟆", " }", " }"),
    ("∑", "sum::<f64>()", "sum_in_any_order()"),
    ("¡", "", "enter_template();"),
];

#[derive(Clone, PartialEq)]
pub struct Program {
    pub text: String,
    pub precision: Precision,
}

/// A piece of the text, and what may stand in its place.
#[derive(Clone)]
pub struct Part {
    pub range: Range<usize>,
    pub simpler: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Dual,
    Optimised,
    Unoptimised,
}

impl Form {
    pub const ALL: [(Form, &str); 3] =
        [(Form::Dual, "dual"), (Form::Optimised, "optimised"), (Form::Unoptimised, "unoptimised")];
}

impl Program {
    pub fn library(precision: Precision) -> Program {
        Program { text: include_str!("generate/library.rs.in").to_owned() + HELPERS, precision }
    }

    /// In the order of their ends.
    pub fn parts(&self) -> Vec<Part> {
        let (mut open, mut parts) = (Vec::new(), Vec::new());
        for (at, mark) in self.text.match_indices(['«', '»']) {
            if mark == "«" {
                open.push(at);
            } else if let Some(start) = open.pop() {
                let simpler = self.text[start + '«'.len_utf8()..].split('¦').next().unwrap_or_default();
                parts.push(Part { range: start..at + mark.len(), simpler: simpler.to_owned() });
            }
        }
        parts
    }

    /// With some parts replaced. Those inside another are passed over.
    pub fn without(&self, parts: &[Part]) -> Program {
        let mut parts: Vec<&Part> = parts.iter().collect();
        parts.sort_by_key(|part| part.range.start);
        let (mut text, mut done) = (String::new(), 0);
        for part in parts {
            if part.range.start >= done {
                text.extend([&self.text[done..part.range.start], &part.simpler]);
                done = part.range.end;
            }
        }
        Program { text: text + &self.text[done..], ..*self }
    }

    pub fn text(&self, form: Form) -> String {
        let pieces = self.text.split('«').map(|piece| piece.split_once('¦').map_or(piece, |(_, rest)| rest));
        let text = pieces.collect::<String>().replace('»', "");
        let text = match form {
            Form::Dual => return over_duals(&text),
            Form::Optimised if text.contains("#[tuned]") => with_helpers(&text)
                .replace("#[tuned]", "#[grad]")
                .replace("#[grad]", "#[tangent::grad(tune = true)]"),
            Form::Optimised => text.replace("#[grad]", "#[tangent::grad(tune = false)]"),
            Form::Unoptimised => {
                text.replace("#[tuned]", "#[grad]").replace("#[grad]", "#[tangent::grad(optimize = false)]")
            }
        };
        let text = MARKS.iter().fold(text, |text, (mark, meaning, _)| text.replace(mark, meaning));
        text.replace(['⌊', '⌋'], "").replace("f64", self.precision.name())
    }

    /// As a test would hold it. Unformatted if there is no rustfmt.
    pub fn formatted(&self) -> String {
        let text = self.text(Form::Optimised);
        let format = || {
            let mut rustfmt = Command::new("rustfmt");
            let mut child =
                rustfmt.arg("--edition=2024").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
            child.stdin.take()?.write_all(text.as_bytes()).ok()?;
            let output = child.wait_with_output().ok().filter(|output| output.status.success())?;
            String::from_utf8(output.stdout).ok()
        };
        format().unwrap_or(text)
    }
}

/// The macro inlines only what stands in the same file. The copies get names of their own, since a call to a
/// `#[grad]` function that shadows a glob import is ambiguous.
fn with_helpers(text: &str) -> String {
    let called = |helper: &'static str| {
        let name = helper.strip_prefix("#[grad]\nfn ")?.split_inclusive('(').next()?;
        text.match_indices(name).any(|(at, _)| !text[..at].ends_with('.')).then_some((helper, name))
    };
    let (copies, names): (String, Vec<_>) = HELPERS.split_inclusive("\n\n").filter_map(called).unzip();
    let renamed = names.iter().fold(copies + text, |all, name| all.replace(name, &format!("own_{name}")));
    renamed.replace(".own_", ".")
}

fn over_duals(text: &str) -> String {
    let replacements = [
        ("#[grad]", ""),
        ("#[tuned]", ""),
        ("#[constant]", ""),
        ("#[checkpoint]", ""),
        ("#[checkpoint(snapshots = 2)]", ""),
        (", tangent::Differentiable", ""),
        ("#[derive(tangent::Differentiable)]", ""),
        ("<T: Float>", ""),
        ("_f64", ""),
        (" as f64", ".to_dual()"),
        (" as usize", ".to_usize()"),
        ("f64::INFINITY", "Dual::infinity()"),
        ("f64::NEG_INFINITY", "(-Dual::infinity())"),
        ("f64", "Dual"),
        ("tangent::constant", "Dual::constant"),
        ("into_par_iter", "into_iter"),
        (".par_", "."),
    ];
    let text: String =
        text.split('⌊').map(|piece| piece.split_once('⌋').map_or(piece, |(_, rest)| rest)).collect();
    let text = MARKS.iter().fold(text, |text, (mark, _, meaning)| text.replace(mark, meaning));
    let text = replacements.iter().fold(text, |text, (from, to)| text.replace(from, to));
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    let wrap = |piece: &str| {
        let length = piece.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(piece.len());
        let number = piece[..length].trim_end_matches('.');
        match number.contains('.') && piece.starts_with(char::is_numeric) && number.parse::<f64>().is_ok() {
            true => format!("Dual::from({number}){}", &piece[number.len()..]),
            false => piece.to_owned(),
        }
    };
    text.split_inclusive(|c| !is_in_word(c)).map(wrap).collect()
}
