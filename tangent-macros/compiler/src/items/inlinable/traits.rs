//! The methods of traits whose bodies can take the place of a call.
//!
//! A trait with a constant could be no object, so each method's fingerprint stands beside the block.

use super::portable::IMPORTED;
use crate::index::{Definition, Fit, FunctionId, Head, Impl, Namespace, Owner, TraitId, Type};
use crate::syntax::tokens::{fingerprint, is_among};
use crate::types::{Called, Instance, Site};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::visit_mut::{self, VisitMut};

/// The methods that a struct may have from std, by a derive or a blanket impl.
const OF_STD: &str = "as_mut as_ref clamp clone cmp default eq fmt from ge gt hash into le lt max min ne partial_cmp to_owned \
    to_string try_from try_into";

/// The crate's trait that declares a function, or that its impl is of.
pub fn trait_of(called: Called) -> Option<TraitId> {
    match (called.owner, called.site().index().impl_of(called.id).and_then(|it| it.of.as_ref())) {
        (Owner::Trait(id), _) | (_, Some(&Type { head: Head::Trait(id), .. })) => Some(id),
        _ => None,
    }
}

/// Whether a function has such a fingerprint, if it has an attribute. That must be able to tell it from its namesakes.
pub fn has_fingerprint(called: Called) -> bool {
    let (site, text) = (called.site(), called.source.as_ref().map(|it| &it.text));
    let is_twin =
        |id: FunctionId| id != called.id && site.index()[id].source.as_ref().map(|it| &it.text) == text;
    (trait_of(called).is_some() || called.std_trait().is_some_and(|it| is_among(it, "From Product Sum")))
        && !called.is_made_by_macro
        && !site.index().namesakes(&called.name).any(is_twin)
}

fn name(id: FunctionId) -> Ident {
    format_ident!("__FINGERPRINT_{}", id.0)
}

/// The constant for one method, as it is written.
pub fn declaration(site: &Site, sig: &syn::Signature, body: &syn::Block) -> Option<TokenStream> {
    let called =
        site.function.map(|it| site.called(it)).filter(|&it| it.marking.is_some() && has_fingerprint(it))?;
    let (name, value) = (name(called.id), fingerprint(quote!(#sig #body)));
    Some(
        quote!(#[doc(hidden)] #[allow(dead_code, clippy::all, clippy::pedantic, clippy::nursery)] pub(crate) const #name: u64 = #value;),
    )
}

/// The path by which `caller` finds it.
pub fn constant(called: Called, caller: &Site) -> Option<TokenStream> {
    let (index, name) = (caller.index(), name(called.id));
    if called.module == caller.module() {
        return Some(quote!(#name));
    }
    let module: TokenStream = index.path_to(called.module, caller.module())?.parse().ok()?;
    index[called.module].name.is_some().then(|| quote!(#module::#name))
}

/// Whether the caller has one of the crate's traits in scope.
pub fn is_in_scope(id: TraitId, caller: &Site) -> bool {
    let found = caller.index().resolve(caller.module(), &[caller.index()[id].name.clone()], Namespace::Types);
    found.is_some_and(|it| it.definition == Definition::Trait(id) && it.is_certain)
}

/// Whether each method that a generic helper calls through a trait is the only one of its name for `ty`. Generic code does not
/// see the others.
pub fn is_as_its_bounds_say(called: Called, ty: &Type) -> bool {
    let site = called.site();
    let index = site.index();
    let is_for_it = |id: FunctionId| {
        index.impl_of(id).is_some_and(|it| it.this.peeled().fit(ty, &mut Default::default()) != Fit::No)
    };
    let is_alone = |method: Called| {
        let is_rival = |id: FunctionId| {
            let other = site.called(id);
            trait_of(other) != trait_of(method)
                && (is_for_it(id)
                    || matches!(other.owner, Owner::Trait(_)) && other.module != crate::index::ModuleId::STD)
        };
        !is_among(&method.name, OF_STD)
            && !is_among(&method.name, IMPORTED)
            && !index.namesakes(&method.name).any(is_rival)
    };
    let methods =
        called.findings().calls.iter().map(|&it| site.called(it)).filter(|&it| trait_of(it).is_some());
    let hides_std = |name: &str| {
        index.namesakes(name).any(|it| is_for_it(it) && index.impl_of(it).is_some_and(|it| it.of.is_none()))
    };
    let has_word = |name: &str| called.source.as_ref().is_some_and(|it| it.text.contains(name));
    methods.into_iter().all(is_alone)
        && !called.findings().calls_unknown
        && !OF_STD
            .split_whitespace()
            .chain(IMPORTED.split_whitespace())
            .any(|it| hides_std(it) && has_word(it))
        && index.modules.iter().all(|it| !it.is_open)
}

/// Whether no other impl of `From` for the same type takes what the passes would take for the same argument.
pub fn is_only_conversion(called: Called, caller: &Site) -> bool {
    let (index, types) = (caller.index(), caller.coarsening(&[]));
    let source = |block: &Impl| block.of.as_ref().map(|it| types.of(it.argument(0).peeled()));
    index.impl_of(called.id).is_some_and(|own| {
        let others = index.impls_for("From", &own.this).into_iter().map(|it| &index[it.0]);
        others.filter(|it| it.module != crate::index::ModuleId::STD && source(it) == source(own)).count() == 1
    })
}

/// Whether `this` surely takes a trait's default body.
pub fn takes_default(called: Called, this: &Type) -> bool {
    let (site, Owner::Trait(id)) = (called.site(), called.owner) else { return false };
    let impls = site.index().impls_for(&site.index()[id].name, this);
    matches!(impls[..], [(only, _, Fit::Yes)] if !site.index()[only].header.contains('!') && !site.index()[only].header.contains("cfg"))
        && site.index().implementations(called.id, this) == [called.id]
}

/// Spells out each `Self::Name` that the method's impl defines. `None` if another is left.
pub fn without_associated_types(
    mut item: syn::ItemFn,
    called: Called,
    instance: &Instance,
) -> Option<syn::ItemFn> {
    struct Spell<'a>(Called<'a>, &'a Instance);

    impl VisitMut for Spell<'_> {
        fn visit_type_mut(&mut self, ty: &mut syn::Type) {
            let (site, Spell(called, instance)) = (self.0.site(), &*self);
            if let syn::Type::Path(syn::TypePath { qself: None, path }) = ty
                && let [this, name] = &crate::index::names_of(path)[..]
                && this == "Self"
                && let Some(meant) = site.index().impl_of(called.id).and_then(|it| it.associated.get(name))
                && let Some(spelled) = site.as_syntax(&meant.substituted(&instance.0))
            {
                let span = path.segments[0].ident.span();
                *ty = syn::Type::Verbatim(crate::syntax::tokens::respanned(quote!(#spelled), span));
            } else {
                visit_mut::visit_type_mut(self, ty);
            }
        }
    }

    Spell(called, instance).visit_item_fn_mut(&mut item);
    let tokens = quote!(#item);
    let is_left = tokens
        .to_string()
        .replace(' ', "")
        .split("Self::")
        .skip(1)
        .any(|it| it.starts_with(char::is_uppercase));
    syn::parse2(tokens).ok().filter(|_| !is_left)
}
