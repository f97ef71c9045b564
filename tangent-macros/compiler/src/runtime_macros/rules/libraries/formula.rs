//! An entry marked `#[formula]`, whose body computes the result's scalars from those of the arguments. Marked
//! `#[pointwise]`, it sees the receiver's scalars one at a time.
//!
//! The body becomes a method of the receiver's scalars, so that its `self` means them.

use super::argument::{Argument, is_float};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ImplItemFn, Meta, Result, Token, Type, parse_quote};

/// As many as the runtime shows a map.
const MOST_ARGUMENTS: usize = 6;

/// `name: Type = value`, which the formula reads as a constant.
struct Given {
    name: Ident,
    ty: Type,
    value: Expr,
}

impl Parse for Given {
    fn parse(input: ParseStream) -> Result<Given> {
        let (name, _, ty, _, value): (_, Token![:], _, Token![=], _) =
            (input.parse()?, input.parse()?, input.parse()?, input.parse()?, input.parse()?);
        Ok(Given { name, ty, value })
    }
}

/// The items of the formula, and the closure that makes its map once the function has run.
pub fn expand(
    function: &ImplItemFn,
    mark: &Attribute,
    arguments: &[Argument],
    float: &Ident,
) -> Result<(TokenStream, Expr)> {
    if arguments.len() > MOST_ARGUMENTS || arguments.iter().any(|it| it.inputs.is_some()) {
        let problem = format!("a formula takes at most {MOST_ARGUMENTS} arguments, and no closure");
        return Err(Error::new_spanned(&function.sig.inputs, problem));
    }
    let is_pointwise = mark.path().is_ident("pointwise");
    let is_list = |it: &&Argument| it.ty.as_ref().is_some_and(|ty| !is_float(ty, float));
    if let Some(list) = arguments[1..].iter().find(is_list).filter(|_| is_pointwise) {
        let problem = "after its first argument, a pointwise formula takes only floats and constants";
        return Err(Error::new_spanned(&list.declaration, problem));
    }
    let mut given: Vec<Given> = match &mark.meta {
        Meta::List(list) => {
            list.parse_args_with(Punctuated::<_, Token![,]>::parse_terminated)?.into_iter().collect()
        }
        _ => Vec::new(),
    };
    let (number, receiver) = (quote!(__rt::libraries::Dual<S>), function.sig.receiver());
    let (mut declared, mut passed) = (Vec::new(), Vec::new());
    for (at, argument) in arguments.iter().enumerate().skip(receiver.iter().len()) {
        let name = &argument.name;
        match &argument.ty {
            None => {
                let syn::PatType { ty, .. } = syn::parse2(argument.declaration.clone())?;
                given.push(Given { name: syn::parse2(name.clone())?, ty: *ty, value: parse_quote!(#name) });
            }
            Some(ty) if is_float(ty, float) => {
                declared.push(quote!(#name: #number));
                passed.push(quote!(x[#at][0]));
            }
            Some(_) => {
                declared.push(quote!(#name: &[#number]));
                passed.push(quote!(x[#at]));
            }
        }
    }
    let (names, types, values) = (
        given.iter().map(|it| &it.name).collect::<Vec<_>>(),
        given.iter().map(|it| &it.ty).collect::<Vec<_>>(),
        given.iter().map(|it| &it.value),
    );
    let (name, block) = (format_ident!("{}_formula", function.sig.ident), &function.block);
    let (this, title) =
        (receiver.map_or_else(Default::default, |it| it.self_token), function.sig.ident.to_string());
    let head = quote!(fn compute(&#this, #(#declared,)* #(#names: #types,)* __out: &mut __rt::libraries::Results<'_, #number>));
    let items = quote! {
        #[allow(non_camel_case_types)]
        struct #name { #(#names: #types),* }

        #[allow(unused_imports, unused_variables, clippy::redundant_closure_call, clippy::too_many_arguments)]
        const _: () = {
            use __rt::libraries::{Number as _, Real as _};

            trait Compute<S> { #head; }

            impl<S: __rt::libraries::Real> Compute<S> for [#number] {
                #[cfg_attr(not(debug_assertions), inline(always))]
                #head {
                    let formula = __rt::libraries::maps::always_inlined(#[cfg_attr(not(debug_assertions), inline(always))] || #block);
                    __rt::libraries::Outputs::write(formula(), __out);
                }
            }

            impl __rt::libraries::Formula for #name {
                const NAME: &'static str = #title;

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn evaluate<S: __rt::libraries::Real>(
                    &self,
                    x: [&[#number]; #MOST_ARGUMENTS],
                    out: &mut __rt::libraries::Results<'_, #number>,
                ) {
                    Compute::compute(x[0], #(#passed,)* #(::core::clone::Clone::clone(&self.#names),)* out);
                }
            }
        };
    };
    let result = Ident::new("result", mark.path().span());
    let map = quote!(__rt::libraries::Traced(#name { #(#names: #values),* }));
    let map = if is_pointwise { quote!(__rt::libraries::maps::Pointwise(#map)) } else { map };
    Ok((items, parse_quote!(|#result| #map)))
}
