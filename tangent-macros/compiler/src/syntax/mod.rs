//! Works on Rust as it is written: simplifies a function's syntax tree, and answers questions about it.

pub mod crate_name;
pub mod desugar;
pub mod exact_tests;
pub mod nesting;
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
