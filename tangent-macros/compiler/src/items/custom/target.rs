//! What a user's template is for: the argument of `#[adjoint(..)]` or `#[tangent(..)]`.

use crate::signature::Types;
use crate::syntax::written_types::constructor;
use proc_macro2::Ident;
use quote::{ToTokens, format_ident};
use syn::parse::{Parse, ParseStream};
use syn::{Error, ExprPath, PathArguments, Result, Token, Type, parse_quote};

pub struct Target {
    /// The plain function.
    pub path: ExprPath,
    /// What differentiated code calls.
    pub name: Ident,
    /// The type whose method gets the rule. `None` where the rule belongs to a free function.
    pub owner: Option<Type>,
    /// `name` was given, so a function of that name must be declared.
    pub is_renamed: bool,
    pub order: Option<usize>,
}

impl Parse for Target {
    fn parse(input: ParseStream) -> Result<Target> {
        let usage = "name the function that this template is for, as in `erf` or `Normal::cdf`";
        let path: ExprPath = input.parse().map_err(|error| Error::new(error.span(), usage))?;
        let (mut renamed, mut order) = (None, None);
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let option: Ident = input.parse()?;
            let has_value = input.parse::<Option<Token![=]>>()?.is_some();
            if has_value && option == "name" && renamed.is_none() {
                renamed = Some(input.parse()?);
            } else if has_value && option == "order" && order.is_none() {
                let given: syn::LitInt = input.parse()?;
                let known = given.base10_parse().ok().filter(|order| (1..=3).contains(order));
                order = Some(known.ok_or_else(|| Error::new(given.span(), "`order` is 1, 2 or 3"))?);
            } else {
                let problem = "a template takes its function, and then `name = ..` and `order = ..`";
                return Err(Error::new(option.span(), problem));
            }
        }
        if let Some(name) = renamed {
            return Ok(Target { path, name, owner: None, is_renamed: true, order });
        }
        let last = path.path.segments.last().ok_or_else(|| Error::new_spanned(&path, usage))?;
        let (name, owner) = (last.ident.clone(), owner_of(&path));
        if owner.as_ref().is_some_and(|owner| Types::default().of(owner).is_float())
            && crate::primitives::lookup(&name.to_string()).is_some()
        {
            let problem = format!(
                "calls of `{name}` keep their built-in derivative; add `, name = my_{name}` here, and call that"
            );
            return Err(Error::new_spanned(&path, problem));
        }
        Ok(Target { path, name, owner, is_renamed: false, order })
    }
}

impl Target {
    /// The type through which a function's two templates find each other.
    pub fn holder(&self) -> Ident {
        let Some(owner) = &self.owner else { return self.name.clone() };
        format_ident!(
            "__{}_{}_rules",
            constructor(owner).unwrap_or_default().0.trim_start_matches("r#"),
            self.name
        )
    }
}

/// Tells a type from a module as lowering does at a call: by its capital, unless it is a primitive.
fn owner_of(function: &ExprPath) -> Option<Type> {
    if let Some(qualified) = &function.qself {
        return Some((*qualified.ty).clone());
    }
    let mut path = function.path.clone();
    path.segments.pop();
    path.segments.pop_punct();
    let last = path.segments.last_mut()?;
    if let PathArguments::AngleBracketed(arguments) = &mut last.arguments {
        arguments.colon2_token = None;
    }
    let is_capitalised = last.ident.to_token_stream().to_string().starts_with(char::is_uppercase);
    let owner = parse_quote!(#path);
    (is_capitalised || !Types::default().of(&owner).is_named()).then_some(owner)
}
