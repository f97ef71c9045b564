//! Tokens to formatted text.
//!
//! Tokens cannot hold comments, so a comment travels as a statement: one identifier that spells its text in
//! hexadecimal, which the formatter can neither wrap nor escape.

use crate::syntax::tokens::{is_among, is_punct};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::{format_ident, quote};
use std::panic::{AssertUnwindSafe, catch_unwind};

const COMMENT: &str = "__tangent_comment_";
const REMARK: &str = "__tangent_remark_";

/// A variable that holds `self`.
pub const SELF: &str = "__self";

/// The runtime's macros whose arguments are expressions.
const CALL_LIKE: &str = "any_call attempt back call error_type markers method method_tangent stacks sweep sweep_only tangent \
    tangent_only tangent_type witness witnesses zero";
/// Generated code names these by their paths in `core`.
const PRELUDE: &str = "Clone FnMut Option Result drop";
const ADJOINT_OF: &str = "__adjoint_of";
/// A letter that looks like `!`, and so can end an identifier.
const BANG: &str = "\u{1c3}";

fn marker(prefix: &str, text: &str) -> TokenStream {
    let digits: String = text.bytes().map(|byte| format!("{byte:02x}")).collect();
    let ident = format_ident!("{prefix}{digits}");
    quote!(#ident;)
}

/// A comment on a line of its own.
pub(super) fn comment(text: &str) -> TokenStream {
    marker(COMMENT, text)
}

/// A comment at the end of the next line.
pub(super) fn remark(text: &str) -> TokenStream {
    marker(REMARK, text)
}

/// The text of `line`, if it is a marker of this kind.
fn decode(line: &str, prefix: &str) -> Option<String> {
    let digits = line.trim().strip_prefix(prefix)?.strip_suffix(';')?.trim_end();
    let bytes = (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok());
    String::from_utf8(bytes.collect::<Option<_>>()?).ok()
}

fn with_comments(text: &str) -> String {
    let mut result = String::new();
    let mut pending = None;
    for line in text.lines() {
        if let Some(comment) = decode(line, COMMENT) {
            let indent = &line[..line.len() - line.trim_start().len()];
            result.extend(comment.lines().map(|comment| format!("{indent}// {comment}\n")));
        } else if let Some(remark) = decode(line, REMARK) {
            pending = Some(remark);
        } else {
            result.push_str(line);
            result.extend(pending.take().map(|remark| format!(" // {remark}")));
            result.push('\n');
        }
    }
    result
}

/// Turns the runtime's macros whose arguments are expressions into calls, which the formatter lays out. Writes
/// `rt` for the runtime's full path, as the bodies do, and leaves out `rt::error_guard!`, which does nothing at run time.
fn shortened(tokens: TokenStream) -> TokenStream {
    let mut result: Vec<TokenTree> = Vec::new();
    for token in tokens {
        match (&token, &mut result[..]) {
            (
                TokenTree::Ident(last),
                [.., _, _, TokenTree::Ident(first), TokenTree::Punct(_), TokenTree::Punct(_)],
            ) if last == "__private" && crate::syntax::crate_name::is(&first.to_string()) => {
                result.truncate(result.len() - 5);
                result.push(format_ident!("rt").into());
            }
            (
                TokenTree::Ident(name),
                [
                    ..,
                    TokenTree::Punct(_),
                    TokenTree::Punct(_),
                    TokenTree::Ident(core),
                    _,
                    _,
                    _,
                    _,
                    TokenTree::Punct(_),
                ],
            ) if core == "core" && is_among(&name.to_string(), PRELUDE) => {
                result.truncate(result.len() - 8);
                result.push(token);
            }
            (
                TokenTree::Group(_),
                [.., TokenTree::Ident(module), _, _, TokenTree::Ident(name), TokenTree::Punct(_)],
            ) if module == "rt" && name == "error_guard" => {
                result.truncate(result.len() - 5);
            }
            (
                TokenTree::Group(group),
                [.., TokenTree::Ident(module), _, _, TokenTree::Ident(name), TokenTree::Punct(bang)],
            ) if bang.as_char() == '!' && module == "rt" && takes_expressions(name, group) => {
                *name = format_ident!("{name}{BANG}");
                result.pop();
                result.push(Group::new(Delimiter::Parenthesis, shortened(group.stream())).into());
            }
            // As the bound `dyn Fn(Type)`, whose argument the formatter takes for a type.
            (
                TokenTree::Group(group),
                [.., TokenTree::Ident(module), _, _, TokenTree::Ident(name), TokenTree::Punct(_)],
            ) if module == "rt" && name == "adjoint_of" => {
                result.truncate(result.len() - 5);
                let (bound, ty) = (format_ident!("{ADJOINT_OF}"), shortened(group.stream()));
                result.extend(quote!(dyn #bound(#ty)));
            }
            (TokenTree::Group(group), before)
                if group.delimiter() == Delimiter::Brace && !is_punct(before.last(), '!') =>
            {
                result.push(Group::new(Delimiter::Brace, with_shorthands(shortened(group.stream()))).into());
            }
            (TokenTree::Group(group), _) => {
                result.push(Group::new(group.delimiter(), shortened(group.stream())).into())
            }
            _ => result.push(token),
        }
    }
    result.into_iter().collect()
}

fn takes_expressions(name: &Ident, arguments: &Group) -> bool {
    arguments.delimiter() == Delimiter::Parenthesis
        && is_among(&name.to_string(), CALL_LIKE)
        && !arguments.stream().into_iter().any(|token| is_punct(Some(&token), ';'))
}

/// Writes the field `x: x` as `x`.
fn with_shorthands(fields: TokenStream) -> TokenStream {
    let tokens: Vec<TokenTree> = fields.into_iter().collect();
    let fields = tokens.split_inclusive(|token| is_punct(Some(token), ','));
    let shortened = fields.flat_map(|field| match field {
        [TokenTree::Ident(name), colon, TokenTree::Ident(value), rest @ ..]
            if is_punct(Some(colon), ':')
                && name == value
                && rest.iter().all(|it| is_punct(Some(it), ',')) =>
        {
            &field[2..]
        }
        _ => field,
    });
    shortened.cloned().collect()
}

fn pretty(items: TokenStream) -> Option<String> {
    let file = syn::parse2::<syn::File>(shortened(items)).ok()?;
    // prettyplease panics on syntax that syn accepts but does not model.
    let text = catch_unwind(AssertUnwindSafe(|| prettyplease::unparse(&file))).ok()?;
    let text = text.replace(&format!("    let {SELF} = self;\n"), "").replace(SELF, "self");
    Some(with_comments(&text.replace(BANG, "!").replace(&format!("dyn {ADJOINT_OF}"), "rt::adjoint_of!")))
}

/// On one line, apart from the comments.
fn plain(tokens: &TokenStream) -> String {
    let mut text = tokens.to_string();
    for prefix in [COMMENT, REMARK] {
        let mut pieces = text.split(prefix);
        let first = pieces.next().unwrap_or_default().to_owned();
        text = pieces.fold(first, |text, piece| text + "\n" + prefix + &piece.replacen(';', ";\n", 1));
    }
    with_comments(&text)
}

/// Items as formatted source, with their comments.
pub fn format(items: TokenStream) -> String {
    pretty(items.clone()).unwrap_or_else(|| plain(&items))
}

/// Statements as formatted source.
pub fn statements(statements: TokenStream) -> String {
    let Some(text) = pretty(quote!(fn f() { #statements })) else { return plain(&statements) };
    let inside = text.lines().skip(1).take(text.lines().count().saturating_sub(2));
    inside.map(|line| format!("{}\n", line.strip_prefix("    ").unwrap_or(line))).collect()
}
