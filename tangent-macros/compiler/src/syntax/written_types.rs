//! Questions about how a type is written.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{GenericArgument, Generics, Ident, PathArguments, Type, TypeParamBound, WherePredicate};

/// Looks through parentheses and the invisible groups of `macro_rules!`.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(inner) => bare(&inner.elem),
        Type::Paren(inner) => bare(&inner.elem),
        other => other,
    }
}

/// The type behind any references.
pub fn peeled(ty: &Type) -> &Type {
    match bare(ty) {
        Type::Reference(reference) => peeled(&reference.elem),
        other => other,
    }
}

pub fn as_ident(ty: &Type) -> Option<&Ident> {
    match bare(ty) {
        Type::Path(syn::TypePath { qself: None, path }) => path.get_ident(),
        _ => None,
    }
}

/// The last name of a path, and the types among its arguments.
pub fn last_segment(path: &syn::Path) -> (String, Vec<&Type>) {
    let Some(last) = path.segments.last() else { return Default::default() };
    let mut types = Vec::new();
    if let PathArguments::AngleBracketed(list) = &last.arguments {
        for argument in &list.args {
            if let GenericArgument::Type(ty) = argument {
                types.push(ty);
            }
        }
    }
    (last.ident.to_string(), types)
}

/// [`last_segment`] of a type that is a plain path.
pub fn constructor(ty: &Type) -> Option<(String, Vec<&Type>)> {
    match bare(ty) {
        Type::Path(syn::TypePath { qself: None, path }) => Some(last_segment(path)),
        _ => None,
    }
}

/// The `T` of `name = T` in a trait's arguments.
pub fn binding<'a>(path: &'a syn::Path, name: &str) -> Option<&'a Type> {
    let PathArguments::AngleBracketed(list) = &path.segments.last()?.arguments else { return None };
    list.args.iter().find_map(|argument| match argument {
        GenericArgument::AssocType(binding) if binding.ident == name => Some(&binding.ty),
        _ => None,
    })
}

/// The element of a slice or a `Vec`.
pub fn element(ty: &Type) -> Option<&Type> {
    match (bare(ty), constructor(ty)) {
        (Type::Slice(slice), _) => Some(&slice.elem),
        (_, Some((name, arguments))) if name == "Vec" => arguments.first().copied(),
        _ => None,
    }
}

pub fn result_of(output: &syn::ReturnType) -> Type {
    match output {
        syn::ReturnType::Default => syn::parse_quote!(()),
        syn::ReturnType::Type(_, ty) => (**ty).clone(),
    }
}

pub fn traits<'a>(bounds: impl IntoIterator<Item = &'a TypeParamBound>) -> Vec<&'a syn::Path> {
    let path = |bound: &'a TypeParamBound| match bound {
        TypeParamBound::Trait(bound) => Some(&bound.path),
        _ => None,
    };
    bounds.into_iter().filter_map(path).collect()
}

/// The traits that bound the type parameter `name`, in the list or in the `where` clause.
pub fn bounds_of<'a>(name: &Ident, generics: &'a Generics) -> Vec<&'a syn::Path> {
    let mut found =
        traits(generics.type_params().filter(|param| param.ident == *name).flat_map(|param| &param.bounds));
    for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
        if let WherePredicate::Type(predicate) = predicate
            && as_ident(&predicate.bounded_ty) == Some(name)
        {
            found.extend(traits(&predicate.bounds));
        }
    }
    found
}

/// Whether some identifier in `syntax` passes `test`.
pub fn any_ident(syntax: &impl ToTokens, test: &impl Fn(&Ident) -> bool) -> bool {
    fn search(tokens: TokenStream, test: &impl Fn(&Ident) -> bool) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Group(group) => search(group.stream(), test),
            TokenTree::Ident(ident) => test(&ident),
            _ => false,
        })
    }
    search(syntax.to_token_stream(), test)
}

pub fn mentions(syntax: &impl ToTokens, name: &(impl ToString + ?Sized)) -> bool {
    let name = name.to_string();
    any_ident(syntax, &|ident| *ident == name)
}

/// Whether `ty` has a reference or a lifetime that is not `'static`.
pub fn shows_lifetime(ty: &Type) -> bool {
    struct Search(bool);

    impl Visit<'_> for Search {
        fn visit_lifetime(&mut self, lifetime: &syn::Lifetime) {
            self.0 |= lifetime.ident != "static";
        }

        fn visit_type_reference(&mut self, reference: &syn::TypeReference) {
            self.0 |= reference.lifetime.is_none();
            visit::visit_type_reference(self, reference);
        }

        // The lifetimes in a function's type are its own.
        fn visit_type_bare_fn(&mut self, _: &syn::TypeBareFn) {}
        fn visit_parenthesized_generic_arguments(&mut self, _: &syn::ParenthesizedGenericArguments) {}
    }

    let mut search = Search(false);
    search.visit_type(ty);
    search.0
}

/// The items of an iterator's type.
pub fn item_of(ty: &Type) -> Option<Type> {
    if let Type::ImplTrait(opaque) = bare(ty) {
        let bound =
            traits(&opaque.bounds).into_iter().find(|bound| last_segment(bound).0.ends_with("Iterator"))?;
        return binding(bound, "Item").cloned();
    }
    match constructor(ty)? {
        (name, arguments)
            if name == "Iter"
                && let [element] = arguments[..] =>
        {
            Some(syn::parse_quote!(&#element))
        }
        _ => None,
    }
}

pub fn is_float_type(ty: &syn::Type) -> bool {
    matches!(ty, syn::Type::Path(ty) if ty.path.is_ident("f64") || ty.path.is_ident("f32"))
}

/// The `E` of `Result<T, E>`.
pub fn error_of(ty: &Type) -> Option<&Type> {
    constructor(ty).filter(|(name, _)| name == "Result")?.1.get(1).copied()
}

/// `Vec<f64>` for `&[f64]`, and `Params` for `&Params`.
pub fn owned(ty: &Type) -> Type {
    match peeled(ty) {
        Type::Slice(syn::TypeSlice { elem, .. }) => syn::parse_quote!(::std::vec::Vec<#elem>),
        other => other.clone(),
    }
}

/// Whether a type is, by its name, a mutable view of ndarray's or nalgebra's.
pub fn is_mutable_view(ty: &Type) -> bool {
    let is_one = |name: &str| {
        ["ArrayViewMut", "MatrixViewMut", "VectorViewMut"].iter().any(|view| name.contains(view))
    };
    cfg!(feature = "libraries") && constructor(ty).is_some_and(|(name, _)| is_one(&name))
}

/// Whether a trait's method of this signature has a version for the trials of shortcuts. Its impls must agree.
pub fn can_be_tried(sig: &syn::Signature) -> bool {
    let lends = |input: &syn::FnArg| matches!(input, syn::FnArg::Receiver(it) if matches!(bare(&it.ty), Type::Reference(to) if to.mutability.is_some()));
    sig.asyncness.is_none()
        && sig.unsafety.is_none()
        && !sig.inputs.iter().any(lends)
        && !mentions(sig, "impl")
        && !matches!(bare(&result_of(&sig.output)), Type::Never(_))
}
