//! What the text of an expression or the name of a method shows about the borrows that pass through it.

use crate::ir::{Call, Callee, Expr, Op, SeqKind, Ty, Var, Vars};
use crate::syntax::marks;
use crate::syntax::tokens::is_among;

/// Whether it is a `&[T]` whose elements borrow nothing.
pub fn is_slice(ty: &Ty) -> bool {
    matches!(ty, Ty::Ref { mutable: false, to } if matches!(&**to, Ty::Seq(SeqKind::Slice, it) if it.is_owned()))
}

/// The same behind references and in `Option`s.
pub fn wraps_slice(ty: &Ty) -> bool {
    is_slice(ty) || matches!(ty, Ty::Ref { to: inner, .. } | Ty::Maybe(inner, _) if wraps_slice(inner))
}

/// Whether it plainly holds no borrow, behind any references. The literal of a struct does not show its lifetime.
pub fn is_data(ty: &Ty) -> bool {
    match ty.peeled() {
        Ty::Tuple(parts) => parts.iter().all(|it| !it.is_ref() && is_data(it)),
        other => other.is_owned() && *other != Ty::Named(None),
    }
}

pub fn shows_slice(ty: &Ty) -> bool {
    match ty {
        Ty::Tuple(parts) => parts.iter().any(shows_slice),
        Ty::Maybe(inner, _) => shows_slice(inner),
        other => wraps_slice(other) || other.borrows(),
    }
}

/// What a method of one of std's collections does with its elements.
#[derive(Clone, Copy, PartialEq)]
pub enum Moves {
    /// It stores this argument, and gives back at most another element.
    In(usize),
    Out,
    /// It lends one, and a slice has it too.
    Lends,
    Within,
    Unknown,
}

pub fn moves(vars: &Vars, call: &Call) -> Moves {
    let Callee::Method(name, _) = &call.callee else { return Moves::Unknown };
    let is_integer =
        |it: &Expr| it.as_int().is_some() || it.place().is_some_and(|it| vars.type_of(it) == Ty::Int);
    let is_named = |names: &str| is_among(&name.to_string(), names);
    match &call.arguments[1..] {
        _ if call.target.function.is_some() || call.arguments.iter().any(|it| it.closure.is_some()) => {
            Moves::Unknown
        }
        [_] if is_named("push push_back push_front") => Moves::In(1),
        [_, _] if is_named("insert") => Moves::In(2),
        [] if is_named("pop pop_back pop_front") => Moves::Out,
        [_] if is_named("remove swap_remove") => Moves::Out,
        [] if is_named("back first front last") => Moves::Lends,
        [index] if is_named("get") && is_integer(&index.expr) => Moves::Lends,
        _ if is_named("clear reserve reverse rotate_left rotate_right swap truncate") => Moves::Within,
        _ => Moves::Unknown,
    }
}

fn parsed(expr: &Expr) -> Option<syn::Expr> {
    let Expr::Code(code) = expr else { return None };
    syn::parse2(code.text.clone()).ok()
}

/// The last two names of the function that is called.
fn callee(call: &syn::ExprCall) -> [String; 2] {
    let syn::Expr::Path(function) = &*call.func else { return Default::default() };
    let mut names = function.path.segments.iter().rev().map(|it| marks::unmarked(&it.ident).to_string());
    let last = names.next().unwrap_or_default();
    [names.next().unwrap_or_default(), last]
}

/// Whether it plainly makes a collection without elements.
pub fn is_empty_collection(value: &Expr) -> bool {
    match parsed(value) {
        Some(syn::Expr::Call(call)) => {
            let [owner, name] = callee(&call);
            is_among(&owner, "Vec VecDeque") && is_among(&name, "new with_capacity")
        }
        Some(syn::Expr::Macro(call)) => call.mac.path.is_ident("vec") && call.mac.tokens.is_empty(),
        _ => value.as_op() == Some(Op::NewVec),
    }
}

/// Whether a borrow that comes from `origin` is still that borrow in the value, and no copy of what it lends.
pub fn keeps_borrows(value: &Expr, origin: Option<Var>) -> bool {
    let Expr::Code(code) = value else { return true };
    let is_involved = origin.is_none_or(|it| value.mentions().contains(&it));
    !is_involved
        || parsed(value).is_some_and(|it| only_wraps(&it))
            && code.holes.iter().all(|it| keeps_borrows(it, origin))
}

fn only_wraps(code: &syn::Expr) -> bool {
    match code {
        syn::Expr::Call(call) => {
            let [owner, name] = callee(call);
            // Lowering collects into a `Vec` first, and converts that.
            name.starts_with(char::is_uppercase)
                || name == "from_iter"
                || owner == "rt" && is_among(&name, "branch fallible from_output")
        }
        syn::Expr::MethodCall(call) => {
            is_among(&call.method.to_string(), "as_ref clone cloned copied expect ok ok_or unwrap")
                && only_wraps(&call.receiver)
        }
        syn::Expr::Macro(call) => call.mac.path.is_ident("vec"),
        syn::Expr::Array(_)
        | syn::Expr::Path(_)
        | syn::Expr::Repeat(_)
        | syn::Expr::Struct(_)
        | syn::Expr::Tuple(_) => true,
        _ => false,
    }
}
