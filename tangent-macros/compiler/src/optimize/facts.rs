//! Questions that several passes ask about variables, expressions and blocks.

use crate::ir::{
    Block, Expr, Kind, Op, Role, Step, Stmt, Ty, Var, Vars, each_statement, is_primal, is_scalar,
};
use std::ops::{Index, IndexMut};

/// A value for every variable, those added later included.
pub struct Table<T> {
    values: Vec<T>,
    default: T,
}

impl<T: Clone> Table<T> {
    pub fn new(vars: &Vars, default: T) -> Self {
        Table { values: Vec::with_capacity(vars.all().size_hint().0), default }
    }
}

impl<T> Index<Var> for Table<T> {
    type Output = T;

    fn index(&self, var: Var) -> &T {
        self.values.get(var.0 as usize).unwrap_or(&self.default)
    }
}

impl<T: Clone> IndexMut<Var> for Table<T> {
    fn index_mut(&mut self, var: Var) -> &mut T {
        let index = var.0 as usize;
        if index >= self.values.len() {
            self.values.resize(index + 1, self.default.clone());
        }
        &mut self.values[index]
    }
}

/// What a statement and those inside it do to the variables that are declared outside it.
#[derive(Default)]
pub struct Footprint {
    pub vars: Vec<Var>,
    pub jumps: bool,
}

/// Like [`each_block`], with the footprint of each statement, made of the variables that `touches` gives.
///
/// Each early return nests the backward sweep once more, so looking inside every statement is quadratic.
pub fn each_block_with_footprints(
    block: &mut Block,
    touches: &dyn Fn(&Stmt) -> Vec<Var>,
    visitor: &mut dyn FnMut(&mut Block, Vec<Footprint>),
) -> Footprint {
    let (mut whole, mut footprints, mut listed) = (Footprint::default(), Vec::new(), Vec::new());
    for stmt in block.iter_mut() {
        let jumps =
            matches!(stmt.kind, Kind::Break(..) | Kind::Continue(_) | Kind::Do(Expr::Op(Op::Return, _)));
        let mut own = Footprint { vars: touches(stmt), jumps };
        stmt.each_block_mut(&mut |inner| own.add(&each_block_with_footprints(inner, touches, visitor)));
        whole.add(&own);
        footprints.push(own);
        listed.append(&mut stmt.declares());
    }
    listed.sort_unstable();
    whole.vars.retain(|var| listed.binary_search(var).map_err(|at| listed.insert(at, *var)).is_err());
    visitor(block, footprints);
    whole
}

impl Footprint {
    fn add(&mut self, other: &Footprint) {
        self.vars.extend_from_slice(&other.vars);
        self.jumps |= other.jumps;
    }
}

pub fn mention_counts(vars: &Vars, block: &[Stmt]) -> Table<u32> {
    let mut counts = Table::new(vars, 0);
    each_statement(block, &mut |stmt| stmt.mentions().into_iter().for_each(|var| counts[var] += 1));
    counts
}

/// The variables that a block mentions where none of its own `let`s declares them.
pub fn free_variables(vars: &Vars, block: &Block) -> Table<bool> {
    fn walk(block: &Block, bound: &mut Table<u32>, free: &mut Table<bool>) {
        for stmt in block {
            stmt.mentions().into_iter().for_each(|var| free[var] |= bound[var] == 0);
            stmt.blocks().into_iter().for_each(|inner| walk(inner, bound, free));
            stmt.declares().into_iter().for_each(|var| bound[var] += 1);
        }
        block.iter().flat_map(Stmt::declares).for_each(|var| bound[var] -= 1);
    }
    let mut free = Table::new(vars, false);
    walk(block, &mut Table::new(vars, 0), &mut free);
    free
}

/// Whether a statement does nothing when it runs.
pub fn is_marker(stmt: &Stmt) -> bool {
    matches!(stmt.kind, Kind::Comment(_) | Kind::Restore(_) | Kind::Item(_))
}

/// Whether a variable's name means nothing to the user.
pub fn is_anonymous(vars: &Vars, var: Var) -> bool {
    match vars[var].role {
        Role::Temporary => true,
        Role::Adjoint(primal) => vars[primal].role == Role::Temporary,
        Role::Parameter | Role::Named | Role::Support => false,
    }
}

/// Whether a `let` starts an adjoint at zero.
pub fn declares_zero(vars: &Vars, var: Var, expr: &Expr) -> bool {
    matches!(vars[var].role, Role::Adjoint(_))
        && match expr {
            Expr::Float(value, _) => *value == 0.0,
            Expr::Op(Op::Zero | Op::Nothing, _) => {
                vars[var].mutable
                    && !vars[var].ty.is_ref()
                    && expr.mentions().into_iter().all(|var| is_primal(vars, var))
            }
            _ => false,
        }
}

/// Moves an expression out of its parent.
pub fn detach(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::Int(0))
}

/// The variable in which a shared reference to a constant struct borrows that, if nothing can change either.
pub fn borrowed_constant(vars: &Vars, var: Var, value: &Expr) -> Option<Var> {
    let (Expr::Read(place) | Expr::Borrow { mutable: false, place }) = value else { return None };
    let (info, root) = (&vars[var], place.root_var()?);
    let is_fit = matches!(&info.ty, Ty::Ref { mutable: false, to } if to.is_named())
        && !(info.varying || info.mutable || info.pinned || vars.are_for_reading)
        && place.path.iter().all(|it| matches!(it, Step::Field(_) | Step::Deref))
        && !vars.may_change(root);
    is_fit.then_some(root)
}

/// Whether a variable holds a number that never changes, and that no code needs under its own name.
pub fn is_plain_number(vars: &Vars, var: Var) -> bool {
    is_scalar(vars, var) && !vars[var].mutable && !vars[var].pinned
}
