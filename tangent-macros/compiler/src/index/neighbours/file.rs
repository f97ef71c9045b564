//! Reads a source file into its scopes. They hold text, since tokens do not outlive one expansion.

use super::operators::Operator;
use super::scope::{Scope, are_inert, is_inert, is_named};
use super::{fingerprint, structs};
use crate::syntax::written_types::as_ident;
use quote::quote;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use syn::visit::{self, Visit};
use syn::{Attribute, Item};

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
    let tokens = tokens.filter(|tokens| crate::syntax::nesting::check(tokens.clone()).is_ok());
    if let Some(file) = tokens.and_then(|tokens| syn::parse2::<syn::File>(tokens).ok()) {
        reader.read(file.items.iter().collect(), &[]);
        reader.visit_file(&file);
    }
    reader.0
}

#[derive(Default)]
struct Reader(Scopes);

fn marks(attributes: &[Attribute]) -> Vec<&Attribute> {
    attributes.iter().filter(|it| is_named(it, "grad")).collect()
}

fn methods(block: &syn::ItemImpl) -> impl Iterator<Item = &syn::ImplItemFn> {
    block
        .items
        .iter()
        .filter_map(|item| if let syn::ImplItem::Fn(method) = item { Some(method) } else { None })
}

impl Reader {
    /// `outer` are the attributes of the module that holds the items.
    fn read(&mut self, items: Vec<&Item>, outer: &[Attribute]) {
        // A function that a template names has the template's derivative.
        let has_templates = items.iter().any(|item| matches!(item, Item::Fn(it) if !are_inert(&it.attrs)));
        let module = marks(outer);
        let (mut scope, mut functions) = (structs::scope(&items), Vec::new());
        let mut operators = BTreeMap::new();
        let mut add =
            |key: String, block: &[Attribute], own: &[Attribute], sig: &syn::Signature, body: &syn::Block| {
                let (is_plain, block) = (are_inert(block) && are_inert(own), marks(block));
                if is_plain
                    && (!module.is_empty() && !has_templates || !block.is_empty() || !marks(own).is_empty())
                {
                    scope
                        .helpers
                        .insert(key, quote!(#(#module)*; #(#block)*; #(#own)* #sig #body).to_string());
                }
            };
        let blocks =
            || items.iter().filter_map(|item| if let Item::Impl(block) = item { Some(block) } else { None });
        // A trait's method that takes `self` comes before an inherent one that borrows it.
        let of_traits: Vec<_> =
            blocks().filter(|it| it.trait_.is_some()).flat_map(methods).map(|it| &it.sig.ident).collect();
        for item in &items {
            if let Item::Fn(function) = item {
                functions.push(fingerprint(&function.sig, &function.block));
                add(function.sig.ident.to_string(), &[], &function.attrs, &function.sig, &function.block);
            }
        }
        for (block, method) in blocks().flat_map(|block| methods(block).map(move |method| (block, method))) {
            functions.push(fingerprint(&method.sig, &method.block));
            let name = &method.sig.ident;
            if let Some(operator) = Operator::of(block, method) {
                add(operator.key(), &block.attrs, &method.attrs, &operator.sig, &method.block);
                let found = (
                    operator.operands.iter().map(ToString::to_string).collect(),
                    functions[functions.len() - 1],
                );
                // Two impls with one key differ in their floats.
                operators.entry(operator.key()).and_modify(|found| *found = None).or_insert(Some(found));
            }
            if let Some(owner) = as_ident(&block.self_ty).filter(|_| block.generics.params.is_empty())
                && !of_traits.contains(&name)
            {
                add(format!("{owner}::{name}"), &block.attrs, &method.attrs, &method.sig, &method.block);
            }
        }
        scope.operators = operators.into_iter().filter_map(|(key, found)| Some((key, found?))).collect();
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
        let items = block
            .stmts
            .iter()
            .filter_map(|stmt| if let syn::Stmt::Item(item) = stmt { Some(item) } else { None });
        self.read(items.collect(), &[]);
        visit::visit_block(self, block);
    }
}
