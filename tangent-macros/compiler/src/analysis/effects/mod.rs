//! What running some code can do, besides give a value. Every pass asks here.
//!
//! An operation's effect is in the table of [`Op`], and the variables that a statement overwrites are part of the IR:
//! see [`Stmt::writes`]. What is not known to be harmless counts as an effect.

mod moves;
mod opaque;

use crate::ir::{
    BinOp, Call, Callee, Effect, Expr, Function, Kind, Step, Stmt, Ty, Vars, declared_in, each_statement,
    float_kind, is_numeric, is_primal,
};
use crate::primitives::std_methods;
pub use moves::{consumes, moved_by};
pub use opaque::{only_asserts, only_looks_into};

fn any_part(expr: &Expr, test: impl Fn(&Expr) -> bool) -> bool {
    let mut found = false;
    expr.visit(&mut |part| found = found || test(part));
    found
}

fn is_unknown(expr: &Expr) -> bool {
    expr.as_op().is_some_and(|op| op.effect() == Effect::Unknown)
}

pub fn can_panic(vars: &Vars, expr: &Expr) -> bool {
    let here = match expr {
        Expr::Lit(_) | Expr::Int(_) | Expr::Float(..) | Expr::Not(_) | Expr::Cast(..) | Expr::Select(_) => {
            false
        }
        Expr::Read(place) | Expr::Borrow { place, .. } => !place.path.is_empty(),
        Expr::Len(place) => place.as_var().is_none_or(|var| !vars[var].ty.is_seq()),
        Expr::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Div | BinOp::Rem, ..) | Expr::Neg(_) => {
            float_kind(vars, expr).is_none()
        }
        Expr::Binary(..) => false,
        // A method may be that of an integer, which can overflow.
        Expr::Op(op, _) => op.effect() > Effect::Pure || op.is_method() && float_kind(vars, expr).is_none(),
        Expr::Take(_) | Expr::Code(_) => true,
    };
    here || expr.operands().into_iter().any(|operand| can_panic(vars, operand))
}

/// Whether it calls something that could have an effect, or read hidden state.
pub fn has_unknown_call(vars: &Vars, expr: &Expr) -> bool {
    any_part(expr, |part| match part {
        Expr::Code(code) => opaque::has_unknown_call(vars, code),
        other => is_unknown(other),
    })
}

/// Whether an expression only reads fields and lengths, and computes with them, so that it can run at any time.
pub fn is_formula(vars: &Vars, expr: &Expr) -> bool {
    let is_more = |part: &Expr| match part {
        Expr::Code(code) => !opaque::is_formula(code.text.clone()),
        Expr::Binary(op, ..) => *op == BinOp::Rem,
        other => other
            .place()
            .is_some_and(|it| it.path.iter().any(|it| !matches!(it, Step::Field(_) | Step::Deref))),
    };
    !any_part(expr, is_more) && !has_unknown_call(vars, expr)
}

/// Whether a statement, its blocks aside, runs none of the user's code: no call, operator or `Drop`. It may then
/// change places with those of other iterations, and only the time of a panic can show that.
pub fn is_unobservable(vars: &Vars, stmt: &Stmt) -> bool {
    let drops_nothing = stmt.declares().into_iter().all(|var| {
        let info = &vars[var];
        !is_primal(vars, var)
            || info.target.is_some()
            || info.ty.is_ref()
            || is_numeric(&info.ty)
            || info.ty.is_plain_data()
    });
    let runs_user_code = |part: &Expr| {
        let Expr::Code(code) = part else { return is_unknown(part) };
        // The operators and methods of the user's own types could do anything.
        let is_built_in = |(at, hole): (usize, &Expr)| match hole {
            Expr::Read(place) | Expr::Borrow { place, .. } => place.root_var().is_none_or(|var| {
                !is_primal(vars, var)
                    || vars[var].ty == Ty::Discrete
                    || is_numeric(&vars.type_of(place))
                    || opaque::reads_known_fields(code, at, &vars[var].fields)
            }),
            _ => true,
        };
        let is_harmless = || {
            !opaque::has_unknown_call(vars, code)
                && opaque::is_straight(code)
                && code.holes.iter().enumerate().all(is_built_in)
        };
        !code.pure && !is_harmless()
    };
    drops_nothing
        && !matches!(stmt.kind, Kind::Call(_) | Kind::Each { .. })
        && !stmt.exprs().into_iter().any(|expr| any_part(expr, runs_user_code))
}

/// Whether the function has no effect, and leaves its arguments to its caller. `is_pure` may vouch for the code that it keeps as
/// tokens.
pub fn is_repeatable(function: &Function, is_pure: impl FnOnce() -> bool) -> bool {
    let vars = &function.vars;
    let mut holds =
        function.parameters.iter().all(|&var| vars[var].ty.is_copy() || vars[var].ty.is_plain_data());
    let mut is_unseen = false;
    each_statement(&function.body, &mut |stmt| {
        holds &= !matches!(&stmt.kind, Kind::Call(call) if !only_moves_numbers(vars, call));
        is_unseen = is_unseen || holds && !matches!(stmt.kind, Kind::Item(_)) && runs_unseen_code(vars, stmt);
    });
    holds && (!is_unseen || is_pure())
}

/// Whether a statement, its blocks aside, runs code that may have or see any effect.
pub fn runs_unseen_code(vars: &Vars, stmt: &Stmt) -> bool {
    matches!(&stmt.kind, Kind::Call(call) if !only_moves_numbers(vars, call))
        || stmt.exprs().into_iter().any(|expr| has_unknown_call(vars, expr))
}

/// Whether a block whose values are thrown away has an effect. An index or an overflow that panics is none.
pub fn has_effect(vars: &Vars, block: &[Stmt]) -> bool {
    let (own, mut found) = (declared_in(block), false);
    let is_outer = |var| vars.may_change(var) && (!own.contains(&var) || vars[var].ty.lends_mutably());
    each_statement(block, &mut |stmt| {
        // Code that stands as a statement is there for its effect, as an assertion is.
        found |= matches!(stmt.kind, Kind::Do(Expr::Code(_)))
            || runs_unseen_code(vars, stmt)
            || stmt.writes().into_iter().any(is_outer);
    });
    found
}

/// The rules of std's sequences do no arithmetic, so they serve the plain kind too.
fn only_moves_numbers(vars: &Vars, call: &Call) -> bool {
    let receiver = call.arguments.first().and_then(|it| it.place.as_ref()).map(|it| vars.type_of(it));
    matches!(&call.callee, Callee::Method(name, _) if std_methods::access(&name.to_string()).is_some())
        && receiver.is_some_and(|ty| ty.is_seq() && ty.peeled().holds_numbers())
        && call.arguments.iter().all(|argument| argument.closure.is_none())
}
