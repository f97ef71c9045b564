//! Which binding a name means at one point of a function, and how renamed locals are spelled.

use proc_macro2::{Ident, Span};
use std::collections::BTreeMap;
use syn::ext::IdentExt;

/// Stands between the user's name and the binding's number.
const MARKER: &str = "__tg";

/// The user's name for a renamed local, without `r#`, and whether it must be emitted under exactly that name.
pub fn local_name(ident: &Ident) -> Option<(String, bool)> {
    decode(ident).map(|(name, pinned, _)| (name, pinned))
}

/// A local that a later rewrite adds. `number` must differ from those of the others.
pub fn numbered(stem: &str, number: usize, span: proc_macro2::Span) -> Ident {
    Ident::new(&format!("{stem}{MARKER}{number}"), span)
}

pub fn written_name(ident: &Ident) -> Ident {
    local_name(ident)
        .map_or_else(|| ident.clone(), |(name, _)| crate::syntax::identifier(&name, ident.span()))
}

/// Gives every local its name back.
pub fn with_written_names(tokens: proc_macro2::TokenStream) -> proc_macro2::TokenStream {
    crate::syntax::tokens::map_leaves(tokens, &mut |token| match token {
        proc_macro2::TokenTree::Ident(name) => written_name(&name).into(),
        other => other,
    })
}

fn decode(ident: &Ident) -> Option<(String, bool, usize)> {
    let text = ident.to_string();
    let (name, suffix) = text.rsplit_once(MARKER)?;
    let digits = suffix.strip_prefix('p');
    Some((name.to_owned(), digits.is_some(), digits.unwrap_or(suffix).parse().ok()?))
}

/// The span's hygiene context, which stable Rust shows only as the `#N` of its `Debug` form.
pub fn context(span: Span) -> Option<u32> {
    format!("{span:?}").strip_prefix('#')?.split(' ').next()?.parse().ok()
}

/// How sure it is that an identifier in a pattern binds a variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Binds {
    Surely,
    /// It is a unit struct unless something uses it.
    IfUsed,
    /// It may be a constant even if something uses it, so only its own name will do.
    Perhaps,
}

struct Local {
    original: Ident,
    context: Option<u32>,
    binds: Binds,
    is_used: bool,
}

#[derive(Clone, Copy)]
enum Meaning {
    Local(usize),
    Item { is_constant: bool },
}

#[derive(Default)]
pub struct Scopes {
    /// The number of the first local.
    pub first: usize,
    locals: Vec<Local>,
    /// The meanings of each name, innermost last.
    meanings: BTreeMap<String, Vec<Meaning>>,
    /// The names in scope, in the order of their declaration.
    declared: Vec<String>,
}

impl Scopes {
    /// Starts a scope. The result is for [`Scopes::leave`].
    pub fn enter(&self) -> usize {
        self.declared.len()
    }

    pub fn leave(&mut self, start: usize) {
        for name in self.declared.drain(start..) {
            self.meanings.get_mut(&name).and_then(Vec::pop);
        }
    }

    fn declare(&mut self, ident: &Ident, meaning: Meaning) {
        let name = ident.unraw().to_string();
        self.meanings.entry(name.clone()).or_default().push(meaning);
        self.declared.push(name);
    }

    pub fn declare_item(&mut self, ident: &Ident, is_constant: bool) {
        self.declare(ident, Meaning::Item { is_constant });
    }

    /// Gives the local's new name.
    pub fn declare_local(&mut self, ident: &Ident, binds: Binds) -> Ident {
        let number = self.locals.len();
        self.locals.push(Local {
            original: ident.clone(),
            context: context(ident.span()),
            binds,
            is_used: false,
        });
        self.declare(ident, Meaning::Local(number));
        self.renamed(number, ident.span())
    }

    fn renamed(&self, number: usize, span: Span) -> Ident {
        let local = &self.locals[number];
        let pin = if local.binds == Binds::Perhaps { "p" } else { "" };
        Ident::new(&format!("{}{MARKER}{pin}{}", local.original.unraw(), self.first + number), span)
    }

    /// Whether a pattern with this name compares with an item of the function.
    pub fn is_constant(&self, ident: &Ident) -> bool {
        let innermost = self.meanings.get(&ident.unraw().to_string()).and_then(|meanings| meanings.last());
        matches!(innermost, Some(Meaning::Item { is_constant: true }))
    }

    /// The new name of the local that a use means, if it means one.
    pub fn resolve(&mut self, name: &str, span: Span) -> Option<Ident> {
        let meanings = self.meanings.get(name.strip_prefix("r#").unwrap_or(name))?;
        let context = context(span);
        let visible = meanings.iter().rfind(|meaning| match meaning {
            Meaning::Local(number) => self.locals[*number].context == context,
            Meaning::Item { .. } => true,
        });
        let Meaning::Local(number) = *visible.or(meanings.last())? else { return None };
        self.locals[number].is_used = true;
        Some(self.renamed(number, span))
    }

    pub fn rename(&mut self, ident: &mut Ident) {
        if let Some(renamed) = self.resolve(&ident.to_string(), ident.span()) {
            *ident = renamed;
        }
    }

    /// Once its scope has ended, gives back its name to a doubtful binding that nothing used.
    pub fn restore_if_unused(&self, ident: &mut Ident) {
        let local = decode(ident).and_then(|(_, _, number)| self.locals.get(number.checked_sub(self.first)?));
        if let Some(local) = local.filter(|local| local.binds != Binds::Surely && !local.is_used) {
            *ident = local.original.clone();
        }
    }
}
