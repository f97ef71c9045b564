//! One argument of an entry in a table of rules.

use crate::syntax::written_types::{bare, peeled};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::Type;

pub struct Argument {
    pub name: TokenStream,
    pub declaration: TokenStream,
    /// `None` for a constant or a closure.
    pub ty: Option<Type>,
    /// The types that it takes, if it is a closure.
    pub inputs: Option<Vec<Type>>,
    /// What its slots lend.
    pub lent: TokenStream,
}

impl Argument {
    /// A reference to the operand.
    pub fn operand(&self) -> TokenStream {
        let name = &self.name;
        match self.ty.as_ref().map(bare) {
            None => quote!(&()),
            Some(Type::Reference(_)) => quote!(&*#name),
            Some(_) => quote!(&#name),
        }
    }
}

pub fn is_float(ty: &Type, float: &Ident) -> bool {
    matches!(peeled(ty), Type::Path(path) if path.path.is_ident(float))
}
