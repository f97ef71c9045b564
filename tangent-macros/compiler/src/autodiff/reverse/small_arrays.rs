//! Records a small array whole, before a loop that would record it element by element.
//!
//! The loop is then left with its arithmetic, which LLVM unrolls. A product of two matrices records each once.

use super::reread::{Access, Handed};
use crate::analysis::Views;
use crate::analysis::effects::moved_by;
use crate::ir::{Block, Expr, Kind, Place, Role, Step, Stmt, Ty, Var, Vars, declared_in, each_block};
use std::collections::{BTreeMap, BTreeSet};

/// An 8 by 8 matrix. A loop may read little of a longer array.
const MAX_SCALARS: usize = 64;
/// Bounds the search for an earlier copy, which keeps the pass linear.
const REMEMBERED: usize = 32;

#[derive(Default)]
pub struct Copies {
    all: BTreeSet<Var>,
    /// For the variable that a read declares: the place that it reads, and the same in a copy.
    places: BTreeMap<Var, (Place, Place)>,
}

struct Survey<'a> {
    vars: &'a mut Vars,
    handed: &'a Handed,
    copies: Copies,
}

/// A read of an element, in a loop that leaves the array as it is.
struct Read {
    reader: Var,
    written: Place,
    array: Place,
    steps: Vec<Step>,
}

impl Copies {
    /// Declares the copies in the forward sweep.
    pub fn find(vars: &mut Vars, handed: &Handed, forward: &mut Block) -> Copies {
        let mut survey = Survey { vars, handed, copies: Copies::default() };
        survey.declare_in(forward, Vec::new());
        survey.copies
    }

    pub fn place(&self, reader: Var, read: &Place) -> Option<Place> {
        self.places.get(&reader).filter(|it| it.0 == *read).map(|it| it.1.clone())
    }

    /// Takes the copies that the backward sweep does not read out of the forward sweep.
    pub fn drop_unused(mut self, forward: &mut Block, backward: &Block) {
        if self.all.is_empty() {
            return;
        }
        crate::ir::each_statement(backward, &mut |stmt| {
            stmt.mentions().iter().for_each(|it| _ = self.all.remove(it))
        });
        each_block(forward, &mut |block| {
            block.retain(|it| !it.declares().iter().any(|it| self.all.contains(it)))
        });
    }
}

impl Survey<'_> {
    /// `current` has the copies that still equal their arrays.
    fn declare_in(&mut self, block: &mut Block, mut current: Vec<(Place, Var)>) {
        for mut stmt in std::mem::take(block) {
            let mut changed = BTreeSet::new();
            if !current.is_empty() || matches!(stmt.kind, Kind::For { .. }) {
                stmt.visit(&mut |inner| {
                    let vars = inner.writes().into_iter().chain(moved_by(self.vars, inner));
                    changed.extend(vars.flat_map(|var| [Some(var), self.vars.owner(&var.into())]).flatten());
                });
            }
            current.drain(..current.len().saturating_sub(REMEMBERED));
            current.retain(|(array, _)| is_steady(array, &changed));
            let earlier = current.len();
            for Read { reader, written, array, steps } in self.reads(&stmt, &changed) {
                let mut source = self.vars.resolve(&array);
                source.path.retain(|step| *step != Step::Deref);
                let copy = current.iter().find(|it| it.0 == source).map(|it| it.1).unwrap_or_else(|| {
                    let copy = self.declare(array, &stmt, block);
                    current.push((source, copy));
                    copy
                });
                self.copies.places.insert(reader, (written, Place { path: steps, ..copy.into() }));
            }
            stmt.blocks_mut().into_iter().for_each(|inner| self.declare_in(inner, current.clone()));
            if current.len() > earlier && stmt.escapes() {
                current.truncate(earlier);
            }
            block.push(stmt);
        }
    }

    fn declare(&mut self, mut array: Place, looping: &Stmt, block: &mut Block) -> Var {
        while self.vars.type_of(&array).is_ref() {
            array = array.then(Step::Deref);
        }
        let owner = self.vars.owner(&array).map_or("array", |it| self.vars[it].name.trim_start_matches("r#"));
        let copy =
            self.vars.add(format!("{owner}_then"), Role::Named, self.vars.type_of(&array), looping.span);
        // A segment that ends in a jump has recorded just before it.
        let record =
            block.iter().rposition(|it| matches!(it.kind, Kind::Record(_))).filter(|_| looping.escapes());
        block.insert(record.unwrap_or(block.len()), Kind::define(copy, Expr::Read(array)).at(looping.span));
        self.copies.all.insert(copy);
        copy
    }

    /// Those of a `for` loop that the backward sweep cannot repeat, and that have no copy yet.
    fn reads(&self, looping: &Stmt, changed: &BTreeSet<Var>) -> Vec<Read> {
        let Kind::For { .. } = looping.kind else { return Vec::new() };
        let mut statements = Vec::new();
        looping.visit(&mut |stmt| statements.push(stmt));
        let (views, own) =
            (Views::of(self.vars, statements.iter().copied()), declared_in(std::slice::from_ref(looping)));
        let read = |stmt: &&Stmt| {
            let Kind::Let(reader, Some(value)) = &stmt.kind else { return None };
            let Expr::Read(written) = &value.expr else { return None };
            (self.vars[*reader].ty.is_float() && !self.copies.places.contains_key(reader)).then_some(())?;
            let (array, steps) = self.split(views.behind(written))?;
            let is_fit = !own.contains(&array.root_var()?)
                && is_steady(&array, changed)
                && is_steady(&self.vars.resolve(&array), changed)
                && !matches!(self.handed.access(self.vars, written, *reader), Some(Access::Direct(_)));
            is_fit.then(|| Read { reader: *reader, written: written.clone(), array, steps })
        };
        statements.iter().filter_map(read).collect()
    }

    /// A place as a small array and the steps into it. The way to the array has no index, which might be out of range.
    fn split(&self, mut place: Place) -> Option<(Place, Vec<Step>)> {
        let first = place.path.iter().position(|step| !matches!(step, Step::Field(_) | Step::Deref))?;
        let steps = place.path.split_off(first);
        let is_fixed = |var: Var| !self.vars[var].mutable && self.vars[var].ty == Ty::Int;
        let is_plain = |step: &Step| match step {
            Step::Index(index) => index.mentions().into_iter().all(is_fixed),
            other => matches!(other, Step::Field(_)),
        };
        let ty = self.vars.type_of(&place);
        let is_small = ty.is_seq() && ty.peeled().scalar_count().is_some_and(|count| count <= MAX_SCALARS);
        (is_small && steps.iter().all(is_plain)).then_some((place, steps))
    }
}

fn is_steady(place: &Place, changed: &BTreeSet<Var>) -> bool {
    Expr::Read(place.clone()).mentions().iter().all(|var| !changed.contains(var))
}
