//! Names the float expressions that one block of the backward sweep computes more than once.
//!
//! Expressions are numbered by their operator and their operands' numbers, and a variable gets a new number
//! when it is written. The `let` goes just above the first use, so nothing moves past a `Restore`.

use super::facts::each_block_with_footprints;
use crate::ir::{
    BinOp, Block, Cost, Expr, Kind, Op, Role, Stmt, Ty, Var, Vars, float_kind, is_primal, is_scalar,
    is_untyped,
};
use std::collections::BTreeMap;

/// Anything cheaper, such as one product, is clearer written twice.
const MIN_COST: u32 = 3;

pub fn run(vars: &mut Vars, block: &mut Block) {
    each_block_with_footprints(block, &Stmt::writes, &mut |block, writes| {
        let mut numbering = Numbering::default();
        let trees: Vec<Option<Node>> = block
            .iter_mut()
            .zip(writes)
            .map(|(stmt, writes)| numbering.statement(vars, stmt, writes.vars))
            .collect();
        let mut sharing = Sharing { counts: vec![0; numbering.numbers.len()], names: BTreeMap::new() };
        trees.iter().flatten().for_each(|tree| sharing.count(tree));
        for (mut stmt, tree) in std::mem::take(block).into_iter().zip(trees) {
            let span = stmt.span;
            let name = stmt.declares().pop().filter(|&var| is_scalar(vars, var) && !vars[var].mutable);
            if let (Some(expr), Some(tree)) = (value(&mut stmt), tree) {
                sharing.share(vars, expr, &tree, name, span, block);
            }
            block.push(stmt);
        }
    });
}

fn value(stmt: &mut Stmt) -> Option<&mut Expr> {
    match &mut stmt.kind {
        Kind::Let(_, Some(value)) | Kind::Assign(_, value) => Some(&mut value.expr),
        Kind::Update(_, _, expr) => Some(expr),
        _ => None,
    }
}

/// An expression's number, and those of its operands.
struct Node {
    number: usize,
    cost: u32,
    operands: Vec<Node>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Head {
    /// A variable, and how often it has been written.
    Var(Var, u32),
    Constant(u64),
    Operator(u8),
    Integer(i64),
    Op(Op),
    Negation,
    /// Equal to nothing else.
    Other(usize),
}

#[derive(Default)]
struct Numbering {
    numbers: BTreeMap<(Head, Vec<usize>), usize>,
    versions: BTreeMap<Var, u32>,
}

impl Numbering {
    fn statement(&mut self, vars: &Vars, stmt: &mut Stmt, writes: Vec<Var>) -> Option<Node> {
        let only_reads = |expr: &&mut Expr| expr.only_reads();
        let tree = value(stmt).filter(only_reads).map(|expr| self.expr(vars, expr));
        writes.into_iter().for_each(|var| *self.versions.entry(var).or_default() += 1);
        tree
    }

    fn expr(&mut self, vars: &Vars, expr: &Expr) -> Node {
        let other = Head::Other(self.numbers.len());
        let head = match expr {
            Expr::Read(_) => {
                match expr.as_var().filter(|&var| is_scalar(vars, var) || is_primal(vars, var)) {
                    Some(var) => Head::Var(var, self.versions.get(&var).copied().unwrap_or(0)),
                    None => other,
                }
            }
            Expr::Float(..) | Expr::Lit(_) | Expr::Int(_) => match (expr.as_float(), expr.as_int()) {
                (Some(value), _) => Head::Constant(value.to_bits()),
                (_, Some(value)) => Head::Integer(value),
                _ => other,
            },
            Expr::Neg(_) => Head::Negation,
            Expr::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Div), ..) => {
                Head::Operator(*op as u8)
            }
            Expr::Op(op, _) if op.is_arithmetic() => Head::Op(*op),
            _ => other,
        };
        let cost = match expr.cost() {
            Cost::Free | Cost::Data => 0,
            Cost::Cheap => 1,
            Cost::Slow | Cost::Call => MIN_COST,
        };
        let operands: Vec<Node> = match head {
            Head::Other(_) => Vec::new(),
            _ => expr.operands().into_iter().map(|operand| self.expr(vars, operand)).collect(),
        };
        let next = self.numbers.len();
        let key = (head, operands.iter().map(|operand| operand.number).collect());
        let cost = cost + operands.iter().map(|operand| operand.cost).sum::<u32>();
        Node { number: *self.numbers.entry(key).or_insert(next), cost, operands }
    }
}

struct Sharing {
    counts: Vec<u32>,
    names: BTreeMap<usize, Var>,
}

impl Sharing {
    fn count(&mut self, node: &Node) {
        self.counts[node.number] += 1;
        if self.counts[node.number] == 1 {
            node.operands.iter().for_each(|operand| self.count(operand));
        }
    }

    /// `name` is the variable that is about to hold the whole of `expr`.
    fn share(
        &mut self,
        vars: &mut Vars,
        expr: &mut Expr,
        node: &Node,
        name: Option<Var>,
        span: proc_macro2::Span,
        block: &mut Block,
    ) {
        if let Some(&var) = self.names.get(&node.number) {
            *expr = var.into();
            return;
        }
        for (operand, node) in expr.operands_mut().into_iter().zip(&node.operands) {
            self.share(vars, operand, node, None, span, block);
        }
        if self.counts[node.number] < 2 || node.cost < MIN_COST || is_untyped(expr) {
            return;
        }
        let Some(kind) = float_kind(vars, expr) else { return };
        let var = name.unwrap_or_else(|| {
            let hint = match &*expr {
                Expr::Op(op, _) if op.is_method() => op.name(),
                Expr::Binary(BinOp::Div, ..) | Expr::Op(Op::Over, _) => "ratio",
                _ => "factor",
            };
            let var = vars.add(hint, Role::Temporary, Ty::Float(kind), span);
            block.push(Kind::define(var, std::mem::replace(expr, var.into())).at(span));
            var
        });
        self.names.insert(node.number, var);
    }
}
