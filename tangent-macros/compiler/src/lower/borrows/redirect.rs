//! Keeps the indices of the followed cells, and rewrites what passes a derivative through one.

use super::cells::{CellId, is_idle};
use super::sources::{Sources, extended};
use super::{flows_of, writes};
use crate::ir::{
    Block, Expr, Function, Kind, Place, Role, Rule, Step, Stmt, Ty, Value, Var, Vars, each_statement,
};
use proc_macro2::Span;
use std::collections::{BTreeMap, BTreeSet};

struct Redirection<'a> {
    vars: &'a mut Vars,
    sources: Sources,
    /// What each cell borrows. The indices are mutable if more than one statement writes the cell.
    places: BTreeMap<CellId, Place>,
    /// The statements so far of the block being rewritten.
    block: Block,
    span: Span,
    /// The copies of mutable indices that the statement being rewritten has made.
    copies: Vec<(Expr, Expr)>,
}

pub fn run(function: &mut Function, sources: Sources) {
    let holders: BTreeSet<Var> = sources.shapes.keys().map(|&cell| sources.cells.all[cell].holder).collect();
    if holders.is_empty() {
        return;
    }
    let span = function.vars[function.result].span;
    let mut this = Redirection {
        vars: &mut function.vars,
        sources,
        places: BTreeMap::new(),
        block: Block::new(),
        span,
        copies: Vec::new(),
    };
    this.rewrite(&mut function.body, Vec::new());
    make_constant(function, holders);
}

