//! The one home of the names of variables and labels.

use crate::ir::{Label, Role, Var, Vars};
use crate::syntax::is_keyword;
use proc_macro2::{Ident, Span};
use std::collections::{BTreeMap, BTreeSet};
use syn::Lifetime;

/// Words that have no raw form.
const FORBIDDEN: [&str; 5] = ["_", "self", "Self", "super", "crate"];

/// The nearest thing to a hint that is spelled like an identifier, without `r#`.
fn spelling(hint: &str) -> String {
    let hint = hint.strip_prefix("r#").unwrap_or(hint);
    // Other scripts can only have come from the user's identifiers.
    let name: String =
        hint.chars().map(|c| if c.is_ascii_alphanumeric() || !c.is_ascii() { c } else { '_' }).collect();
    if name.is_empty() || name.starts_with(|c: char| c.is_ascii_digit()) { format!("t{name}") } else { name }
}

pub(super) fn identifier(name: &str, span: Span) -> Ident {
    crate::syntax::identifier(&spelling(name), span)
}

#[derive(Default)]
struct Namespace {
    taken: BTreeSet<String>,
    /// Kept for the user's variables, even before they ask.
    claimed: BTreeSet<String>,
    /// The last number tried after each prefix, so that no search starts over.
    counters: BTreeMap<String, usize>,
}

impl Namespace {
    fn take(&mut self, name: &str, is_owner: bool) -> bool {
        let allowed = is_owner || !(self.claimed.contains(name) || is_keyword(name));
        allowed && !FORBIDDEN.contains(&name) && self.taken.insert(name.to_owned())
    }

    fn numbered(&mut self, prefix: String, first: usize) -> String {
        let mut number = self.counters.get(&prefix).map_or(first, |last| last + 1);
        while !self.take(&format!("{prefix}{number}"), false) {
            number += 1;
        }
        let name = format!("{prefix}{number}");
        self.counters.insert(prefix, number);
        name
    }

    fn unique(&mut self, name: String, is_owner: bool) -> String {
        if self.take(&name, is_owner) { name } else { self.numbered(name + "_", 2) }
    }
}

pub(super) struct Names<'a> {
    vars: &'a Vars,
    values: Namespace,
    labels: Namespace,
    of_var: BTreeMap<Var, String>,
    /// By the variable's number.
    idents: Vec<Option<Ident>>,
    of_label: BTreeMap<Label, String>,
}

impl<'a> Names<'a> {
    pub fn new(vars: &'a Vars, reserved: &BTreeSet<String>) -> Names<'a> {
        let mut values =
            Namespace { taken: reserved.iter().map(|name| spelling(name)).collect(), ..Namespace::default() };
        for info in vars.all().map(|var| &vars[var]) {
            if info.pinned {
                values.taken.insert(spelling(&info.name));
            } else if matches!(info.role, Role::Named | Role::Parameter) {
                values.claimed.insert(spelling(&info.name));
            }
        }
        Names {
            vars,
            values,
            labels: Namespace::default(),
            of_var: BTreeMap::new(),
            idents: vec![None; vars.all().count()],
            of_label: BTreeMap::new(),
        }
    }

    pub fn var(&mut self, var: Var) -> Ident {
        if let Some(ident) = &self.idents[var.0 as usize] {
            return ident.clone();
        }
        let info = &self.vars[var];
        // `self` must have the hygiene of the signature that declares it.
        let is_self = info.pinned && info.name == "self";
        let ident = identifier(
            &self.text(var),
            if is_self || info.keeps_edition { info.span } else { Span::mixed_site().located_at(info.span) },
        );
        self.idents[var.0 as usize].insert(ident).clone()
    }

    fn text(&mut self, var: Var) -> String {
        if let Some(name) = self.of_var.get(&var) {
            return name.clone();
        }
        let info = &self.vars[var];
        let hint = spelling(&info.name);
        let name = match info.role {
            _ if info.pinned => hint,
            _ if let Some(of) = info.tangent_of => {
                let name = format!("d_{}", self.text(of));
                self.values.unique(name, false)
            }
            Role::Named | Role::Parameter => self.values.unique(hint, true),
            Role::Temporary if hint == "t" => self.values.numbered(hint, 1),
            Role::Adjoint(of) if of != var => {
                let name = format!("d_{}", self.text(of));
                self.values.unique(name, false)
            }
            Role::Temporary | Role::Support | Role::Adjoint(_) => self.values.unique(hint, false),
        };
        self.of_var.insert(var, name.clone());
        name
    }

    pub fn label(&mut self, label: Label, span: Span) -> Lifetime {
        let hint = self.vars.label_name(label);
        let name = self.of_label.entry(label).or_insert_with(|| self.labels.unique(spelling(hint), false));
        Lifetime::new(&format!("'{name}"), span)
    }
}
