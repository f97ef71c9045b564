//! Reads the methods of an `impl` block.

use super::function::{Enclosure, Function, Source};
use crate::signature::{Place, Scope};
use crate::syntax::options::Options;
use crate::types::Site;
use syn::{Error, ImplItem, ImplItemFn, ItemImpl};

pub fn enclosure(block: &ItemImpl, place: Place, site: &Site) -> Enclosure {
    let associated = block.items.iter().filter_map(|item| match item {
        ImplItem::Type(alias) if alias.generics.params.is_empty() => {
            Some((alias.ident.clone(), alias.ty.clone()))
        }
        _ => None,
    });
    Enclosure {
        scope: Scope {
            generics: block.generics.clone(),
            this: Some((*block.self_ty).clone()),
            place,
            site: site.clone(),
        },
        of_trait: block.trait_.as_ref().map(|(_, path, _)| path.clone()),
        associated: associated.collect(),
        ..Enclosure::default()
    }
}

pub fn methods(items: &mut [ImplItem]) -> impl Iterator<Item = &mut ImplItemFn> {
    items.iter_mut().filter_map(|item| if let ImplItem::Fn(method) = item { Some(method) } else { None })
}

/// The method's own options, and the function unless it gets no derivatives.
pub fn function<'a>(
    method: &mut ImplItemFn,
    enclosure: &'a Enclosure,
    outer: &Options,
    errors: &mut Vec<Error>,
) -> (Options, Option<Function<'a>>) {
    let options = if outer.is_offered { outer.clone() } else { outer.inside(&mut method.attrs, errors) };
    options.check_on_function(errors);
    let ImplItemFn { attrs, vis, sig, block, .. } = method;
    let source = Source { attributes: attrs, visibility: vis, sig, body: Some(block) };
    let function = Function::new(source, enclosure, &options, errors);
    (options, function)
}
