//! The sweep of a function of one float, which runs forward mode. Its pullback then holds one slope, and no tape.
//!
//! Only reverse mode can tell an input that is not reached from one whose slope is 0. So a slope that is 0 or not finite
//! is thrown away, and the function runs again with a tape.

use super::bounds;
use super::function::{Body, Function};
use super::names::{local, rt};
use super::sweep::{self, Sweep};
use crate::signature::{Form, Mode, Place};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{quote, quote_spanned};

const TAPED_ROLE: &str = "taped_sweep";

/// The position of the one float, if the function is of that kind.
fn input(function: &Function) -> Option<usize> {
    let (site, signature) = (function.site(), &function.signature);
    let mut varying = signature.parameters.iter().enumerate().filter(|(_, it)| it.mode != Mode::Constant);
    let (input, _) = varying.next().filter(|(_, it)| it.mode == Mode::Varying(Form::Local))?;
    let is_fit = varying.next().is_none()
        && !function.is_boxed
        && matches!(&function.body, Body::Compiled(it) if it.is_tuned())
        && site.called(site.function?).is_preaccumulated();
    is_fit.then_some(input)
}

/// Any other function gets the usual sweep alone.
pub fn expand(function: &Function, errors: &mut Vec<syn::Error>) -> TokenStream {
    let Some(input) = input(function) else { return sweep::expand(function, errors) };
    let (Function { attributes, visibility, .. }, taped) = (function, Sweep::new(function, errors));

    let (rt, names, generics) = (rt(), function.parameter_names(), function.generics());
    let [flags, unit, slope, value, pullback] =
        ["reread", "unit", "slope", "value", "pullback"].map(|it| local(it, 0));
    let directions = (0..names.len())
        .map(|at| if at == input { quote!(#rt::whole(&mut #unit)) } else { quote!(#rt::unlent()) });
    let (leading, rest) = names.split_at(usize::from(function.place() != Place::Free));
    let [tangent, fallback] = [&*function.level.next().tangent(), TAPED_ROLE].map(|it| function.item(it));
    let (turbofish, types) =
        (Vec::from_iter(bounds::arguments(&generics)), sweep::pullback_parameters(function));
    let handed: Vec<Ident> = (0..types.len()).map(|at| local("handed", at)).collect();
    let (slot, seed, count) = (&handed[names.len() + input], &handed[types.len() - 1], names.len());
    let body = quote_spanned!(Span::mixed_site()=> {
        let (mut #unit, mut #slope) = (#rt::Scalar::literal(1.0), #rt::nothing());
        let #value = Self::#tangent::<#(#turbofish),*>(#(#names,)* #(#directions,)* &mut #slope);
        let #pullback = (!#rt::Float::is_normal(#slope)).then(|| #rt::rarely(|| {
            #rt::boxed(Self::#fallback::<#(#turbofish),*>(#(#leading,)* #flags, #(#rest),*).1)
        }));
        (#value, move |#(#handed: #types),*| match #pullback {
            ::core::option::Option::None => #slot.add(#rt::times(#seed, #slope)),
            ::core::option::Option::Some(#pullback) => #pullback(#(#handed),*),
        })
    });
    let sweep = Sweep {
        receiver: function.receiver(&names).0,
        flags: quote!(#flags: [bool; #count],),
        declarations: function.declarations(&names),
        output: taped.output.clone(),
        body,
    };
    let (head, taped_head) = (sweep.head(function), taped.head_as(function, TAPED_ROLE));
    let (body, taped_body) = (&sweep.body, &taped.body);
    let fingerprint = sweep::fingerprint(function);
    quote! {
        #fingerprint
        #attributes #[doc(hidden)] #[inline] #visibility #head #body
        #attributes #[doc(hidden)] #[inline] #taped_head #taped_body
    }
}
