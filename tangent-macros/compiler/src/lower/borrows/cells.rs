//! Finds the cells from the types of the variables, and tells how a place lies to them.

use crate::ir::{Failure, Function, Kind, Place, Role, Step, Stmt, Ty, Var, Vars, each_statement};
use crate::syntax::marks;
use std::collections::{BTreeMap, BTreeSet};

pub type CellId = usize;

pub struct Cell {
    pub holder: Var,
    /// Its fields and `Ok`s. An `Option` takes no step.
    pub path: Vec<Step>,
    pub pointee: Ty,
    /// It lies in an `Option` or a `Result`, with no step after that which would show it to be there.
    pub may_be_absent: bool,
    /// It lies in one at all.
    pub is_optional: bool,
}

#[derive(Default)]
pub struct Cells {
    pub all: Vec<Cell>,
    of_holder: BTreeMap<Var, Vec<CellId>>,
}

/// How a place lies to the cells of its variable.
pub enum Lies {
    /// With the steps from the cell on.
    Inside(CellId, Vec<Step>),
    /// With the steps to each of the cells in it, of which there may be none.
    Around(Vec<(CellId, Vec<Step>)>),
    /// It may overlap these.
    Unclear(Vec<CellId>),
}

/// Whether a step leaves the derivative where it is.
pub fn is_idle(step: &Step) -> bool {
    *step == Step::Deref || *step == Step::transparent()
}

/// Whether a value of this type keeps something borrowed.
pub fn holds_borrow(ty: &Ty) -> bool {
    let mut cells = Cells::default();
    cells.add(Var(0), ty, Vec::new(), [false; 2]);
    ty.is_ref() || !cells.is_empty()
}

impl Cells {
    pub fn of(function: &Function) -> Cells {
        let (vars, mut cells) = (&function.vars, Cells::default());
        // Flows do not tell where all the values of these come from.
        let mut excluded = BTreeSet::from([function.result]);
        excluded.extend(function.choices.values().flatten().filter_map(|place| vars.owner(place)));
        let (mut declared, mut bound) = (Vec::new(), BTreeSet::new());
        let mut add_block = |block: &[Stmt]| {
            for (at, stmt) in block.iter().enumerate() {
                match &stmt.kind {
                    Kind::Call(_) => {}
                    Kind::Bind { bindings, .. } => bound.extend(moved_into(bindings, block.get(at + 1))),
                    Kind::Match { result, arms, .. } => {
                        declared.extend(*result);
                        bound.extend(arms.iter().flat_map(|arm| moved_into(&arm.bindings, arm.body.first())));
                    }
                    _ => declared.extend(stmt.declares()),
                }
            }
        };
        add_block(&function.body);
        each_statement(&function.body, &mut |stmt| {
            stmt.blocks().into_iter().for_each(|block| add_block(block))
        });
        for var in declared.into_iter().chain(bound.clone()).filter(|var| !excluded.contains(var)) {
            let info = &vars[var];
            match &info.ty {
                _ if !info.varying
                    || info.target.is_some()
                    || info.guessed
                    || info.role == Role::Parameter => {}
                // A float's own derivative costs as little as its index, unless the index is known where it is used.
                Ty::Ref { mutable: false, to } if to.is_float() && !info.mutable && bound.contains(&var) => {
                    let (path, pointee) = (Vec::new(), (**to).clone());
                    cells.push(Cell { holder: var, path, pointee, may_be_absent: false, is_optional: false });
                }
                ty => cells.add(var, ty, Vec::new(), [false; 2]),
            }
        }
        cells
    }

    fn add(&mut self, holder: Var, ty: &Ty, path: Vec<Step>, [may_be_absent, is_optional]: [bool; 2]) {
        let then = |step: Step| [&path[..], &[step]].concat();
        match ty {
            Ty::Ref { mutable: false, to }
                if matches!(**to, Ty::Seq(..) | Ty::Named(_)) && !to.is_discrete() =>
            {
                self.push(Cell { holder, path, pointee: (**to).clone(), may_be_absent, is_optional });
            }
            Ty::Maybe(inner, Failure::None) => self.add(holder, inner, path, [true; 2]),
            Ty::Maybe(inner, Failure::Error(_)) => self.add(holder, inner, then(Step::ok()), [true; 2]),
            Ty::Tuple(parts) => {
                for (at, part) in parts.iter().enumerate() {
                    self.add(holder, part, then(Step::field(at)), [false, is_optional]);
                }
            }
            Ty::Named(Some(record)) if record.borrows => {
                for (name, part) in &record.fields {
                    let Ok(member) = syn::parse_str(name) else { continue };
                    let member = match record.declared.contains(&(name.clone(), false)) {
                        true => marks::private_field(&member),
                        false => member,
                    };
                    self.add(holder, part, then(Step::Field(member)), [false, is_optional]);
                }
            }
            _ => {}
        }
    }

    fn push(&mut self, cell: Cell) {
        self.of_holder.entry(cell.holder).or_default().push(self.all.len());
        self.all.push(cell);
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn held_by(&self, var: Var) -> &[CellId] {
        self.of_holder.get(&var).map_or(&[], Vec::as_slice)
    }

    pub fn locate(&self, vars: &Vars, place: &Place) -> Lies {
        let Some(holder) = vars.owner(place).filter(|it| self.of_holder.contains_key(it)) else {
            return Lies::Around(Vec::new());
        };
        let path = vars.resolve(place).path;
        let (mut within, mut rest, mut depth) = (self.held_by(holder).to_vec(), &path[..], 0);
        loop {
            if let [only] = within[..]
                && self.all[only].path.len() == depth
            {
                let first = rest.iter().find(|step| !is_idle(step));
                let may_be_wrappers = self.all[only].may_be_absent && matches!(first, Some(Step::Variant(_)));
                return match first {
                    _ if may_be_wrappers => Lies::Unclear(within),
                    Some(Step::Selected(..) | Step::Chosen(_)) => Lies::Unclear(within),
                    _ => Lies::Inside(only, rest.to_vec()),
                };
            }
            let Some((step, later)) = rest.split_first().filter(|_| !within.is_empty()) else {
                return Lies::Around(
                    within.into_iter().map(|id| (id, self.all[id].path[depth..].to_vec())).collect(),
                );
            };
            rest = later;
            match (step, &self.all[within[0]].path[depth]) {
                _ if is_idle(step) => continue,
                (Step::Field(_), Step::Field(_)) => {}
                // A pattern has named the struct.
                (Step::Variant(_), Step::Field(_)) if *step != Step::ok() && *step != Step::err() => continue,
                (Step::Variant(_), Step::Variant(_)) if *step == Step::ok() || *step == Step::err() => {}
                _ => return Lies::Unclear(within),
            }
            within.retain(|&id| is_same(&self.all[id].path[depth], step));
            depth += 1;
        }
    }
}

/// Those of a pattern's variables for which the statement after it tells where they came from.
fn moved_into(bound: &[Var], next: Option<&Stmt>) -> Vec<Var> {
    let Some(Stmt { kind: Kind::Moved(moves), .. }) = next else { return Vec::new() };
    moves.iter().filter_map(|(place, _)| place.as_var()).filter(|var| bound.contains(var)).collect()
}

fn is_same(step: &Step, other: &Step) -> bool {
    use syn::ext::IdentExt;
    match (step, other) {
        (Step::Field(syn::Member::Named(name)), Step::Field(syn::Member::Named(other))) => {
            name.unraw() == other.unraw()
        }
        _ => step == other,
    }
}
