//! The host of a trait that has both objects and associated types. See `hosted.rs`.
//!
//! If the host had associated types too, each `dyn` would have to name them. So the derivatives go in a third trait, the
//! *view*, which takes those types as parameters. The host gives `self` as a view for each list of types that the crate's impls
//! have, and a bound on the first type picks the right one.

use super::members::{Associated, HOSTED, host_name, hosted, parsed};
use super::{bounds, inherited};
use crate::index::{TraitId, Type};
use crate::syntax::dyn_compatibility::requires_sized;
use crate::syntax::written_types::mentions;
use crate::types::Site;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::VisitMut;
use syn::{Error, ItemImpl, ItemTrait, TraitItem, parse_quote};

pub struct Views<'a> {
    site: &'a Site,
    of_trait: &'a str,
    associated: Vec<Ident>,
    lists: Vec<Vec<&'a Type>>,
}

/// The derivatives, and the other members.
fn split(members: TokenStream) -> (Vec<syn::TraitItemFn>, Vec<syn::TraitItemFn>) {
    parsed(members)
        .into_iter()
        .partition(|it: &syn::TraitItemFn| it.sig.ident.to_string().starts_with(HOSTED))
}

impl<'a> Views<'a> {
    pub fn of(id: TraitId, site: &'a Site) -> Option<Self> {
        let (definition, lists) = (&site.index()[id], site.associated_lists(id));
        let associated = definition.associated.iter().map(|name| format_ident!("{name}")).collect();
        (!lists.is_empty()).then_some(Views { site, of_trait: &definition.name, associated, lists })
    }

    fn view(&self) -> Ident {
        format_ident!("__ViewOf{}", self.of_trait)
    }

