//! Questions that several passes ask about variables, expressions and blocks.

use crate::ir::{BinOp, Block, Expr, FloatKind, Kind, Role, Step, Stmt, Ty, Var, Vars, each_statement};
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
        let jumps = matches!(stmt.kind, Kind::Break(..) | Kind::Continue(_));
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

/// Whether a variable belongs to the user's function. The backward sweep never writes to those.
pub fn is_primal(vars: &Vars, var: Var) -> bool {
    matches!(vars[var].role, Role::Parameter | Role::Named | Role::Temporary)
}

/// Whether a variable is certainly a number or a `bool`, and not a reference to one.
pub fn is_scalar(vars: &Vars, var: Var) -> bool {
    let info = &vars[var];
    info.ty.is_scalar() && (!info.guessed || matches!(info.role, Role::Adjoint(_)))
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
            Expr::Code(_) => {
                vars[var].mutable
                    && !vars[var].ty.is_ref()
                    && expr.is_pure()
                    && expr.writes().is_empty()
                    && expr.mentions().into_iter().all(|var| is_primal(vars, var))
            }
            _ => false,
        }
}

pub fn size(expr: &Expr) -> usize {
    1 + expr.operands().into_iter().map(size).sum::<usize>()
}

/// Whether an expression is made of literals alone, so that its type depends on where it stands.
pub fn is_untyped(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(_) | Expr::Int(_) | Expr::Float(..) => true,
        Expr::Neg(inner) => is_untyped(inner),
        Expr::Binary(_, left, right) => is_untyped(left) && is_untyped(right),
        Expr::Select(parts) => is_untyped(&parts[1]) && is_untyped(&parts[2]),
        Expr::Runtime(_, operands) => operands.iter().all(is_untyped),
        _ => false,
    }
}

/// The type at the end of a path through sequences and known fields.
pub fn type_at<'a>(vars: &'a Vars, root: Var, path: &[Step]) -> Option<&'a Ty> {
    let (ty, path) = vars.first_step(root, path);
    path.iter().try_fold(ty, |ty, step| match (step, ty.peeled()) {
        (Step::Index(_), Ty::Seq(_, element)) => Some(&**element),
        (Step::Accessor(name), _) => ty.field(name),
        (Step::Field(syn::Member::Named(name)), _) => ty.field(&name.to_string()),
        (Step::Deref | Step::Range(..), peeled) => Some(peeled),
        _ => None,
    })
}

/// The kind of float that an expression plainly is.
pub fn float_kind(vars: &Vars, expr: &Expr) -> Option<FloatKind> {
    match expr {
        Expr::Float(_, kind) => Some(kind.clone()),
        Expr::Lit(_) => expr.as_float().map(|_| FloatKind::Concrete),
        Expr::Read(place) | Expr::Take(place) => {
            type_at(vars, place.root_var()?, &place.path)?.float_kind().cloned()
        }
        Expr::Neg(inner) => float_kind(vars, inner),
        Expr::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Div | BinOp::Rem, left, right) => {
            float_kind(vars, right).or_else(|| float_kind(vars, left))
        }
        Expr::Method(name, operands) if FLOAT_METHODS.contains(&name.as_str()) => {
            float_kind(vars, operands.first()?)
        }
        Expr::Runtime(name, operands)
            if *name == "sech_squared" || crate::primitives::CAREFUL.contains(name) =>
        {
            float_kind(vars, operands.first()?)
        }
        _ => None,
    }
}

/// The methods from a float to a float that derivatives commonly call.
const FLOAT_METHODS: &[&str] = &[
    "abs", "cbrt", "cos", "cosh", "exp", "exp2", "hypot", "ln", "max", "min", "powf", "powi", "recip",
    "signum", "sin", "sinh", "sqrt", "tan", "tanh",
];

pub fn can_panic(vars: &Vars, expr: &Expr) -> bool {
    let here = match expr {
        Expr::Lit(_) | Expr::Int(_) | Expr::Float(..) | Expr::Not(_) | Expr::Cast(..) | Expr::Select(_) => {
            false
        }
        Expr::Read(place) | Expr::Borrow { place, .. } => !place.path.is_empty(),
        Expr::Len(place) => place.as_var().is_none_or(|var| !vars[var].ty.is_seq()),
        Expr::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Div | BinOp::Rem, ..)
        | Expr::Neg(_)
        | Expr::Method(..) => float_kind(vars, expr).is_none(),
        Expr::Binary(..) => false,
        Expr::Runtime(..) | Expr::Take(_) | Expr::Code(_) => true,
    };
    here || expr.operands().into_iter().any(|operand| can_panic(vars, operand))
}

/// The adjoint that a condition of the form `!d_x.is_empty()` asks about.
pub fn presence_guard(condition: &Expr) -> Option<Var> {
    let Expr::Not(inner) = condition else { return None };
    match &**inner {
        Expr::Method(name, operands) if name == "is_empty" => operands.first()?.as_var(),
        _ => None,
    }
}

/// Moves an expression out of its parent.
pub fn detach(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::Int(0))
}
