//! Reads a source file into its scopes. They hold text, since tokens do not outlive one expansion.

use super::fingerprint;
use crate::ir::Ty;
use crate::signature::Types;
use quote::{ToTokens, quote};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use syn::visit::{self, Visit};
use syn::{Attribute, Item};

/// The attributes that leave an item as it is written.
const INERT: [&str; 11] =
    ["allow", "constant", "deny", "derive", "doc", "expect", "grad", "inline", "must_use", "repr", "warn"];

#[derive(Default)]
pub struct Scope {
    /// The module's own `#[grad]`.
    pub attributes: String,
    pub helpers: BTreeMap<String, String>,
    pub structs: BTreeMap<String, Vec<(String, Ty)>>,
}

/// The scope of each function, by its fingerprint. `None` where two functions share one.
pub type Scopes = BTreeMap<u64, Option<Arc<Scope>>>;

/// A file's functions expand one after the other, so only the last file is kept.
static LAST: Mutex<(String, Scopes)> = Mutex::new((String::new(), Scopes::new()));

pub fn scope(path: &Path, function: u64) -> Option<Arc<Scope>> {
    // A doctest has its page's path.
    let text =
        std::fs::read_to_string(path).ok().filter(|_| path.extension().is_some_and(|it| it == "rs"))?;
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    if last.0 != text {
        *last = (text.clone(), scopes(&text));
    }
    last.1.get(&function)?.clone()
}

pub fn scopes(text: &str) -> Scopes {
    let mut reader = Reader::default();
    let tokens = text.parse::<proc_macro2::TokenStream>().ok();
    let tokens = tokens.filter(|tokens| crate::expand::nesting::check(tokens.clone()).is_ok());
    if let Some(file) = tokens.and_then(|tokens| syn::parse2::<syn::File>(tokens).ok()) {
        reader.read(file.items.iter().collect(), &[]);
        reader.visit_file(&file);
    }
    reader.0
}

#[derive(Default)]
struct Reader(Scopes);

fn is_named(attribute: &Attribute, name: &str) -> bool {
    attribute.path().segments.last().is_some_and(|last| last.ident == name)
}

fn is_inert(attribute: &Attribute) -> bool {
    INERT.iter().any(|name| is_named(attribute, name))
}

fn are_inert(attributes: &[Attribute]) -> bool {
    attributes.iter().all(is_inert)
}

impl Reader {
    /// `outer` are the attributes of the module that holds the items.
    fn read(&mut self, items: Vec<&Item>, outer: &[Attribute]) {
        // A function that a template names has the template's derivative.
        let has_templates = items.iter().any(|item| matches!(item, Item::Fn(it) if !are_inert(&it.attrs)));
        let covering = outer.iter().filter(|it| is_named(it, "grad"));
        let covers_all = covering.clone().next().is_some() && !has_templates;
        let mut scope = Scope { attributes: quote!(#(#covering)*).to_string(), ..Scope::default() };
        let mut functions = Vec::new();
        for item in items {
            match item {
                Item::Fn(function) => {
                    functions.push(fingerprint(&function.sig, &function.block));
                    let is_marked = covers_all || function.attrs.iter().any(|it| is_named(it, "grad"));
                    if is_marked && are_inert(&function.attrs) {
                        let text = function.to_token_stream().to_string();
                        scope.helpers.insert(function.sig.ident.to_string(), text);
                    }
                }
                Item::Impl(block) => functions.extend(block.items.iter().filter_map(|item| match item {
                    syn::ImplItem::Fn(method) => Some(fingerprint(&method.sig, &method.block)),
                    _ => None,
                })),
                Item::Struct(it) if are_inert(&it.attrs) && it.generics.params.is_empty() => {
                    let fields = it.fields.iter().filter(|field| are_inert(&field.attrs));
                    let typed = |field: &syn::Field| {
                        let ty = Some(Types::default().of(&field.ty)).filter(Ty::holds_numbers)?;
                        Some((field.ident.as_ref()?.to_string(), ty))
                    };
                    scope.structs.insert(it.ident.to_string(), fields.filter_map(typed).collect());
                }
                _ => {}
            }
        }
        let scope =
            Some(Arc::new(scope)).filter(|_| outer.iter().all(|it| is_inert(it) || is_named(it, "cfg")));
        for function in functions {
            self.0.entry(function).and_modify(|found| *found = None).or_insert(scope.clone());
        }
    }
}

impl Visit<'_> for Reader {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        self.read(module.content.iter().flat_map(|(_, items)| items).collect(), &module.attrs);
        visit::visit_item_mod(self, module);
    }

    fn visit_block(&mut self, block: &syn::Block) {
        let item = |stmt| if let &syn::Stmt::Item(ref item) = stmt { Some(item) } else { None };
        self.read(block.stmts.iter().filter_map(item).collect(), &[]);
        visit::visit_block(self, block);
    }
}
