//! Macros that stand where items do. The crate's own are expanded, and any other may declare anything.

use super::{Collector, Setting, items_in};
use crate::index::items::{Macro, Rules};
use crate::syntax::macro_rules::{Bound, MacroRules, words};
use crate::syntax::tokens::{count, is_among};
use crate::syntax::written_types::{any_ident, last_segment};
use proc_macro2::{Spacing, TokenStream, TokenTree};
use std::rc::Rc;
use std::sync::Arc;
use syn::parse::{ParseStream, Parser};
use syn::visit::Visit;

/// Past this many tokens from all expansions together, macros are left unread.
const MAX_TOKENS: usize = 4_000_000;
/// They declare nothing that differentiated code could call.
const HARMLESS: &str = "assert assert_eq assert_ne compile_error dbg debug_assert debug_assert_eq eprint eprintln format lazy_static \
    matches panic print println thread_local todo unimplemented unreachable vec write writeln";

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

fn is_conditional(item: &syn::ItemMacro) -> bool {
    item.attrs.iter().any(|it| it.path().is_ident("cfg"))
}

/// Whether the rules are known, and share no variable's name with the call. `bound` has those of the expansion.
fn needs_no_hygiene(text: Rules, call: &syn::Macro, bound: &Bound) -> bool {
    let Some(Ok(own)) = text.map(|it| it.parse().map(words)) else { return false };
    words(call.tokens.clone()).intersection(&own).all(|name| name == "self" || !bound.0.contains(name))
}

/// Whether a macro that stands as a statement may declare items.
pub fn may_declare(call: &syn::Macro, collector: &Collector) -> bool {
    let name = last_segment(&call.path).0;
    collector.macro_names.contains_key(&name)
        || name == "differentiable"
        || any_ident(&call.tokens, &|it| it == "fn")
}

impl Collector {
    pub(super) fn macro_item(&mut self, item: &syn::ItemMacro, setting: &Setting) {
        let (name, call) = (last_segment(&item.mac.path).0, &item.mac);
        if let Some(defined) = item.ident.as_ref().map(ToString::to_string) {
            let rules = Rc::new(MacroRules::new(call.tokens.clone()));
            let text: Rules =
                (!is_conditional(item) && setting.is_copyable).then(|| call.tokens.to_string().into());
            let entry = self
                .index
                .macros
                .entry(defined.clone())
                .or_insert(Macro { may_write: false, rules: text.clone() });
            entry.may_write |= may_write(call.tokens.clone());
            entry.rules.take_if(|known| Some(&*known) != text.as_ref());
            Arc::make_mut(&mut self.macro_names).insert(defined.clone(), text);
            self.macros.push((defined.clone(), rules.clone()));
            self.all_macros.push((defined, rules));
        } else if let Some(rules) = self.rules_of(call) {
            let text = self.macro_names.get(&name).cloned().flatten().filter(|_| !is_conditional(item));
            self.expand(&rules, text, call, setting);
        } else if let ("value", Some(ty)) = (&*name, valued_type(call)) {
            self.index.valued.insert(ty);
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
            let is_copyable = setting.is_copyable && !is_conditional(item);
            self.waiting.push((call.clone(), Setting { is_copyable, ..setting.clone() }));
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

    fn expand(&mut self, rules: &MacroRules, text: Rules, call: &syn::Macro, setting: &Setting) {
        match self
            .expansion(rules, call)
            .filter(|it| crate::syntax::nesting::fits_offline(it.clone()))
            .and_then(items_in)
        {
            Some(items) => {
                let mut bound = Bound::default();
                items.iter().for_each(|item| bound.visit_item(item));
                let is_copyable = setting.is_copyable && needs_no_hygiene(text, call, &bound);
                self.items(
                    &items,
                    &Setting { is_made_by_macro: true, is_copyable, options: None, ..setting.clone() },
                )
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
                [(_, rules)] => self.expand(rules, self.index.macros[&name].rules.clone(), &call, &setting),
                _ => self.index[setting.module].is_open = true,
            }
        }
    }

    /// The functions of an impl, each with its setting.
    pub(super) fn impl_items(
        &mut self,
        items: &[syn::ImplItem],
        setting: &Setting,
    ) -> Vec<(syn::ImplItemFn, Setting)> {
        let members =
            |input: ParseStream| std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse())).collect();
        let mut found = Vec::new();
        for item in items {
            match item {
                syn::ImplItem::Fn(function) => found.push((function.clone(), setting.clone())),
                syn::ImplItem::Const(it) => self.initializer(&it.ident, &it.expr, setting),
                syn::ImplItem::Macro(call) if setting.depth < super::MAX_DEPTH => {
                    let tokens = self.rules_of(&call.mac).and_then(|rules| self.expansion(&rules, &call.mac));
                    let made: Vec<syn::ImplItem> =
                        tokens.and_then(|it| members.parse2(it).ok()).unwrap_or_default();
                    let (mut bound, text) =
                        (Bound::default(), self.macro_names.get(&last_segment(&call.mac.path).0));
                    made.iter().for_each(|item| bound.visit_impl_item(item));
                    let is_copyable = setting.is_copyable
                        && call.attrs.is_empty()
                        && needs_no_hygiene(text.cloned().flatten(), &call.mac, &bound);
                    let inner = Setting {
                        depth: setting.depth + 1,
                        is_made_by_macro: true,
                        is_copyable,
                        ..setting.clone()
                    };
                    found.extend(self.impl_items(&made, &inner));
                }
                _ => {}
            }
        }
        found
    }
}

/// The name of the type that `value!` lets carry derivatives.
fn valued_type(call: &syn::Macro) -> Option<String> {
    let mut tokens = call.tokens.clone().into_iter();
    tokens.next().filter(|first| first.to_string() == "impl")?;
    let path =
        tokens.skip(1).map(|it| it.to_string()).take_while(|it| !["<", "as", "="].contains(&it.as_str()));
    path.last()
}
