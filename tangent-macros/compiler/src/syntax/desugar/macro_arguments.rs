//! Lets a pass into the arguments of a macro, where they parse as ordinary Rust.

use proc_macro2::{Punct, TokenStream};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::VisitMut;
use syn::{Expr, Token};

/// The last segment of the macro's path.
pub fn name(call: &syn::Macro) -> String {
    call.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default()
}

/// Whether lowering reads the arguments. Other macros may print theirs, so they stay as written.
pub fn is_lowered(call: &syn::Macro) -> bool {
    name(call) == "vec" || crate::syntax::equations::Kind::of(call).is_some()
}

/// Visits the arguments, and tells whether they parsed.
pub fn visit(call: &mut syn::Macro, visitor: &mut impl VisitMut) -> bool {
    let visited = match name(call).as_str() {
        "stringify" | "cfg" => return true,
        "matches" => visit_matches(call.tokens.clone(), visitor),
        _ => visit_list(call.tokens.clone(), visitor),
    };
    visited.map(|tokens| call.tokens = tokens).is_ok()
}

/// Expressions separated by `,` or `;`.
fn visit_list(tokens: TokenStream, visitor: &mut impl VisitMut) -> syn::Result<TokenStream> {
    let parser = |input: ParseStream| {
        let mut arguments: Vec<(Expr, Option<Punct>)> = Vec::new();
        while !input.is_empty() {
            let argument = input.parse()?;
            if !(input.is_empty() || input.peek(Token![,]) || input.peek(Token![;])) {
                return Err(input.error("not a list of expressions"));
            }
            arguments.push((argument, if input.is_empty() { None } else { Some(input.parse()?) }));
        }
        Ok(arguments)
    };
    let mut visited = TokenStream::new();
    let mut follows_format = false;
    for (mut argument, separator) in parser.parse2(tokens)? {
        match &mut argument {
            Expr::Assign(named) if follows_format => visitor.visit_expr_mut(&mut named.right),
            other => visitor.visit_expr_mut(other),
        }
        follows_format |=
            matches!(argument, Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(_), .. }) | Expr::Macro(_));
        argument.to_tokens(&mut visited);
        separator.to_tokens(&mut visited);
    }
    Ok(visited)
}

/// The pattern and guard of `matches!` are visited as the arm that they become.
fn visit_matches(tokens: TokenStream, visitor: &mut impl VisitMut) -> syn::Result<TokenStream> {
    let parser = |input: ParseStream| {
        let (value, comma): (Expr, Token![,]) = (input.parse()?, input.parse()?);
        let pat = syn::Pat::parse_multi_with_leading_vert(input)?;
        let guard = if input.peek(Token![if]) { Some((input.parse()?, input.parse()?)) } else { None };
        let body = syn::parse_quote!(true);
        Ok((
            value,
            comma,
            syn::Arm {
                attrs: Vec::new(),
                pat,
                guard,
                fat_arrow_token: Default::default(),
                body,
                comma: input.parse()?,
            },
        ))
    };
    let (mut value, comma, mut arm) = parser.parse2(tokens)?;
    visitor.visit_expr_mut(&mut value);
    visitor.visit_arm_mut(&mut arm);
    let (pattern, guard) = (arm.pat, arm.guard.map(|(keyword, guard)| quote!(#keyword #guard)));
    Ok(quote!(#value #comma #pattern #guard))
}
