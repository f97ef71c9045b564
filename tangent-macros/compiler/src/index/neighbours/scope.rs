//! The items of one module or block, and the attributes that leave an item as it is written.

use crate::ir::{Record, Ty};
use std::collections::BTreeMap;
use std::sync::Arc;
use syn::Attribute;

/// The attributes that leave an item as it is written.
const INERT: [&str; 11] =
    ["allow", "constant", "deny", "derive", "doc", "expect", "grad", "inline", "must_use", "repr", "warn"];

#[derive(Default)]
pub struct Scope {
    /// By `name` or `Type::name`. The `#[grad]` of a module and of an `impl` block come first, each followed by `;`.
    pub helpers: BTreeMap<String, String>,
    /// For each helper that is an operator: the names of its operands' types, and its fingerprint.
    pub operators: BTreeMap<String, (Vec<String>, u64)>,
    /// The fields of numbers in each struct.
    pub structs: BTreeMap<String, Vec<(String, Ty)>>,
    pub records: Arc<BTreeMap<String, Arc<Record>>>,
}

pub fn is_named(attribute: &Attribute, name: &str) -> bool {
    attribute.path().segments.last().is_some_and(|last| last.ident == name)
}

pub fn is_inert(attribute: &Attribute) -> bool {
    INERT.iter().any(|name| is_named(attribute, name))
}

pub fn are_inert(attributes: &[Attribute]) -> bool {
    attributes.iter().all(is_inert)
}
