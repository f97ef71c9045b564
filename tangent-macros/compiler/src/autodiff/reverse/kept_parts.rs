//! Which parts of an argument a pullback keeps, for when its caller cannot hand it again.
//!
//! A copy of all of it would make a function that reads a few elements cost the argument's length. So each nest of loops keeps
//! the range that it reads, and any other element is recorded.

use super::reread::{Access, Handed, is_numbers};
use crate::ir::{BinOp, Block, Expr, Kind, Op, Place, Role, SeqKind, Step, Stmt, Ty, Var, Vars, each_block};
use std::collections::{BTreeMap, BTreeSet};

/// Bounds the search through the definitions of an index.
const MAX_DEPTH: usize = 8;

/// A range of an argument, with the variables of the forward sweep that the pullback finds it by.
pub struct Part {
    pub start: Var,
    pub kept: Var,
    /// The value of the pullback's name for it.
    pub recalled: Expr,
}

#[derive(Default)]
pub struct Parts {
    /// By the pullback's name for each.
    pub all: BTreeMap<Var, Part>,
    /// For the variable that a read declares: the place in the argument, and the same in a part.
    places: BTreeMap<Var, Vec<(Place, Place)>>,
    /// The positions of the parameters that every call reads from end to end.
    pub whole: BTreeSet<usize>,
}

/// An element that a loop reads.
struct Read {
    reader: Var,
    parameter: usize,
    place: Place,
    /// An `rt::Reach` around its index.
    reach: Expr,
}

struct Survey<'a> {
    vars: &'a mut Vars,
    handed: &'a Handed,
    parts: Parts,
    /// The integers that never change, with their values.
    integers: BTreeMap<Var, Expr>,
}

/// What a nest declares, and the ranges of the indices of those of its loops that run to their ends.
#[derive(Default)]
struct Nest {
    declared: BTreeSet<Var>,
    ranges: BTreeMap<Var, [Expr; 2]>,
}

impl Parts {
    /// Declares the parts in the forward sweep.
    pub fn find(vars: &mut Vars, handed: &Handed, forward: &mut Block) -> Parts {
        if handed.aliases().next().is_none() {
            return Parts::default();
        }
        let mut survey = Survey { vars, handed, parts: Parts::default(), integers: BTreeMap::new() };
        crate::ir::each_statement(forward, &mut |stmt| {
            if let Kind::Let(var, Some(value)) = &stmt.kind
                && survey.vars[*var].ty == Ty::Int
                && !survey.vars[*var].mutable
            {
                survey.integers.insert(*var, value.expr.clone());
            }
        });
        survey.note_whole(forward);
        survey.declare_in(forward);
        survey.parts
    }

    pub fn place(&self, reader: Var, in_argument: &Place) -> Option<Place> {
        self.places.get(&reader)?.iter().find(|it| it.0 == *in_argument).map(|it| it.1.clone())
    }

    /// Takes the parts that the backward sweep does not read out of the forward sweep.
    pub fn drop_unused(&self, used: &BTreeSet<Var>, forward: &mut Block) {
        let unused = self.all.iter().filter(|(name, _)| !used.contains(name));
        let unused: BTreeSet<Var> = unused.flat_map(|(_, part)| [part.start, part.kept]).collect();
        if !unused.is_empty() {
            each_block(forward, &mut |block| {
                block.retain(|it| !it.declares().iter().any(|it| unused.contains(it)))
            });
        }
    }
}

