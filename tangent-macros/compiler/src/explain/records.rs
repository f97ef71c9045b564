//! What one iteration of a loop pushes on the tape, and how many bytes that takes.

use crate::emit::{self, Emitter};
use crate::ir::{Block, Expr, FloatKind, Kind, Op, Precision, Role, Stmt, Ty, Var, Vars, each_statement};
use quote::quote;
use std::collections::{BTreeMap, BTreeSet};

/// How deep a temporary is spelled out in the user's variables.
const MAX_DEPTH: usize = 4;

pub enum Value {
    Computed(Expr),
    /// The pullback of a call, by the callee's name.
    Pullback(String),
    /// What the sweep notes about the path through the code.
    Note(&'static str),
}

/// One `push`.
pub struct Record {
    pub values: Vec<Value>,
    /// Those of its numbers, with padding.
    pub bytes: usize,
    /// It also holds something whose size only rustc knows.
    pub is_larger: bool,
    /// It stands in a branch.
    pub is_conditional: bool,
}

pub struct Recorder<'a> {
    vars: &'a Vars,
    precision: Precision,
    definitions: BTreeMap<Var, &'a Expr>,
    pullbacks: BTreeSet<Var>,
}

impl<'a> Recorder<'a> {
    pub fn new(vars: &'a Vars, forward: &'a Block, precision: Precision) -> Recorder<'a> {
        let (mut definitions, mut pullbacks) = (BTreeMap::new(), BTreeSet::new());
        each_statement(forward, &mut |stmt| match &stmt.kind {
            Kind::Let(var, Some(value)) if vars[*var].role == Role::Temporary && !vars[*var].mutable => {
                definitions.insert(*var, &value.expr);
            }
            Kind::Call(call) => pullbacks.extend(call.pullback),
            _ => {}
        });
        Recorder { vars, precision, definitions, pullbacks }
    }

    /// The records of a loop's body, apart from those of the loops inside it.
    pub fn records(&self, body: &[Stmt], is_conditional: bool) -> Vec<Record> {
        let of = |stmt: &Stmt| match &stmt.kind {
            Kind::Push(stack, _) if self.vars[*stack].name == "passed_latch" => Vec::new(),
            Kind::Push(stack, values) => vec![self.record(*stack, values, is_conditional)],
            Kind::For { .. } | Kind::Each { .. } | Kind::Loop { .. } => Vec::new(),
            kind => {
                let is_conditional = is_conditional || !matches!(kind, Kind::Scope { .. });
                stmt.blocks().into_iter().flat_map(|block| self.records(block, is_conditional)).collect()
            }
        };
        body.iter().flat_map(of).collect()
    }

    fn record(&self, stack: Var, pushed: &[Expr], is_conditional: bool) -> Record {
        let (mut values, mut sizes, mut is_larger) = (Vec::new(), Vec::new(), false);
        for expr in pushed {
            // A note that may be cut short has a stack of its own, which is named after it.
            let var = expr.as_var().unwrap_or(stack);
            let info = &self.vars[var];
            let name = info.name.trim_end_matches("_stack");
            let (value, size) = match name {
                _ if self.pullbacks.contains(&var) => {
                    (Value::Pullback(name.trim_end_matches("_back").to_owned()), None)
                }
                "passed" if info.role != Role::Named => (Value::Note("whether it left early"), Some(1)),
                "arm" if info.role != Role::Named => (Value::Note("which arm ran"), Some(8)),
                "trips" if info.role != Role::Named => (Value::Note("how often an inner loop ran"), Some(8)),
                _ => (Value::Computed(self.spelled_out(expr.clone(), MAX_DEPTH)), self.size(&info.ty)),
            };
            is_larger |= size.is_none();
            values.push(value);
            sizes.extend(size);
        }
        let alignment = sizes.iter().copied().max().unwrap_or(1).clamp(1, 8);
        Record {
            values,
            bytes: sizes.iter().sum::<usize>().next_multiple_of(alignment),
            is_larger,
            is_conditional,
        }
    }

    /// An integer counts as a `usize` of 64 bits.
    fn size(&self, ty: &Ty) -> Option<usize> {
        match ty {
            Ty::Float(FloatKind::Concrete) if self.precision.has_single && !self.precision.has_double => {
                Some(4)
            }
            Ty::Float(FloatKind::Concrete) | Ty::Int => Some(8),
            Ty::Bool => Some(1),
            Ty::Key => Some(0),
            _ => None,
        }
    }

    fn spelled_out(&self, mut expr: Expr, depth: usize) -> Expr {
        expr.rewrite(&mut |part| match part {
            Expr::Op(Op::AsFloat | Op::AsInteger, operands) => *part = operands.swap_remove(0),
            _ if depth > 0
                && let Some(&value) = part.as_var().and_then(|var| self.definitions.get(&var)) =>
            {
                *part = self.spelled_out(value.clone(), depth - 1);
            }
            _ => {}
        });
        expr
    }
}

/// Prints expressions under the user's names, and with `..` for the temporaries that are left.
pub fn printed(vars: &Vars, exprs: &[&Expr]) -> Vec<String> {
    const ELIDED: &str = "__elided";
    let mut vars = vars.clone();
    for var in exprs.iter().flat_map(|it| it.mentions()) {
        let info = &mut vars[var];
        if info.role == Role::Temporary && info.name == "t" {
            ELIDED.clone_into(&mut info.name);
        }
        info.pinned = true;
    }
    let mut emitter = Emitter::new(&vars, &BTreeSet::new(), false);
    let statements = exprs.iter().map(|it| emitter.expr(it)).map(|it| quote!(let _ = #it;));
    let text = format!("\n{}", emit::statements(statements.collect()));
    let printed = text.split("\nlet _ =").skip(1).map(|it| {
        let joined: Vec<&str> = it.trim().trim_end_matches(';').lines().map(str::trim).collect();
        joined.join(" ").replace(" .", ".").replace(ELIDED, "..")
    });
    printed.collect()
}
