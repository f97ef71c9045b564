//! Runs a loop in batches, and each batch in stages with one function called for the whole batch between them.
//!
//! A *column* holds one float of each iteration of the batch: the argument and then the result of a call, a variable that
//! a later stage reads, or the term of a sum.

use super::calls::{self, Call, Math};
use super::cuts::{Passage, is_movable, passages, written};
use super::summand_of;
use crate::analysis::dependence::{Dependences, mentioned};
use crate::ir::{
    BinOp, Block, Expr, Kind, Op, Place, Role, Step, Stmt, Ty, Value, Var, Vars, statement_count,
};
use proc_macro2::Span;
use std::collections::BTreeMap;

/// A shorter loop does not fill the vectors.
const MIN_ITERATIONS: i64 = 8;
/// Each cut looks at the whole body.
const MAX_STATEMENTS: usize = 300;

struct Stages<'a> {
    vars: &'a mut Vars,
    columns: Block,
    /// The loop's index, and what its iterations share.
    looping: (Var, &'a Dependences),
    /// The iteration's position in its batch, and the batch's length.
    at: Var,
    count: Var,
    math: Math,
    span: Span,
}

/// `columns` gets the declarations that go at the top of the function.
pub fn staged(vars: &mut Vars, looping: &Stmt, math: Math, columns: &mut Block) -> Option<Block> {
    let Kind::For { index, start, end, reversed: false, body, .. } = &looping.kind else { return None };
    let is_short = start
        .as_int()
        .zip(end.as_int())
        .is_some_and(|(start, end)| end.saturating_sub(start) < MIN_ITERATIONS);
    let has_call = || body.iter().any(|stmt| calls::first(stmt, (*index).into(), math).is_some());
    if is_short
        || !start.only_reads()
        || statement_count(body) > MAX_STATEMENTS
        || !has_call()
        || !is_movable(vars, body)
    {
        return None;
    }
    let (dependences, span) = (Dependences::of_loop(vars, looping), looping.span);
    let [next, last, count, at] =
        ["next", "end", "count", "at"].map(|name| vars.add(name, Role::Support, Ty::Int, span));
    vars[next].mutable = true;
    let mut stages =
        Stages { vars, columns: Block::new(), looping: (*index, &dependences), at, count, math, span };
    let (statements, cuts) = stages.cut(body);
    if cuts.is_empty() {
        return None;
    }

    let range = |op| Expr::op(op, [next.into(), last.into()]);
    let mut batch = vec![Kind::define(count, range(Op::ColumnLen)).at(span)];
    let first = Kind::define(*index, Expr::op(Op::RangeAt, [next.into(), at.into()])).at(span);
    for (body, after) in stages.connect(&statements, cuts)? {
        let (label, body) = (stages.vars.label("stage"), [first.clone()].into_iter().chain(body).collect());
        let (start, end) = (Expr::Int(0), count.into());
        batch.push(Kind::For { label, index: at, start, end, reversed: false, body }.at(span));
        batch.extend(after);
    }
    columns.append(&mut stages.columns);
    let step = Expr::op(Op::RangeAt, [next.into(), count.into()]);
    batch.push(Kind::Assign(next.into(), Value::passive(step)).at(span));
    let condition = Some(Expr::binary(BinOp::Gt, range(Op::RangeLen), Expr::Int(0)));
    Some(vec![
        Kind::define(last, end.clone()).at(span),
        Kind::define(next, Expr::op(Op::RangeStart, [start.clone(), last.into()])).at(span),
        Kind::Loop { label: stages.vars.label("batches"), result: None, condition, body: batch }.at(span),
    ])
}

