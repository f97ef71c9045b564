//! Finds the code that can run twice, or earlier, without anyone noticing. What it does not know may have an effect.

use crate::ir::{BinOp, Call, Callee, Expr, FloatKind, Function, Kind, Step, Vars};
use crate::optimize::each_statement;
use crate::templates;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use std::collections::BTreeSet;

/// The methods of std that touch nothing but their operands. No cell, lock or channel has one of these names.
const METHODS: &str = "abs_diff all and_then any as_float_ as_integer_ as_slice held_ chain chunks chunks_exact clear cloned \
    collect contains copied copy_from_slice count div_ceil enumerate expect extend_from_slice fill filter first fold \
    into_iter is_empty is_finite is_infinite is_nan is_none is_some iter last len map ok_or partial_cmp pop position \
    pow product push resize rev reverse saturating_sub sin_cos skip split_at step_by sum to_vec total_cmp truncate \
    unwrap unwrap_or windows zip";
/// These too, with an argument. Without, they could be a `Cell`'s.
const METHODS_WITH_ARGUMENTS: &str = "get take";
const FUNCTIONS: &str = "Err Ok Some constant";
/// Whose associated functions have no effect.
const OWNERS: &str = "Float Vec f32 f64 i32 i64 mem rt u32 u64 usize";
const MACROS: &str = "assert assert_eq assert_ne debug_assert debug_assert_eq matches panic unreachable vec";
const KEYWORDS: &str = "as else for if in let match mut return while";

fn is_in(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|known| known == name)
}

/// Whether the function has no effect, and leaves its arguments to its caller.
pub fn is_repeatable(function: &Function) -> bool {
    let vars = &function.vars;
    let (types, mut holds) = (types(vars), function.parameters.iter().all(|&var| vars[var].ty.is_copy()));
    each_statement(&function.body, &mut |stmt| {
        holds &= match &stmt.kind {
            Kind::Item(_) => return,
            Kind::Call(call) => only_moves_numbers(vars, call),
            _ => true,
        };
        for expr in stmt.exprs() {
            expr.visit(&mut |part| {
                let Expr::Code(code) = part else { return };
                let numbers =
                    |hole: &Expr| hole.place().is_none_or(|it| vars.type_of(it).peeled().is_known());
                let scan = Scan { types: &types, has_only_numbers: code.holes.iter().all(numbers) };
                holds = holds && (code.pure || scan.has_no_effect(code.text.clone()));
            });
        }
    });
    holds
}

/// The rules of std's sequences do no arithmetic, so they serve the plain kind too.
fn only_moves_numbers(vars: &Vars, call: &Call) -> bool {
    let receiver = call.arguments.first().and_then(|it| it.place.as_ref()).map(|it| vars.type_of(it));
    matches!(&call.callee, Callee::Method(name, _) if is_in(METHODS, &name.to_string()) || name == "get")
        && receiver.is_some_and(|ty| ty.is_seq() && ty.peeled().holds_numbers())
        && call.arguments.iter().all(|argument| argument.closure.is_none())
}

/// Whether an expression only reads fields and lengths, and computes with them.
pub fn is_arithmetic(expr: &Expr) -> bool {
    fn is_plain(text: TokenStream) -> bool {
        text.into_iter().all(|token| match token {
            TokenTree::Group(group) => {
                group.delimiter() == Delimiter::Parenthesis && is_plain(group.stream())
            }
            TokenTree::Ident(name) => !is_in("expect get unwrap", &name.to_string()),
            TokenTree::Punct(punct) => !"!%".contains(punct.as_char()),
            TokenTree::Literal(_) => true,
        })
    }
    let mut holds = true;
    expr.visit(&mut |part| {
        holds &= match part {
            Expr::Code(code) => {
                is_plain(code.text.clone())
                    && Scan { types: &BTreeSet::new(), has_only_numbers: false }
                        .has_no_effect(code.text.clone())
            }
            Expr::Binary(op, ..) => *op != BinOp::Rem,
            other => other
                .place()
                .is_none_or(|it| it.path.iter().all(|it| matches!(it, Step::Field(_) | Step::Deref))),
        };
    });
    holds
}

