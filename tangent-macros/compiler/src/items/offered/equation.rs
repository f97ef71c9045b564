//! The macros of `implicit`, where the user's own function has them. They test the solution, and give it back.

use super::closure::{find, not_found};
use crate::syntax::equations::Kind;
use crate::syntax::nesting;
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Error, Expr, Result};

pub fn root(input: TokenStream) -> TokenStream {
    expand(Kind::Root, input).unwrap_or_else(Error::into_compile_error)
}

pub fn fixed_point(input: TokenStream) -> TokenStream {
    expand(Kind::FixedPoint, input).unwrap_or_else(Error::into_compile_error)
}

pub fn minimum(input: TokenStream) -> TokenStream {
    expand(Kind::Minimum, input).unwrap_or_else(Error::into_compile_error)
}

pub fn linear(input: TokenStream) -> TokenStream {
    expand(Kind::Linear, input).unwrap_or_else(Error::into_compile_error)
}

fn expand(kind: Kind, input: TokenStream) -> Result<TokenStream> {
    // Differentiated code asks this, so that rustc confirms that the name was this macro's.
    if input.to_string().replace(' ', "") == "@confirm" {
        return Ok(quote::quote!(()));
    }
    nesting::check(input.clone())?;
    let (arguments, name) = (kind.arguments(input.clone())?, kind.name());
    let Some((site, holder, at)) = find(name, &input) else {
        return not_found(&format!(
            "`{name}!` reads the function that it stands in, so it must be written there under that name, and not by a macro\n\
             help: give it a closure, or the name of one that a `let` of this function holds without `move` or `mut`"
        ));
    };
    let holder = site.called(holder);
    let found = &holder.findings().closures[at];
    let closure = match &arguments.equation {
        // The user's own tokens show where an error is.
        Expr::Closure(written) if !found.has_inlined => written.clone(),
        _ => syn::parse_str(&found.text)?,
    };
    let lifted = holder.site().lifted(closure, found)?;
    let captured: Vec<_> = lifted.captures.iter().map(|it| it.written.clone()).collect();
    Ok(lifted.solved(kind, arguments, &captured, proc_macro2::Span::call_site())?.into_token_stream())
}
