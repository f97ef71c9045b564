//! What a function's block says about it, and the items that its derivatives declare there.

use super::names::rt;
use crate::signature::Scope;
use crate::syntax::written_types::constructor;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use std::cell::RefCell;
use syn::Type;

#[derive(Default)]
pub struct Enclosure {
    pub scope: Scope,
    /// The trait that the block defines or implements.
    pub of_trait: Option<syn::Path>,
    pub associated: Vec<(Ident, Type)>,
    /// Where the derivatives stand in a block of their own, which can declare types.
    pub aliases: Option<Aliases>,
    /// Its one method is the closure of a `differentiate!`, and the entry points have no prefix.
    pub is_closure: bool,
    /// The entry points that its functions get, where the crate's text does not decide that.
    pub wanted: Option<std::collections::BTreeSet<String>>,
}

/// A name for the adjoint of each leaf. Written out, each mention is a constant that rustc checks and evaluates.
#[derive(Default)]
pub struct Aliases {
    known: RefCell<Vec<(Type, Ident)>>,
    definitions: RefCell<TokenStream>,
}

impl Aliases {
    pub fn of(&self, leaf: &Type) -> Ident {
        let mut known = self.known.borrow_mut();
        if let Some((_, alias)) = known.iter().find(|(ty, _)| ty == leaf) {
            return alias.clone();
        }
        let name = constructor(leaf).unwrap_or_default().0;
        let mut alias = format_ident!("__AdjointOf{}", name.trim_start_matches("r#"));
        if known.iter().any(|(_, taken)| *taken == alias) {
            alias = format_ident!("{alias}_{}", known.len());
        }
        known.push((leaf.clone(), alias.clone()));
        let rt = rt();
        self.add(quote!(type #alias = #rt::adjoint_of!(#leaf);));
        alias
    }

    pub fn add(&self, definition: TokenStream) {
        self.definitions.borrow_mut().extend([definition]);
    }

    pub fn definitions(&self) -> TokenStream {
        self.definitions.take()
    }
}
