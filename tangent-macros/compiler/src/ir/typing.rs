//! The types of variables and expressions, as far as they are certain.

use super::{BinOp, Expr, FloatKind, Gives, Role, Step, Ty, Var, Vars};

/// Whether a variable belongs to the user's function. The backward sweep never writes to those.
pub fn is_primal(vars: &Vars, var: Var) -> bool {
    matches!(vars[var].role, Role::Parameter | Role::Named | Role::Temporary)
}

/// Whether a variable is certainly a number or a `bool`, and not a reference to one.
pub fn is_scalar(vars: &Vars, var: Var) -> bool {
    let info = &vars[var];
    info.ty.is_scalar() && (!info.guessed || matches!(info.role, Role::Adjoint(_)))
}

/// Whether an expression is made of literals alone, so that its type depends on where it stands.
pub fn is_untyped(expr: &Expr) -> bool {
    match expr {
        Expr::Lit(_) | Expr::Int(_) | Expr::Float(..) => true,
        Expr::Neg(inner) => is_untyped(inner),
        Expr::Binary(_, left, right) => is_untyped(left) && is_untyped(right),
        Expr::Select(parts) => is_untyped(&parts[1]) && is_untyped(&parts[2]),
        Expr::Op(op, operands) if !op.is_method() => operands.iter().all(is_untyped),
        _ => false,
    }
}

/// The type at the end of a path through sequences and known fields.
pub fn type_at<'a>(vars: &'a Vars, root: Var, path: &[Step]) -> Option<&'a Ty> {
    let (ty, path) = vars.first_step(root, path);
    path.iter().try_fold(ty, |ty, step| match (step, ty.peeled()) {
        (Step::Index(_), Ty::Seq(_, element)) => Some(&**element),
        (Step::Accessor(name), _) => ty
            .field(name)
            .or_else(|| ty.field(name.strip_prefix('_').filter(|it| it.parse::<usize>().is_ok())?)),
        (Step::Field(syn::Member::Named(name)), _) => {
            ty.field(&crate::syntax::marks::written(&name.to_string()))
        }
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
        Expr::Op(op, operands) if op.gives() == Gives::Number => float_kind(vars, operands.first()?),
        _ => None,
    }
}

/// Numbers, or sequences, tuples and options of nothing else, behind any references.
pub fn is_numeric(ty: &Ty) -> bool {
    match ty.peeled() {
        Ty::Maybe(inner, _) => is_numeric(inner),
        other => other.holds_numbers(),
    }
}
