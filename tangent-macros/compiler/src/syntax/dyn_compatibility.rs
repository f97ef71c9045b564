//! Whether a trait can stand behind `dyn`. Each answer is true only where it is certain.

use super::tokens::is_among;
use super::written_types::{as_ident, mentions};
use syn::visit::{self, Visit};
use syn::{FnArg, ItemTrait, TraitItem, WherePredicate};

/// Of a supertrait from std.
pub fn is_harmless(name: &str) -> bool {
    is_among(name, "Any Debug Display RefUnwindSafe Send Sync Unpin UnwindSafe")
}

/// Whether all but its supertraits allow it.
pub fn has_fit_items(definition: &ItemTrait) -> bool {
    !mentions(&definition.generics, "Self")
        && !mentions(&definition.generics.where_clause, "Self")
        && definition.items.iter().all(|item| match item {
            TraitItem::Fn(method) => requires_sized(&method.sig.generics) || is_dispatchable(&method.sig),
            TraitItem::Type(alias) => {
                requires_sized(&alias.generics)
                    || (alias.generics.params.is_empty() && !mentions(&alias.bounds, "Self"))
            }
            _ => false,
        })
}

pub fn requires_sized(generics: &syn::Generics) -> bool {
    generics.where_clause.iter().flat_map(|clause| &clause.predicates).any(|predicate| {
        matches!(predicate, WherePredicate::Type(predicate)
            if as_ident(&predicate.bounded_ty).is_some_and(|name| name == "Self")
                && mentions(&predicate.bounds, "Sized"))
    })
}

fn is_dispatchable(sig: &syn::Signature) -> bool {
    /// Finds `impl Trait`, and `Self` other than in `Self::Name`.
    struct Search(bool);

    impl Visit<'_> for Search {
        fn visit_type(&mut self, ty: &syn::Type) {
            self.0 |=
                matches!(ty, syn::Type::ImplTrait(_)) || as_ident(ty).is_some_and(|name| name == "Self");
            visit::visit_type(self, ty);
        }
    }

    let mut search = Search(false);
    sig.inputs.iter().filter(|input| matches!(input, FnArg::Typed(_))).for_each(|it| search.visit_fn_arg(it));
    search.visit_return_type(&sig.output);
    search.visit_generics(&sig.generics);
    let is_generic = sig.generics.params.len() > sig.generics.lifetimes().count();
    sig.receiver().is_some() && sig.asyncness.is_none() && !is_generic && !search.0
}
