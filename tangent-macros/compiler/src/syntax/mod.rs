//! Works on Rust as it is written: simplifies a function's syntax tree, and answers questions about it.

pub mod accessors;
pub mod crate_name;
pub mod desugar;
pub mod dyn_compatibility;
pub mod effects;
pub mod equations;
pub mod exact_tests;
pub mod macro_rules;
pub mod marks;
pub mod muting;
pub mod nesting;
pub mod offline;
pub mod options;
pub mod spelled_calls;
pub mod tokens;
pub mod written_types;

/// Without parentheses.
pub fn bare(expr: &syn::Expr) -> &syn::Expr {
    match expr {
        syn::Expr::Paren(syn::ExprParen { expr, .. }) | syn::Expr::Group(syn::ExprGroup { expr, .. }) => {
            bare(expr)
        }
        other => other,
    }
}

/// The value of an integer literal.
pub fn number(value: &syn::Expr) -> Option<usize> {
    let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(number), .. }) = bare(value) else { return None };
    number.base10_parse().ok()
}

/// A name that may be a keyword.
pub fn identifier(name: &str, span: proc_macro2::Span) -> syn::Ident {
    if is_keyword(name) { syn::Ident::new_raw(name, span) } else { syn::Ident::new(name, span) }
}

/// Whether a word is an identifier only in raw form, in some edition.
#[rustfmt::skip]
pub fn is_keyword(name: &str) -> bool {
    matches!(name.as_bytes(),
        | b"abstract" | b"as" | b"async" | b"await" | b"become" | b"box" | b"break" | b"const"
        | b"continue" | b"do" | b"dyn" | b"else" | b"enum" | b"extern" | b"false" | b"final" | b"fn"
        | b"for" | b"gen" | b"if" | b"impl" | b"in" | b"let" | b"loop" | b"macro" | b"match" | b"mod"
        | b"move" | b"mut" | b"override" | b"priv" | b"pub" | b"ref" | b"return" | b"static" | b"struct"
        | b"trait" | b"true" | b"try" | b"type" | b"typeof" | b"unsafe" | b"unsized" | b"use"
        | b"virtual" | b"where" | b"while" | b"yield")
}
