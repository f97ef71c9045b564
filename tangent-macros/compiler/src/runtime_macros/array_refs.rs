//! Fits the rules for ndarray to its versions before 0.17, where any `ArrayBase` does the work of an `ArrayRef`.

use crate::syntax::written_types::constructor;
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{Generics, ImplItem, Item, Result, Type, parse_quote};

/// The types that have got a storage parameter, whose number is their position here.
#[derive(Clone, Default)]
struct Storages(Vec<Type>);

impl VisitMut for Storages {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        visit_mut::visit_type_mut(self, ty);
        if let Some(("ArrayBase", [storage, dimension, _])) =
            constructor(ty).as_ref().map(|it| (&*it.0, &it.1[..]))
        {
            return *ty = parse_quote!(ArrayBase<#storage, #dimension>);
        }
        let Some((_, arguments)) = constructor(ty).filter(|it| it.0 == "ArrayRef") else { return };
        let at = self.0.iter().position(|known| known == ty).unwrap_or(self.0.len());
        let (storage, dimension) = (format_ident!("Storage{at}"), arguments.last());
        let base = parse_quote!(ArrayBase<#storage, #dimension>);
        self.0.extend((at == self.0.len()).then(|| ty.clone()));
        *ty = base;
    }
}

impl Storages {
    fn declare(&self, first: usize, generics: &mut Generics, is_written: bool) {
        let access = if is_written { quote!(DataMut) } else { quote!(Data) };
        for storage in (first..self.0.len()).map(|at| format_ident!("Storage{at}")) {
            generics.params.push(parse_quote!(#storage: #access<Elem = T>));
        }
    }
}

/// With any option, the item has no counterpart and is left out.
pub fn remove(options: TokenStream, item: TokenStream) -> Result<TokenStream> {
    if !options.is_empty() {
        return Ok(TokenStream::new());
    }
    let (mut item, mut outer) = (syn::parse2(item)?, Storages::default());
    if let Item::Impl(block) = &mut item {
        outer.visit_type_mut(&mut block.self_ty);
        let mut is_written = false;
        for member in &mut block.items {
            let ImplItem::Fn(function) = member else { continue };
            is_written |= function.sig.receiver().is_some_and(|it| it.mutability.is_some());
            let mut own = outer.clone();
            own.visit_signature_mut(&mut function.sig);
            own.declare(outer.0.len(), &mut function.sig.generics, false);
        }
        outer.declare(0, &mut block.generics, is_written);
    }
    Ok(item.into_token_stream())
}
