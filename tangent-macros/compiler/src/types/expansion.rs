//! Expands the macros in a body that may compute or jump: the crate's own, `try!`, and anyhow's `bail!` and `ensure!`.
//!
//! A macro that cannot be expanded with certainty stays, and lowering refuses it if a varying value gets there.

use super::site::Site;
use crate::index::{Meaning, Rules};
use crate::syntax::macro_rules::{Bound, MacroRules, words};
use crate::syntax::written_types::{last_segment, mentions};
use crate::syntax::{crate_name, desugar, effects, nesting, tokens};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use std::collections::{BTreeMap, BTreeSet};
use syn::parse::Parser;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Item, Stmt};

/// rustc's default limit.
const MAX_DEPTH: usize = 128;
/// Of all the expansions in one function.
const MAX_TOKENS: usize = 500_000;

impl Site {
    /// The rules of the crate's macro that a path names here, if it names one.
    pub(super) fn own_macro(&self, path: &syn::Path) -> Option<Rules> {
        let (index, name) = (self.index(), last_segment(path).0);
        let everywhere = &index.macros.get(&name)?.rules;
        let is_near = |first: &str| ["crate", "self", "super"].contains(&first);
        if path.segments.len() > 1 {
            return is_near(&path.segments[0].ident.to_string()).then(|| everywhere.clone());
        }
        let is_imported = || {
            let mut bindings =
                index.ancestors(self.module()).flat_map(|it| index[it].names.get(&name)).flatten();
            bindings.any(|it| matches!(&it.meaning, Meaning::Import(path) if is_near(&path[0])))
        };
        let in_text = self.function.and_then(|it| index[it].macros.get(&name));
        in_text.or_else(|| is_imported().then_some(everywhere)).cloned()
    }

    pub fn expand_macros(&self, sig: &syn::Signature, body: &mut syn::Block) {
        let mut expander =
            Expander { site: self, sig, written: body, names: None, local: Vec::new(), depth: 0, size: 0 };
        let mut expanded = body.clone();
        expander.visit_block_mut(&mut expanded);
        if expander.size > 0 && nesting::check(expanded.to_token_stream()).is_ok() {
            *body = expanded;
        }
    }
}

/// The names of a function, with those that the expansions so far have brought.
struct Names {
    bound: BTreeSet<String>,
    all: BTreeSet<String>,
}

struct Expander<'a> {
    site: &'a Site,
    sig: &'a syn::Signature,
    written: &'a syn::Block,
    names: Option<Names>,
    /// The macros in scope that the function defines, latest last.
    local: Vec<(syn::Ident, TokenStream)>,
    depth: usize,
    size: usize,
}

fn bound_in(statements: &[Stmt]) -> BTreeSet<String> {
    let mut bound = Bound::default();
    statements.iter().for_each(|stmt| bound.visit_stmt(stmt));
    bound.0
}

/// How many patterns of a function bind a name.
fn bindings_of(name: &str, sig: &syn::Signature, body: &syn::Block) -> usize {
    struct Count<'a>(&'a str, usize);

    impl Visit<'_> for Count<'_> {
        fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
            self.1 += usize::from(binding.ident == self.0);
        }
    }

    let mut count = Count(name, 0);
    count.visit_signature(sig);
    count.visit_block(body);
    count.1
}

