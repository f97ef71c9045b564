//! Whether code that is kept as tokens calls anything unknown, which could have an effect or read hidden state.

use crate::ir::{Code, Expr, FloatKind, Vars};
use crate::primitives;
use crate::syntax::tokens::is_punct;
use proc_macro2::{Delimiter, Group, Spacing, TokenTree};
use std::collections::BTreeSet;

/// The methods of std that only read their operands. No cell, lock or channel has one of these names.
const READERS: &str = "abs_diff as_float_ as_integer_ as_slice chain chunks chunks_exact cloned collect contains copied \
    count div_ceil enumerate expect first held_ into into_iter is_empty is_finite is_infinite is_nan is_none is_some iter \
    last len ok_or partial_cmp pow product rev saturating_sub sin_cos skip split_at step_by sum to_vec total_cmp unwrap \
    unwrap_or windows zip";
/// These too, with an argument. Without, they could be a `Cell`'s.
const LOOKUPS: &str = "get take";
/// These call their last argument.
const CALLERS: &str = "all and_then any filter fold map position";
/// On a shared value of the user's, these would write through a cell.
const WRITERS: &str = "clear copy_from_slice extend_from_slice fill pop push resize reverse swap truncate";
const FUNCTIONS: &str = "Err Ok Some constant";
/// Whose associated functions are known.
const OWNERS: &str = "Float Vec f32 f64 i32 i64 mem rt u32 u64 usize";
const MACROS: &str = "assert assert_eq assert_ne debug_assert debug_assert_eq matches panic unreachable vec";
const KEYWORDS: &str = "as else for if in let match mut return while";

fn is_in(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|known| known == name)
}

/// Whether a method of std's sequences only reads or moves their elements.
pub fn is_sequence_method(name: &str) -> bool {
    [READERS, LOOKUPS, WRITERS].iter().any(|list| is_in(list, name))
}

pub struct Opaque<'a> {
    vars: &'a Vars,
    /// The structs whose fields are known, which have no `Drop`.
    records: BTreeSet<&'a str>,
    generic_floats: BTreeSet<&'a str>,
}

impl<'a> Opaque<'a> {
    pub fn of(vars: &'a Vars) -> Self {
        let types = || vars.all().map(|var| &vars[var].ty);
        let generic = |kind: &'a FloatKind| {
            if let FloatKind::Generic(name) = kind { Some(name.as_str()) } else { None }
        };
        Opaque {
            vars,
            records: types().filter_map(|ty| Some(ty.record()?.name.as_str())).collect(),
            generic_floats: types().filter_map(|ty| generic(ty.float_kind()?)).collect(),
        }
    }

    pub fn has_unknown_call(&self, expr: &Expr) -> bool {
        let mut found = false;
        expr.visit(&mut |part| {
            if let Expr::Code(code) = part {
                found = found
                    || !code.pure && !self.is_known(code, &code.text.clone().into_iter().collect::<Vec<_>>());
            }
        });
        found
    }

    fn is_known(&self, code: &Code, tokens: &[TokenTree]) -> bool {
        tokens.iter().enumerate().all(|(at, token)| match token {
            TokenTree::Group(group) => {
                let is_known = match group.delimiter() {
                    Delimiter::Parenthesis => self.is_known_call(code, &tokens[..at], group),
                    Delimiter::Brace => self.builds_nothing_to_drop(&tokens[..at]),
                    Delimiter::Bracket | Delimiter::None => true,
                };
                is_known && self.is_known(code, &group.stream().into_iter().collect::<Vec<_>>())
            }
            TokenTree::Ident(name) => match tokens.get(at + 1) {
                Some(TokenTree::Punct(bang)) if bang.as_char() == '!' && bang.spacing() == Spacing::Alone => {
                    is_in(MACROS, &name.to_string())
                        || is_in(KEYWORDS, &name.to_string())
                        || self.has_known_owner(&tokens[..at])
                }
                _ => name != "unsafe",
            },
            TokenTree::Punct(_) | TokenTree::Literal(_) => true,
        })
    }

    /// `before` ends where the parenthesis of `arguments` opens.
    fn is_known_call(&self, code: &Code, before: &[TokenTree], arguments: &Group) -> bool {
        let (name, before) = match without_turbofish(before) {
            [before @ .., TokenTree::Ident(name)] => (name.to_string(), before),
            // What is called is the value of an expression.
            [.., TokenTree::Group(group)] => return group.delimiter() == Delimiter::Brace,
            _ => return true,
        };
        if !is_punct(before.last(), '.') {
            return self.has_known_owner(before) || is_in(KEYWORDS, &name) || is_in(FUNCTIONS, &name);
        }
        let places = || code.holes.iter().filter_map(Expr::place);
        let has_only_numbers = || places().all(|place| self.vars.type_of(place).peeled().is_known());
        let has_own =
            || places().next().and_then(|it| it.root_var()).is_some_and(|var| self.vars.may_change(var));
        let arguments: Vec<TokenTree> = arguments.stream().into_iter().collect();
        primitives::lookup(&name).is_some()
            || is_in(READERS, &name)
            || is_in(LOOKUPS, &name) && !arguments.is_empty()
            || is_in(CALLERS, &name) && self.ends_in_known_function(&arguments)
            || is_in(WRITERS, &name) && (has_own() || has_only_numbers())
            || name == "clone" && has_only_numbers()
    }

    /// A closure's body is looked at in its turn. A function's name is not.
    fn ends_in_known_function(&self, arguments: &[TokenTree]) -> bool {
        arguments.iter().any(|token| is_punct(Some(token), '|'))
            || arguments.split_last().is_some_and(|(_, before)| self.has_known_owner(before))
    }

    /// Whether the tokens end as in `f64::`.
    fn has_known_owner(&self, before: &[TokenTree]) -> bool {
        let [.., TokenTree::Ident(owner), colon, _] = before else { return false };
        let owner = owner.to_string();
        is_punct(Some(colon), ':') && (is_in(OWNERS, &owner) || self.generic_floats.contains(owner.as_str()))
    }

    /// `before` ends where a brace opens, which may be that of a struct.
    fn builds_nothing_to_drop(&self, before: &[TokenTree]) -> bool {
        let Some(TokenTree::Ident(name)) = before.last() else { return true };
        let name = name.to_string();
        let is_type = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        !is_type || self.records.contains(name.as_str())
    }
}

/// The tokens up to the name in `name::<..>`.
fn without_turbofish(tokens: &[TokenTree]) -> &[TokenTree] {
    let (is, mut depth) = (|at: usize, mark: char| is_punct(tokens.get(at), mark), 0);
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