impl Redirection<'_> {
    /// `bound` are the variables that the statement around the block declares for it.
    fn rewrite(&mut self, block: &mut Block, bound: Vec<Var>) {
        let outer = std::mem::take(&mut self.block);
        self.copies.clear();
        bound.into_iter().for_each(|var| self.declare(var, false));
        for stmt in std::mem::take(block) {
            self.span = stmt.span;
            self.copies.clear();
            self.statement(stmt);
        }
        *block = std::mem::replace(&mut self.block, outer);
    }

    fn statement(&mut self, mut stmt: Stmt) {
        let (declared, is_pattern) = (stmt.declares(), matches!(stmt.kind, Kind::Bind { .. }));
        let is_result = !is_pattern && !stmt.blocks().is_empty();
        declared.iter().for_each(|&var| self.declare(var, is_result));
        let (arrivals, passed) = self.arrivals(&stmt);
        self.redirect_uses(&mut stmt, &passed);
        arrivals.into_iter().for_each(|(cell, place)| self.store(cell, place));
        let all_bound = stmt.bindings();
        for (at, block) in stmt.blocks_mut().into_iter().enumerate() {
            self.rewrite(block, all_bound.get(at).cloned().unwrap_or_default());
        }
        self.span = stmt.span;
        self.copies.clear();
        if !matches!(&stmt.kind, Kind::Moved(moves) if moves.is_empty()) {
            self.block.push(stmt);
        }
        for var in
            declared.into_iter().filter(|&var| is_result && !self.vars[var].mutable).collect::<Vec<_>>()
        {
            for cell in self.followed(var) {
                let place = self.now(cell, &[]);
                self.define(cell, place);
            }
        }
    }

    /// With `is_result`, each branch of a statement gives the variable a value.
    fn declare(&mut self, var: Var, is_result: bool) {
        self.retarget(var);
        if self.vars[var].mutable || is_result {
            self.followed(var).into_iter().for_each(|cell| self.declare_indices(cell));
        }
    }

    fn followed(&self, holder: Var) -> Vec<CellId> {
        self.sources
            .cells
            .held_by(holder)
            .iter()
            .copied()
            .filter(|&cell| self.sources.is_followed(cell))
            .collect()
    }

    fn index(&mut self, name: &str, value: Expr, is_mutable: bool) -> Expr {
        let var = self.vars.add(name, Role::Temporary, Ty::Int, self.span);
        (self.vars[var].mutable, self.vars[var].annotation) =
            (is_mutable, is_mutable.then(|| syn::parse_quote!(usize)));
        self.block.push(Kind::define(var, value).at(self.span));
        var.into()
    }

    fn declare_indices(&mut self, cell: CellId) {
        let shape = self.sources.shapes[&cell].clone();
        let names = shape.path.iter().flat_map(|step| match step {
            Step::Index(_) => &["at"][..],
            Step::Range(..) => &["start", "end"],
            _ => &[],
        });
        let indices: Vec<Expr> = names.map(|name| self.index(name, Expr::Int(0), true)).collect();
        self.places.insert(cell, shape.with_numbers(&mut indices.into_iter()));
    }

    /// The same place, with indices that keep their values.
    fn settled(&mut self, place: Place) -> Place {
        let mut indices = place.numbers();
        for index in &mut indices {
            if !index.mentions().iter().all(|&var| !self.vars[var].mutable && self.vars[var].ty == Ty::Int) {
                let earlier = self.copies.iter().find(|it| it.0 == *index).map(|it| it.1.clone());
                let copy = earlier.unwrap_or_else(|| self.index("t", index.clone(), false));
                self.copies.push((std::mem::replace(index, copy.clone()), copy));
            }
        }
        place.with_numbers(&mut indices.into_iter())
    }

    /// The place that these steps from a cell lead to, at this moment.
    fn now(&mut self, cell: CellId, steps: &[Step]) -> Place {
        // A cell that has only been `None` so far has no place.
        let place = self.places.get(&cell).unwrap_or(&self.sources.shapes[&cell]).clone();
        extended(self.settled(place), steps)
    }

    /// What the cells that a statement writes borrow from then on, and the flows that bring nothing else.
    fn arrivals(&mut self, stmt: &Stmt) -> (Vec<(CellId, Place)>, BTreeSet<[usize; 2]>) {
        let (mut places, mut passed) = (Vec::new(), BTreeSet::new());
        for (number, write) in writes(stmt).iter().enumerate() {
            for arrival in self.sources.arrivals(self.vars, write).unwrap_or_default() {
                let Some((at, source)) = arrival.source else { continue };
                let place = match self.sources.inside(self.vars, &source) {
                    Some((from, steps)) => self.now(from, &steps),
                    None => self.vars.resolve(&source),
                };
                let place = self.sources.borrowed(self.vars, arrival.cell, place, &source);
                places.push((arrival.cell, self.settled(place.expect("the survey has admitted it"))));
                passed.extend(arrival.is_whole.then_some([number, at]));
            }
        }
        (places, passed)
    }

    fn store(&mut self, cell: CellId, place: Place) {
        let Some(kept) = self.places.get(&cell) else { return self.define(cell, place) };
        for (index, value) in kept.numbers().into_iter().zip(place.numbers()) {
            let index =
                index.place().cloned().expect("a cell that is written again has variables for indices");
            self.block.push(Kind::Assign(index, Value::passive(value)).at(self.span));
        }
    }

    /// Says what a cell borrows for good. A variable that is no more than the borrow then refers to that place.
    fn define(&mut self, cell: CellId, place: Place) {
        let holder = self.sources.cells.all[cell].holder;
        if self.vars[holder].ty.is_ref() {
            self.vars[holder].target = Some(place.clone());
        }
        self.places.insert(cell, place);
    }

    /// Makes a variable that refers into a cell refer to what that borrows.
    fn retarget(&mut self, var: Var) {
        let Some(target) = self.vars[var].target.clone() else { return };
        let Some(cell) = target.root_var().and_then(|holder| self.followed(holder).first().copied()) else {
            return;
        };
        // A value that is not the borrow itself may have been converted, and cannot be read from that place again.
        let is_borrow = |this: &Self, cell: CellId| {
            this.vars[var].ty == Ty::reference(false, this.sources.cells.all[cell].pointee.clone())
        };
        let (cell, steps) = match self.sources.inside(self.vars, &target) {
            _ if self.vars[self.sources.cells.all[cell].holder].target.is_some() => (cell, target.path),
            Some(found) => found,
            None => return,
        };
        let is_whole = steps.iter().all(is_idle);
        if is_whole
            && (self.vars[var].ty.is_mut_ref()
                || self.sources.cells.all[cell].may_be_absent && !self.vars[var].ty.is_ref())
        {
            return;
        }
        let is_converted = steps.contains(&Step::transparent()) && !(is_whole && is_borrow(self, cell));
        let place = self.now(cell, &steps);
        self.vars[var].target = Some(if is_converted { place.then(Step::transparent()) } else { place });
    }

    /// Drops the flows that have `passed` a borrow on, and sends the others past the cells.
    fn redirect_uses(&mut self, stmt: &mut Stmt, passed: &BTreeSet<[usize; 2]>) {
        let is_moved = matches!(stmt.kind, Kind::Moved(_));
        for (number, flows) in flows_of(stmt).into_iter().enumerate() {
            let mut positions = 0..;
            flows.retain(|_| positions.next().is_some_and(|at| !passed.contains(&[number, at])));
        }
        let mut used: Vec<Place> = stmt.flows_mut().into_iter().map(|flow| flow.source.clone()).collect();
        if let Kind::Call(call) = &stmt.kind {
            used.extend(call.arguments.iter().filter_map(|it| it.place.clone()));
        }
        // What a pattern has moved from cannot be read any more.
        used.retain(|_| !is_moved);
        while let Some(place) = used.pop() {
            if let Some((borrow, now)) = self.name_borrow(&place) {
                replace_prefix(stmt, &borrow, now);
                used.retain(|other| other.root != borrow.root || !other.path.starts_with(&borrow.path));
            }
        }
        for flow in stmt.flows_mut() {
            if let Some((cell, steps)) = self.sources.inside(self.vars, &flow.source) {
                flow.source = self.now(cell, &steps);
            }
        }
        if let Kind::Moved(moves) = &mut stmt.kind {
            // Nothing is left of the derivative of a variable that is only a borrow.
            let is_gone = |place: &Place| {
                place.as_var().is_some_and(|var| self.vars[var].ty.is_ref() && !self.followed(var).is_empty())
            };
            moves.retain(|(place, _)| !is_gone(place));
        }
    }

    /// Copies the borrow that a place leads through to a variable that refers to its source. The optimiser then sees a value
    /// and its derivative come from one place.
    fn name_borrow(&mut self, place: &Place) -> Option<(Place, Var)> {
        let prefixes = (0..=place.path.len())
            .map(|len| Place { root: place.root.clone(), path: place.path[..len].to_vec() });
        let (borrow, ty, (cell, steps)) = prefixes.take_while(Place::is_spelled).find_map(|prefix| {
            let ty = Some(self.vars.type_of(&prefix)).filter(|ty| ty.is_ref() && !ty.is_mut_ref())?;
            let inside = self.sources.inside(self.vars, &prefix)?;
            Some((prefix, ty, inside))
        })?;
        let holder = &self.vars[borrow.root_var()?];
        let name = borrow.path.last().and_then(Step::field_name).unwrap_or_else(|| holder.name.clone());
        let (target, now) = (self.now(cell, &steps), self.vars.add(name, Role::Named, ty, self.span));
        (self.vars[now].varying, self.vars[now].target) = (true, Some(target));
        self.block.push(Kind::define(now, Expr::Read(borrow.clone())).at(self.span));
        Some((borrow, now))
    }
}

