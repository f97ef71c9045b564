//! `f::tried`, by which the trial of a shortcut calls a helper. It gives `None` where `f` might do harm.

use super::function::{Body, Enclosure, Function};
use super::{bounds, inherited, names, normalize};
use crate::syntax::written_types::{as_ident, bare, can_be_tried, mentions, result_of};
use crate::types::Called;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{FnArg, parse_quote};

/// In statements. A longer function that its own crate does not call is taken for an objective, and not a helper.
const MAX_UNCALLED: usize = 50;

const SYMBOLS: [(&str, char); 6] =
    [("add", '+'), ("sub", '-'), ("mul", '*'), ("div", '/'), ("rem", '%'), ("neg", '-')];

/// The names of the parameters, and the body.
fn version(function: &Function, errors: &mut Vec<syn::Error>) -> Option<(Vec<Ident>, TokenStream)> {
    let parameters: Vec<_> =
        (0..function.signature.parameters.len()).map(|at| names::local("argument", at)).collect();
    let is_wanted = !function.is_converted
        && !crate::syntax::written_types::shows_lifetime(&function.result())
        && function.extras.is_none()
        && function.sig.receiver().is_none_or(|it| it.colon_token.is_none());
    let body = function.compiled(errors, |compiled| is_wanted.then(|| compiled.trial(&parameters))?);
    let (body, guard) = (body??, function.guards.pass(false, &parameters));
    Some((parameters, quote!(#guard #body)))
}

/// For an operator whose trait has the type arguments `right`, the runtime's trait and the items of its impl.
pub fn of_operator(
    function: &Function,
    right: &[&syn::Type],
    errors: &mut Vec<syn::Error>,
) -> Option<(TokenStream, TokenStream)> {
    let (_, symbol) = SYMBOLS.iter().find(|(name, _)| function.sig.ident == name)?;
    let (receiver, (parameters, body)) = (function.sig.receiver()?.self_token, version(function, errors)?);
    let (rt, imports, result, this) = (names::rt(), names::imports(), function.result(), &parameters[0]);
    let (right, declaration) = match &function.declarations(&parameters)[..] {
        [declaration] => (quote!(#(#right)*), declaration.clone()),
        _ => (quote!(()), quote!((): ())),
    };
    let items = quote! {
        type Output = #result;

        #[inline]
        fn tried_operator(
            #receiver,
            #declaration,
            __trial: &mut #rt::shortcuts::Trial,
        ) -> ::core::option::Option<#result> {
            #imports
            let #this = #receiver;
            __trial.call(|__trial| { #body })
        }
    };
    Some((quote!(#rt::shortcuts::TriedOperator<#symbol, #right>), items))
}

/// The signature and the body of a trait's member for trials, in the trait or in an impl. Without a body, it gives `None`.
///
/// It takes the trial by value, since a reference would change what the result's elided lifetimes mean.
pub fn of_trait(
    (attributes, written): (&[syn::Attribute], &syn::Signature),
    called: Option<Called>,
    enclosure: &Enclosure,
    function: Option<&Function>,
    errors: &mut Vec<syn::Error>,
) -> Option<syn::TraitItemFn> {
    if !can_be_tried(written) || called.is_some_and(|it| it.declaration().is_some() && !it.has_tried_member())
    {
        return None;
    }
    let (rt, imports, mut sig) = (names::rt(), names::imports(), written.clone());
    normalize::spell_out_associated(&mut sig, enclosure);
    let parameters: Vec<_> = (0..sig.inputs.len()).map(|at| names::local("argument", at)).collect();
    let mut rename = TokenStream::new();
    for (input, name) in sig.inputs.iter_mut().zip(&parameters) {
        match input {
            FnArg::Receiver(it) => {
                let this = it.self_token;
                rename = quote!(let #name = #this;);
            }
            FnArg::Typed(it) => (it.attrs, *it.pat) = (Vec::new(), parse_quote!(#name)),
        }
    }
    let result = result_of(&sig.output);
    let is_this = |ty: &syn::Type| as_ident(ty).is_some_and(|it| it == "Self");
    let needs_size = is_this(&result)
        || matches!(bare(&result), syn::Type::Tuple(it) if it.elems.iter().any(is_this))
        || sig.inputs.iter().any(|it| {
            is_this(match it {
                FnArg::Receiver(it) => &it.ty,
                FnArg::Typed(it) => &it.ty,
            })
        });
    let sized = needs_size && enclosure.scope.place == crate::signature::Place::Trait;
    bounds::add(&mut sig.generics, sized.then(|| parse_quote!(Self: ::core::marker::Sized)));
    // A caller may have only constants of a type, and so none of the other bounds that derivatives need.
    let floats = function.iter().flat_map(|it| &it.bounds).filter(|it| mentions(&it.predicate, "Scalar"));
    bounds::add(&mut sig.generics, floats.map(|it| it.predicate.clone()));
    let is_wanted = called.is_some_and(|it| it.may_be_tried() || it.site().index().is_library);
    let is_as_written = |it: &&Function| {
        it.sig.generics.params.len() == written.generics.params.len()
            && it.signature.parameters.iter().all(|it| it.callable.is_none())
            && (called.is_some_and(|it| it.may_be_tried()) || is_short(it))
    };
    let plain = || {
        let (path, name, generics) =
            (&enclosure.of_trait, &written.ident, bounds::arguments(&written.generics));
        called?.is_harmless().then(|| {
            quote!(::core::option::Option::Some(<Self as #path>::#name::<#(#generics),*>(#(#parameters),*)))
        })
    };
    let body = is_wanted.then(|| {
        function.filter(is_as_written).and_then(|it| version(it, errors)).map(|it| it.1).or_else(plain)
    });
    let default =
        body.flatten().map(|body| parse_quote!({ #imports #rename __trial.lent(|__trial| { #body }) }));
    sig.ident = crate::autodiff::shortcuts::tried_member(&written.ident);
    sig.inputs.push(parse_quote!(__trial: #rt::shortcuts::Trial));
    sig.output = parse_quote!(-> ::core::option::Option<(#result, #rt::shortcuts::Trial)>);
    let attributes = inherited(attributes);
    Some(syn::TraitItemFn { default, ..parse_quote!(#attributes #[doc(hidden)] #[inline] #sig;) })
}

/// Gives such a member a body.
pub fn or_untried(mut member: syn::TraitItemFn) -> syn::TraitItemFn {
    member.default.get_or_insert(parse_quote!({ ::core::option::Option::None }));
    syn::TraitItemFn { semi_token: None, ..member }
}

fn is_short(function: &Function) -> bool {
    matches!(&function.body, Body::Compiled(it) if it.statement_count() <= MAX_UNCALLED)
}

pub fn expand(function: &Function, errors: &mut Vec<syn::Error>) -> TokenStream {
    let is_exported = !matches!(function.visibility, syn::Visibility::Inherited);
    let is_wanted = is_exported && is_short(function) || function.site().has_differentiated_caller();
    let Some((parameters, body)) =
        (is_wanted && function.enclosure.of_trait.is_none()).then(|| version(function, errors)).flatten()
    else {
        return TokenStream::new();
    };
    let (rt, imports, visibility) = (names::rt(), names::imports(), &function.visibility);
    let (generics, declarations, result) =
        (function.generics(), function.declarations(&parameters), function.result());
    let (name, attributes) = (function.item(crate::autodiff::shortcuts::TRIAL_ROLE), &function.attributes);
    // A trial only ever lends the receiver.
    let (receiver, rename) = function.sig.receiver().map_or_else(
        Default::default,
        |syn::Receiver { reference, self_token, .. }| {
            let (this, lifetime) =
                (&parameters[0], reference.as_ref().and_then(|(_, lifetime)| lifetime.as_ref()));
            let value = if reference.is_some() {
                quote!(#self_token)
            } else {
                quote!((&&&&rt::shortcuts::Look(#self_token)).plain_copy_()?)
            };
            (quote!(&#lifetime #self_token,), quote!(let #this = #value;))
        },
    );
    let where_clause = &generics.where_clause;
    quote! {
        #attributes
        #[doc(hidden)]
        #[inline]
        #visibility fn #name #generics(
            #receiver
            #(#declarations,)*
            __trial: &mut #rt::shortcuts::Trial,
        ) -> ::core::option::Option<#result> #where_clause {
            #imports
            #rename
            __trial.call(|__trial| { #body })
        }
    }
}