    fn choice(&self) -> TokenStream {
        let (name, others) = (format_ident!("__ChoiceOf{}", self.of_trait), &self.associated[1..]);
        quote!(#name<#(Self::#others),*>)
    }

    /// The host's methods for list number `at`, up to their bodies.
    fn accessors(&self, at: usize, view: &TokenStream) -> [(Ident, TokenStream); 2] {
        [("view", quote!()), ("view_mut", quote!(mut))].map(|(role, mutability)| {
            let name = format_ident!("__{role}{at}_{}", self.of_trait);
            let head = quote!(#[inline(always)] fn #name(&#mutability self) -> &#mutability dyn #view);
            (name, head)
        })
    }

    /// What goes before the `::` in the call of a hosted derivative. Adapts the caller and its arguments.
    pub fn owner(&self, sig: &mut syn::Signature, arguments: &mut [TokenStream]) -> TokenStream {
        let (view, names, choice) = (self.view(), &self.associated, self.choice());
        let Some(receiver) =
            sig.receiver().filter(|it| it.reference.is_some() && !requires_sized(&sig.generics))
        else {
            bounds::add(&mut sig.generics, [parse_quote!(Self: #view<#(Self::#names),*>)]);
            return quote!(<Self as #view<#(Self::#names),*>>);
        };
        let (first, this) = (&names[0], receiver.self_token);
        let role = if receiver.mutability.is_some() { quote!(view_mut) } else { quote!(view) };
        arguments[0] = quote!(<Self::#first as #choice>::#role(#this));
        view.into_token_stream()
    }

    /// The host's members, and the items beside it. Adds the bound that picks a view.
    pub fn define(
        &self,
        definition: &mut ItemTrait,
        members: TokenStream,
        errors: &mut Vec<Error>,
    ) -> (TokenStream, TokenStream) {
        let (view, choice, host) =
            (self.view(), format_ident!("__ChoiceOf{}", self.of_trait), host_name(self.of_trait));
        let (attributes, visibility, (derivatives, others)) =
            (inherited(&definition.attrs), definition.vis.clone(), split(members));
        let mut aliases: Vec<_> = definition
            .items
            .iter_mut()
            .filter_map(|it| if let TraitItem::Type(it) = it { Some(it) } else { None })
            .collect();
        aliases.sort_by_key(|it| it.ident.to_string());
        let bounds_of = |alias: &&mut syn::TraitItemType| {
            let bounds = alias.bounds.iter().filter(|it| !mentions(it, "Self"));
            quote!(#(#bounds +)*)
        };
        let (bounds, names): (Vec<_>, Vec<_>) =
            (aliases.iter().map(bounds_of).collect(), self.associated.iter().map(hosted).collect());
        let bound = self.choice();
        aliases[0].bounds.push(parse_quote!(#bound));
        aliases[0].colon_token.get_or_insert_default();

        let mut views: ItemTrait =
            parse_quote!(#visibility trait #view<#(#names: #bounds),*> { #(#derivatives)* });
        Associated { names: &self.associated, are_parameters: true }.visit_item_trait_mut(&mut views);
        let (first_bounds, other_bounds, other_names) = (&bounds[0], &bounds[1..], &names[1..]);
        let heads = |others: &TokenStream| {
            [(quote!(view), quote!()), (quote!(view_mut), quote!(mut))].map(|(name, mutability)| {
                quote!(fn #name<S: #host + ?Sized>(this: &#mutability S) -> &#mutability dyn #view<Self, #others>)
            })
        };
        let declared = heads(&quote!(#(#other_names),*));
        let (mut members, mut beside) = (
            quote!(#(#others)*),
            quote! {
                #attributes #[doc(hidden)] #views
                #attributes #[doc(hidden)]
                #visibility trait #choice<#(#other_names: #other_bounds),*>: #first_bounds Sized { #(#declared;)* }
            },
        );
        for (at, list) in self.lists.iter().enumerate() {
            let is_plain = |ty: &Type| {
                !ty.any(&mut |it| it.is_reference() || matches!(it.head, crate::index::Head::Parameter(_)))
            };
            let types: Option<Vec<_>> =
                list.iter().map(|it| self.site.as_syntax(it).filter(|_| is_plain(it))).collect();
            let Some([first, rest @ ..]) = types.as_deref() else {
                let problem = "this trait has objects, and an impl whose associated types are generic or borrow\n\
                               help: put `#[grad]` on each of its impls";
                errors.push(Error::new(definition.ident.span(), problem));
                break;
            };
            let (names, accessors): (Vec<_>, Vec<_>) =
                self.accessors(at, &quote!(#view<#first, #(#rest),*>)).into_iter().unzip();
            let heads = heads(&quote!(#(#rest),*));
            members.extend(quote!(#(#accessors { ::core::unreachable!() })*));
            beside.extend(quote!(#attributes impl #choice<#(#rest),*> for #first { #(#[inline(always)] #heads { this.#names() })* }));
        }
        (members, beside)
    }

    /// The members of an impl of the host, and the impl of the view. `prefix` leads to the trait's module.
    pub fn implement(
        &self,
        block: &ItemImpl,
        prefix: &TokenStream,
        members: TokenStream,
        site: &Site,
    ) -> (TokenStream, TokenStream) {
        let aliases = block
            .items
            .iter()
            .filter_map(|it| if let syn::ImplItem::Type(it) = it { Some(it) } else { None });
        let mut aliases: Vec<_> = aliases.collect();
        aliases.sort_by_key(|it| it.ident.to_string());
        let (types, inside) =
            (aliases.iter().map(|it| &it.ty), site.inside(&block.generics, Some(&block.self_ty)));
        let own: Vec<Type> = types.clone().map(|it| site.index().type_of(&inside.context, it)).collect();
        let (view, (derivatives, others)) = (self.view(), split(members));
        let view = quote!(#prefix #view<#(#types),*>);
        let at = self.lists.iter().position(|list| list.iter().copied().eq(&own));
        let accessors = at.into_iter().flat_map(|at| self.accessors(at, &view)).map(|it| it.1);
        let (this, (generics, _, where_clause)) = (&block.self_ty, block.generics.split_for_impl());
        (
            quote!(#(#others)* #(#accessors { self })*),
            quote!(impl #generics #view for #this #where_clause { #(#derivatives)* }),
        )
    }
}
