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

/// The value of a constant of a primitive type, if it is arithmetic on literals and paths. `-9.81` gives `(-9.81_f64)`.
pub fn formula(ty: &syn::Type, value: &syn::Expr) -> Option<String> {
    use quote::ToTokens;
    use syn::BinOp::*;
    let suffix = written_types::as_ident(ty)?.to_string();
    tokens::is_among(&suffix, "f32 f64 i32 i64 u32 u64 usize").then_some(())?;
    let digits = match bare(value) {
        syn::Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => {
            return Some(format!("(-{})", formula(ty, expr)?));
        }
        syn::Expr::Binary(syn::ExprBinary {
            op: op @ (Add(_) | Sub(_) | Mul(_) | Div(_)),
            left,
            right,
            ..
        }) => {
            return Some(format!(
                "({} {} {})",
                formula(ty, left)?,
                op.to_token_stream(),
                formula(ty, right)?
            ));
        }
        syn::Expr::Path(path) if !written_types::mentions(path, "Self") => {
            return Some(path.to_token_stream().to_string());
        }
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Float(it), .. }) => it.base10_digits(),
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(it), .. }) => it.base10_digits(),
        _ => return None,
    };
    Some(format!("{digits}{}_{suffix}", if digits.ends_with('.') { "0" } else { "" }))
}
