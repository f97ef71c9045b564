//! `differentiable!` and `differentiate!`: derivatives of items that have no attribute.
//!
//! The line has no tokens but its own. It copies what the crate's plan has reached from the file, and hands each copy to a
//! hidden attribute, so that rustc evaluates its `cfg`s. That expands the copy as `#[grad]` would, and drops it.

mod closure;
mod derives;
mod equation;
mod lendings;
mod planner;
mod routes;
mod trait_impls;

pub use closure::differentiate;
pub use equation::{fixed_point, linear, minimum, root};

use super::from_file::options;
use super::{conditions, methods, names};
use crate::index::{FunctionId, ImplId, Owner, TypeId};
use crate::syntax::nesting;
use crate::types::{Derivative, Site};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Error, Item};

/// With the crate's plan.
pub fn planned(site: Site) -> Site {
    site.planned(planner::run)
}

pub fn derive(input: syn::DeriveInput) -> syn::Result<TokenStream> {
    let name = input.ident.to_string();
    let in_doctest = || {
        let mut sites = Site::doctests(&name);
        sites.next().filter(|_| sites.next().is_none())
    };
    let site = Site::around(input.ident.span()).or_else(in_doctest);
    derives::written(input, &site.map(planned).unwrap_or_default())
}

pub fn differentiable(input: TokenStream) -> TokenStream {
    let refuse = |problem: &str| Error::new(Span::call_site(), problem).into_compile_error();
    let site = match Site::around(Span::call_site()) {
        _ if !input.is_empty() => return refuse("`differentiable!` takes no arguments"),
        // An editor may not say which file it expands. rustc does.
        _ if Span::call_site().local_file().is_none() => return TokenStream::new(),
        Some(site)
            if site.index()[site.module()].offer.is_some() && site.index()[site.module()].name.is_some() =>
        {
            planned(site)
        }
        _ => {
            return refuse(
                "`differentiable!` reads the file that it stands in, so it must be written among the items of a module there\n\
                 help: in a doctest, a function or a macro, put `#[grad]` and `#[derive(Differentiable)]` on the items",
            );
        }
    };
    let (index, rt) = (site.index(), names::rt());
    let (mut copies, mut errors, mut warnings) = (Vec::new(), Vec::new(), TokenStream::new());
    for (&id, fault) in site.plan.types.iter().filter(|(id, _)| index[**id].module == site.module()) {
        errors.extend(fault.clone());
        copies.push((quote!(type), id.0, index[id].text.clone().unwrap_or_default()));
    }
    for (&id, reached) in site.plan.functions.iter().filter(|(id, _)| index[**id].module == site.module()) {
        // A trait's attribute reports those of its default methods.
        let is_ours = reached.is_required && !site.called(id).is_on_demand();
        errors.extend(reached.errors.iter().filter(|_| is_ours).cloned());
        let is_allowed = index[id].source.as_ref().is_some_and(|it| it.lead.contains("deprecated"));
        for problem in site.plan.warnings.get(&id).filter(|_| !is_allowed).into_iter().flatten() {
            warnings.extend(super::warnings::staircase(problem, Span::call_site()));
        }
        if site.called(id).marked_trait().is_none() {
            copies.push((quote!(fn), id.0, copy(&site, index[id].owner, &[id])));
        }
    }
    // The trait requires one of these for every impl, reached or not.
    for (id, block) in (0..)
        .map(ImplId)
        .zip(&index.impls)
        .filter(|(id, it)| it.module == site.module() && site.is_offered_impl(*id))
    {
        let reached: Vec<FunctionId> =
            block.functions.iter().copied().filter(|it| site.plan.functions.contains_key(it)).collect();
        copies.push((quote!(impl), id.0, copy(&site, Owner::Impl(id), &reached)));
    }
    let copy = |(kind, number, text): (TokenStream, usize, String)| {
        let item = super::editions::of_copy(text.parse().unwrap_or_default(), index);
        quote!(#[#rt::offered(#kind #number)] #item)
    };
    copies
        .into_iter()
        .map(copy)
        .chain(errors.iter().map(|problem| refuse(problem)))
        .chain([warnings])
        .collect()
}

/// The text of a free function, or of an impl with just these functions.
fn copy(site: &Site, owner: Owner, functions: &[FunctionId]) -> String {
    let sources = functions.iter().flat_map(|&it| &site.index()[it].source);
    let text: String = sources.map(|it| format!("{} {}\n", it.lead, it.text)).collect();
    match owner {
        Owner::Impl(id) => {
            format!("{} {text} }}", site.index()[id].header.trim_end().strip_suffix('}').unwrap_or_default())
        }
        _ => text,
    }
}

/// The hidden attribute. Its arguments are `type`, `fn` or `impl`, and the item's number in the index.
pub fn offered(arguments: TokenStream, tokens: TokenStream) -> TokenStream {
    let expansion = || {
        nesting::check(tokens.clone())?;
        let mut item: Item = syn::parse2(tokens.clone())?;
        let rt = names::rt();
        if let Some(versions) = conditions::split(&quote!(#rt::offered(#arguments)), &mut item) {
            return Ok(versions);
        }
        let read = |input: syn::parse::ParseStream| {
            Ok((
                input.call(<syn::Ident as syn::ext::IdentExt>::parse_any)?,
                input.parse::<syn::LitInt>()?.base10_parse()?,
            ))
        };
        let (kind, number): (syn::Ident, usize) = syn::parse::Parser::parse2(read, arguments.clone())?;
        let Some(site) = Site::around(Span::call_site()).map(planned) else { return Ok(TokenStream::new()) };
        match &*kind.to_string() {
            "type" => derives::expand(syn::parse2(item.into_token_stream())?, TypeId(number), &site),
            "fn" => Ok(functions(item, &site.at(FunctionId(number)))),
            _ => Ok(trait_impls::expand(item, ImplId(number), &site)),
        }
    };
    expansion().unwrap_or_else(Error::into_compile_error)
}

fn functions(mut item: Item, site: &Site) -> TokenStream {
    let Some(id) = site.function.filter(|&it| site.called(it).derivative() == Derivative::Offered) else {
        return TokenStream::new();
    };
    let (sig, visibility) = match &mut item {
        Item::Fn(it) => (&mut it.sig, &mut it.vis),
        Item::Impl(block) => {
            let Some(method) = methods::methods(&mut block.items).next() else { return TokenStream::new() };
            (&mut method.sig, &mut method.vis)
        }
        _ => return TokenStream::new(),
    };
    // Other crates are offered only what has the attribute.
    if let syn::Visibility::Public(_) = visibility {
        *visibility = syn::parse_quote!(pub(crate));
    }
    let (mut options, mut errors) = (options(sig, site, id), Vec::new());
    options.foreign = !site.called(id).is_ruled();
    let generated = super::expand(&mut item, &options, site, &mut errors);
    // The plan has reported them already, with their places.
    let errors =
        errors.iter().filter(|_| !options.is_faulty).map(|error| routes::in_function(error, site.called(id)));
    generated.into_iter().chain(errors.flat_map(Error::into_compile_error)).collect()
}
