//! The members of a trait, as its host has them. See `hosted.rs`.

use proc_macro2::{Ident, TokenStream};
use quote::format_ident;
use syn::parse::{Parse, ParseStream, Parser};
use syn::visit_mut::{self, VisitMut};

pub const HOSTED: &str = "__hosted_";

pub fn host_name(name: &str) -> Ident {
    format_ident!("__DerivativesOf{name}")
}

/// The name in the host of a member of the trait.
pub fn hosted(name: &Ident) -> Ident {
    format_ident!("{HOSTED}{}", name)
}

pub fn parsed<T: Parse>(tokens: TokenStream) -> Vec<T> {
    let all =
        |input: ParseStream| std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect();
    all.parse2(tokens).unwrap_or_default()
}

/// Turns `Self::State` into the host's own associated type, or into a type parameter of that name.
pub struct Associated<'a> {
    pub names: &'a [Ident],
    pub are_parameters: bool,
}

impl VisitMut for Associated<'_> {
    fn visit_path_mut(&mut self, path: &mut syn::Path) {
        visit_mut::visit_path_mut(self, path);
        if path.segments.len() > 1
            && path.segments[0].ident == "Self"
            && self.names.contains(&path.segments[1].ident)
        {
            path.segments[1].ident = hosted(&path.segments[1].ident);
            path.segments =
                std::mem::take(&mut path.segments).into_iter().skip(self.are_parameters.into()).collect();
        }
    }
}
