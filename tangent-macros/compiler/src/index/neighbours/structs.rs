//! What the definitions of structs say about their fields.

use super::scope::{Scope, are_inert, is_named};
use crate::ir::{Record, Ty};
use crate::signature::Types;
use crate::syntax::written_types::mentions;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How deeply records are followed into records. A struct may hold itself.
const DEPTH: usize = 3;

/// A scope with the structs among `items`, and no helpers.
pub fn scope(items: &[&syn::Item]) -> Scope {
    let plain = items.iter().filter_map(|item| match item {
        syn::Item::Struct(it) if are_inert(&it.attrs) && it.generics.params.is_empty() => Some(it),
        _ => None,
    });
    let numbers = |it: &syn::ItemStruct| fields(it, &Types::default(), |_, ty| ty.holds_numbers());
    let structs = plain.clone().map(|it| (it.ident.to_string(), numbers(it))).collect();
    let mut types = Types::default();
    for _ in 0..DEPTH {
        let record = |it: &syn::ItemStruct| {
            let varies = |field: &syn::Field| !field.attrs.iter().any(|mark| is_named(mark, "constant"));
            let fields = fields(it, &types, |field, ty| ty.is_known() && (varies(field) || ty.is_discrete()));
            (
                it.ident.to_string(),
                Arc::new(Record { name: it.ident.to_string(), fields, is_copy: derives(it, "Copy") }),
            )
        };
        let records: BTreeMap<_, _> =
            plain.clone().filter(|it| derives(it, "Differentiable")).map(record).collect();
        types.records = Arc::new(records);
    }
    Scope { structs, records: types.records, ..Scope::default() }
}

fn derives(definition: &syn::ItemStruct, name: &str) -> bool {
    definition.attrs.iter().any(|it| is_named(it, "derive") && mentions(it, name))
}

fn fields(
    definition: &syn::ItemStruct,
    types: &Types,
    keeps: impl Fn(&syn::Field, &Ty) -> bool,
) -> Vec<(String, Ty)> {
    let typed = |field: &syn::Field| {
        let ty = Some(types.of(&field.ty)).filter(|ty| are_inert(&field.attrs) && keeps(field, ty))?;
        Some((field.ident.as_ref()?.to_string(), ty))
    };
    definition.fields.iter().filter_map(typed).collect()
}
