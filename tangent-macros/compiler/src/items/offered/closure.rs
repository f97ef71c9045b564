//! `differentiate!`: a struct that holds what a closure captures, with the closure as its method.

use crate::index::Position;
use crate::items::function::{Enclosure, Function, Source};
use crate::items::{bounds, entry, inherited, methods, normalize, sweep};
use crate::signature::Place;
use crate::syntax::nesting;
use crate::syntax::options::Options;
use crate::syntax::tokens::fingerprint;
use crate::types::{Called, Capture, Closure, Lifted, Site, order_of_entry_point};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use std::collections::BTreeSet;
use syn::{Error, Result, parse_quote};

/// The struct, its impl with the method `closure`, and a value of it.
struct Parts {
    definition: TokenStream,
    block: syn::ItemImpl,
    value: TokenStream,
}

pub fn differentiate(input: TokenStream) -> TokenStream {
    let expansion = || {
        nesting::check(input.clone())?;
        let usage = "`differentiate!` takes a closure, as in `differentiate!(|x: &[f64]| loss(x, &data))`";
        let closure: syn::ExprClosure =
            syn::parse2(input.clone()).map_err(|error| Error::new(error.span(), usage))?;
        let Some((site, holder, at)) = find("differentiate", &input) else {
            return not_found(
                "`differentiate!` reads the function that it stands in, so it must be written there, and not by a macro\n\
                 help: make the closure a `#[grad]` function",
            );
        };
        expand(closure, super::planned(site).called(holder), at)
    };
    expansion().unwrap_or_else(Error::into_compile_error)
}

pub(super) fn not_found(problem: &str) -> Result<TokenStream> {
    match Span::call_site().local_file() {
        // An editor may not say which file it expands. rustc does.
        None => Ok(quote!(::core::unreachable!())),
        Some(_) => Err(Error::new(Span::call_site(), problem)),
    }
}

/// The function that holds the macro being expanded, and the macro's number there.
pub(super) fn find(name: &str, input: &TokenStream) -> Option<(Site, crate::index::FunctionId, usize)> {
    let (span, wanted) = (Span::call_site(), fingerprint(input.clone()));
    let search = |site: &Site, is_doctest: bool| {
        let is_it = |holder: Called, closure: &Closure| {
            let Some(Position { file, line, column }) = holder.source.as_ref().map(|it| it.start) else {
                return false;
            };
            let bang = (
                line + closure.position.line - 1,
                closure.position.column + if closure.position.line == 1 { column } else { 0 },
            );
            let is_here = file == site.index()[site.module()].file
                && ((span.start().line, span.start().column)..(span.end().line, span.end().column))
                    .contains(&bang);
            if is_doctest { closure.fingerprint == wanted } else { is_here }
        };
        let holders = site.index().function_ids().map(|id| site.called(id));
        holders.filter(Called::may_lift_closure).find_map(|holder| {
            // Those inside it come later in the text.
            let closures = holder.findings().closures.iter().enumerate().filter(|it| is_it(holder, it.1));
            Some((site.clone(), holder.id, closures.min_by_key(|it| it.1.position)?.0))
        })
    };
    Site::around(span)
        .and_then(|site| search(&site, false))
        .or_else(|| Site::doctests(name).find_map(|site| search(&site, true)))
}

/// The highest derivative that the function around a closure may ask of it.
fn order(holder: Called) -> usize {
    words(holder).map(order_of_entry_point).max().unwrap_or(1)
}

fn words(holder: Called<'_>) -> impl Iterator<Item = &str> {
    holder.entry().source.iter().flat_map(|it| it.text.split(|c: char| !c.is_alphanumeric() && c != '_'))
}

/// The value has a type without a name, so only that function can call its methods.
fn wanted(holder: Called) -> BTreeSet<String> {
    words(holder).map(str::to_owned).collect()
}

