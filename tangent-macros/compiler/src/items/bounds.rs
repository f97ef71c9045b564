//! The generics of a function's derivatives: the user's, with the bounds that derivatives need.

use super::adjoints::Adjoints;
use super::names::rt;
use crate::index::Head;
use crate::signature::{Mode, Parameter, Place, Scope, Signature};
use crate::syntax::written_types::{as_ident, binding, bounds_of, last_segment, mentions, peeled, result_of};
use crate::types::{Kept, Site};
use quote::{ToTokens, format_ident, quote};
use syn::{GenericParam, Generics, Ident, Type, WherePredicate, parse_quote};

const OPERATORS: [&str; 5] = ["Add", "Sub", "Mul", "Div", "Rem"];

/// A predicate, and the type parameter that it is about.
#[derive(Clone)]
pub struct Bound {
    pub subject: Ident,
    pub predicate: WherePredicate,
}

/// The function's own generics, without the types of the closures and iterators that a sweep takes as `dyn`.
pub fn without_callables(sig: &syn::Signature, signature: &Signature) -> Generics {
    let (callables, others): (Vec<&Parameter>, Vec<_>) =
        signature.parameters.iter().partition(|parameter| parameter.callable.is_some());
    let is_dropped = |name: &Ident| {
        let is_its_type = |parameter: &&Parameter| {
            let called = parameter.callable.iter().flat_map(|call| call.inputs.iter().chain([&call.output]));
            mentions(&parameter.written, name) && !called.into_iter().any(|ty| mentions(ty, name))
        };
        callables.iter().any(is_its_type)
            && !others.iter().any(|parameter| mentions(&parameter.written, name))
            && !mentions(&sig.output, name)
    };
    let dropped: Vec<&Ident> =
        sig.generics.type_params().map(|param| &param.ident).filter(|name| is_dropped(name)).collect();
    let mut generics = sig.generics.clone();
    generics.params = (generics.params.into_iter())
        .filter(|param| !matches!(param, GenericParam::Type(param) if dropped.contains(&&param.ident)))
        .collect();
    if let Some(clause) = &mut generics.where_clause {
        clause.predicates = (std::mem::take(&mut clause.predicates).into_iter())
            .filter(|predicate| !dropped.iter().any(|name| mentions(predicate, name)))
            .collect();
    }
    generics
}

