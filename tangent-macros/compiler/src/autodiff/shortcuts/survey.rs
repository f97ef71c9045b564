//! Numbers the statements of a function, and notes where each variable is declared and used.

use super::syntax::prints;
use crate::ir::{Block, Kind, Place, Step, Stmt, Ty, Var, Vars};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

#[derive(Default)]
pub struct Survey {
    /// By a statement's address, its own number and those of the statements inside it.
    extents: BTreeMap<*const Stmt, Range<usize>>,
    declared: BTreeMap<Var, usize>,
    /// A use of a reference counts for its owner too.
    last_use: BTreeMap<Var, usize>,
    /// The variables whose values may matter to anything but themselves and a macro that reports them.
    consulted: BTreeSet<Var>,
    /// The variables that are declared without a value.
    pub deferred: BTreeSet<Var>,
    /// The places that the function indexes by a key, which shows that their types allow it.
    pub keyed: Vec<Place>,
}

impl Survey {
    pub fn of(vars: &Vars, body: &Block) -> Survey {
        let mut survey = Survey::default();
        body.iter().for_each(|stmt| survey.add(vars, stmt));
        survey
    }

    fn add(&mut self, vars: &Vars, stmt: &Stmt) {
        let number = self.extents.len();
        self.extents.insert(stmt, number..number);
        self.declared
            .extend(stmt.declares().into_iter().chain(stmt.bindings().concat()).map(|it| (it, number)));
        for var in stmt.mentions() {
            self.last_use.extend([var].into_iter().chain(vars.owner(&var.into())).map(|it| (it, number)));
        }
        let mentions = stmt.mentions();
        let changing: BTreeSet<&Var> = mentions.iter().filter(|&&it| vars.may_change(it)).collect();
        let is_private = changing.len() == 1
            && matches!(stmt.kind, Kind::Do(_) | Kind::Update(..))
            && !mentions.iter().any(|&it| vars[it].ty.is_opaque());
        self.consulted.extend(mentions.iter().filter(|_| !is_private && !prints(stmt)));
        if let Kind::Let(var, None) = stmt.kind {
            self.deferred.insert(var);
        }
        let mut places: Vec<&Place> = stmt.place().into_iter().collect();
        stmt.exprs().into_iter().for_each(|expr| expr.visit(&mut |part| places.extend(part.place())));
        for place in places {
            for (at, _) in
                place.path.iter().enumerate().filter(|(_, step)| matches!(step, Step::Keyed { .. }))
            {
                let base = fields_only(&Place { root: place.root.clone(), path: place.path[..at].to_vec() });
                self.keyed.extend((!self.keyed.contains(&base)).then_some(base));
            }
        }
        stmt.blocks().into_iter().flatten().for_each(|inner| self.add(vars, inner));
        self.extents.insert(stmt, number..self.extents.len());
    }

    pub fn extent(&self, stmt: &Stmt) -> Range<usize> {
        self.extents[&std::ptr::from_ref(stmt)].clone()
    }

    /// The number of the statement that declares it. A parameter has none.
    pub fn declaration(&self, var: Var) -> Option<usize> {
        self.declared.get(&var).copied()
    }

    /// Whether it is a local counter that decides nothing.
    pub fn is_tally(&self, vars: &Vars, var: Var) -> bool {
        vars[var].ty == Ty::Int && !self.consulted.contains(&var)
    }

    pub fn is_used_from(&self, var: Var, number: usize) -> bool {
        self.last_use.get(&var).is_some_and(|&last| last >= number)
    }
}

/// A place with only its fields.
pub fn fields_only(place: &Place) -> Place {
    let fields = place.path.iter().filter(|step| matches!(step, Step::Field(_)));
    Place { root: place.root.clone(), path: fields.cloned().collect() }
}

/// One of the statements around a branch, or the branch itself.
#[derive(Clone, Copy)]
pub struct Level<'a> {
    pub block: &'a [Stmt],
    pub at: usize,
}