impl Survey<'_> {
    fn note_whole(&mut self, body: &Block) {
        for stmt in body.iter().take_while(|stmt| !stmt.escapes()) {
            match &stmt.kind {
                Kind::Scope { body, .. } => self.note_whole(body),
                Kind::For { .. } => {
                    let reads = self.reads(stmt);
                    let whole = reads.iter().filter(|it| self.is_whole(it)).map(|it| it.parameter);
                    self.parts.whole.extend(whole.collect::<Vec<_>>());
                }
                _ => {}
            }
        }
    }

    fn is_whole(&self, read: &Read) -> bool {
        let Expr::Op(Op::ReachOver, ends) = &read.reach else { return false };
        let [Expr::Op(Op::ReachOf, start), Expr::Op(Op::ReachOf, end)] = &ends[..] else { return false };
        let end = end[0].as_var().and_then(|var| self.integers.get(&var)).unwrap_or(&end[0]);
        let is_argument = |place: &Place| {
            matches!(self.handed.access(self.vars, place, read.reader), Some(Access::IfHanded(at, found))
                if at == read.parameter && found.path.iter().all(|step| *step == Step::Deref))
        };
        start[0].as_int() == Some(0) && matches!(end, Expr::Len(place) if is_argument(place))
    }

    fn declare_in(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            if matches!(stmt.kind, Kind::For { .. }) {
                // Neighbours share a part. Rows that lie anywhere do not.
                let mut groups: BTreeMap<(usize, BTreeSet<Var>), Vec<Read>> = BTreeMap::new();
                for read in
                    self.reads(&stmt).into_iter().filter(|it| !self.parts.whole.contains(&it.parameter))
                {
                    let key = (read.parameter, read.reach.mentions().into_iter().collect());
                    groups.entry(key).or_default().push(read);
                }
                groups.into_values().for_each(|reads| self.declare(reads, stmt.span, block));
            }
            stmt.blocks_mut().into_iter().for_each(|inner| self.declare_in(inner));
            block.push(stmt);
        }
    }

    fn declare(&mut self, reads: Vec<Read>, span: proc_macro2::Span, block: &mut Block) {
        let (at, mut reaches) = (reads[0].parameter, Vec::new());
        reads.iter().for_each(|it| reaches.extend((!reaches.contains(&it.reach)).then(|| it.reach.clone())));
        let Some(reach) = reaches.into_iter().reduce(|a, b| Expr::op(Op::ReachUnion, [a, b])) else { return };
        let argument = self.handed.parameter(at);
        let (name, element) =
            (self.vars[argument].name.trim_start_matches("r#").to_owned(), self.vars[argument].ty.element());
        let mut add = |suffix: &str, role, ty| self.vars.add(format!("{name}_{suffix}"), role, ty, span);
        let (kept, start) = (add("kept", Role::Support, Ty::Unknown), add("start", Role::Temporary, Ty::Int));
        let part = add("then", Role::Temporary, Ty::reference(false, Ty::seq(SeqKind::Slice, element)));
        let keep = Expr::op(Op::KeepPart, [self.handed.flag(at), argument.into(), reach]);
        block.push(Kind::define(kept, keep).at(span));
        block.push(Kind::define(start, Expr::op(Op::StartOfPart, [Expr::borrow(false, kept)])).at(span));
        let recalled = Expr::op(Op::RecallPart, [self.handed.reread[at].into(), Expr::borrow(false, kept)]);
        self.parts.all.insert(part, Part { start, kept, recalled });
        for Read { reader, place, .. } in reads {
            let mut inside = Place { path: place.path.clone(), ..part.into() };
            if let Some(Step::Index(index)) = inside.path.first_mut() {
                *index = Expr::binary(BinOp::Sub, index.clone(), start);
            }
            self.parts.places.entry(reader).or_default().push((place, inside));
        }
    }

    /// The elements of arguments that a nest reads in ranges that are known before it, and that no part has yet.
    fn reads(&self, looping: &Stmt) -> Vec<Read> {
        let (mut nest, mut reads) = (Nest::default(), Vec::new());
        nest.declared = crate::ir::declared_in(std::slice::from_ref(looping));
        self.add_reads(looping, &mut nest, &mut reads);
        reads
    }

    fn add_reads(&self, stmt: &Stmt, nest: &mut Nest, reads: &mut Vec<Read>) {
        match &stmt.kind {
            Kind::For { label, .. } if stmt.escapes() || stmt.breaks_to(*label) => return,
            Kind::For { index, start, end, .. } => {
                _ = nest.ranges.insert(*index, [start.clone(), end.clone()])
            }
            Kind::Let(reader, Some(value)) => value.expr.visit(&mut |part| {
                let element = part.place().filter(|_| !matches!(part, Expr::Len(_)));
                reads.extend(element.and_then(|place| self.read(*reader, place, nest)));
            }),
            _ => {}
        }
        stmt.blocks().into_iter().flatten().for_each(|inner| self.add_reads(inner, nest, reads));
    }

    fn read(&self, reader: Var, place: &Place, nest: &Nest) -> Option<Read> {
        let Access::IfHanded(parameter, place) = self.handed.access(self.vars, place, reader)? else {
            return None;
        };
        let (Some(Step::Index(first)), Some(Step::Index(last))) = (place.path.first(), place.path.last())
        else {
            return None;
        };
        let ty = &self.vars[self.handed.parameter(parameter)].ty;
        let is_fit = matches!(ty, Ty::Ref { to, .. } if to.is_seq() && is_numbers(to))
            && self.parts.place(reader, &place).is_none()
            && (self.is_dense(last, nest, MAX_DEPTH) || self.has_short_rows(ty, first, nest));
        let reach = is_fit.then(|| self.reach(first, nest, MAX_DEPTH))??;
        Some(Read { reader, parameter, place, reach })
    }

    /// Whether the nest walks along elements of a fixed size, or stays at one.
    fn has_short_rows(&self, ty: &Ty, index: &Expr, nest: &Nest) -> bool {
        let is_steady = index.mentions().iter().all(|var| !nest.declared.contains(var));
        ty.element().is_copy() && (is_steady || self.is_dense(index, nest, MAX_DEPTH))
    }

    /// Whether some loop moves an index by a literal step, so that most of its range is read.
    fn is_dense(&self, index: &Expr, nest: &Nest, depth: usize) -> bool {
        let is_dense = |part: &Expr| depth > 0 && self.is_dense(part, nest, depth - 1);
        match index {
            Expr::Binary(BinOp::Add | BinOp::Sub, left, right) => is_dense(left) || is_dense(right),
            Expr::Binary(BinOp::Mul, left, right) => {
                left.as_int().is_some() && is_dense(right) || right.as_int().is_some() && is_dense(left)
            }
            other => other.as_var().filter(|var| nest.declared.contains(var)).is_some_and(|var| {
                nest.ranges.contains_key(&var) || self.integers.get(&var).is_some_and(is_dense)
            }),
        }
    }

    /// An expression for the least and the greatest value of an integer in the nest, which can stand before the nest.
    fn reach(&self, integer: &Expr, nest: &Nest, depth: usize) -> Option<Expr> {
        let inner = |part: &Expr| self.reach(part, nest, depth.checked_sub(1)?);
        let both = |op, [left, right]: [&Expr; 2]| Some(Expr::op(op, [inner(left)?, inner(right)?]));
        let is_steady = |var: Var| !nest.declared.contains(&var) && !self.vars.may_change(var);
        match integer {
            Expr::Binary(BinOp::Add, left, right) => both(Op::ReachSum, [left, right]),
            Expr::Binary(BinOp::Sub, left, right) => both(Op::ReachDifference, [left, right]),
            Expr::Binary(BinOp::Mul, left, right) => both(Op::ReachProduct, [left, right]),
            Expr::Op(Op::Shorter, operands) => both(Op::ReachLesser, [&operands[0], &operands[1]]),
            Expr::Read(place) if let Some(var) = place.as_var().filter(|&var| !is_steady(var)) => {
                match nest.ranges.get(&var) {
                    Some([start, end]) => both(Op::ReachOver, [start, end]),
                    None => inner(self.integers.get(&var)?),
                }
            }
            Expr::Read(place)
                if place
                    .as_var()
                    .is_some_and(|var| self.vars[var].ty == Ty::Int && !self.vars[var].guessed) =>
            {
                Some(Expr::op(Op::ReachOf, [integer.clone()]))
            }
            Expr::Len(place)
                if place.as_var().is_some_and(|var| is_steady(var) && self.vars[var].ty.is_ref()) =>
            {
                Some(Expr::op(Op::ReachOf, [integer.clone()]))
            }
            other => other.as_int().filter(|&it| it >= 0).map(|_| Expr::op(Op::ReachOf, [other.clone()])),
        }
    }
}
