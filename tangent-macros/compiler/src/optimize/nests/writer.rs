//! Writes the loops that run ahead of a nest.

use super::nest::{Nest, Slice};
use crate::ir::{
    BinOp, Block, Expr, Flow, Kind, Op, Place, Role, Rule, SeqKind, Step, Stmt, Ty, Value, Var, Vars,
};
use crate::optimize::rename::{Renaming, twin};
use proc_macro2::Span;
use std::collections::BTreeSet;

pub struct Writer<'a> {
    pub vars: &'a mut Vars,
    nest: &'a Nest<'a>,
    span: Span,
    pub before: Block,
    /// The number of iterations at each level, or 0 at all of them if the nest is small or ragged.
    pub extents: Vec<Var>,
    is_large: Var,
}

impl<'a> Writer<'a> {
    /// Starts with the loops that measure the nest. `check` is the operation that makes what decides if it is large.
    pub fn new(vars: &'a mut Vars, nest: &'a Nest<'a>, check: Op) -> Option<Writer<'a>> {
        let bounds: Vec<Slice> =
            nest.loops.iter().map(|level| nest.slice(vars, level.end)).collect::<Option<_>>()?;
        let span = nest.loops.last()?.stmt.span;
        let measured = vars.add("extents", Role::Support, Ty::Unknown, span);
        vars[measured].mutable = true;
        let is_large = vars.add("is_large", Role::Temporary, Ty::Bool, span);
        let before = vec![Kind::define(measured, Expr::op(check, [])).at(span)];
        let mut writer = Writer { vars, nest, span, before, extents: Vec::new(), is_large };

        let mut renaming = Renaming::default();
        let indices: Vec<Var> = (0..bounds.len()).map(|level| writer.index(level, &mut renaming)).collect();
        let mut measuring = Block::new();
        for (level, bound) in bounds.iter().enumerate().rev() {
            let (mut own, mut end) =
                (Renaming::of(renaming.variables.clone()), nest.loops[level].end.clone());
            let mut block = own.copy(writer.vars, &bound.statements);
            own.expr(&mut end);
            let count = writer.integer(
                "count",
                Expr::op(Op::NoteExtent, [measured.into(), Expr::Int(level as i64), end]),
                &mut block,
            );
            block.extend(
                (!measuring.is_empty())
                    .then(|| writer.looping(indices[level], count, std::mem::take(&mut measuring))),
            );
            measuring = block;
        }
        for level in 0..bounds.len() {
            let extent =
                Expr::op(Op::ExtentIfLarge, [Expr::borrow(false, measured), Expr::Int(level as i64)]);
            let extent = writer.integer("extent", extent, &mut measuring);
            writer.extents.push(extent);
        }
        measuring.push(
            writer.at(Kind::define(is_large, Expr::binary(BinOp::Gt, writer.extents[0], Expr::Int(0)))),
        );
        writer.before.extend(measuring);
        Some(writer)
    }

    pub fn at(&self, kind: Kind) -> Stmt {
        kind.at(self.span)
    }

    fn integer(&mut self, name: &str, value: Expr, block: &mut Block) -> Var {
        let var = self.vars.add(name, Role::Temporary, Ty::Int, self.span);
        block.push(self.at(Kind::define(var, value)));
        var
    }

    /// A new index in place of the nest's own.
    pub fn index(&mut self, level: usize, renaming: &mut Renaming) -> Var {
        let (old, new) = (self.nest.loops[level].index, twin(self.vars, self.nest.loops[level].index));
        renaming.variables.insert(old, new);
        new
    }

    pub fn looping(&mut self, index: Var, end: Var, body: Block) -> Stmt {
        let label = self.vars.label("each");
        self.at(Kind::For { label, index, start: Expr::Int(0), end: end.into(), reversed: false, body })
    }

    /// A variable for floats of the sum's type.
    pub fn floats(&mut self, name: &str, is_varying: bool) -> Var {
        let ty = Ty::seq(SeqKind::Vec, self.vars[self.nest.term].ty.clone());
        let floats = self.vars.add(name, Role::Named, ty, self.span);
        self.vars[floats].varying = is_varying;
        floats
    }

    /// Declares so many copies of a float, in memory from the pool.
    pub fn buffer(&mut self, name: &str, is_varying: bool, element: Expr, len: Expr) -> Var {
        let buffer = self.floats(name, is_varying);
        self.vars[buffer].mutable = true;
        self.before.push(self.at(Kind::define(buffer, Expr::op(Op::RepeatedPooled, [element, len]))));
        buffer
    }

    /// Adds two loops, whose body is a slice and then the statement that `last` makes of their indices and the slice's value.
    pub fn sweep(
        &mut self,
        levels: [usize; 2],
        slice: &Slice,
        value: Var,
        last: impl FnOnce(&Self, [Var; 2], Var) -> Kind,
    ) {
        let mut renaming = Renaming::default();
        let indices = levels.map(|level| self.index(level, &mut renaming));
        let (mut inner, mut outer, mut moving) = (Block::new(), Block::new(), BTreeSet::from([indices[1]]));
        for stmt in renaming.copy(self.vars, &slice.statements) {
            let moves = stmt.mentions().iter().any(|var| moving.contains(var));
            moving.extend(stmt.declares().into_iter().filter(|_| moves));
            if moves { inner.push(stmt) } else { outer.push(stmt) }
        }
        inner.push(self.at(last(self, indices, renaming.var(value))));
        outer.push(self.looping(indices[1], self.extents[levels[1]], inner));
        let outer = self.looping(indices[0], self.extents[levels[0]], outer);
        self.before.push(outer);
    }

    /// The copy of what is at a place.
    pub fn read(&self, source: Place) -> Value {
        match self.vars.is_varying(&source) {
            true => Value {
                expr: Expr::Read(source.clone()),
                rule: Rule::Flows(vec![Flow { into: Vec::new(), source, repeated: false }]),
            },
            false => Value::passive(Expr::Read(source)),
        }
    }

    /// The user's loop at `level`, which runs only if the nest is not large, and then `instead`.
    pub fn either(&mut self, level: usize, instead: Block) -> Block {
        let mut original = self.nest.loops[level].stmt.clone();
        let mut before = std::mem::take(&mut self.before);
        let limit =
            self.integer("limit", Expr::op(Op::Limit, [self.is_large.into(), Expr::Int(0)]), &mut before);
        self.before = before;
        if let Kind::For { end, .. } = &mut original.kind {
            *end = Expr::op(Op::Shorter, [end.clone(), limit.into()]);
        }
        vec![original, self.at(Kind::when(self.is_large.into(), instead))]
    }
}

/// Element `[row, column]` of a matrix that has so many columns.
pub fn element(matrix: Var, [row, column]: [Var; 2], columns: Var) -> Place {
    Place::from(matrix).then(Step::Index(Expr::from(row).times(columns.into()).plus(column.into())))
}