/// A macro that returns an error is run in a closure, where it needs no derivative and can go nowhere else.
fn early_exit(call: &syn::Macro, span: Span) -> Option<TokenStream> {
    let (tangent, error) =
        (crate_name::ident(span), syn::Ident::new("error", Span::mixed_site().located_at(span)));
    let (arguments, result) = (&call.tokens, quote!(::core::result::Result));
    let outcome = quote_spanned!(span=> ::#tangent::constant((|| -> #result<(), _> { #call; #result::Ok(()) })().err()));
    match &*last_segment(&call.path).0 {
        "try" => Some(quote_spanned!(span=> (#arguments)?)),
        "bail" => Some(quote_spanned!(span=> return #result::Err(::#tangent::constant(#outcome.unwrap())))),
        "ensure" => {
            Some(quote_spanned!(span=> if let Some(#error) = #outcome { return #result::Err(#error); }))
        }
        _ => None,
    }
}

impl Expander<'_> {
    /// What a call stands for, with the macros in that expanded too.
    fn expansion(&mut self, call: &syn::Macro) -> Option<Vec<Stmt>> {
        let name = &call.path.segments.last()?.ident;
        let local =
            self.local.iter().rfind(|(known, _)| call.path.is_ident(known)).map(|(_, rules)| rules.clone());
        let stmts = match (local, self.site.own_macro(&call.path)) {
            _ if self.depth > MAX_DEPTH || self.size > MAX_TOKENS => return None,
            (Some(rules), _) => self.transcribed(rules, call, true)?,
            // One that only passes its arguments on is read as a logger.
            (None, Some(_))
                if effects::is_logger(&name.to_string())
                    && !self.site.index().macros[&name.to_string()].may_write =>
            {
                return None;
            }
            (None, Some(rules)) => {
                self.transcribed(tokens::respanned(rules?.parse().ok()?, name.span()), call, false)?
            }
            (None, None) => {
                let stmts = syn::Block::parse_within.parse2(early_exit(call, name.span())?).ok()?;
                self.size += 1;
                return Some(stmts);
            }
        };
        self.depth += 1;
        let stmts = self.statements(stmts);
        self.depth -= 1;
        Some(stmts)
    }

    /// The expansion of one call, in which the macro's own variables differ by name from its caller's.
    fn transcribed(&mut self, rules: TokenStream, call: &syn::Macro, is_local: bool) -> Option<Vec<Stmt>> {
        let (sig, written, mut size) = (self.sig, self.written, 0);
        let mut expand = |rules: TokenStream| {
            let tokens = MacroRules::new(rules).expand(&call.tokens)?;
            size = tokens::count(tokens.clone());
            // The conditions would be evaluated by no one.
            (nesting::check(tokens.clone()).is_ok() && !crate::syntax::tokens::has_cfg(tokens.clone()))
                .then_some(())?;
            syn::Block::parse_within.parse2(tokens).ok()
        };
        let names = self.names.get_or_insert_with(|| {
            let mut bound = Bound(bound_in(&written.stmts));
            bound.visit_signature(sig);
            let is_definition = |stmt: &&Stmt| matches!(stmt, Stmt::Item(Item::Macro(_)));
            let statements = written.stmts.iter().filter(|it| !is_definition(it));
            Names { bound: bound.0, all: words(quote!(#sig #(#statements)*)) }
        });
        let (mut stmts, own, given) =
            (expand(rules.clone())?, words(rules.clone()), words(call.tokens.clone()));
        let bound = bound_in(&stmts);
        let mut renamed = BTreeMap::new();
        for name in own.iter().filter(|it| *it != "self") {
            let collides = bound.contains(name) && (names.all.contains(name) || given.contains(name));
            if name.starts_with('\'') {
                (!(bound.contains(name) && given.contains(name))).then_some(())?;
            } else if collides || !is_local && names.bound.contains(name) {
                let is_free = |new: &String| !own.contains(new) && names.all.insert(new.clone());
                renamed.insert(name.clone(), (2..).map(|number| format!("{name}_{number}")).find(is_free)?);
            } else if is_local && bindings_of(name, sig, written) > 1 {
                // It means the variable at the definition, which another may hide here.
                return None;
            }
        }
        if !renamed.is_empty() {
            stmts = expand(desugar::rename_in_rules(rules, &renamed))?;
        }
        let bound = bound_in(&stmts);
        names.all.extend(bound.iter().cloned());
        names.bound.extend(bound);
        self.size += size + 1;
        Some(stmts)
    }

    fn statements(&mut self, written: Vec<Stmt>) -> Vec<Stmt> {
        let mut stmts = Vec::new();
        for mut stmt in written {
            match &stmt {
                Stmt::Item(Item::Macro(syn::ItemMacro { ident: Some(name), mac, .. })) => {
                    self.local.push((name.clone(), mac.tokens.clone()));
                }
                Stmt::Macro(call) if let Some(mut made) = self.expansion(&call.mac) => {
                    if let Some(Stmt::Expr(_, semicolon @ None)) = made.last_mut() {
                        *semicolon = call.semi_token;
                    }
                    stmts.append(&mut made);
                    continue;
                }
                _ => self.visit_stmt_mut(&mut stmt),
            }
            stmts.push(stmt);
        }
        stmts
    }
}

impl VisitMut for Expander<'_> {
    fn visit_item_mut(&mut self, _: &mut Item) {}

    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        let outer = self.local.len();
        block.stmts = self.statements(std::mem::take(&mut block.stmts));
        // The latest may call the earlier ones.
        for (name, _) in self.local.split_off(outer).into_iter().rev() {
            let defines =
                |stmt: &Stmt| matches!(stmt, Stmt::Item(Item::Macro(it)) if it.ident.as_ref() == Some(&name));
            if !block.stmts.iter().any(|stmt| !defines(stmt) && mentions(stmt, &name)) {
                block.stmts.retain(|stmt| !defines(stmt));
            }
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        // Any other macro may print its arguments as they are written.
        if call.path.is_ident("vec") {
            desugar::visit_macro_arguments(call, self);
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let Some(stmts) = (if let Expr::Macro(call) = expr { self.expansion(&call.mac) } else { None })
        else {
            return visit_mut::visit_expr_mut(self, expr);
        };
        let (attrs, span) = (Vec::new(), syn::spanned::Spanned::span(expr));
        *expr = match &stmts[..] {
            [Stmt::Expr(value, None)] => {
                syn::ExprParen { attrs, paren_token: syn::token::Paren(span), expr: Box::new(value.clone()) }
                    .into()
            }
            _ => syn::parse_quote_spanned!(span=> ({ #(#stmts)* })),
        };
    }
}