/// Makes a statement read through `var` what it read through `prefix`.
fn replace_prefix(stmt: &mut Stmt, prefix: &Place, var: Var) {
    let replace = |place: &mut Place| {
        if place.root == prefix.root && place.path.starts_with(&prefix.path) {
            *place = Place { path: place.path.split_off(prefix.path.len()), ..var.into() };
        }
    };
    for expr in stmt.exprs_mut() {
        expr.rewrite(&mut |part| part.place_mut().into_iter().for_each(replace));
    }
    stmt.flows_mut().into_iter().for_each(|flow| replace(&mut flow.source));
    if let Kind::Call(call) = &mut stmt.kind {
        call.arguments.iter_mut().flat_map(|it| &mut it.place).for_each(replace);
    }
}

/// Takes the derivatives from the holders that carry nothing but borrows.
fn make_constant(function: &mut Function, mut holders: BTreeSet<Var>) {
    let Function { vars, body, .. } = function;
    holders.retain(|&var| vars[var].target.is_none());
    let (mut fed, mut feeds) = (Vec::new(), BTreeMap::<Var, Vec<Var>>::new());
    each_statement(body, &mut |stmt| {
        for write in writes(stmt) {
            let Some(owner) = vars.owner(&write.place).filter(|it| holders.contains(it)) else { continue };
            for source in write.flows.iter().filter_map(|flow| vars.owner(&flow.source)) {
                match holders.contains(&source) {
                    true => feeds.entry(source).or_default().push(owner),
                    false => fed.push(owner),
                }
            }
        }
        match &stmt.kind {
            Kind::Update(place, _, value) if value.as_var().is_some_and(|var| vars[var].varying) => {
                fed.extend(vars.owner(place))
            }
            Kind::Call(call) => {
                fed.extend(call.arguments.iter().filter_map(|it| vars.owner(it.place.as_ref()?)))
            }
            _ => {}
        }
    });
    while let Some(var) = fed.pop() {
        if holders.remove(&var) {
            fed.extend(feeds.remove(&var).unwrap_or_default());
        }
    }
    for var in vars.all() {
        vars[var].varying &= !vars.owner(&var.into()).is_some_and(|owner| holders.contains(&owner));
    }
    let is_constant = |place: &Place| vars.owner(place).is_some_and(|owner| holders.contains(&owner));
    for stmt in body {
        stmt.visit_mut(&mut |inner| {
            flows_of(inner).into_iter().for_each(|flows| flows.retain(|flow| !is_constant(&flow.source)));
            if let Some(value) = inner.kind.value_mut()
                && matches!(&value.rule, Rule::Flows(flows) if flows.is_empty())
            {
                value.rule = Rule::Passive;
            }
        });
    }
}
