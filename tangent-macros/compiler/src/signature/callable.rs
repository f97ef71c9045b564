//! Parameters that the function calls: closures, and iterators, which are closures that give an `Option`.

use crate::syntax::written_types::{
    as_ident, binding, bounds_of, constructor, last_segment, peeled, result_of, traits,
};
use syn::{Generics, PathArguments, Type, parse_quote};

#[derive(Clone)]
pub struct Callable {
    pub inputs: Vec<Type>,
    pub output: Type,
    /// For an iterator, what `output` is an `Option` of.
    pub item: Option<Type>,
}

impl Callable {
    pub(super) fn of(ty: &Type, generics: [&Generics; 2]) -> Option<Callable> {
        Self::behind(ty, generics, false)
    }

    /// The closure that a function returns, which may also be shared.
    pub fn of_result(ty: &Type) -> Option<Callable> {
        Self::behind(ty, [&Generics::default(); 2], true)
    }

    fn behind(ty: &Type, generics: [&Generics; 2], is_result: bool) -> Option<Callable> {
        let ty = peeled(ty);
        let bounds = match (ty, as_ident(ty), constructor(ty)) {
            (Type::BareFn(function), ..) => {
                let inputs = function.inputs.iter().map(|input| input.ty.clone()).collect();
                return Some(Callable { inputs, output: result_of(&function.output), item: None });
            }
            (Type::ImplTrait(object), ..) => traits(&object.bounds),
            (Type::TraitObject(object), ..) => traits(&object.bounds),
            (_, Some(name), _) => generics.iter().flat_map(|generics| bounds_of(name, generics)).collect(),
            (_, _, Some((name, arguments)))
                if name == "Box" || is_result && (name == "Arc" || name == "Rc") =>
            {
                return Self::of(arguments.first()?, generics);
            }
            _ => return None,
        };
        bounds.into_iter().find_map(Self::of_bound)
    }

    fn of_bound(bound: &syn::Path) -> Option<Callable> {
        match (last_segment(bound).0.as_str(), &bound.segments.last()?.arguments) {
            ("Fn" | "FnMut" | "FnOnce", PathArguments::Parenthesized(call)) => {
                let inputs = call.inputs.iter().cloned().collect();
                Some(Callable { inputs, output: result_of(&call.output), item: None })
            }
            ("Iterator" | "IntoIterator" | "ExactSizeIterator" | "DoubleEndedIterator", _) => {
                let item = binding(bound, "Item")?;
                let output = parse_quote!(::core::option::Option<#item>);
                Some(Callable { inputs: Vec::new(), output, item: Some(item.clone()) })
            }
            _ => None,
        }
    }
}
