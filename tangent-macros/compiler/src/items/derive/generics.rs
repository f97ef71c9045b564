//! The generic parameters and bounds of the shadow and of the impls.
//!
//! An adjoint is `'static`, which a type's parameters need not be. So a shadow is generic over the *adjoints*
//! of the generic fields. For a recursive type that would be an infinite type, so its shadow takes the type's
//! own parameters, and they must be `'static`.

use super::model::{Field, Model};
use super::types::{self, MakeStatic};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit_mut::VisitMut;
use syn::{GenericParam, Generics, Ident, Lifetime, Type, WherePredicate, parse_quote, parse_quote_spanned};

pub struct Plan {
    pub shadow: Generics,
    /// Of the impls of `Varying` and `Outcome`.
    pub varying: Generics,
    /// Of the impls of `Parameter` and `Differentiable`.
    pub gradient: Generics,
    /// Of the impl of `Inspect`.
    pub inspected: Generics,
    /// The field types whose adjoints are parameters of the shadow.
    abstracted: Vec<(Type, Ident)>,
    lifetimes: Vec<Lifetime>,
}

impl Plan {
    pub fn new(model: &Model) -> Self {
        let mut plan = Plan {
            shadow: Generics::default(),
            varying: model.generics.clone(),
            gradient: Generics::default(),
            inspected: model.generics.clone(),
            abstracted: Vec::new(),
            lifetimes: model.generics.lifetimes().map(|param| param.lifetime.clone()).collect(),
        };
        let bounded = bounded_types(model);
        let is_erased = |ty: &Type| model.fields().any(|it| it.is_erased && it.ty == *ty);
        let named: Vec<Type> = bounded.iter().filter(|ty| !is_erased(ty)).cloned().collect();
        if model.varying_types().any(|ty| types::mentions(ty, model.name)) {
            plan.share_parameters(model, &named);
        } else {
            plan.abstract_adjoints(&named);
        }
        plan.gradient = plan.varying.clone();
        plan.gradient.make_where_clause().predicates.extend(gradient_bounds(model, &bounded));
        let inspected = bounded.iter().map(|ty| -> WherePredicate { parse_quote!(#ty: __rt::Inspect) });
        plan.inspected.make_where_clause().predicates.extend(inspected);
        plan
    }

    /// The adjoint of a varying field, as the shadow writes it.
    pub fn adjoint_of(&self, Field { ty, is_doubtful, is_erased, .. }: &Field) -> TokenStream {
        if *is_erased {
            return quote!(__rt::Erased);
        }
        if let Some((_, parameter)) = self.abstracted.iter().find(|(known, _)| known == ty) {
            return parameter.to_token_stream();
        }
        let mut ty = ty.clone();
        MakeStatic(self.lifetimes.clone()).visit_type_mut(&mut ty);
        if *is_doubtful {
            quote!(__rt::adjoint_of!(#ty))
        } else {
            quote_spanned!(ty.span()=> <#ty as __rt::Varying>::Adjoint)
        }
    }

    /// A type that uses every type parameter of the shadow.
    pub fn marker(&self) -> TokenStream {
        let parameters = self.shadow.type_params().map(|param| &param.ident);
        quote!(::core::marker::PhantomData<fn(#(&#parameters),*)>)
    }

    fn abstract_adjoints(&mut self, bounded: &[Type]) {
        for (index, ty) in bounded.iter().enumerate() {
            let adjoint = format_ident!("__A{index}");
            self.shadow.params.push(parse_quote!(#adjoint: __rt::Adjoint));
            // Naming the adjoint in a bound keeps a private field type out of the public `type Adjoint`.
            self.varying.params.push(parse_quote!(#adjoint: __rt::Adjoint));
            let bound = parse_quote_spanned!(ty.span()=> #ty: __rt::Varying<Adjoint = #adjoint>);
            self.varying.make_where_clause().predicates.push(bound);
            self.abstracted.push((ty.clone(), adjoint));
        }
    }

    fn share_parameters(&mut self, model: &Model, bounded: &[Type]) {
        let predicates = &mut self.varying.make_where_clause().predicates;
        for ty in bounded {
            predicates.push(parse_quote_spanned!(ty.span()=> #ty: __rt::Varying));
        }
        for name in model.generics.type_params().map(|param| &param.ident) {
            predicates.push(parse_quote!(#name: 'static));
        }
        self.shadow = self.varying.clone();
        let params = std::mem::take(&mut self.shadow.params).into_iter();
        self.shadow.params = params.filter(|param| !matches!(param, GenericParam::Lifetime(_))).collect();
        MakeStatic(self.lifetimes.clone()).visit_generics_mut(&mut self.shadow);
    }
}

/// The generic types that have to carry derivatives for the whole to do so, each once.
fn bounded_types(model: &Model) -> Vec<Type> {
    let type_params = || model.generics.type_params().map(|param| &param.ident);
    let params = || type_params().chain(model.generics.const_params().map(|param| &param.ident));
    let mut bounded = Vec::new();
    let mut add = |ty: Type| {
        if !bounded.contains(&ty) {
            bounded.push(ty);
        }
    };
    for ty in model.varying_types() {
        if types::mentions(ty, model.name) {
            // A bound on the field itself would send rustc in a circle.
            let rest = types::without(ty, model.name);
            type_params()
                .filter(|name| types::mentions(&rest, name))
                .for_each(|name| add(parse_quote!(#name)));
        } else if params().any(|name| types::mentions(ty, name)) {
            add(ty.clone());
        }
    }
    bounded
}

/// Under `for<..>`, a bound that fails disables the impl, where it would otherwise be an error.
fn gradient_bounds(model: &Model, bounded: &[Type]) -> Vec<WherePredicate> {
    let generic = bounded.iter().map(|ty| parse_quote_spanned!(ty.span()=> #ty: __rt::Differentiable));
    let others = model.fields().filter_map(|field| {
        let ty = &field.ty;
        if field.is_constant || field.is_doubtful {
            Some(parse_quote_spanned!(ty.span()=> for<'__any> #ty: ::core::clone::Clone))
        } else if field.is_sealed {
            Some(parse_quote_spanned!(ty.span()=> for<'__any> __rt::Erased: __rt::Owned))
        } else if types::has_borrow_or_trait_object(ty) {
            Some(parse_quote_spanned!(ty.span()=> for<'__any> #ty: __rt::Owned))
        } else {
            None
        }
    });
    generic.chain(others).collect()
}
