//! `#[adjoint]` and `#[tangent]`: users' rules, for functions whose source `#[grad]` does not see.
//!
//! The adjoint of a free function declares its companion. That of a method declares a trait with the method's
//! siblings, named after the template, since the type may be another crate's.

mod body;
mod forward;
mod higher;
mod reverse;
mod rows;
mod target;
mod template;

use super::function::Function;
use super::names::rt;
use super::sweep::{self, Sweep};
use super::{bounds, inherited};
use higher::Orders;
use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, Error, ItemFn, Type};
use target::Target;
pub use template::Kind;
use template::Template;

pub fn expand(kind: Kind, arguments: TokenStream, item: TokenStream) -> TokenStream {
    let template = syn::parse2::<ItemFn>(item)
        .map_err(|error| Error::new(error.span(), "a template is a function with a body"))
        .and_then(|item| Template::new(kind, syn::parse2(arguments)?, item));
    let mut errors = Vec::new();
    let generated = template.map_err(|error| errors.push(error)).ok().and_then(|template| {
        let enclosure = template.enclosure(&super::offered::planned(crate::types::Site::of_template(&template.item)));
        if let Some(called) = enclosure.scope.site.marked_function(&template.target.path.path).filter(|_| !template.target.is_renamed && kind == Kind::Adjoint) {
            let problem = format!(
                "`{}` gets its derivatives from `#[grad]`, so it cannot have a template too\nhelp: take the attribute off it\nnote: it is at {}",
                called.title(),
                called.place()
            );
            errors.push(Error::new_spanned(&template.target.path, problem));
            return None;
        }
        let function = template.function(&enclosure, &mut errors)?;
        Some(match &template.target.owner {
            _ if kind == Kind::Tangent => beside_adjoint(&template, &function, &mut errors)?,
            None => companion(&template, &function, &mut errors),
            Some(owner) => extension(&template, &function, owner, &mut errors),
        })
    });
    let errors = errors.iter().map(Error::to_compile_error);
    quote!(#generated #(#errors)*)
}

/// If `attribute` marks a template, the free function that gets its rule from it, if there is one.
pub fn marked(attribute: &Attribute) -> Option<Option<Ident>> {
    let last = &attribute.path().segments.last()?.ident;
    let target = || attribute.parse_args::<Target>().ok().filter(|target| target.owner.is_none());
    (last == "adjoint" || last == "tangent").then(|| target().map(|target| target.name))
}

fn companion(template: &Template, function: &Function, errors: &mut Vec<Error>) -> TokenStream {
    let (rt, Function { attributes, name, .. }) = (rt(), function);
    let head = Sweep::new(function, errors).head(function);
    let body = reverse::body(template, function);
    let (tangent, tangent_body) = forward::definition(template, function, errors);
    let Orders { defined: higher, .. } = higher::expand(template, function, errors);
    let by_path = by_path(template, function);
    let directions = forward::directions(function);
    let alias = template.target.is_renamed.then(|| alias(template, function));
    quote! {
        #attributes
        #[doc(hidden)]
        pub enum #name {}

        #attributes
        impl #name {
            pub const SIDE: #rt::Ruled = #rt::Ruled;

            #[inline]
            pub #head #body

            #[inline]
            pub #tangent #tangent_body

            #[inline]
            pub #directions

            #higher
        }

        #alias
        #by_path
    }
}

/// The function and its companion under the name that a call by the template's own path gets. The `use` would bring
/// a companion that the function has already, which such calls would otherwise pick in silence, and the two clash.
fn by_path(template: &Template, function: &Function) -> Option<TokenStream> {
    let (Function { attributes, name, .. }, mut path) = (function, template.target.path.path.clone());
    let is_named = !template.target.is_renamed
        && path.segments.len() > 1
        && !["self", "super"].iter().any(|it| path.segments[0].ident == it);
    let last = path.segments.last().filter(|_| is_named)?;
    let alias = Ident::new(&crate::index::Template::alias(&crate::index::names_of(&path)), last.ident.span());
    path.segments.iter_mut().for_each(|segment| segment.arguments = Default::default());
    Some(quote! {
        #attributes
        #[allow(unused_imports)]
        use #path as #alias;

        #attributes
        #[allow(dead_code, non_camel_case_types)]
        type #alias = #name;
    })
}

