//! `rt::call!`, `rt::any_call!` and `rt::back!`: the calling convention, as `SOURCE` spells it.

use crate::ir::operator_trait;
use crate::syntax::spelled_calls;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Error, Expr, ExprCall, Result};

/// The value of a call or of an operator, and its pullback. With `may_be_plain`, the callee need have no derivative.
pub fn call(input: TokenStream, may_be_plain: bool) -> Result<TokenStream> {
    let flags = |count: usize| {
        let flags = vec![quote!(false); count];
        quote!([#(#flags),*])
    };
    let sweep = |name: &syn::Ident| format_ident!("{name}_sweep");
    Ok(match argument(input)? {
        Expr::MethodCall(syn::ExprMethodCall { receiver, method, turbofish, args, .. }) => {
            let (flags, sweep, args) = (flags(args.len() + 1), sweep(&method), args.iter());
            match crate::syntax::bare(&receiver) {
                _ if !may_be_plain => quote!(#receiver.#sweep #turbofish(#flags #(, #args)*)),
                borrow @ Expr::Reference(_) => {
                    quote!(rt::method!(#borrow, #method, #sweep, #flags #(, #args)*))
                }
                _ => quote!(rt::method!(&#receiver, #method, #sweep, #flags #(, #args)*)),
            }
        }
        Expr::Call(ExprCall { func, args, .. }) if let Expr::Path(mut function) = (*func).clone() => {
            let (flags, mut args) = (flags(args.len()), args.iter());
            let is_associated = spelled_calls::is_associated(&function);
            let Some(last) = function.path.segments.last_mut() else { return Err(misuse(func)) };
            if is_associated {
                let (is_conversion, first) = (last.ident == "from", args.next().into_iter());
                last.ident = sweep(&last.ident);
                match is_conversion {
                    true => quote!(rt::unary(#function(#(#first)*))),
                    false => quote!(#function(#(#first,)* #flags #(, #args)*)),
                }
            } else if may_be_plain {
                quote!(rt::sweep!(#function, #flags #(, #args)*))
            } else {
                let generics = std::mem::take(&mut last.arguments);
                quote!(#function::sweep #generics(#flags #(, #args)*))
            }
        }
        Expr::Unary(syn::ExprUnary { op: syn::UnOp::Neg(_), expr, .. }) => {
            quote!(rt::unary(rt::NegRule::neg_sweep(#expr)))
        }
        Expr::Binary(syn::ExprBinary { left, op, right, .. })
            if let Some(name) = spelled_calls::method(&op.to_token_stream().to_string()) =>
        {
            let (rule, sweep) =
                (format_ident!("{}Rule", operator_trait(name)), format_ident!("{name}_sweep"));
            let borrow = name.ends_with("_assign").then(|| quote!(&mut));
            quote!(rt::binary(rt::#rule::#sweep(#borrow #left, #right)))
        }
        other => return Err(misuse(other)),
    })
}

/// The formatter may have put a comma after it.
fn argument<T: Parse>(input: TokenStream) -> Result<T> {
    let parse = |input: ParseStream| Ok((input.parse::<T>()?, input.parse::<Option<syn::Token![,]>>()?).0);
    parse.parse2(input)
}

fn misuse(tokens: impl ToTokens) -> Error {
    Error::new_spanned(tokens, "expected a call or an arithmetic operator")
}

/// `pullback(seed, adjoints..)`, where an adjoint is `&mut place`, or `_` for a constant argument.
pub fn back(input: TokenStream) -> Result<TokenStream> {
    let ExprCall { func, args, .. } = argument(input)?;
    let mut args = args.iter();
    let seed = match args.next() {
        None | Some(Expr::Infer(_)) => quote!(rt::nothing()),
        Some(seed) => quote!(#seed),
    };
    let again = args.clone().map(|_| quote!(::core::option::Option::None));
    let (mut lent, mut before, mut after, mut slots) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for slot in args {
        slots.push(match (slot, root(slot)) {
            (Expr::Infer(_), _) => quote!(rt::absent()),
            (Expr::Reference(borrow), _) if matches!(*borrow.expr, Expr::Closure(_)) => quote!(#slot),
            (Expr::Call(_) | Expr::If(_), _) => quote!(#slot),
            // An adjoint can be borrowed only once, so a stand-in takes this part of it for the time of the call.
            (_, Some(root)) if lent.contains(&root) => {
                let stand_in = format_ident!("stand_in_{}", before.len(), span = Span::mixed_site());
                before.push(quote!(let mut #stand_in = rt::take(#slot);));
                after.push(quote!(rt::accumulate(#slot, #stand_in);));
                quote!(rt::lend(&mut #stand_in))
            }
            (_, root) => {
                lent.extend(root);
                quote!(rt::lend(#slot))
            }
        });
    }
    Ok(
        quote!({ use rt::Callable as _; #(#before)* #func.callable_()(#(#again,)* #(#slots,)* #seed); #(#after)* }),
    )
}

/// The variable that a place starts from.
fn root(place: &Expr) -> Option<&syn::Ident> {
    match crate::syntax::bare(place) {
        Expr::Path(path) => path.path.get_ident(),
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Index(syn::ExprIndex { expr: inner, .. })
        | Expr::MethodCall(syn::ExprMethodCall { receiver: inner, .. })
        | Expr::Reference(syn::ExprReference { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { expr: inner, .. }) => root(inner),
        _ => None,
    }
}
