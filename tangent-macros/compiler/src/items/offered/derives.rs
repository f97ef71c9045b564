//! The derive for an offered type: which types need it, and which of their fields are constant.

use crate::index::{Context, Field, Head, Type, TypeId};
use crate::items::derive;
use crate::syntax::options::is_constant_mark;
use crate::types::Site;
use proc_macro2::TokenStream;
use std::collections::BTreeSet;

/// The crate's structs and enums in a type. With `in_errors`, only those in the error of a `Result`, and otherwise the rest.
pub fn own_types(site: &Site, ty: &Type, in_errors: bool, found: &mut BTreeSet<TypeId>) {
    match (&ty.head, site.index().std_name(ty)) {
        (_, Some("Result")) if in_errors => {
            own_types(site, &ty.arguments[0], true, found);
            own_types(site, &ty.arguments[1], false, found);
        }
        (_, Some("Result")) => own_types(site, &ty.arguments[0], false, found),
        (head, std_name) => {
            if let (Head::Named(id), None, false) = (head, std_name, in_errors) {
                found.insert(*id);
            }
            ty.arguments.iter().for_each(|it| own_types(site, it, in_errors, found));
        }
    }
}

/// The types in the fields that carry derivatives, and in theirs, with the field that leads to each.
pub fn parts(site: &Site, id: TypeId) -> Vec<(TypeId, &Field, TypeId)> {
    let (index, mut found) = (site.index(), Vec::new());
    let (mut pending, mut seen) = (vec![id], BTreeSet::from([id]));
    while let Some(owner) = pending.pop() {
        let varies = |field: &&Field| {
            !site.is_closure_field(owner, field)
                && !field.is_marked_constant
                && (index.is_derived(owner) || !site.is_constant_field(owner, field))
        };
        for field in index[owner].fields().filter(varies) {
            let mut inner = BTreeSet::new();
            own_types(site, &field.ty, false, &mut inner);
            found.extend(inner.iter().map(|&part| (owner, field, part)));
            pending.extend(
                inner
                    .into_iter()
                    .filter(|&it| (index.is_offered(it) || index.is_derived(it)) && seen.insert(it)),
            );
        }
    }
    found
}

/// Whether a field has another crate's type, of which only rustc knows whether it carries a derivative.
fn is_doubtful(site: &Site, context: &Context, ty: &Type) -> bool {
    let is_foreign = |it: &Type| {
        matches!(it.head, Head::Foreign(_)) && !it.is_of_library() && it.foreign_crate() != Some("std")
    };
    let is_sure = |it: &Type| {
        it.is_of_library() || matches!(it.head, Head::Parameter(_) | Head::Object) || it.is_float()
    };
    fn outside(ty: &Type, is_foreign: &impl Fn(&Type) -> bool, test: &impl Fn(&Type) -> bool) -> bool {
        !is_foreign(ty) && (test(ty) || ty.arguments.iter().any(|it| outside(it, is_foreign, test)))
    }
    let is_own = |it: &Type| {
        matches!(it.head, Head::Named(_))
            && site.index().std_name(it).is_none()
            && site.index().may_carry(context, it)
    };
    let is_generic = ty.any(&mut |it| matches!(it.head, Head::Parameter(_)));
    !is_generic && !outside(ty, &is_foreign, &|it| is_sure(it) || is_own(it))
}

/// Why a type cannot have the derive.
pub fn fault(site: &Site, id: TypeId) -> Option<String> {
    let index = site.index();
    let (owner, field, part) = parts(site, id)
        .into_iter()
        .find(|it| index.is_offered(it.0) && !index.is_offered(it.2) && !index.is_derived(it.2))?;
    let (owner, name, place) = (&index[owner].name, &index[part].name, site.place(index[part].position));
    Some(format!(
        "`{owner}` varies, and its field `{}` holds a `{name}`, which carries no derivative\n\
         help: put `#[derive(Differentiable)]` on `{name}`, or write `tangent::differentiable!();` in its file\n\
         note: `{name}` is at {place}",
        field.name
    ))
}

/// Whether rustc could refuse the derive, for a field that mixes floats with another crate's types.
pub fn may_fail(site: &Site, id: TypeId) -> bool {
    let (index, context) = (site.index(), site.index().type_context(id));
    let is_mixed = |field: &Field| {
        let has_foreign = field
            .ty
            .any(&mut |it| matches!(it.head, Head::Foreign(_) | Head::Unknown) && !it.is_of_library());
        has_foreign
            && !site.is_constant_field(id, field)
            && !site.is_closure_field(id, field)
            && !is_doubtful(site, &context, &field.ty)
    };
    index[id].fields().any(is_mixed)
}

/// A `cfg` may have taken fields out, so the index's own do not line up with those of a derive's input.
fn entry(site: &Site, id: TypeId, at: usize, field: &syn::Field) -> Field {
    Field {
        name: field.ident.as_ref().map_or(at.to_string(), |it| syn::ext::IdentExt::unraw(it).to_string()),
        ty: site.index().type_of(&site.index().type_context(id), &field.ty),
        visibility: None,
        is_marked_constant: false,
        is_conditional: false,
    }
}

fn holds_sealed(site: &Site, id: TypeId, field: &Field) -> bool {
    site.is_sealed_field(id, field) || site.holds_sealed(&field.ty)
}

