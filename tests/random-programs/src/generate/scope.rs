//! Which variables a generated expression may read or write.

use std::collections::BTreeSet;

pub enum Entry {
    /// A name and its kind, which is a capital if it is mutable.
    Variable(String, char),
    Borrowed {
        name: String,
        mutably: bool,
    },
    /// What comes before may not be written.
    Frozen,
    /// What comes before may not be jumped to.
    Enclosed,
    /// What comes after has no side effects.
    Quiet,
}

#[derive(Default)]
pub struct Scope(Vec<Entry>);

impl Scope {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn push(&mut self, entry: Entry) {
        self.0.push(entry);
    }

    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    /// Borrows outlast it.
    pub fn close_bracket(&mut self, start: usize) {
        let inside = self.0.split_off(start);
        self.0.extend(inside.into_iter().filter(|entry| matches!(entry, Entry::Borrowed { .. })));
    }

    /// Only a statement's variables outlast it.
    pub fn end_production(&mut self, start: usize, is_statement: bool) {
        let own = self.0.split_off(start);
        self.0.extend(own.into_iter().filter(|entry| is_statement && matches!(entry, Entry::Variable(..))));
    }

    pub fn is_quiet(&self) -> bool {
        self.0.iter().any(|entry| matches!(entry, Entry::Quiet))
    }

    /// The variables in view, innermost first. The kind is a capital only if it can be written here.
    fn visible(&self) -> Vec<(String, char)> {
        let (mut hidden, mut shared) = (BTreeSet::new(), BTreeSet::new());
        let (mut is_frozen, mut is_enclosed, mut found) = (false, false, Vec::new());
        for entry in self.0.iter().rev() {
            match entry {
                Entry::Borrowed { name, mutably: true } => _ = hidden.insert(name),
                Entry::Borrowed { name, mutably: false } => _ = shared.insert(name),
                Entry::Frozen => is_frozen = true,
                Entry::Enclosed => is_enclosed = true,
                Entry::Quiet => {}
                Entry::Variable(_, 'h') if self.is_quiet() => {}
                Entry::Variable(_, 'l' | 'k' | 'u' | 'q' | 'y') if is_enclosed => {}
                Entry::Variable(name, _) if !name.is_empty() && !hidden.insert(name) => {}
                Entry::Variable(name, kind) if is_frozen || shared.contains(name) => {
                    found.push((name.clone(), kind.to_ascii_lowercase()));
                }
                Entry::Variable(name, kind) => found.push((name.clone(), *kind)),
            }
        }
        found
    }

    pub fn usable(&self, wanted: char) -> Vec<String> {
        let fits = |kind: char| {
            let kind = if wanted.is_lowercase() { kind.to_ascii_lowercase() } else { kind };
            kind == wanted
                || matches!(
                    (kind, wanted),
                    ('a', 'v') | ('A', 'V') | ('j' | 'n', 'i') | ('n', 'j') | ('w', 'x')
                )
        };
        self.visible().into_iter().filter(|(_, kind)| fits(*kind)).map(|(name, _)| name).collect()
    }

    pub fn mutable(&self) -> Vec<(String, char)> {
        self.visible().into_iter().filter(|(_, kind)| kind.is_uppercase()).collect()
    }
}
