//! Spells out what a signature leaves implicit, so that it means the same in a generated item.

use super::enclosure::Enclosure;
use super::names;
use super::result_conversion::{self, Conversion};
use crate::signature::Place;
use crate::syntax::written_types::{as_ident, bare, mentions};
use crate::types::Site;
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Ident, Lifetime, PathArguments, Type, parse_quote};

/// All of that, and the conversion of a result that no derivative could pass through.
pub fn run(
    sig: &mut syn::Signature,
    mut body: Option<&mut syn::Block>,
    enclosure: &Enclosure,
    site: &Site,
) -> Conversion {
    let function = site
        .function
        .filter(|_| !enclosure.is_closure)
        .map(|it| site.called(it))
        .filter(|it| sig.ident == it.name);
    function.into_iter().for_each(|it| super::converted::take_targets(sig, body.as_deref_mut(), it));
    name_impl_traits(sig);
    show_view_lifetimes(sig);
    show_own_lifetimes(sig, &enclosure.scope.site);
    if !enclosure.associated.is_empty() {
        spell_out_associated(sig, enclosure);
        body.iter_mut().for_each(|body| AssociatedTypes(&enclosure.associated).visit_block_mut(body));
    }
    match enclosure.scope.place {
        _ if function.is_some_and(|it| it.returns_closure()) => result_conversion::uncurry(sig, body),
        Place::Free | Place::Inherent
            if function.is_some_and(|it| it.gives_sealed()) && mentions(&sig.output, "impl") =>
        {
            result_conversion::box_closures(sig)
        }
        Place::Free | Place::Inherent => result_conversion::run(sig, body, enclosure.scope.this.as_ref()),
        _ => Conversion::Unchanged,
    }
}

pub fn spell_out_associated(sig: &mut syn::Signature, enclosure: &Enclosure) {
    AssociatedTypes(&enclosure.associated).visit_signature_mut(sig);
}

/// Turns each `impl Trait` argument into a type parameter, since `use<..>` has to name it.
fn name_impl_traits(sig: &mut syn::Signature) {
    struct Name(Vec<syn::GenericParam>);

    impl VisitMut for Name {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            visit_mut::visit_type_mut(self, ty);
            if let Type::ImplTrait(object) = ty {
                let (name, bounds) = (names::type_parameter(self.0.len(), object.span()), &object.bounds);
                self.0.push(parse_quote!(#name: #bounds));
                *ty = parse_quote!(#name);
            }
        }
    }

    let mut named = Name(Vec::new());
    sig.inputs.iter_mut().for_each(|input| named.visit_fn_arg_mut(input));
    sig.generics.params.extend(named.0);
}

/// Replaces `Self::Output` and the like with what an impl defines them as.
struct AssociatedTypes<'a>(&'a [(Ident, Type)]);

impl AssociatedTypes<'_> {
    fn definition(&self, path: &syn::Path) -> Option<&Type> {
        let name = &path.segments.get(1).filter(|_| path.segments[0].ident == "Self")?.ident;
        self.0.iter().find(|(known, _)| known == name).map(|(_, definition)| definition)
    }
}

impl VisitMut for AssociatedTypes<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::Path(syn::TypePath { qself: None, path })
                if path.segments.len() == 2
                    && let Some(definition) = self.definition(path) =>
            {
                *ty = definition.clone();
            }
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }

    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        let Some(Type::Path(syn::TypePath { qself: None, path: definition })) =
            self.definition(path).map(bare)
        else {
            return;
        };
        let mut spelled = definition.clone();
        for segment in &mut spelled.segments {
            if let PathArguments::AngleBracketed(list) = &mut segment.arguments {
                list.colon2_token = Some(Default::default());
            }
        }
        spelled.segments.extend(path.segments.iter().skip(2).cloned());
        *path = spelled;
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