pub fn expand(mut input: syn::DeriveInput, id: TypeId, site: &Site) -> syn::Result<TokenStream> {
    let (index, is_faulty) = (site.index(), site.plan.types.get(&id).is_some_and(Option::is_some));
    let variants: Vec<(String, &mut syn::Fields)> = match &mut input.data {
        syn::Data::Struct(it) => vec![(index[id].name.clone(), &mut it.fields)],
        syn::Data::Enum(it) => {
            it.variants.iter_mut().map(|it| (it.ident.to_string(), &mut it.fields)).collect()
        }
        syn::Data::Union(_) => Vec::new(),
    };
    let (context, mut doubtful, mut erased) = (index.type_context(id), Vec::new(), Vec::new());
    let parameters =
        site.erased_parameters(id).into_iter().map(|at| Head::Parameter(index[id].generics[at].name.clone()));
    let parameters: Vec<Head> = parameters.collect();
    let mut sealed = Vec::new();
    for (at, field) in variants.into_iter().flat_map(|(_, fields)| fields.iter_mut().enumerate()) {
        let entry = entry(site, id, at, field);
        sealed.extend(holds_sealed(site, id, &entry).then(|| field.ty.clone()));
        let lacks_derive = |it: &Type| matches!(it.head, Head::Named(part) if index.std_name(it).is_none() && !site.has_derive(part));
        // An integer has an adjoint of its own, into which a whole struct's can be copied.
        if site.is_constant_field(id, &entry) && !matches!(entry.ty.head, Head::Primitive(_))
            || is_faulty && entry.ty.any(&mut { lacks_derive })
        {
            field.attrs.push(syn::parse_quote!(#[constant]));
        } else if parameters.contains(&site.pointee(&entry.ty).head) {
            erased.push(field.ty.clone());
        } else if !matches!(entry.ty.head, Head::Primitive(_))
            && !site.is_closure_field(id, &entry)
            && is_doubtful(site, &context, &entry.ty)
        {
            doubtful.push(field.ty.clone());
        }
    }
    let (conditions, items) =
        (crate::items::inherited(&input.attrs), derive::expand(input, &doubtful, &erased, &sealed)?);
    Ok(quote::quote!(#conditions #items))
}

/// `#[derive(Differentiable)]`. A field whose type surely lacks the derive gets one error, and then counts as constant.
pub fn written(mut input: syn::DeriveInput, site: &Site) -> syn::Result<TokenStream> {
    let (site, mut errors) = (site.inside(&input.generics, None), TokenStream::new());
    let index = site.index();
    let lacks_derive = |id: &TypeId| {
        let has_impl = !index.impls_for("Differentiable", &Head::Named(*id).into()).is_empty();
        !site.has_derive(*id) && !has_impl && !index.mentions.renamed.contains("Differentiable")
    };
    let (own, mut sealed) = (site.own_type(&input.ident.clone().into()), Vec::new());
    let fields: Vec<(usize, &mut syn::Field)> = match &mut input.data {
        syn::Data::Struct(it) => it.fields.iter_mut().enumerate().collect(),
        syn::Data::Enum(it) => {
            it.variants.iter_mut().flat_map(|it| it.fields.iter_mut().enumerate()).collect()
        }
        syn::Data::Union(_) => Vec::new(),
    };
    for (at, field) in fields.into_iter().filter(|it| !it.1.attrs.iter().any(is_constant_mark)) {
        if let Some((id, entry)) =
            own.filter(|_| index.keeps_closures).map(|id| (id, entry(&site, id, at, field)))
        {
            sealed.extend(holds_sealed(&site, id, &entry).then(|| field.ty.clone()));
            if site.is_closure_field(id, &entry) {
                field
                    .attrs
                    .extend(site.is_constant_field(id, &entry).then(|| syn::parse_quote!(#[constant])));
                continue;
            }
        }
        let (ty, mut parts) = (index.type_of(&site.context, &field.ty), BTreeSet::new());
        if index.is_cell(&ty) {
            field.attrs.push(syn::parse_quote!(#[constant]));
            continue;
        }
        own_types(&site, &ty, false, &mut parts);
        let Some(part) = parts.into_iter().find(lacks_derive).filter(|_| !may_be_marker(&site, &ty)) else {
            continue;
        };
        if index.may_hold_floats(&site.context, &ty) {
            let name = &index[part].name;
            let problem = format!(
                "`{name}` cannot carry a derivative\n\
                 help: put `#[derive(Differentiable)]` on `{name}`, or mark this field `#[constant]`"
            );
            errors.extend(syn::Error::new_spanned(&field.ty, problem).into_compile_error());
        }
        field.attrs.push(syn::parse_quote!(#[constant]));
    }
    Ok(derive::expand(input, &[], &[], &sealed)?.into_iter().chain(errors).collect())
}

/// Whether a type of the crate's may be only a marker among the arguments of another type.
fn may_be_marker(site: &Site, ty: &Type) -> bool {
    ty.any(&mut |it| match (&it.head, site.index().std_name(it)) {
        (Head::Named(_), Some(name)) => !["Box", "Option", "Vec"].contains(&name),
        (Head::Named(_), None) => !it.arguments.is_empty(),
        (head, _) => matches!(head, Head::Foreign(_) | Head::Unknown | Head::Object | Head::Opaque),
    })
}
