//! Which statements may change places with those of other iterations, because nothing can observe them.

use crate::ir::{Code, Expr, Kind, Stmt, Ty, Var, Vars};
use crate::optimize::facts::is_primal;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// What opaque code may call, besides the runtime and the methods of floats.
const CALLS: &str = "Some discard is_empty is_none is_some last len pop push reserve_for unwrap vec zero";
const KEYWORDS: &str = "break continue for loop match return unsafe while";

/// The variable that a statement sets to an empty stack or a witness, and that value.
pub fn support(stmt: &Stmt) -> Option<(Var, Expr)> {
    let Kind::Let(var, Some(value)) = &stmt.kind else { return None };
    let Expr::Code(code) = &value.expr else { return None };
    let is_empty =
        ["rt::Stack::", "rt::Once::", "rt::witness()"].iter().any(|start| text(code).starts_with(start));
    is_empty.then(|| (*var, value.expr.clone()))
}

pub fn is_stack(support: &Expr) -> bool {
    matches!(support, Expr::Code(code) if !text(code).starts_with("rt::witness"))
}

pub fn text(code: &Code) -> String {
    code.text.to_string().replace(' ', "")
}

/// The variable that a statement ties a witness to.
pub fn witnessed(stmt: &Stmt) -> Option<Var> {
    match &stmt.kind {
        Kind::Do(Expr::Code(code)) if text(code).starts_with("rt::witness!") => code.holes.get(1)?.as_var(),
        _ => None,
    }
}

/// Whether a statement, its blocks aside, is of a kind that lanes can run and has no effect of the user's.
pub fn is_quiet(vars: &Vars, stmt: &Stmt) -> bool {
    let mut is_quiet = match &stmt.kind {
        Kind::Let(_, value) => value.is_some(),
        Kind::Bind { otherwise, .. } => otherwise.is_none(),
        Kind::Call(_) | Kind::Each { .. } | Kind::Item(_) | Kind::Lambda { .. } => false,
        Kind::Loop { .. } | Kind::Match { .. } => false,
        _ => true,
    };
    // Dropping any other value may have an effect.
    is_quiet &= stmt.declares().into_iter().all(|var| {
        let info = &vars[var];
        !is_primal(vars, var) || info.target.is_some() || info.ty.is_ref() || is_numeric(&info.ty)
    });
    for expr in stmt.exprs() {
        expr.visit(&mut |part| {
            let Expr::Code(code) = part else { return };
            // The operators and methods of the user's own types could do anything.
            let is_plain = |(at, hole): (usize, &Expr)| match hole {
                Expr::Read(place) | Expr::Borrow { place, .. } => place.root_var().is_none_or(|var| {
                    !is_primal(vars, var)
                        || vars[var].ty == Ty::Discrete
                        || is_numeric(&vars.type_of(place))
                        || reads_known_fields(code, at, &vars[var].fields)
                }),
                _ => true,
            };
            is_quiet &=
                code.pure || calls_nothing(code.text.clone()) && code.holes.iter().enumerate().all(is_plain);
        });
    }
    is_quiet
}

/// Whether code uses a hole for nothing but these fields of it.
fn reads_known_fields(code: &Code, hole: usize, fields: &[(String, Ty)]) -> bool {
    let text = code.text.to_string().replace(" .", ".").replace(". ", ".");
    let words =
        text.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '.').flat_map(|it| it.split(".."));
    let mut uses = words
        .map(|word| word.split('.'))
        .filter_map(|mut path| (Code::hole(hole) == path.next()?).then(|| path.next()));
    uses.all(|field| fields.iter().any(|(known, _)| Some(known.as_str()) == field))
}

pub fn is_numeric(ty: &Ty) -> bool {
    match ty.peeled() {
        Ty::Maybe(inner, _) if !ty.is_result() => is_numeric(inner),
        other => other.holds_numbers(),
    }
}

fn calls_nothing(text: TokenStream) -> bool {
    let tokens: Vec<TokenTree> = text.into_iter().collect();
    let is_in = |list: &str, name: &str| list.split(' ').any(|known| known == name);
    tokens.iter().enumerate().all(|(at, token)| match token {
        TokenTree::Group(group) => calls_nothing(group.stream()),
        TokenTree::Ident(name) => {
            let (name, before) = (name.to_string(), &tokens[..at]);
            let is_method = matches!(before.last(), Some(TokenTree::Punct(dot)) if dot.as_char() == '.');
            let is_ours = matches!(before, [.., TokenTree::Ident(rt), _, _] if rt == "rt");
            let is_called = match tokens.get(at + 1) {
                // A struct that is built is also dropped.
                Some(TokenTree::Group(group)) if name.starts_with(char::is_uppercase) => {
                    group.delimiter() != Delimiter::Bracket
                }
                Some(TokenTree::Group(group)) => group.delimiter() == Delimiter::Parenthesis,
                Some(TokenTree::Punct(next)) => {
                    next.as_char() == '!' && next.spacing() == proc_macro2::Spacing::Alone
                }
                _ => false,
            };
            let is_known = is_ours || is_method && crate::primitives::lookup(&name).is_some();
            let is_listed = is_in(CALLS, &name) && (is_method || name == "Some" || name == "vec");
            !is_in(KEYWORDS, &name) && (!is_called || is_known || is_listed)
        }
        // A turbofish hides a call.
        TokenTree::Punct(punct) => {
            punct.as_char() != '<'
                || !matches!(tokens[..at].last(), Some(TokenTree::Punct(it)) if it.as_char() == ':')
        }
        TokenTree::Literal(_) => true,
    })
}
