//! Which of a method's parameters an expression in it may depend on, by the names that it mentions.

use crate::syntax::macro_rules::Bound;
use crate::syntax::tokens::is_punct;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};
use syn::ext::IdentExt;
use syn::visit::Visit;
use syn::{Expr, Pat, Stmt};

const RECEIVER: &str = "self";

pub struct Dependence {
    /// For each variable, the parameters that it may depend on.
    variables: BTreeMap<String, BTreeSet<String>>,
    /// The receiver's fields that do not count as reading it.
    constant_fields: BTreeSet<String>,
}

impl Dependence {
    pub fn new(sig: &syn::Signature, body: &syn::Block, constant_fields: BTreeSet<String>) -> Dependence {
        let (mut parameters, mut locals) = (Bound::default(), Bound::default());
        parameters.visit_signature(sig);
        locals.visit_block(body);
        let variables = parameters.0.iter().map(|it| (it.clone(), BTreeSet::from([it.clone()]))).collect();
        let (mut found, mut all, mut seen) =
            (Dependence { variables, constant_fields }, parameters.0, BTreeSet::new());
        all.insert(RECEIVER.to_owned());
        found.variables.extend(locals.0.into_iter().map(|it| (it, all.clone())));
        for stmt in &body.stmts {
            let Stmt::Local(syn::Local { pat, init: Some(init), .. }) = stmt else { continue };
            let Pat::Ident(binding) = (if let Pat::Type(typed) = pat { &*typed.pat } else { pat }) else {
                continue;
            };
            let is_fixed = binding.mutability.is_none() && seen.insert(binding.ident.to_string());
            let inputs = if is_fixed { found.of(&init.expr) } else { all.clone() };
            found.variables.insert(binding.ident.to_string(), inputs);
        }
        found
    }

    /// Declares that a variable depends on nothing.
    pub fn forget(&mut self, variable: &syn::Ident) {
        self.variables.insert(variable.to_string(), BTreeSet::new());
    }

    pub fn is_on_receiver(&self, expr: &Expr) -> bool {
        self.of(expr).contains(RECEIVER)
    }

    /// Whether `value` depends on no parameter but the receiver and those of `key`.
    pub fn is_within(&self, value: &Expr, key: &Expr) -> bool {
        self.of(value).difference(&self.of(key)).all(|it| it == RECEIVER)
    }

    fn of(&self, expr: &Expr) -> BTreeSet<String> {
        let mut own = Bound::default();
        own.visit_expr(expr);
        // A name that it binds itself may still mean a parameter too.
        let is_outer = |name: &&String| {
            !own.0.contains(*name) || self.variables.get(*name).is_some_and(|it| it.contains(*name))
        };
        let words = names(expr.to_token_stream());
        let outer =
            words.iter().filter(is_outer).filter_map(|name| self.variables.get(name)).flatten().cloned();
        outer.chain(self.reads_receiver(expr.to_token_stream()).then(|| RECEIVER.to_owned())).collect()
    }

    fn reads_receiver(&self, tokens: TokenStream) -> bool {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        (0..tokens.len()).any(|at| match &tokens[at..] {
            [TokenTree::Group(group), ..] => self.reads_receiver(group.stream()),
            [TokenTree::Ident(name), dot, field, rest @ ..] if name == RECEIVER && is_punct(Some(dot), '.') => {
                let is_call = matches!(rest.first(), Some(TokenTree::Group(it)) if it.delimiter() == proc_macro2::Delimiter::Parenthesis);
                is_call || !self.constant_fields.contains(&field.to_string())
            }
            [first, ..] => matches!(first, TokenTree::Ident(name) if name == RECEIVER),
            [] => false,
        })
    }
}

/// Those that are not a field's or a method's.
fn names(tokens: TokenStream) -> Vec<String> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let follows_dot = |at: usize| at > 0 && is_punct(tokens.get(at - 1), '.');
    let within = |(at, token): (usize, &TokenTree)| match token {
        TokenTree::Group(group) => names(group.stream()),
        TokenTree::Ident(name) if !follows_dot(at) || follows_dot(at - 1) => vec![name.unraw().to_string()],
        _ => Vec::new(),
    };
    tokens.iter().enumerate().flat_map(within).collect()
}
