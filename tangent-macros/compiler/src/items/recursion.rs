//! Finds the functions that may be recursive. Their pullbacks are boxed, or they would contain themselves.
//!
//! Attributes expand apart, so the calls of every function so far are remembered, by name. The function that
//! closes a cycle gets the box, and one box in each cycle is enough. A wrong guess costs an allocation or is a
//! compile error, which `#[grad(boxed)]` mends; it never changes a derivative.

use crate::primitives;
use crate::syntax::written_types::constructor;
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};
use syn::visit::{self, Visit};

/// A function's name, and that of the type whose impl holds it.
type Node = (String, Option<String>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Callee {
    Exactly(Node),
    /// A method of any type.
    Method(String),
}

static CALLS: Mutex<BTreeMap<Node, BTreeSet<Callee>>> = Mutex::new(BTreeMap::new());

/// `owner` is `None` for a free function, and `Self` where the impl cannot be seen.
pub fn closes_cycle(sig: &syn::Signature, body: &syn::Block, owner: Option<&syn::Type>) -> bool {
    let owner = owner.map(|owner| constructor(owner).unwrap_or_default().0);
    let mut search = Search { owner: owner.clone(), ..Search::default() };
    search.visit_signature(sig);
    search.visit_block(body);
    let values = search.values.difference(&search.variables);
    search.callees.extend(values.map(|name| Callee::Exactly((name.clone(), None))));

    let start = (sig.ident.to_string(), owner);
    let mut calls = CALLS.lock().unwrap_or_else(PoisonError::into_inner);
    calls.insert(start.clone(), search.callees);
    let (mut seen, mut pending) = (BTreeSet::new(), vec![&start]);
    while let Some(caller) = pending.pop() {
        for callee in &calls[caller] {
            let (Callee::Exactly((name, _)) | Callee::Method(name)) = callee;
            let namesakes = calls.range((name.clone(), None)..).map(|(node, _)| node);
            pending.extend(namesakes.take_while(|node| node.0 == *name).filter(|node| match callee {
                Callee::Exactly(exact) => exact == *node && seen.insert(*node),
                Callee::Method(_) => node.1.is_some() && seen.insert(*node),
            }));
        }
    }
    seen.contains(&start)
}

#[derive(Default)]
struct Search {
    owner: Option<String>,
    callees: BTreeSet<Callee>,
    /// Single names that are not called: variables, or functions passed on.
    values: BTreeSet<String>,
    variables: BTreeSet<String>,
}

impl Search {
    fn call(&mut self, path: &syn::Path) {
        let mut names = path.segments.iter().rev().map(|segment| segment.ident.to_string());
        let Some(name) = names.next() else { return };
        let owner = match names.next() {
            Some(owner) if owner == "Self" => self.owner.clone(),
            owner => owner.filter(|owner| owner.starts_with(char::is_uppercase)),
        };
        self.callees.insert(Callee::Exactly((name, owner)));
    }

    fn method(&mut self, name: String, is_on_self: bool) {
        if is_on_self {
            self.callees.insert(Callee::Exactly((name, self.owner.clone())));
        } else if primitives::lookup(&name).is_none() {
            // The `abs` that a vector's `abs` calls is a float's.
            self.callees.insert(Callee::Method(name));
        }
    }

    fn tokens(&mut self, tokens: TokenStream) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        for (at, token) in tokens.iter().enumerate() {
            let TokenTree::Group(group) = token else { continue };
            self.tokens(group.stream());
            match (&tokens[..at], group.delimiter()) {
                ([.., TokenTree::Punct(dot), TokenTree::Ident(name)], Delimiter::Parenthesis)
                    if dot.as_char() == '.' =>
                {
                    self.method(name.to_string(), false);
                }
                (
                    [
                        ..,
                        TokenTree::Ident(owner),
                        TokenTree::Punct(_),
                        TokenTree::Punct(colon),
                        TokenTree::Ident(name),
                    ],
                    _,
                ) if colon.as_char() == ':' => {
                    let segments = [owner, name].map(|ident| syn::PathSegment::from(ident.clone()));
                    self.call(&syn::Path { leading_colon: None, segments: segments.into_iter().collect() });
                }
                ([.., TokenTree::Ident(name)], Delimiter::Parenthesis) => self.call(&name.clone().into()),
                _ => {}
            }
        }
    }
}

impl Visit<'_> for Search {
    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        if let syn::Expr::Path(function) = &*call.func {
            self.call(&function.path);
        }
        visit::visit_expr_call(self, call);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        let is_on_self =
            matches!(&*call.receiver, syn::Expr::Path(receiver) if receiver.path.is_ident("self"));
        self.method(call.method.to_string(), is_on_self);
        visit::visit_expr_method_call(self, call);
    }

    fn visit_expr_path(&mut self, value: &syn::ExprPath) {
        match value.path.get_ident() {
            Some(name) => drop(self.values.insert(name.to_string())),
            None => self.call(&value.path),
        }
    }

    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        self.variables.insert(binding.ident.to_string());
        visit::visit_pat_ident(self, binding);
    }

    fn visit_macro(&mut self, invocation: &syn::Macro) {
        self.tokens(invocation.tokens.clone());
    }
}
