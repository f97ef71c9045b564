//! A user's template, checked, and the signature of the function that it describes.

use super::body::Body;
use super::target::Target;
use crate::items::function::{Enclosure, Function, Source};
use crate::items::names;
use crate::signature::{Place, Scope, Types};
use crate::syntax::options::Options;
use crate::syntax::written_types::{as_ident, bare, mentions, peeled};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, FnArg, ItemFn, Pat, Result, ReturnType, Type, parse_quote};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Adjoint,
    Tangent,
}

pub struct Template {
    pub kind: Kind,
    pub target: Target,
    pub item: ItemFn,
    /// Those of the result and of each argument.
    pub names: Vec<Ident>,
    pub types: Vec<Type>,
    pub body: Body,
}

impl Template {
    pub fn new(kind: Kind, target: Target, item: ItemFn) -> Result<Template> {
        let (mut names, mut types) = (Vec::new(), Vec::new());
        for (at, input) in item.sig.inputs.iter().enumerate() {
            let problem = "a template's parameter is a plain name other than `d` and `self`, and its type";
            let FnArg::Typed(typed) = input else { return Err(Error::new_spanned(input, problem)) };
            names.push(match &*typed.pat {
                Pat::Ident(plain) if plain.ident != "d" => plain.ident.clone(),
                Pat::Wild(_) => names::local("unnamed", at),
                other => return Err(Error::new_spanned(other, problem)),
            });
            types.push((*typed.ty).clone());
        }
        if names.len() < 2 {
            let problem =
                "a template's parameters are the result and then the arguments, as in `(y: f64, x: f64)`";
            return Err(Error::new(item.sig.paren_token.span.join(), problem));
        }
        if let ReturnType::Type(_, ty) = &item.sig.output {
            return Err(Error::new_spanned(ty, "a template returns nothing; it assigns to `d[..]`"));
        }
        let body = Body::new(&item.block, &names)?;
        let template = Template { kind, target, item, names, types, body };
        template.check()?;
        Ok(template)
    }

    fn check(&self) -> Result<()> {
        let Template { names, types, body, .. } = self;
        let result = &names[0];
        for (at, span) in body.assigned() {
            match (self.kind, at) {
                (Kind::Adjoint, 0) => {
                    let problem = format!(
                        "an adjoint reads `d[{result}]` and assigns to its arguments' derivatives; \
                         the first parameter is the result"
                    );
                    return Err(Error::new(span, problem));
                }
                (Kind::Tangent, 1..) => {
                    let problem = format!("a tangent template assigns only to `d[{result}]`, the result's");
                    return Err(Error::new(span, problem));
                }
                _ => {}
            }
        }
        for (at, (name, ty)) in names.iter().zip(types).enumerate() {
            let (known, is_derived) = (Types::default().of(ty), body.derived.contains(&at));
            let problem = if known.lends_mutably() && (at == 0 || is_derived || body.mentions(name)) {
                "a template cannot follow a `&mut`; write it for a wrapper that returns the new value"
                    .to_owned()
            } else if known.is_discrete() && is_derived {
                format!("`{name}` has a type that carries no derivative, so there is no `d[{name}]`")
            } else {
                continue;
            };
            return Err(Error::new_spanned(ty, problem));
        }
        Ok(())
    }

    /// The template may borrow the result.
    pub fn result(&self) -> Type {
        let rt = names::rt();
        match peeled(&self.types[0]) {
            Type::Slice(syn::TypeSlice { elem, .. }) => parse_quote!(#rt::Vec<#elem>),
            other => other.clone(),
        }
    }

    pub fn borrows_result(&self) -> bool {
        matches!(bare(&self.types[0]), Type::Reference(_))
    }

    pub fn arguments(&self) -> &[Ident] {
        &self.names[1..]
    }

    /// The call of the plain function, by which rustc checks that the template fits it.
    pub fn call(&self) -> TokenStream {
        let (path, arguments) = (&self.target.path, self.arguments());
        quote_spanned!(path.span()=> #path(#(#arguments),*))
    }

    /// `mut`, if the template declares this parameter so.
    pub fn mutability(&self, at: usize) -> Option<syn::Token![mut]> {
        let Some(FnArg::Typed(typed)) = self.item.sig.inputs.get(at) else { return None };
        if let Pat::Ident(plain) = &*typed.pat { plain.mutability } else { None }
    }

    /// A generic owner takes all of the template's generics.
    pub fn enclosure(&self, site: &crate::types::Site) -> Enclosure {
        let site = site.clone();
        let Some(owner) = &self.target.owner else {
            return Enclosure { scope: Scope { site, ..Scope::default() }, ..Enclosure::default() };
        };
        let generics = &self.item.sig.generics;
        let is_generic = generics.lifetimes().any(|param| mentions(owner, &param.lifetime.ident))
            || crate::items::bounds::arguments(generics).any(|name| mentions(owner, name));
        let generics = if is_generic { generics.clone() } else { Default::default() };
        Enclosure {
            scope: Scope { generics, this: Some(owner.clone()), place: Place::Inherent, site },
            ..Enclosure::default()
        }
    }

    /// The signature of the plain function. An argument with no `d[..]` is `#[constant]`.
    pub fn signature(&self, enclosure: &Enclosure) -> syn::Signature {
        let declare = |at: usize| {
            let (name, ty) = (&self.names[at], &self.types[at]);
            let mark = (!self.body.derived.contains(&at)).then(|| quote!(#[constant]));
            let is_owner = |owner: &Type| {
                let spelled = |ty: &Type| ty.to_token_stream().to_string();
                spelled(peeled(ty)) == spelled(owner) || as_ident(peeled(ty)).is_some_and(|it| it == "Self")
            };
            match bare(ty) {
                _ if at > 1 || !enclosure.scope.this.as_ref().is_some_and(is_owner) => {
                    quote!(#mark #name: #ty)
                }
                Type::Reference(syn::TypeReference { lifetime, mutability, .. }) => {
                    quote!(#mark &#lifetime #mutability self)
                }
                _ => quote!(#mark self),
            }
        };
        let (name, inputs, result) = (&self.target.name, (1..self.names.len()).map(declare), self.result());
        let mut sig: syn::Signature = parse_quote!(fn #name(#(#inputs),*) -> #result);
        if enclosure.scope.generics.params.is_empty() {
            sig.generics = self.item.sig.generics.clone();
        }
        sig
    }

    /// The function, without a body.
    pub fn function<'a>(&self, enclosure: &'a Enclosure, errors: &mut Vec<Error>) -> Option<Function<'a>> {
        // A rule may be used wherever its function is visible, which the macro cannot tell.
        let visibility =
            if self.target.owner.is_some() { syn::Visibility::Inherited } else { parse_quote!(pub) };
        let (attributes, sig) = (&mut self.item.attrs.clone(), &mut self.signature(enclosure));
        let options = Options::default().with(TokenStream::new(), errors);
        Function::new(
            Source { attributes, visibility: &visibility, sig, body: None },
            enclosure,
            &options,
            errors,
        )
    }
}