/// `with_parameters` is false where the pullback ignores them.
pub fn needed(
    sig: &syn::Signature,
    signature: &Signature,
    scope: &Scope,
    adjoints: Adjoints,
    with_parameters: bool,
    order: usize,
) -> Vec<Bound> {
    let rt = rt();
    let mut leaves = adjoints.leaves(&result_of(&sig.output));
    for parameter in signature.parameters.iter().filter(|_| with_parameters) {
        match (&parameter.callable, &parameter.mode) {
            (Some(call), _) => {
                leaves.extend(call.inputs.iter().chain([&call.output]).flat_map(|ty| adjoints.leaves(ty)));
            }
            (None, Mode::Constant) => {}
            (None, _) if parameter.is_receiver && scope.place == Place::Trait => {}
            (None, _) => leaves.extend(adjoints.leaves(&parameter.written)),
        }
    }

    let lists = [&scope.generics, &sig.generics];
    let names = lists.iter().flat_map(|generics| generics.type_params()).map(|param| param.ident.clone());
    // An unboxed pullback captures the type parameters. A trait's may well be references.
    let lasting = (!matches!(scope.place, Place::Trait | Place::TraitImpl)).then(|| quote!(+ 'static));
    let mut bounds = Vec::new();
    for name in names.chain((scope.place == Place::Trait).then(|| format_ident!("Self"))) {
        let mut predicates: Vec<WherePredicate> = Vec::new();
        let (projections, direct): (Vec<&Type>, Vec<_>) =
            leaves.iter().filter(|leaf| mentions(leaf, &name)).partition(|leaf| is_projection(leaf, &name));
        if signature.types.of(&parse_quote!(#name)).is_float() {
            predicates.push(parse_quote!(#name: #rt::Scalar));
        } else if let Some(role) = library_role(&name, lists, &signature.types.site) {
            predicates.extend(match role {
                LibraryRole::MatrixSize => Some(parse_quote!(#name: #rt::libraries::Extent)),
                _ if direct.is_empty() => None,
                LibraryRole::MatrixStorage => Some(parse_quote!(#name: ::core::clone::Clone)),
                LibraryRole::ArraySize => Some(parse_quote!(#name: 'static)),
                LibraryRole::ArrayStorage => Some(parse_quote!(#name: #rt::libraries::Unshared)),
            });
        } else if let Some(kept) = kept_closure(&name, &direct, signature, lists) {
            predicates.push(match kept {
                Kept::Constant => parse_quote!(#name: 'static),
                Kept::Sealed => parse_quote!(#name: #rt::Varying<Adjoint = #rt::Erased> + 'static),
            });
        } else if !direct.is_empty() {
            predicates.push(parse_quote!(#name: #rt::Varying #lasting));
            let site = &signature.types.site;
            let passes_self = site.function.is_some_and(|it| site.called(it).passes_borrowed_self());
            // The type of such a callee's pullback names `Self`.
            predicates.extend((passes_self && name == "Self").then(|| parse_quote!(Self: 'static)));
            let may_be_erased = (passes_self
                || site.function.is_some_and(|it| site.called(it).fills_erased_field()))
                && has_marked_trait(&name, site, lists)
                || becomes_object(&name, signature, scope, lists);
            let (written, inherited) = (
                lists.iter().flat_map(|generics| bounds_of(&name, generics)),
                supertraits(&name, &signature.types.site, lists),
            );
            predicates.extend(
                written.chain(&inherited).flat_map(|bound| operator_rules(&name, bound, adjoints, order)),
            );
            predicates.extend(
                may_be_tested(&name, &signature.types.site, lists)
                    .then(|| parse_quote!(#name: #rt::Differentiable)),
            );
            predicates
                .extend(may_be_erased.then(|| parse_quote!(<#name as #rt::Varying>::Adjoint: #rt::Concrete)));
            predicates.extend(
                (name == "Self" && mentions(&sig.output, "Self"))
                    .then(|| parse_quote!(Self: ::core::marker::Sized)),
            );
        }
        predicates.extend(projections.iter().map(|leaf| parse_quote!(#leaf: #rt::Varying #lasting)));
        bounds.extend(predicates.into_iter().map(|predicate| Bound { subject: name.clone(), predicate }));
    }
    bounds
}

/// How the `leaves` keep a type parameter, if it stands for a closure in them.
fn kept_closure(
    name: &Ident,
    leaves: &[&Type],
    signature: &Signature,
    lists: [&Generics; 2],
) -> Option<Kept> {
    let site = Some(&signature.types.site).filter(|it| it.index().keeps_closures)?;
    let context = site.context_with(lists);
    leaves.iter().map(|it| site.index().type_of(&context, it)).find_map(|ty| {
        match site.index().closure_in(&context, &ty) {
            Some(_) => Some(Kept::Sealed).filter(|_| matches!(ty.head, Head::Parameter(_))),
            None => site.kept_argument(&ty, &name.to_string()),
        }
    })
}

/// What a type parameter is to nalgebra or ndarray.
#[derive(PartialEq)]
enum LibraryRole {
    MatrixSize,
    MatrixStorage,
    ArraySize,
    ArrayStorage,
}

fn library_role(name: &Ident, lists: [&Generics; 2], site: &Site) -> Option<LibraryRole> {
    cfg!(feature = "libraries").then_some(())?;
    let bounds = site.index().bounds_of(&site.context_with(lists), &Head::Parameter(name.to_string()).into());
    bounds.iter().find_map(|bound| match bound.foreign_name()? {
        "Dim" | "DimName" => Some(LibraryRole::MatrixSize),
        "Storage" | "StorageMut" | "RawStorage" | "RawStorageMut" => Some(LibraryRole::MatrixStorage),
        "Dimension" | "RemoveAxis" => Some(LibraryRole::ArraySize),
        "Data" | "DataMut" | "DataOwned" => Some(LibraryRole::ArrayStorage),
        _ => None,
    })
}

/// Whether a type parameter may be a view's storage, whose borrow an unboxed pullback would capture.
pub fn has_storage(lists: [&Generics; 2], site: &Site) -> bool {
    let mut roles =
        lists.iter().flat_map(|it| it.type_params()).filter_map(|it| library_role(&it.ident, lists, site));
    roles.any(|role| role == LibraryRole::MatrixStorage || role == LibraryRole::ArrayStorage)
}

/// Whether an exact test may compare values of this type. A shortcut can be doubted only if their floats can be seen.
fn may_be_tested(name: &Ident, site: &Site, lists: [&Generics; 2]) -> bool {
    let compares = |bound: &crate::index::Type| {
        bound
            .foreign_name()
            .is_some_and(|it| crate::syntax::tokens::is_among(it, "Num One PartialEq PartialOrd Signed Zero"))
    };
    site.function.is_some_and(|it| site.called(it).may_test_exactly())
        && site
            .index()
            .bounds_of(&site.context_with(lists), &Head::Parameter(name.to_string()).into())
            .iter()
            .any(compares)
}

fn has_marked_trait(name: &Ident, site: &Site, lists: [&Generics; 2]) -> bool {
    let bounds = site.index().bounds_of(&site.context_with(lists), &Head::Parameter(name.to_string()).into());
    bounds.iter().any(|it| site.is_marked_trait(it))
}

/// Whether a function takes a value of this type that it may put behind `dyn`.
fn becomes_object(name: &Ident, signature: &Signature, scope: &Scope, lists: [&Generics; 2]) -> bool {
    let is_given = signature
        .parameters
        .iter()
        .any(|it| it.mode != Mode::Constant && as_ident(&it.written) == Some(name));
    let is_lasting = |param: &syn::TypeParam| {
        param.ident == *name && (mentions(param, "static") || mentions(&lists[1].where_clause, "static"))
    };
    is_given
        && matches!(scope.place, Place::Free | Place::Inherent)
        && lists[1].type_params().any(is_lasting)
        && {
            let (site, context) = (&scope.site, scope.site.context_with(lists));
            site.may_become_object(
                &site.index().bounds_of(&context, &Head::Parameter(name.to_string()).into()),
            )
        }
}

/// The operators that the crate's own traits among a parameter's bounds bring with them, if the function may use them.
fn supertraits(name: &Ident, site: &Site, lists: [&Generics; 2]) -> Vec<syn::Path> {
    let (context, function) = (site.context_with(lists), site.function.map(|it| site.called(it)));
    let is_used = |name: &str| function.is_some_and(|it| it.may_use_open_operator(name));
    let (written, this) = (
        context.generic(&name.to_string()).map_or(0, |it| it.bounds.len()),
        Head::Parameter(name.to_string()).into(),
    );
    let inherited = site
        .index()
        .bounds_of(&context, &this)
        .into_iter()
        .skip(written)
        .filter(|it| it.foreign_name().is_some_and(is_used));
    inherited.filter_map(|it| syn::parse_str(&site.spelled(&it)?).ok()).collect()
}

/// `T::State` or `<T as Model>::State`.
fn is_projection(leaf: &Type, name: &Ident) -> bool {
    matches!(leaf, Type::Path(syn::TypePath { qself, path })
        if qself.is_some() || (path.segments.len() > 1 && path.segments[0].ident == *name))
}

/// Beside `T: Mul`, `T: MulTangent`, and so `T: MulRule`, with the adjoints that the body expects of it.
fn operator_rules(name: &Ident, bound: &syn::Path, adjoints: Adjoints, order: usize) -> Vec<WherePredicate> {
    let (operator, arguments) = last_segment(bound);
    if ["Num", "NumOps", "Signed"].contains(&operator.as_str()) && arguments.is_empty() {
        let implied = OPERATORS.iter().map(|operator| format_ident!("{operator}"));
        return implied
            .flat_map(|operator| {
                operator_rules(name, &parse_quote!(#operator<Output = #name>), adjoints, order)
            })
            .collect();
    }
    if operator != "Neg" && !OPERATORS.contains(&operator.trim_end_matches("Assign")) {
        return Vec::new();
    }
    let this: Type = parse_quote!(#name);
    let right = arguments.first().copied().unwrap_or(&this);
    // An operand of another generic type may be constant, and so have no adjoint to name.
    let is_nameable = |ty: &&Type| {
        as_ident(peeled(ty)).is_none_or(|other| other == name || !adjoints.types.is_parameter(other))
            || adjoints.types.of(ty).is_float()
    };
    let left = adjoints.of(&this);
    let mut parts = vec![quote!(Left = #left)];
    if operator != "Neg" {
        parts.insert(0, right.to_token_stream());
        parts.extend(Some(right).filter(is_nameable).map(|ty| adjoints.of(ty)).map(|ty| quote!(Right = #ty)));
    }
    let seed = binding(bound, "Output").filter(is_nameable).map(|ty| adjoints.of(ty));
    parts.extend(seed.map(|ty| quote!(Seed = #ty)));
    let (rt, rule) = (rt(), format_ident!("{operator}Tangent"));
    let reached = (2..=order).map(|order| quote!(#rt::Reaches<#order>));
    parts.extend((order > 1).then(|| quote!(Order: #(#reached)+*)));
    vec![parse_quote!(#name: #rt::#rule<#(#parts),*>)]
}

/// Adds the predicates that `generics` does not have yet.
pub fn add(generics: &mut Generics, predicates: impl IntoIterator<Item = WherePredicate>) {
    for predicate in predicates {
        let clause = generics.make_where_clause();
        if !clause.predicates.iter().any(|known| *known == predicate) {
            clause.predicates.push(predicate);
        }
    }
}

/// The type and const parameters: what a turbofish or a `use<..>` lists.
pub fn arguments(generics: &Generics) -> impl Iterator<Item = &Ident> {
    generics.params.iter().filter_map(|param| match param {
        GenericParam::Type(param) => Some(&param.ident),
        GenericParam::Const(param) => Some(&param.ident),
        GenericParam::Lifetime(_) => None,
    })
}
