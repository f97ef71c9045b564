//! Reads the user's code that is kept as tokens. No pass looks into that for itself.

use crate::ir::{Code, Expr, FloatKind, Ty, Vars};
use crate::primitives;
use crate::primitives::std_methods::{self, Access};
use crate::syntax::marks;
use crate::syntax::tokens::is_among;
use crate::syntax::tokens::is_punct;
use crate::syntax::written_types::any_ident;
use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

const FUNCTIONS: &str = "Err Ok Some constant";
/// Whose associated functions are known.
const OWNERS: &str = "Float Vec f32 f64 i32 i64 mem rt u32 u64 usize";
const MACROS: &str = "assert assert_eq assert_ne debug_assert debug_assert_eq matches panic unreachable vec";
const KEYWORDS: &str = "as else for if in let match mut return while";
const CONTROL: &str = "break continue for loop match return while";

pub fn has_unknown_call(vars: &Vars, code: &Code) -> bool {
    !code.pure && !Reader { vars }.is_known(code, &code.text.clone().into_iter().collect::<Vec<_>>())
}

/// Whether it has no loop and no `match`, and cannot jump.
pub fn is_straight(code: &Code) -> bool {
    !any_ident(&code.text, &|name| is_among(&name.to_string(), CONTROL))
}

/// Whether it only reads fields and lengths, and computes with them.
pub fn is_formula(text: TokenStream) -> bool {
    text.into_iter().all(|token| match token {
        TokenTree::Group(group) => group.delimiter() == Delimiter::Parenthesis && is_formula(group.stream()),
        TokenTree::Ident(name) => name != "expect" && name != "unwrap",
        TokenTree::Punct(punct) => !"!%".contains(punct.as_char()),
        TokenTree::Literal(_) => true,
    })
}

/// Whether it is an assertion that only compares fields, lengths and numbers.
pub fn only_asserts(code: &Code) -> bool {
    fn only_reads(tokens: TokenStream) -> bool {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        tokens.iter().enumerate().all(|(at, token)| match (token, at.checked_sub(1).map(|it| &tokens[it])) {
            (TokenTree::Group(_), Some(TokenTree::Ident(name))) => name == "len",
            (TokenTree::Group(_), before) if is_punct(before, '!') || is_punct(before, '>') => false,
            (TokenTree::Group(group), _) => {
                group.delimiter() == Delimiter::Parenthesis && only_reads(group.stream())
            }
            (TokenTree::Ident(name), _) => name != "mut",
            _ => true,
        })
    }
    match &code.text.clone().into_iter().collect::<Vec<_>>()[..] {
        [TokenTree::Ident(name), _, TokenTree::Group(arguments)] => {
            is_among(&name.to_string(), "assert debug_assert") && only_reads(arguments.stream())
        }
        _ => false,
    }
}

/// Whether code uses a hole for nothing but these fields of it.
pub fn reads_known_fields(code: &Code, hole: usize, fields: &[(String, Ty)]) -> bool {
    let text = code.text.to_string().replace(" .", ".").replace(". ", ".");
    let words =
        text.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '.').flat_map(|it| it.split(".."));
    let mut uses = words
        .map(|word| word.split('.'))
        .filter_map(|mut path| (Code::hole(hole) == path.next()?).then(|| path.next()));
    uses.all(|field| fields.iter().any(|(known, _)| Some(known.as_str()) == field))
}

/// Whether code uses a hole only as it could use a slice: for its elements and its length.
pub fn only_looks_into(code: &Code, hole: usize) -> bool {
    fn holds(tokens: TokenStream, hole: &proc_macro2::Ident) -> bool {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        tokens.iter().enumerate().all(|(at, token)| match (token, &tokens[at + 1..]) {
            (TokenTree::Group(group), _) => holds(group.stream(), hole),
            (TokenTree::Ident(name), _) if name != hole => true,
            (TokenTree::Ident(_), [TokenTree::Group(index), ..]) => index.delimiter() == Delimiter::Bracket,
            (TokenTree::Ident(_), [dot, TokenTree::Ident(method), ..]) => {
                is_punct(Some(dot), '.') && is_among(&method.to_string(), "is_empty iter len")
            }
            (other, _) => !matches!(other, TokenTree::Ident(_)),
        })
    }
    holds(code.text.clone(), &Code::hole(hole))
}

struct Reader<'a> {
    vars: &'a Vars,
}

impl Reader<'_> {
    fn types(&self) -> impl Iterator<Item = &Ty> {
        self.vars.all().map(|var| &self.vars[var].ty)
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
                    is_among(&name.to_string(), MACROS)
                        || is_among(&name.to_string(), KEYWORDS)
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
            return self.has_known_owner(before)
                || is_among(&name, KEYWORDS)
                || is_among(&name, FUNCTIONS)
                || self.has_no_drop(before, &name);
        }
        let places = || code.holes.iter().filter_map(Expr::place);
        let has_only_numbers = || places().all(|place| self.vars.type_of(place).peeled().is_known());
        let has_own =
            || places().next().and_then(|it| it.root_var()).is_some_and(|var| self.vars.may_change(var));
        let arguments: Vec<TokenTree> = arguments.stream().into_iter().collect();
        match std_methods::access(&name) {
            Some(Access::Reads) => true,
            Some(Access::LooksUp) => !arguments.is_empty(),
            Some(Access::Calls) => self.ends_in_known_function(&arguments),
            // On a shared value of the user's, it would write through a cell.
            Some(Access::Writes | Access::Overwrites) => has_own() || has_only_numbers(),
            None => primitives::lookup(&name).is_some() || name == "clone" && has_only_numbers(),
        }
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
        is_punct(Some(colon), ':')
            && (is_among(&owner, OWNERS)
                || self
                    .types()
                    .any(|ty| matches!(ty.float_kind(), Some(FloatKind::Generic(name)) if *name == owner)))
    }

    /// `before` ends where a brace opens, which may be that of a struct.
    fn builds_nothing_to_drop(&self, before: &[TokenTree]) -> bool {
        let Some((TokenTree::Ident(name), before)) = before.split_last() else { return true };
        let name = marks::written(&name.to_string());
        let is_type = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
        !is_type || self.has_no_drop(before, &name)
    }

    /// `before` may end in the modules of a path.
    fn has_no_drop(&self, mut before: &[TokenTree], name: &str) -> bool {
        let mut path = marks::written(name);
        while let [rest @ .., TokenTree::Ident(module), TokenTree::Punct(first), second] = before
            && (first.as_char() == ':' && is_punct(Some(second), ':'))
        {
            (path, before) = (format!("{module}::{path}"), rest);
        }
        self.types().any(|ty| ty.record().is_some_and(|record| !record.may_drop && record.name == path))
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
