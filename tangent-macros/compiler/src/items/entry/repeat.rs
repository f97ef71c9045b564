//! The arguments of a function that an entry point calls more than once.

use super::Entry;
use crate::items::bounds;
use crate::items::function::Function;
use crate::items::names::{local, rt};
use crate::items::normalize::{spell_out_self, with_lifetimes};
use crate::signature::Parameter;
use crate::syntax::written_types::{bare, mentions};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Type, parse_quote};

#[derive(Default)]
pub(super) struct Repeated {
    /// Statements that go before the first call.
    pub save: TokenStream,
    /// Statements that go before each later one.
    pub restore: TokenStream,
    pub arguments: Vec<TokenStream>,
}

/// Whether a shorter borrow may not do for this parameter.
pub(super) fn names_its_lifetime(parameter: &Parameter) -> bool {
    let mut ty = bare(&parameter.written);
    while let Type::Reference(reference) = ty {
        if reference.lifetime.as_ref().is_some_and(|lifetime| lifetime.ident != "_") {
            return true;
        }
        ty = bare(&reference.elem);
    }
    false
}

impl Entry<'_> {
    /// The same, for the entry points that need [`Self::repeated`]. `None` if they could not borrow anew.
    pub(super) fn repeating(&self) -> Option<Self> {
        let Function { signature, enclosure, .. } = self.function;
        if signature.parameters.iter().any(|it| it.ty.is_mut_ref() && names_its_lifetime(it)) {
            return None;
        }
        let copied = signature.parameters.iter().filter(|it| !self.is_plainly_copy(&it.written));
        let copied: Vec<Type> =
            copied.map(|it| spell_out_self(&it.written, enclosure.scope.this.as_ref())).collect();
        let names =
            enclosure.scope.generics.type_params().chain(self.generics.type_params()).map(|it| &it.ident);
        let cloned = names.filter(|name| copied.iter().any(|ty| mentions(ty, name)));
        let mut entry = Entry::new(self.function);
        bounds::add(&mut entry.generics, cloned.map(|name| parse_quote!(#name: ::core::clone::Clone)));
        // Inside an expression a type may hide a lifetime, as it may not in a bound.
        let lists = [&enclosure.scope.generics, &self.generics];
        let is_generic = |ty: &&Type| {
            mentions(ty, "Self")
                || lists.into_iter().flat_map(bounds::arguments).any(|name| mentions(ty, name))
        };
        let named = copied
            .iter()
            .filter(|ty| !is_generic(ty) && !signature.types.of(ty).peeled().element().is_scalar());
        let repeated = |ty: &Type| {
            with_lifetimes(
                if let Type::Reference(lent) = bare(ty) { &lent.elem } else { ty },
                |_| parse_quote!('static),
            )
        };
        let (rt, types): (_, Vec<Type>) = (rt(), named.map(repeated).collect());
        bounds::add(
            &mut entry.generics,
            (!types.is_empty()).then(|| {
                parse_quote! {
                    for<'__any> #rt::Holds<{
                        #[allow(unused_imports)]
                        use #rt::NotRepeatable as _;
                        #(<#rt::Probe<#types>>::IS_REPEATABLE)&&*
                    }>: #rt::HasRepeatableArguments
                }
            }),
        );
        Some(entry)
    }

    /// `replaced` may give another argument for a position.
    pub(super) fn repeated(&self, mut replaced: impl FnMut(usize) -> Option<TokenStream>) -> Repeated {
        let (rt, mut repeated) = (rt(), Repeated::default());
        for (at, (parameter, name)) in self.function.signature.parameters.iter().zip(&self.names).enumerate()
        {
            let (probe, saved) = (local("probe", at), local("saved", at));
            let argument = replaced(at).unwrap_or_else(|| {
                if self.is_plainly_copy(&parameter.written) {
                    return quote!(#name);
                }
                repeated.save.extend(quote!(use #rt::{CanRepeat as _, CannotRepeat as _};));
                if !parameter.ty.is_mut_ref() {
                    return quote!((&&#rt::probe(&#name)).save(&#name));
                }
                repeated
                    .save
                    .extend(quote!(let #probe = #rt::probe(&*#name); let #saved = (&&#probe).save(#name);));
                repeated.restore.extend(quote!((&&#probe).restore(#name, &#saved);));
                quote!(&mut *#name)
            });
            repeated.arguments.push(argument);
        }
        repeated
    }
}