/// The function under the name that has the rule.
fn alias(template: &Template, function: &Function) -> TokenStream {
    let (ItemFn { attrs, vis, .. }, mut sig) = (&template.item, template.signature(function.enclosure));
    super::constant_marks::strip_marks(&mut sig);
    let (docs, call) = (attrs.iter().filter(|attribute| attribute.path().is_ident("doc")), template.call());
    let attributes = &function.attributes;
    quote!(#(#docs)* #attributes #[inline(always)] #vis #sig { #call })
}

fn extension(template: &Template, function: &Function, owner: &Type, errors: &mut Vec<Error>) -> TokenStream {
    let (rt, attributes, name) = (rt(), inherited(&template.item.attrs), &template.item.sig.ident);
    let (_, arguments, _) = function.enclosure.scope.generics.split_for_impl();
    let mut sweep = Sweep::new(function, errors);
    let (head, body) = (sweep.head(function), reverse::body(template, function));
    let (result, pullback) = (function.result(), sweep::pullback_type_in_trait(function));
    sweep.output = quote!((#result, #pullback));
    let declaration = sweep.head(function);
    let (tangent, tangent_body) = forward::definition(template, function, errors);

    // An inherent sibling would be called in place of the trait's, with no word from rustc.
    let (sibling, own) = (function.item("sweep"), function.generics());
    let turbofish: Vec<_> = bounds::arguments(&own).collect();
    let mut all = if own.params.is_empty() { function.enclosure.scope.generics.clone() } else { own.clone() };
    bounds::add(&mut all, own.where_clause.iter().flat_map(|clause| clause.predicates.clone()));
    let all_bounds = &all.where_clause;
    let check = quote_spanned! {template.target.path.span()=>
        require_unshadowed((
            <#owner>::#sibling::<#(#turbofish),*>,
            <#owner as #name #arguments>::#sibling::<#(#turbofish),*>,
        ))
    };
    let Orders { declared, defined } = higher::expand(template, function, errors);
    let siblings = Orders {
        declared: quote!(#declaration; #tangent; #declared),
        defined: quote!(#[inline] #head #body #[inline] #tangent #tangent_body #defined),
    };
    let (siblings, holder) = (in_trait(template, function, owner, siblings), template.target.holder());
    quote! {
        #siblings

        #attributes
        enum #holder {}

        #attributes
        const _: () = {
            fn check #all() #all_bounds {
                #rt::#check;
            }
        };
    }
}

fn in_trait(template: &Template, function: &Function, owner: &Type, siblings: Orders) -> TokenStream {
    let (attributes, name, Orders { declared, defined, .. }) =
        (&function.attributes, &template.item.sig.ident, siblings);
    let (generics, arguments, where_clause) = function.enclosure.scope.generics.split_for_impl();
    quote! {
        #attributes
        #[doc(hidden)]
        pub trait #name #generics #where_clause { #declared }

        #attributes
        impl #generics #name #arguments for #owner #where_clause { #defined }
    }
}

/// A tangent template adds to what the adjoint template of its module declares.
fn beside_adjoint(template: &Template, function: &Function, errors: &mut Vec<Error>) -> Option<TokenStream> {
    let (given, orders) = (forward::given(template, errors)?, higher::expand(template, function, errors));
    let (Function { attributes, name, .. }, defined) = (function, &orders.defined);
    let higher = match &template.target.owner {
        None => quote!(#attributes impl #name { #defined }),
        Some(owner) => in_trait(template, function, owner, orders),
    };
    Some(quote!(#given #higher))
}
