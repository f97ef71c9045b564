//! What the derivatives expanded so far can do, by the name of their function.

use super::{Registry, latest, record};
use proc_macro2::Ident;
use quote::format_ident;
use std::collections::BTreeMap;
use std::sync::Mutex;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Rules {
    pub is_free: bool,
    pub order: usize,
    /// It plainly prints or counts, or calls a function that does.
    pub has_effects: bool,
    /// It has a constant `HAS_TANGENT`, which may be false.
    pub may_lack_tangent: bool,
}

static RULES: Registry<Rules> = Mutex::new(BTreeMap::new());
static TEMPLATE_PATHS: Registry<()> = Mutex::new(BTreeMap::new());

pub fn note(name: &Ident, rules: Rules) {
    record(&RULES, name, rules);
}

/// Those of the nearest function of this name.
pub fn of(name: &str) -> Rules {
    latest(&RULES, name, |rules| Some(*rules)).unwrap_or_default()
}

/// The order that every function of this name has, or 0 if there is none.
pub fn order(name: &str) -> usize {
    let has = |order: &usize| latest(&RULES, name, |rules| (rules.order == *order).then_some(())).is_some();
    (1..=3).find(has).unwrap_or(0)
}

pub fn is_free_function(name: &str) -> bool {
    latest(&RULES, name, |rules| rules.is_free.then_some(())).is_some()
}

/// The name under which a template for `libm::erf` takes the calls that spell that path. rustc's error about a
/// missing one is our message.
fn alias(path: &syn::Path) -> Option<Ident> {
    let (first, last) = (&path.segments.first()?.ident, &path.segments.last()?.ident);
    let words = path.segments.iter().map(|segment| &segment.ident);
    let name = words.fold(format_ident!("template_for", span = last.span()), |name, word| {
        format_ident!("{name}_{}", word, span = last.span())
    });
    (path.segments.len() > 1 && first != "self" && first != "super").then_some(name)
}

pub fn note_template(path: &syn::Path) -> Option<Ident> {
    alias(path).inspect(|alias| record(&TEMPLATE_PATHS, alias, ()))
}

/// What to call in place of a function that a template has named by this very path.
pub fn template_of(function: &syn::ExprPath) -> Option<syn::ExprPath> {
    let alias = alias(&function.path)
        .filter(|alias| latest(&TEMPLATE_PATHS, &alias.to_string(), |()| Some(())).is_some())?;
    let arguments = &function.path.segments.last()?.arguments;
    Some(syn::parse_quote!(#alias #arguments))
}
