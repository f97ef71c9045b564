//! `#[grad]` on an inline `mod`.

use super::std_impls::StdTrait;
use crate::syntax::options::Options;
use crate::syntax::written_types::{last_segment, mentions};
use crate::types::Site;
use proc_macro2::TokenStream;
use syn::{Error, Item, ItemMod, parse_quote};

pub fn expand(module: &mut ItemMod, options: &Options, site: &Site, errors: &mut Vec<Error>) -> TokenStream {
    match &mut module.content {
        Some((_, items)) => cover(items, options, site, &mut Vec::new(), errors),
        None => errors.push(Error::new(
            module.ident.span(),
            "`#[grad]` needs the module's items inline; put it on each item in the module's file",
        )),
    }
    TokenStream::new()
}

/// `traits` gathers the names of those that this attribute has covered.
fn cover(
    items: &mut Vec<Item>,
    outer: &Options,
    site: &Site,
    traits: &mut Vec<String>,
    errors: &mut Vec<Error>,
) {
    let marks = |function: &syn::ItemFn| function.attrs.iter().find_map(super::custom::marked);
    let ruled: Vec<syn::Ident> = items
        .iter()
        .filter_map(|item| if let Item::Fn(function) = item { marks(function)? } else { None })
        .collect();
    let mut options = Vec::new();
    for item in items.iter_mut() {
        options.push(match item {
            // A template, or a function that gets its derivative from one.
            Item::Fn(function) if marks(function).is_some() || ruled.contains(&function.sig.ident) => {
                let own = outer.inside(&mut function.attrs, errors);
                Some(own).filter(|own| own.is_direct && !own.skip)
            }
            Item::Fn(syn::ItemFn { attrs, .. })
            | Item::Impl(syn::ItemImpl { attrs, .. })
            | Item::Mod(ItemMod { attrs, content: Some(_), .. }) => Some(outer.inside(attrs, errors)),
            Item::Trait(definition) => {
                let own = outer.inside(&mut definition.attrs, errors);
                traits.extend((!own.skip).then(|| definition.ident.to_string()));
                Some(own)
            }
            // The inner attributes that it served are gone.
            Item::Use(import) if mentions(&import.tree, "grad") => {
                import.attrs.push(parse_quote!(#[allow(unused_imports)]));
                None
            }
            _ => None,
        });
    }

    let mut generated = TokenStream::new();
    for (item, options) in items.iter_mut().zip(options) {
        let Some(mut options) = options else { continue };
        if let Item::Impl(syn::ItemImpl { trait_: Some((_, path, _)), .. }) = item {
            // A trait from elsewhere may have no siblings. If it has, rustc asks for `#[grad]` on the impl.
            let is_known = StdTrait::of(path).is_some() || traits.contains(&last_segment(path).0);
            options.skip |= !is_known && !options.is_direct;
        }
        if let Item::Mod(ItemMod { content: Some((_, inner)), .. }) = item {
            cover(inner, &options, site, traits, errors);
            options.check_target(item, errors);
        } else {
            generated.extend(super::expand(item, &options, site, errors));
        }
    }
    items.push(Item::Verbatim(generated));
}