impl Stages<'_> {
    fn column(&mut self, name: &str) -> Var {
        let column = self.vars.add(format!("{name}_column"), Role::Support, Ty::Unknown, self.span);
        self.vars[column].mutable = true;
        column
    }

    fn declare(&mut self, column: Var) {
        self.columns.push(Kind::define(column, Expr::op(Op::NewColumn, [])).at(self.span));
    }

    fn entry(&self, column: Var) -> Place {
        Place::from(column).then(Step::Index(self.at.into()))
    }

    fn store(&self, column: Var, value: Expr) -> Stmt {
        Kind::Assign(self.entry(column), Value::passive(value)).at(self.span)
    }

    /// The body with its calls taken out. For each call, where it stood and the statement that makes it.
    fn cut(&mut self, body: &[Stmt]) -> (Block, Vec<(usize, Stmt)>) {
        let (mut statements, mut cuts, mut position) = (body.to_vec(), Vec::new(), 0);
        let mut column = self.column("call");
        while let Some(stmt) = statements.get(position) {
            let call = calls::first(stmt, self.entry(column), self.math);
            position += 1;
            let Some(Call { kernel, argument, rest }) = call else { continue };
            let mut changed = statements.clone();
            changed.splice(position - 1..position, [self.store(column, argument), rest]);
            let (before, after) = changed.split_at(position);
            if passages(self.vars, self.looping, before, after).is_some() {
                let kernel = Expr::pure(kernel, Vec::new(), self.span);
                let op = if self.math == Math::Exact { Op::MapColumnExactly } else { Op::MapColumn };
                let call = Expr::op(op, [Expr::borrow(true, column), self.count.into(), kernel]);
                cuts.push((position, Kind::Do(call).at(self.span)));
                self.declare(column);
                (statements, column) = (changed, self.column("call"));
            }
        }
        (statements, cuts)
    }

    /// The body of each stage, and what follows its loop.
    fn connect(&mut self, statements: &[Stmt], cuts: Vec<(usize, Stmt)>) -> Option<Vec<(Block, Block)>> {
        let ends = cuts.into_iter().map(|(end, call)| (end, Some(call))).chain([(statements.len(), None)]);
        let (mut stored, mut stages, mut start) = (BTreeMap::<Var, Var>::new(), Vec::new(), 0);
        for (end, call) in ends {
            let (own, later) = (&statements[start..end], mentioned(&statements[end..]));
            let mut body = Block::new();
            for (var, passage) in passages(self.vars, self.looping, &statements[..start], own)? {
                body.push(match passage {
                    Passage::Recomputed(stmt) => *stmt,
                    Passage::Stored => {
                        Kind::define(var, Expr::Read(self.entry(*stored.get(&var)?))).at(self.span)
                    }
                });
            }
            let mut after: Block = call.into_iter().collect();
            body.extend(own.iter().map(|stmt| self.without_sum(stmt, &mut after)));

            let is_new = |var: &Var| own.iter().any(|it| it.declares().contains(var));
            let changed = written(own);
            for (var, passage) in passages(self.vars, self.looping, &statements[..end], &statements[end..])? {
                if matches!(passage, Passage::Stored)
                    && later.contains(&var)
                    && (is_new(&var) || changed.contains(&var))
                {
                    let column = *stored.entry(var).or_insert_with(|| {
                        let column = self.column("kept");
                        self.declare(column);
                        column
                    });
                    body.push(self.store(column, var.into()));
                }
            }
            stages.push((body, after));
            start = end;
        }
        Some(stages)
    }

    /// An addition to a total would keep its stage out of the vector lanes, so the terms wait for `after`.
    fn without_sum(&mut self, stmt: &Stmt, after: &mut Block) -> Stmt {
        let total = summand_of(self.vars, stmt, self.looping.1).filter(|_| self.math == Math::Fast);
        let (Kind::Update(place, op, term), Some(_)) = (&stmt.kind, total) else { return stmt.clone() };
        let column = self.column("term");
        self.declare(column);
        let sum = Expr::op(Op::SumColumn, [Expr::borrow(false, column), self.count.into()]);
        after.push(Kind::Update(place.clone(), *op, sum).at(stmt.span));
        self.store(column, calls::by_value(term.clone()))
    }
}
