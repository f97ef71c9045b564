//! More sets of derivatives of one function, which the crate's plan asks for.
//!
//! One is *in full*: by more parameters, for callers that differentiate its partial gradient. The others take the sources of the
//! slices that its parameters borrow; see `lower/addresses/`.

use super::constant_marks::{hold_parameters, strip_marks};
use super::function::{Enclosure, Function, Source};
use super::{entry, names, sweep};
use crate::lower::IN_FULL;
use crate::signature::Place;
use crate::syntax::options::{Options, is_constant_mark};
use crate::types::Called;
use proc_macro2::TokenStream;
use syn::{Error, FnArg};

/// Marks the parameters that stay constant.
pub fn mark_in_full(sig: &mut syn::Signature, called: Called) {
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

/// `sig` and `body` are those of `original`, as the user wrote them.
pub fn expand(
    original: &Function,
    (sig, body): (&syn::Signature, &syn::Block),
    written: &Options,
    errors: &mut Vec<Error>,
) -> TokenStream {
    let (site, mut items) = (original.site(), TokenStream::new());
    let Some(called) = site.function.filter(|_| errors.is_empty()).map(|id| site.called(id)) else {
        return items;
    };
    let mut options = Options::default().with(TokenStream::new(), errors);
    options.order = original.order;
    if site.plan.in_full.contains_key(&called.id) {
        let mut sig = sig.clone();
        mark_in_full(&mut sig, called);
        let role = IN_FULL.trim_end_matches('_');
        items.extend(variant(original, (sig, body.clone()), &options, role, &["grad"], errors));
    }
    (options.optimize, options.tune, options.boxed) = (written.optimize, written.tune, written.boxed);
    (options.is_offered, options.check_finite) = (written.is_offered, written.check_finite);
    options.operation_places.clone_from(&written.operation_places);
    for lending in site.plan.lendings.get(&called.id).into_iter().flat_map(|it| &it.used) {
        let mut sig = sig.clone();
        hold_parameters(&mut sig, called);
        options.lending = lending.clone();
        items.extend(variant(original, (sig, body.clone()), &options, &lending.role(), &[], errors));
    }
    super::hidden(items)
}

/// Its items are named after `role`.
fn variant(
    original: &Function,
    (mut sig, mut body): (syn::Signature, syn::Block),
    options: &Options,
    role: &str,
    entry_points: &[&str],
    errors: &mut Vec<Error>,
) -> TokenStream {
    let enclosure = Enclosure {
        scope: crate::signature::Scope { site: original.site().clone(), ..original.enclosure.scope.clone() },
        wanted: Some(entry_points.iter().map(|it| (*it).to_owned()).collect()),
        ..Enclosure::default()
    };
    let source = Source {
        attributes: &mut Vec::new(),
        visibility: &original.visibility,
        sig: &mut sig,
        body: Some(&mut body),
    };
    let Some(mut function) = Function::new(source, &enclosure, options, errors) else {
        return TokenStream::new();
    };
    (function.attributes, function.fingerprint) = (original.attributes.clone(), None);
    match function.place() {
        Place::Free => function.prefix = format!("{role}_"),
        _ => function.name = names::sibling(&original.name, role),
    }
    TokenStream::from_iter([sweep::expand(&function, errors), entry::expand(&function, errors)])
}
