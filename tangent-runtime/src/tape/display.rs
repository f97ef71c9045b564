//! A recording as a table and as a Graphviz graph.

use super::node::{Node, Operand};
use super::op::Op;
use super::recording::Tape;
use alloc::string::{String, ToString};
use alloc::{format, vec::Vec};
use core::fmt::{self, Display, Formatter};

/// What a node computes, such as `v0 * 2` or `sin(v1)`.
pub struct Formula<'a>(pub &'a Node);

impl Display for Formula<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let text = |operand| match operand {
            Operand::Node(place) => Some(format!("v{place}")),
            Operand::Constant(value) => Some(Number(value, None).to_string()),
            Operand::Absent => None,
        };
        let operands: Vec<String> = self.0.operands().into_iter().filter_map(text).collect();
        let infix = match self.0.op {
            Op::Leaf => return f.write_str(Op::Leaf.name()),
            Op::Neg => return write!(f, "-{}", operands[0]),
            Op::Add => " + ",
            Op::Sub => " - ",
            Op::Mul => " * ",
            Op::Div => " / ",
            Op::Rem => " % ",
            Op::Lt => " < ",
            Op::Le => " <= ",
            Op::Gt => " > ",
            Op::Ge => " >= ",
            Op::Eq => " == ",
            op => return write!(f, "{}({})", op.name(), operands.join(", ")),
        };
        f.write_str(&operands.join(infix))
    }
}

/// The value of an operation, which for a test is `true` or `false`.
pub struct Outcome(pub Op, pub f64);

impl Display for Outcome {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Outcome(op, value) if op.is_decision() && op != Op::Value => write!(f, "{}", value != 0.0),
            Outcome(_, value) => Number(value, f.precision()).fmt(f),
        }
    }
}

/// A number and its decimal places, with an exponent where it would otherwise be long or round to 0.
struct Number(f64, Option<usize>);

impl Display for Number {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Number(value, places) = *self;
        match (value == 0.0 || (1e-3..1e9).contains(&value.abs()), places) {
            (true, Some(places)) => write!(f, "{value:.places$}"),
            (true, None) => write!(f, "{value}"),
            (false, Some(places)) => write!(f, "{value:.places$e}"),
            (false, None) => write!(f, "{value:e}"),
        }
    }
}

const DEFAULT_PLACES: usize = 3;

struct Row {
    step: String,
    value: String,
    /// Empty if the node does not reach the result.
    adjoint: String,
    /// The outputs that the node is.
    outputs: Vec<String>,
}

impl Tape {
    /// A table with a numbered line for each operation, its value, and its adjoint under `seed`.
    ///
    /// Numbers have three decimal places, unless the format asks for others, as `{:.6}` does.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// # let mut tape = tangent::tape::Tape::new();
    /// tape.record(|inputs| [inputs.watch(3.0) * inputs.watch(4.0)]);
    /// println!("{:.1}", tape.trace(&[1.0]));
    /// ```
    ///
    /// # Panics
    ///
    /// Unless `seed` has one entry for each output.
    #[track_caller]
    #[inline]
    pub fn trace(&self, seed: &[f64]) -> impl Display + use<'_> {
        let adjoints = self.adjoints_to_show(seed);
        fmt::from_fn(move |f| {
            let [step, value, adjoint] = ["step", "value", "adjoint"].map(String::from);
            let mut rows = self.rows(&adjoints, f.precision());
            rows.insert(0, Row { step, value, adjoint, outputs: Vec::new() });
            let width = |cell: fn(&Row) -> &String| rows.iter().map(|row| cell(row).len()).max().unwrap_or(0);
            let (left, middle) = (width(|row| &row.step), width(|row| &row.value));
            let right = width(|row| &row.adjoint);
            rows.iter().try_for_each(|Row { step, value, adjoint, outputs }| {
                let line =
                    format!("{step:left$}  {value:>middle$}  {adjoint:>right$}  {}", outputs.join(", "));
                writeln!(f, "{}", line.trim_end())
            })
        })
    }

    /// What [`trace`](Self::trace) shows, as a graph in Graphviz's DOT language.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// # let mut tape = tangent::tape::Tape::new();
    /// tape.record(|inputs| [inputs.watch(3.0) * inputs.watch(4.0)]);
    /// assert!(tape.graph(&[1.0]).to_string().starts_with("digraph"));
    /// ```
    ///
    /// # Panics
    ///
    /// Unless `seed` has one entry for each output.
    #[track_caller]
    #[inline]
    pub fn graph(&self, seed: &[f64]) -> impl Display + use<'_> {
        let adjoints = self.adjoints_to_show(seed);
        fmt::from_fn(move |f| {
            writeln!(f, "digraph tape {{\n    rankdir=LR;\n    node [shape=box];")?;
            for (at, Row { step, value, adjoint, outputs }) in
                self.rows(&adjoints, f.precision()).into_iter().enumerate()
            {
                let mut lines = alloc::vec![step, format!("value {value}")];
                lines.extend((!adjoint.is_empty()).then(|| format!("adjoint {adjoint}")));
                lines.extend(outputs);
                let style = if adjoint.is_empty() { ", style=dashed" } else { "" };
                writeln!(f, "    v{at} [label=\"{}\"{style}];", lines.join("\\n"))?;
                for place in self.nodes[at].operands().into_iter().filter_map(Operand::place) {
                    writeln!(f, "    v{place} -> v{at};")?;
                }
            }
            writeln!(f, "}}")
        })
    }

    #[track_caller]
    #[inline]
    fn adjoints_to_show(&self, seed: &[f64]) -> Vec<Option<f64>> {
        self.expect_seed(seed);
        self.adjoints(seed, |weight| weight != 0.0)
    }

    #[inline]
    fn rows(&self, adjoints: &[Option<f64>], places: Option<usize>) -> Vec<Row> {
        let places = places.unwrap_or(DEFAULT_PLACES);
        let row = |(at, node): (usize, &Node)| Row {
            step: format!("v{at} = {}", Formula(node)),
            value: format!("{:.places$}", Outcome(node.op, node.value)),
            adjoint: adjoints[at]
                .map(|adjoint| Number(adjoint, Some(places)).to_string())
                .unwrap_or_default(),
            outputs: Vec::new(),
        };
        let mut rows: Vec<Row> = self.nodes.iter().enumerate().map(row).collect();
        for (number, &place) in self.inputs.iter().enumerate() {
            rows[place as usize].step = format!("v{place} = input {number}");
        }
        for (number, &place) in self.outputs.iter().enumerate() {
            rows[place as usize].outputs.push(format!("output {number}"));
        }
        rows
    }
}
