//! Keeps rustc from reporting one mistake again in each generated function.
//!
//! rustc says nothing about a value whose type already has an error. So a generated body first passes its parameters
//! through an *error guard*: the type `[(); 0]`, whose length can be computed only if an earlier body is free of errors. The
//! sweep waits on a copy of the user's body, whose errors rustc merges with the original's. The others wait on the sweep.
//!
//! A length cannot depend on a generic parameter. So the guards of a function that is generic only over floats name it
//! with `f64`, and other generic functions and those of traits have none.

use super::{Body, Function};
use crate::items::kinds::is_mutable_getter;
use crate::items::names::rt;
use crate::signature::Place;
use crate::syntax::written_types::{as_ident, bounds_of, last_segment, mentions, shows_lifetime};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Block, FnArg, GenericParam, Ident, WherePredicate, parse_quote};

#[derive(Clone, Default)]
pub struct ErrorGuards {
    after_plain: Option<Ident>,
    after_sweep: Option<Ident>,
}

impl ErrorGuards {
    /// `sig` and `body` are the user's.
    pub fn of(function: &Function, sig: &syn::Signature, body: &Block) -> ErrorGuards {
        let (enclosure, mut guards) = (function.enclosure, ErrorGuards::default());
        let floats = crate::items::bounds::arguments(&function.sig.generics).count();
        let is_generic = !enclosure.scope.generics.params.is_empty() || floats > 0 && !takes_f64(function);
        let is_fit = matches!(function.body, Body::Compiled(_)) && !is_mutable_getter(&function.signature);
        // A copy of the body needs the signature that the user wrote.
        let has_impl_trait = mentions(&sig.inputs, "impl");
        let is_as_written =
            !has_impl_trait && floats == crate::items::bounds::arguments(&sig.generics).count();
        // An offered function's tokens are of the newest edition, where `into_iter` may mean something else.
        let may_differ =
            function.is_offered && function.site().index().edition < 2024 && mentions(body, "into_iter");
        // A macro that lifts a closure finds it by its place in the file, which a copy has lost.
        let site = function.site();
        let is_lost =
            function.is_offered && site.function.is_some_and(|it| site.called(it).may_lift_closure());
        let is_fit = is_fit && is_as_written && !may_differ && !is_lost && !function.is_minimal;
        let Some(aliases) = enclosure.aliases.as_ref().filter(|_| is_fit && !is_generic) else {
            return guards;
        };
        let define = |role: &str, guard: TokenStream| {
            let name = format_ident!("__After{role}_{}", sig.ident.unraw());
            aliases.add(quote!(type #name = #guard;));
            Some(name)
        };
        let borrows = shows_lifetime(&function.result()) || !sig.generics.params.is_empty();
        let rt = rt();
        let owner = enclosure
            .scope
            .this
            .as_ref()
            .map_or(function.companion().to_token_stream(), |this| quote!(<#this>));
        let once_sound = |callee: Ident, count: usize| {
            let arguments = (0..count).map(|_| quote!(#rt::any()));
            let floats = (0..floats).map(|_| quote!(::core::primitive::f64));
            quote!([(); #rt::zero_if_sound(&|| #owner::#callee::<#(#floats),*>(#(#arguments),*))])
        };
        if function.place() == Place::Free && !function.is_converted && !borrows {
            let syn::Signature { inputs, output, .. } = sig;
            let types =
                inputs.iter().filter_map(|it| if let FnArg::Typed(it) = it { Some(&it.ty) } else { None });
            // Not in the array's length itself, where a loop crashes clippy.
            let copy = format_ident!("__PLAIN_{}", sig.ident.unraw());
            aliases.add(quote!(const #copy: ::core::primitive::usize = { let _: fn(#(#types),*) #output = |#inputs| #output #body; 0 };));
            guards.after_plain = define("Plain", quote!([(); #copy]));
        } else if let Some(this) = (enclosure.scope.this.as_ref().map(ToTokens::to_token_stream))
            .or_else(|| (floats > 0).then(|| owner.clone()))
            && enclosure.of_trait.is_none()
            && !function.is_converted
            && function.signature.result.is_scalar()
        {
            // A closure cannot take `self`. The first `return` gives the copy its result's type.
            let (name, result, stmts) =
                (format_ident!("__plain_{}", sig.ident.unraw()), function.result(), &body.stmts);
            let syn::Signature { generics, inputs, .. } = sig;
            let (where_clause, captured) =
                (&generics.where_clause, crate::items::bounds::arguments(generics));
            aliases.add(quote! {
            impl #this {
            fn #name #generics(#inputs) -> impl ::core::marker::Sized + use<#(#captured),*> #where_clause {
            if false { return #rt::any::<#result>(); }
            #(#stmts)*
            }
            }
            });
            guards.after_plain = define("Plain", once_sound(name, inputs.len()));
        }
        // A boxed pullback's type does not depend on the sweep's body.
        if !function.is_boxed && enclosure.of_trait.is_none() {
            let own = once_sound(function.item("sweep"), function.signature.parameters.len() + 1);
            let both =
                guards.after_plain.as_ref().map(|plain| quote!(<#plain as #rt::ErrorGuard<#own>>::Passed));
            guards.after_sweep = define("Sweep", both.unwrap_or(own));
        }
        guards
    }

    pub fn has_any(&self) -> bool {
        self.after_plain.is_some() || self.after_sweep.is_some()
    }

    /// The statement that starts a body whose parameters are `names`.
    pub fn pass(&self, is_first_sweep: bool, names: &[Ident]) -> TokenStream {
        self.before(is_first_sweep)
            .map(|guard| quote!(rt::error_guard! { #guard #(#names)* }))
            .unwrap_or_default()
    }

    /// The same for the seed, from which the adjoints get their types.
    pub fn pass_seed(&self, is_first_sweep: bool, seed: &Ident) -> TokenStream {
        self.before(is_first_sweep)
            .map(|guard| quote!(rt::error_guard! { #guard: mut #seed }))
            .unwrap_or_default()
    }

    fn before(&self, is_first_sweep: bool) -> Option<&Ident> {
        self.after_sweep.as_ref().filter(|_| !is_first_sweep).or(self.after_plain.as_ref())
    }
}

/// Whether each generic parameter is a float with only bounds that `f64` is known to meet.
fn takes_f64(function: &Function) -> bool {
    const MET: [&str; 9] =
        ["Clone", "Copy", "Debug", "Default", "Differentiable", "Float", "FloatConst", "Send", "Sync"];
    let (generics, types) = (&function.sig.generics, &function.signature.types);
    let is_met = |name: &Ident| {
        types.of(&parse_quote!(#name)).is_float()
            && bounds_of(name, generics).into_iter().all(|it| MET.contains(&last_segment(it).0.as_str()))
    };
    let is_on_a_parameter = |predicate: &WherePredicate| {
        matches!(predicate, WherePredicate::Type(it) if as_ident(&it.bounded_ty)
            .is_some_and(|name| generics.type_params().any(|param| param.ident == *name)))
    };
    generics.params.iter().all(|param| matches!(param, GenericParam::Type(it) if is_met(&it.ident)))
        && generics.where_clause.iter().flat_map(|clause| &clause.predicates).all(is_on_a_parameter)
}