/// `ty` with `this` for `Self`, which would otherwise bring the impl's lifetimes along unseen.
pub fn spell_out_self(ty: &Type, this: Option<&Type>) -> Type {
    struct Replace<'a>(&'a Type);

    impl VisitMut for Replace<'_> {
        fn visit_type_mut(&mut self, ty: &mut Type) {
            if as_ident(ty).is_some_and(|name| name == "Self") {
                let this = self.0;
                *ty = if matches!(this, Type::TraitObject(_)) { parse_quote!((#this)) } else { this.clone() };
            } else {
                visit_mut::visit_type_mut(self, ty);
            }
        }
    }

    let mut ty = ty.clone();
    if let Some(this) = this {
        Replace(this).visit_type_mut(&mut ty);
    }
    ty
}

/// Applies `rename` to every lifetime in `ty` but `'static`. An elided one is passed as `'_`.
pub fn with_lifetimes(ty: &Type, rename: impl FnMut(&Lifetime) -> Lifetime) -> Type {
    struct Rename<F>(F);

    impl<F: FnMut(&Lifetime) -> Lifetime> VisitMut for Rename<F> {
        fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
            if lifetime.ident != "static" {
                *lifetime = self.0(lifetime);
            }
        }

        fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
            reference.lifetime.get_or_insert_with(|| parse_quote!('_));
            visit_mut::visit_type_reference_mut(self, reference);
        }

        // The lifetimes in a function's type are its own.
        fn visit_type_bare_fn_mut(&mut self, _: &mut syn::TypeBareFn) {}
        fn visit_parenthesized_generic_arguments_mut(&mut self, _: &mut syn::ParenthesizedGenericArguments) {}
    }

    let mut ty = ty.clone();
    Rename(rename).visit_type_mut(&mut ty);
    ty
}

/// Writes `'_` into the libraries' views, whose lifetime users leave out and a bound cannot.
fn show_view_lifetimes(sig: &mut syn::Signature) {
    struct Views;

    impl VisitMut for Views {
        fn visit_path_segment_mut(&mut self, segment: &mut syn::PathSegment) {
            syn::visit_mut::visit_path_segment_mut(self, segment);
            let name = segment.ident.to_string();
            let is_view = ["ArrayView", "CowArray", "MatrixView", "VectorView"]
                .iter()
                .any(|view| name.trim_start_matches(['D', 'S']).starts_with(view));
            if let syn::PathArguments::AngleBracketed(list) = &mut segment.arguments
                && is_view
                && !matches!(list.args.first(), Some(syn::GenericArgument::Lifetime(_)))
            {
                list.args.insert(0, syn::parse_quote!('_));
            }
        }
    }

    if cfg!(feature = "libraries") {
        Views.visit_signature_mut(sig);
    }
}

/// Turns `View` into `View<'_>`, for the crate's types that take a lifetime.
fn show_own_lifetimes(sig: &mut syn::Signature, site: &Site) {
    struct Show<'a>(&'a Site);

    impl VisitMut for Show<'_> {
        fn visit_type_path_mut(&mut self, ty: &mut syn::TypePath) {
            visit_mut::visit_type_path_mut(self, ty);
            let count = self.0.own_type(&ty.path).map_or(0, |id| self.0.index()[id].lifetimes);
            let Some(syn::PathSegment { arguments, .. }) = ty.path.segments.last_mut() else { return };
            let elided = vec![quote::quote!('_); count];
            let given: Vec<_> = if let PathArguments::AngleBracketed(list) = &*arguments {
                list.args.iter().collect()
            } else {
                Vec::new()
            };
            if !elided.is_empty() && !matches!(given.first(), Some(syn::GenericArgument::Lifetime(_))) {
                *arguments = PathArguments::AngleBracketed(parse_quote!(<#(#elided,)* #(#given),*>));
            }
        }
    }

    sig.inputs.iter_mut().for_each(|input| Show(site).visit_fn_arg_mut(input));
    Show(site).visit_return_type_mut(&mut sig.output);
}

/// Adds a parameter for each source of `lending`.
pub fn add_sources(sig: &mut syn::Signature, site: &Site, lending: &crate::types::Lending) {
    let slices = site.function.map(|it| site.called(it).borrowed_slices()).unwrap_or_default();
    for number in 0..lending.source_count() {
        let slice = lending.0.iter().position(|it| *it == Some(number)).map(|at| &slices[at]);
        let (name, element) =
            (names::local("source", number), slice.and_then(|it| site.as_syntax(&it.element)));
        sig.inputs.push(parse_quote!(#name: &[#element]));
    }
}