fn enclosure(block: &syn::ItemImpl, holder: Called, at: usize) -> Enclosure {
    let site = holder.site().in_module(holder.findings().closures[at].module).inside(&block.generics, None);
    Enclosure {
        is_closure: true,
        wanted: Some(wanted(holder)),
        ..methods::enclosure(block, Place::Inherent, &site)
    }
}

pub fn for_planning(holder: Called, at: usize) -> Option<(syn::ItemFn, Enclosure, usize)> {
    let closure = syn::parse_str(&holder.findings().closures[at].text).ok()?;
    let Parts { block, .. } = parts(closure, holder, at).ok()?;
    Some((
        syn::parse2(block.items.first()?.to_token_stream()).ok()?,
        enclosure(&block, holder, at),
        holder.findings().closures[at].equation.map_or_else(|| order(holder), |it| it.order()),
    ))
}

fn expand(closure: syn::ExprClosure, holder: Called, at: usize) -> Result<TokenStream> {
    let Parts { definition, mut block, value } = parts(closure, holder, at)?;
    let (enclosure, mut errors) = (enclosure(&block, holder, at), Vec::new());
    let mut options = Options::default().with(TokenStream::new(), &mut errors);
    options.order = order(holder);
    let mut derivatives = TokenStream::new();
    for syn::ImplItemFn { attrs, vis, sig, block, .. } in methods::methods(&mut block.items) {
        let source = Source { attributes: attrs, visibility: vis, sig, body: Some(block) };
        if let Some(function) = Function::new(source, &enclosure, &options, &mut errors) {
            derivatives
                .extend([sweep::expand(&function, &mut errors), entry::expand(&function, &mut errors)]);
        }
    }
    block.items.push(syn::ImplItem::Verbatim(derivatives));
    let (attributes, errors) = (inherited(&[]), errors.iter().map(Error::to_compile_error));
    Ok(quote!({ #(#errors)* #attributes #definition #attributes #block #value }))
}

fn parts(closure: syn::ExprClosure, holder: Called, at: usize) -> Result<Parts> {
    let is_moved = closure.capture.is_some();
    let Lifted { mut generics, captures, inputs, result, body } =
        holder.site().lifted(closure, &holder.findings().closures[at])?;
    let arguments: Vec<Ident> = bounds::arguments(&generics).cloned().collect();
    let parameters: Vec<Ident> = generics.type_params().map(|it| it.ident.clone()).collect();
    generics.params.insert(0, parse_quote!('__captured));
    let (mut fields, mut values, mut reads) = (Vec::new(), Vec::new(), Vec::new());
    for (at, Capture { written, name, ty, is_copied }) in captures.iter().enumerate() {
        // As in a closure, a variable that is not moved stays borrowed, and so cannot change.
        let (field, is_stored) = (format_ident!("captured{at}"), *is_copied && is_moved);
        let (borrow, star) = ((!is_stored).then(|| quote!(&)), (*is_copied && !is_stored).then(|| quote!(*)));
        let stored = if star.is_some() { parse_quote!(&#ty) } else { ty.clone() };
        let stored = normalize::with_lifetimes(&stored, |_| parse_quote!('__captured));
        fields.push(quote!(#field: #stored));
        values.push(quote!(#field: #borrow #written));
        reads.push(quote!(let #name: #ty = #star self.#field;));
    }
    let (declared, _, where_clause) = generics.split_for_impl();
    Ok(Parts {
        definition: quote! {
            #[derive(Clone, Copy)]
            struct Differentiated #declared #where_clause {
                #(#fields,)*
                marker: ::core::marker::PhantomData<(&'__captured (), fn(#(&#parameters),*))>,
            }
        },
        block: parse_quote! {
            impl #declared Differentiated<'__captured, #(#arguments),*> #where_clause {
                fn closure(#[constant] &self, #(#inputs),*) -> #result {
                    #(#reads)*
                    #body
                }
            }
        },
        value: quote!(Differentiated::<#(#arguments),*> { #(#values,)* marker: ::core::marker::PhantomData }),
    })
}
