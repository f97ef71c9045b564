//! `check!(f(args))`, which calls `f::check(args)`.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident};
use syn::{Error, Expr, Result};

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let usage = "`check!` takes one call of a `#[grad]` function or method, as in `check!(loss(&w, &data))`";
    let mut call: Expr = syn::parse2(input).map_err(|error| Error::new(error.span(), usage))?;
    while let Expr::Group(group) = call {
        call = *group.expr;
    }
    match &mut call {
        Expr::MethodCall(call) => call.method = format_ident!("{}_check", call.method),
        Expr::Call(syn::ExprCall { func, .. }) => {
            let Expr::Path(function) = &mut **func else { return Err(Error::new_spanned(func, usage)) };
            let segments = &mut function.path.segments;
            let owner = segments.iter().rev().nth(1).map(|owner| owner.ident.to_string());
            let is_sibling =
                function.qself.is_some() || owner.is_some_and(|it| it.starts_with(char::is_uppercase));
            let Some(last) = segments.last_mut() else { return Err(Error::new_spanned(function, usage)) };
            if is_sibling {
                last.ident = format_ident!("{}_check", last.ident);
            } else {
                let ident = format_ident!("check", span = last.ident.span());
                let arguments = std::mem::take(&mut last.arguments);
                segments.push(syn::PathSegment { ident, arguments });
            }
        }
        other => return Err(Error::new_spanned(other, usage)),
    }
    Ok(call.into_token_stream())
}