struct Scan<'a> {
    types: &'a BTreeSet<String>,
    /// No hole is of a type of the user's.
    has_only_numbers: bool,
}

impl Scan<'_> {
    fn has_no_effect(&self, text: TokenStream) -> bool {
        let tokens: Vec<TokenTree> = text.into_iter().collect();
        tokens.iter().enumerate().all(|(at, token)| match token {
            TokenTree::Group(group) => {
                let is_harmless = match group.delimiter() {
                    Delimiter::Parenthesis => {
                        self.is_harmless_call(&tokens[..at], !group.stream().is_empty())
                    }
                    Delimiter::Brace => self.is_harmless_literal(&tokens[..at]),
                    Delimiter::Bracket | Delimiter::None => true,
                };
                is_harmless && self.has_no_effect(group.stream())
            }
            TokenTree::Ident(name) => match tokens.get(at + 1) {
                Some(TokenTree::Punct(bang)) if bang.as_char() == '!' && bang.spacing() == Spacing::Alone => {
                    is_in(MACROS, &name.to_string())
                        || is_in(KEYWORDS, &name.to_string())
                        || is_ours(&tokens[..at])
                }
                _ => name != "unsafe",
            },
            TokenTree::Punct(_) | TokenTree::Literal(_) => true,
        })
    }

    /// `before` ends where a parenthesis opens.
    fn is_harmless_call(&self, before: &[TokenTree], has_arguments: bool) -> bool {
        let (name, before) = match without_turbofish(before) {
            [before @ .., TokenTree::Ident(name)] => (name.to_string(), before),
            // What is called is the value of an expression.
            [.., TokenTree::Group(group)] => return group.delimiter() == Delimiter::Brace,
            _ => return true,
        };
        match before {
            [.., TokenTree::Punct(dot)] if dot.as_char() == '.' => {
                templates::lookup(&name).is_some()
                    || is_in(METHODS, &name)
                    || has_arguments && is_in(METHODS_WITH_ARGUMENTS, &name)
                    || self.has_only_numbers && is_in("clone swap", &name)
            }
            [.., TokenTree::Ident(owner), TokenTree::Punct(colon), _] if colon.as_char() == ':' => {
                let owner = owner.to_string();
                is_in(OWNERS, &owner) || is_in(FUNCTIONS, &name) || self.types.contains(&format!("{owner}::"))
            }
            _ => is_in(FUNCTIONS, &name) || is_in(KEYWORDS, &name),
        }
    }

    /// A struct that is built is also dropped. One whose fields are known has no `Drop`.
    fn is_harmless_literal(&self, before: &[TokenTree]) -> bool {
        let Some(TokenTree::Ident(name)) = before.last() else { return true };
        let name = name.to_string();
        let is_type =
            name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) || name.len() == 1;
        !is_type || self.types.contains(&name)
    }
}

/// The structs whose fields are known, and with `::` the generic floats.
fn types(vars: &Vars) -> BTreeSet<String> {
    let name = |var| match (vars[var].ty.record(), vars[var].ty.float_kind()) {
        (Some(record), _) => Some(record.name.clone()),
        (_, Some(FloatKind::Generic(name))) => Some(format!("{name}::")),
        _ => None,
    };
    vars.all().filter_map(name).collect()
}

fn is_ours(before: &[TokenTree]) -> bool {
    matches!(before, [.., TokenTree::Ident(rt), _, _] if rt == "rt")
}

/// The tokens up to the name in `name::<..>`.
fn without_turbofish(tokens: &[TokenTree]) -> &[TokenTree] {
    let is = |at: usize, mark: char| matches!(&tokens[at], TokenTree::Punct(it) if it.as_char() == mark);
    let mut depth = 0;
    for at in (2..tokens.len()).rev() {
        depth += i32::from(is(at, '>')) - i32::from(is(at, '<'));
        if depth <= 0 {
            return if is(at, '<') && is(at - 1, ':') && is(at - 2, ':') {
                &tokens[..at - 2]
            } else {
                tokens
            };
        }
    }
    tokens
}
