//! A function's second set of derivatives, by more parameters, for callers that differentiate its partial gradient.

use super::constant_marks::{hold_parameters, strip_marks};
use super::function::{Enclosure, Function, Source};
use super::{entry, names, sweep};
use crate::lower::IN_FULL;
use crate::signature::Place;
use crate::syntax::options::{Options, is_constant_mark};
use crate::types::Called;
use proc_macro2::TokenStream;
use syn::FnArg;

/// Marks the parameters that stay constant.
pub fn mark(sig: &mut syn::Signature, called: Called) {
    strip_marks(sig);
    hold_parameters(sig, called);
    for &at in called.site().plan.in_full.get(&called.id).into_iter().flatten() {
        if let Some(FnArg::Receiver(syn::Receiver { attrs, .. }) | FnArg::Typed(syn::PatType { attrs, .. })) =
            sig.inputs.get_mut(at)
        {
            attrs.retain(|it| !is_constant_mark(it));
        }
    }
}

/// The derivatives, if the crate's plan wants them of `partial`. `sig` and `body` are as the user wrote them.
pub fn expand(
    partial: &Function,
    sig: &syn::Signature,
    body: &syn::Block,
    errors: &mut Vec<syn::Error>,
) -> TokenStream {
    let site = partial.site();
    let Some(id) = site.function.filter(|id| site.plan.in_full.contains_key(id) && errors.is_empty()) else {
        return TokenStream::new();
    };
    let (mut sig, mut body, mut options) =
        (sig.clone(), body.clone(), Options::default().with(TokenStream::new(), errors));
    mark(&mut sig, site.called(id));
    options.order = partial.order;
    let enclosure = Enclosure {
        scope: crate::signature::Scope { site: site.clone(), ..partial.enclosure.scope.clone() },
        wanted: Some(["grad".to_owned()].into()),
        ..Enclosure::default()
    };
    let source = Source {
        attributes: &mut Vec::new(),
        visibility: &partial.visibility,
        sig: &mut sig,
        body: Some(&mut body),
    };
    let Some(mut function) = Function::new(source, &enclosure, &options, errors) else {
        return TokenStream::new();
    };
    function.attributes = partial.attributes.clone();
    match function.place() {
        Place::Free => function.prefix = IN_FULL,
        _ => function.name = names::sibling(&partial.name, IN_FULL.trim_end_matches('_')),
    }
    let items = TokenStream::from_iter([sweep::expand(&function, errors), entry::expand(&function, errors)]);
    super::hidden(items)
}
