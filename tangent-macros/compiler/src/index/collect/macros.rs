//! Macros that stand where items do. The crate's own are expanded, and any other may declare anything.

use super::{Collector, Setting, items_in};
use crate::syntax::macro_rules::MacroRules;
use crate::syntax::tokens::is_among;
use crate::syntax::written_types::{any_ident, last_segment};
use proc_macro2::{Spacing, TokenStream, TokenTree};
use std::rc::Rc;
use std::sync::Arc;
use syn::parse::{ParseStream, Parser};

/// Past this many tokens from all expansions together, macros are left unread.
const MAX_TOKENS: usize = 4_000_000;
/// They declare nothing that differentiated code could call.
const HARMLESS: &str = "assert assert_eq assert_ne compile_error dbg debug_assert debug_assert_eq eprint eprintln format lazy_static \
    matches panic print println thread_local todo unimplemented unreachable vec write writeln";

fn count(tokens: TokenStream) -> usize {
    tokens
        .into_iter()
        .map(|token| if let TokenTree::Group(group) = token { 1 + count(group.stream()) } else { 1 })
        .sum()
}

/// Whether a macro's definition has an assignment, a `&mut`, a jump or a method call on an argument.
fn may_write(definition: TokenStream) -> bool {
    let tokens: Vec<TokenTree> = definition.into_iter().collect();
    let symbol = |at: usize| if let Some(TokenTree::Punct(it)) = tokens.get(at) { it.as_char() } else { ' ' };
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Group(group) => may_write(group.stream()),
        TokenTree::Ident(word) => ["break", "continue", "mut", "return"].iter().any(|it| word == it),
        TokenTree::Punct(it) if it.as_char() == '$' => symbol(at + 2) == '.' && symbol(at + 3) != '.',
        TokenTree::Punct(it) => {
            let is_test = it.spacing() == Spacing::Joint && "=>".contains(symbol(at + 1))
                || at > 0 && "=!<>".contains(symbol(at - 1));
            let is_binding = at >= 2 && tokens[at - 2].to_string() == "let";
            it.as_char() == '=' && !is_test && !is_binding
        }
        TokenTree::Literal(_) => false,
    })
}

/// Whether a macro that stands as a statement may declare items.
pub fn may_declare(call: &syn::Macro, collector: &Collector) -> bool {
    let name = last_segment(&call.path).0;
    collector.macro_names.contains(&name)
        || name == "differentiable"
        || any_ident(&call.tokens, &|it| it == "fn")
}

impl Collector {
    pub(super) fn macro_item(&mut self, item: &syn::ItemMacro, setting: &Setting) {
        let (name, call) = (last_segment(&item.mac.path).0, &item.mac);
        if let Some(defined) = item.ident.as_ref().map(ToString::to_string) {
            let rules = Rc::new(MacroRules::new(call.tokens.clone()));
            *self.index.macros.entry(defined.clone()).or_default() |= may_write(call.tokens.clone());
            Arc::make_mut(&mut self.macro_names).insert(defined.clone());
            self.macros.push((defined.clone(), rules.clone()));
            self.all_macros.push((defined, rules));
        } else if let Some(rules) = self.rules_of(call) {
            self.expand(&rules, call, setting);
        } else if name == "differentiable" {
            let last = call.path.segments.last().map(|last| setting.position(last.ident.span()));
            self.index[setting.module].offer = last;
        } else if let ("include", Ok(path), Some(file)) =
            (&*name, call.parse_body::<syn::LitStr>(), setting.file)
        {
            let (file, items) = self.read(&self.index[file].path.with_file_name(path.value()));
            self.index[setting.module].is_open |= items.is_none();
            self.index.mentions.is_partial |= items.is_none();
            self.items(&items.unwrap_or_default(), &Setting { file: Some(file), ..setting.clone() });
        } else if !is_among(&name, HARMLESS) {
            self.index.mentions.is_partial |= name == "include";
            self.waiting.push((call.clone(), setting.clone()));
        }
    }

    fn rules_of(&self, call: &syn::Macro) -> Option<Rc<MacroRules>> {
        let name = call.path.get_ident()?;
        self.macros.iter().rfind(|(known, _)| name == known).map(|(_, rules)| rules.clone())
    }

    fn expansion(&mut self, rules: &MacroRules, call: &syn::Macro) -> Option<TokenStream> {
        let tokens = (self.expanded_tokens < MAX_TOKENS).then(|| rules.expand(&call.tokens))??;
        self.expanded_tokens += count(tokens.clone());
        Some(tokens)
    }

    fn expand(&mut self, rules: &MacroRules, call: &syn::Macro, setting: &Setting) {
        match self
            .expansion(rules, call)
            .filter(|it| crate::syntax::nesting::fits_offline(it.clone()))
            .and_then(items_in)
        {
            Some(items) => {
                self.items(&items, &Setting { is_made_by_macro: true, options: None, ..setting.clone() })
            }
            None => self.index[setting.module].is_open = true,
        }
    }

    /// Expands the macros that are named by a path or an import, now that all are known.
    pub(super) fn expand_waiting(&mut self) {
        while let Some((call, setting)) = self.waiting.pop() {
            let name = last_segment(&call.path).0;
            let namesakes: Vec<_> =
                self.all_macros.iter().filter(|(known, _)| *known == name).cloned().collect();
            match &namesakes[..] {
                [(_, rules)] => self.expand(rules, &call, &setting),
                _ => self.index[setting.module].is_open = true,
            }
        }
    }

    /// The functions of an impl, and for each whether a macro makes it.
    pub(super) fn impl_items(
        &mut self,
        items: &[syn::ImplItem],
        setting: &Setting,
    ) -> Vec<(syn::ImplItemFn, bool)> {
        let members =
            |input: ParseStream| std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect();
        let mut found = Vec::new();
        for item in items {
            match item {
                syn::ImplItem::Fn(function) => found.push((function.clone(), false)),
                syn::ImplItem::Macro(call) if setting.depth < super::MAX_DEPTH => {
                    let tokens = self.rules_of(&call.mac).and_then(|rules| self.expansion(&rules, &call.mac));
                    let made: Vec<syn::ImplItem> =
                        tokens.and_then(|it| members.parse2(it).ok()).unwrap_or_default();
                    let made =
                        self.impl_items(&made, &Setting { depth: setting.depth + 1, ..setting.clone() });
                    found.extend(made.into_iter().map(|(function, _)| (function, true)));
                }
                _ => {}
            }
        }
        found
    }
}
