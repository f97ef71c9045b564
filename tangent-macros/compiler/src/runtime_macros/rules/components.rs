//! Rules of a varying operand and a constant one, which the runtime states once for any number of components.
//!
//! The input is the signature of `name`. `name_components` takes its arguments and the first one's tangents. It gives
//! the value, its tangents, and a pullback from the adjoints of the value's components to those of the operand's.

use super::{FIRST, FORMS, Form, Position, Rule, attributes};
use crate::syntax::written_types::result_of;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::parse::{ParseStream, Parser};
use syn::{Error, FnArg, Result};

mod keyword {
    syn::custom_keyword!(higher);
}

/// The first tangent function is not among them. It is called often enough to be written out. So is the first sweep, if
/// the input starts with `higher`.
pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let parse = |input: ParseStream| Ok((input.parse::<Option<keyword::higher>>()?, input.parse()?));
    let (higher, sig): (_, syn::Signature) = parse.parse2(input)?;
    let [FnArg::Typed(varying), FnArg::Typed(constant)] = sig.inputs.iter().collect::<Vec<_>>()[..] else {
        return Err(Error::new_spanned(&sig, "expected two arguments"));
    };
    let (ty, result) = (&varying.ty, result_of(&sig.output));
    let rule = Rule {
        name: sig.ident.to_string(),
        generics: sig.generics.clone(),
        arguments: sig.inputs.iter().map(ToTokens::to_token_stream).collect(),
        slots: vec![quote!(rt::Slot<'_, #ty::Adjoint>), quote!(rt::Slot<'_, rt::Ignored>)],
        seed: quote!(#result::Adjoint),
        result: result.into_token_stream(),
        ..Rule::default()
    };
    let (callee, arguments) = (format_ident!("{}_components", sig.ident), [&varying.pat, &constant.pat]);
    let definition = |&form: &Form| {
        let of = |operand| (0..form.components()).map(move |component| Position { operand, component });
        let (inputs, outputs) =
            (of(Some(0)).skip(1).map(Position::tangent), of(None).skip(1).map(Position::tangent));
        let (seeds, adjoints) = (of(None).skip(1).map(Position::adjoint), of(Some(0)).map(Position::adjoint));
        let forward = quote! {
            let (value, mut tangents, pull) = #callee(#(#arguments,)* rt::vec![#(#inputs.value()),*]);
            #(#outputs.set(tangents.remove(0));)*
        };
        let backward = quote! {
            let mut adjoints = pull(rt::vec![seed, #(#seeds.taken()),*]);
            #(#adjoints.add(adjoints.remove(0));)*
        };
        let captured = sig.generics.type_params().map(|param| &param.ident);
        let (attributes, head) = (attributes(), rule.head(form, Some(quote!(#(#captured),*))));
        let body = rule.body(form, forward, backward, false);
        quote!(#attributes pub #head #body)
    };
    Ok(higher.is_none().then_some(&FIRST).into_iter().chain(&FORMS[1..]).map(definition).collect())
}
