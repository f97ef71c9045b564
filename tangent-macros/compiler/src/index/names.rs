//! Resolves paths, by Rust's rules for imports, globs, blocks and the prelude.

use super::items::*;
use crate::syntax::tokens::is_among;
use std::collections::BTreeSet;
use syn::ext::IdentExt;

/// Imports of imports, and globs of globs.
const MAX_DEPTH: usize = 32;
const PRELUDE: &str = "AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq ExactSizeIterator Extend Fn FnMut FnOnce \
    From FromIterator Into IntoIterator Iterator Option Ord PartialEq PartialOrd Result Send Sized String Sync ToOwned ToString \
    TryFrom TryInto Vec drop";

#[derive(Clone, Debug, PartialEq)]
pub struct Resolved {
    pub definition: Definition,
    /// The number of names at the end of the path that are left, as `new` is of `Type::new`.
    pub left: usize,
    /// No `cfg`, and nothing that the index cannot read, could make it mean something else.
    pub is_certain: bool,
}

/// With `::` before the first name of a path that starts with it.
pub fn names_of(path: &syn::Path) -> Vec<String> {
    let mut names: Vec<String> = path.segments.iter().map(|it| it.ident.unraw().to_string()).collect();
    if let (Some(_), Some(first)) = (path.leading_colon, names.first_mut()) {
        first.insert_str(0, "::");
    }
    names
}

/// The module of std that has a type which the index knows.
pub fn std_module(name: &str) -> Option<&'static str> {
    Some(match name {
        "Cell" | "OnceCell" | "RefCell" => "cell",
        "Reverse" => "cmp",
        "BTreeMap" | "BTreeSet" | "BinaryHeap" | "HashMap" | "HashSet" | "VecDeque" => "collections",
        "Rc" => "rc",
        "Result" => "result",
        "Arc" | "Mutex" | "OnceLock" | "RwLock" => "sync",
        _ => return None,
    })
}

impl Template {
    /// The name under which a template for `libm::erf` takes the calls that spell that path.
    pub fn alias(path: &[String]) -> String {
        format!("template_for_{}", path.join("_").trim_start_matches("::"))
    }
}

/// The imports that are being followed. One that leads to itself means nothing.
type Trail<'a> = Vec<(ModuleId, &'a str)>;

impl Crate {
    pub fn resolve(&self, module: ModuleId, path: &[String], namespace: Namespace) -> Option<Resolved> {
        self.follow(module, path, namespace, &mut Vec::new())
    }

    /// A glob may start from a name that another one brings.
    pub(super) fn resolve_globs(&mut self) {
        for _ in 0..MAX_DEPTH {
            let mut is_settled = true;
            for module in (0..self.modules.len()).map(ModuleId) {
                for at in 0..self[module].globs.len() {
                    let found =
                        self.import(module, &self[module].globs[at].path, Namespace::Types, &mut Vec::new());
                    let source = found.map(|it| it.definition);
                    is_settled &= self[module].globs[at].source == source;
                    self[module].globs[at].source = source;
                }
            }
            if is_settled {
                return;
            }
        }
    }

    fn import<'a>(
        &'a self,
        module: ModuleId,
        path: &'a [String],
        namespace: Namespace,
        trail: &mut Trail<'a>,
    ) -> Option<Resolved> {
        let is_relative = path.first().is_some_and(|first| first == "self" || first == "super");
        let start = if self.edition == 2015 && !is_relative { ModuleId::ROOT } else { module };
        self.follow(start, path, namespace, trail).filter(|it| it.left == 0).or_else(|| match path {
            // `use serde;`
            [name] if namespace == Namespace::Types => {
                Some(certain(self.foreign(vec![name.clone()], namespace)))
            }
            _ => None,
        })
    }

    fn follow<'a>(
        &'a self,
        module: ModuleId,
        path: &'a [String],
        last: Namespace,
        trail: &mut Trail<'a>,
    ) -> Option<Resolved> {
        let namespace = |at: usize| if at + 1 == path.len() { last } else { Namespace::Types };
        let mut found = self.start(module, path.first()?, namespace(0), path.len() > 1, trail)?;
        for (at, name) in path.iter().enumerate().skip(1) {
            let next = match &found.definition {
                Definition::Module(inner) if name == "super" => certain(self.outer_module(*inner)?),
                Definition::Module(inner) => self.member(*inner, name, namespace(at), None, trail)?,
                Definition::Foreign(outer) => {
                    certain(self.foreign([&outer[..], std::slice::from_ref(name)].concat(), namespace(at)))
                }
                Definition::Type(ty) if let Some(variant) = self.variant(*ty, name) => certain(variant),
                _ => return Some(Resolved { left: path.len() - at, ..found }),
            };
            found = Resolved { is_certain: found.is_certain && next.is_certain, ..next };
        }
        Some(found)
    }

    fn outer_module(&self, module: ModuleId) -> Option<Definition> {
        Some(Definition::Module(self.named_module(self[self.named_module(module)].parent?)))
    }

    /// The first name of a path.
    fn start<'a>(
        &'a self,
        module: ModuleId,
        name: &'a str,
        namespace: Namespace,
        goes_on: bool,
        trail: &mut Trail<'a>,
    ) -> Option<Resolved> {
        match name {
            "crate" => return (!self.is_detached).then(|| certain(Definition::Module(ModuleId::ROOT))),
            "self" => return Some(certain(Definition::Module(self.named_module(module)))),
            "super" => return self.outer_module(module).map(certain),
            _ => {}
        }
        if let Some(name) = name.strip_prefix("::") {
            let own =
                (self.edition == 2015).then(|| self.member(ModuleId::ROOT, name, namespace, None, trail));
            return own.flatten().or(Some(certain(self.foreign(vec![name.to_owned()], namespace))));
        }
        let mut is_certain = true;
        for scope in self.ancestors(module) {
            if let Some(found) = self.member(scope, name, namespace, None, trail) {
                return Some(Resolved { is_certain: is_certain && found.is_certain, ..found });
            }
            if self[scope].name.is_some() {
                break;
            }
            is_certain &= !self[scope].is_open;
        }
        let of_std = |name: &str| self.foreign(vec!["std".to_owned(), name.to_owned()], namespace);
        let variant = |owner: &str| self.variant(self.std_type(owner)?, name);
        let definition = match variant("Option").or_else(|| variant("Result")) {
            Some(variant) => variant,
            None if is_among(name, PRELUDE) => of_std(name),
            None if goes_on => self.foreign(vec![name.to_owned()], namespace),
            None => return None,
        };
        Some(certain(definition))
    }

    /// A name that a module declares or imports. A glob gets only those that are visible to its `importer`.
    fn member<'a>(
        &'a self,
        module: ModuleId,
        name: &'a str,
        namespace: Namespace,
        importer: Option<ModuleId>,
        trail: &mut Trail<'a>,
    ) -> Option<Resolved> {
        let (mut pending, mut seen, mut is_certain) = (vec![(module, importer)], BTreeSet::new(), true);
        while let Some((module, importer)) = pending.pop() {
            let is_visible = |visibility| importer.is_none_or(|from| self.is_visible(visibility, from));
            if !seen.insert(module) {
                continue;
            }
            if let Some((found, visibility)) = self.declared(module, name, namespace, trail) {
                if is_visible(visibility) {
                    return Some(Resolved { is_certain: is_certain && found.is_certain, ..found });
                }
                continue;
            }
            is_certain &= !self[module].is_open;
            for glob in self[module].globs.iter().filter(|glob| is_visible(glob.visibility)) {
                match glob.source {
                    Some(Definition::Module(source)) => pending.push((source, Some(module))),
                    Some(Definition::Type(ty)) if let Some(variant) = self.variant(ty, name) => {
                        return Some(Resolved { is_certain, ..certain(variant) });
                    }
                    Some(Definition::Foreign(ref path))
                        if path[0] == "std" && std_module(name) == path.last().map(String::as_str)
                            || crate::primitives::foreign::is_in_glob(
                                path,
                                name,
                                namespace == Namespace::Types,
                            ) =>
                    {
                        let found = self.foreign([&path[..], &[name.to_owned()]].concat(), namespace);
                        return Some(Resolved { is_certain, ..certain(found) });
                    }
                    _ => {}
                }
            }
        }
        None
    }

    /// The same without globs.
    fn declared<'a>(
        &'a self,
        module: ModuleId,
        name: &'a str,
        namespace: Namespace,
        trail: &mut Trail<'a>,
    ) -> Option<(Resolved, Visibility)> {
        let mut found = Vec::new();
        for Binding { meaning, visibility } in self[module].names.get(name)? {
            let resolved = match meaning {
                Meaning::Item(own, definition) => (*own == namespace).then(|| certain(definition.clone())),
                Meaning::Import(_) if trail.len() > MAX_DEPTH || trail.contains(&(module, name)) => None,
                Meaning::Import(path) => {
                    trail.push((module, name));
                    let resolved = self.import(module, path, namespace, trail);
                    trail.pop();
                    resolved
                }
            };
            found.extend(resolved.map(|it| (it, *visibility)));
        }
        // Another crate's item may be in the other namespace.
        found.sort_by_key(|(it, _)| matches!(it.definition, Definition::Foreign(_)));
        let (first, visibility) = found.first()?.clone();
        let is_certain = found.iter().all(|(it, _)| it.is_certain && it.definition == first.definition);
        Some((Resolved { is_certain, ..first }, visibility))
    }

    /// Something of another crate's, which `std_signatures.txt` may describe.
    fn foreign(&self, mut path: Vec<String>, namespace: Namespace) -> Definition {
        if ["alloc", "core"].contains(&&*path[0]) {
            path[0] = "std".to_owned();
        }
        let is_described = path.len() > 1 && (path[0] == "std" || crate::syntax::crate_name::is(&path[0]));
        let bindings = self[ModuleId::STD].names.get(&path[path.len() - 1]).filter(|_| is_described);
        let described = bindings.into_iter().flatten().find_map(|binding| match &binding.meaning {
            Meaning::Item(own, definition) if *own == namespace => Some(definition.clone()),
            _ => None,
        });
        // `Ord::max` is no `cmp::max`.
        let is_method = path.len() > 1 && path[path.len() - 2].starts_with(char::is_uppercase);
        described.filter(|_| !is_method).unwrap_or(Definition::Foreign(path))
    }

    pub fn std_type(&self, name: &str) -> Option<TypeId> {
        match self[ModuleId::STD].names.get(name)?.first()?.meaning {
            Meaning::Item(_, Definition::Type(ty)) => Some(ty),
            _ => None,
        }
    }

    pub fn variant(&self, ty: TypeId, name: &str) -> Option<Definition> {
        let ty = match self[ty].aliased.as_ref().map(|it| &it.head) {
            Some(super::ty::Head::Named(aliased)) => *aliased,
            _ => ty,
        };
        let at = self[ty].variants.iter().position(|it| it.name == name).filter(|_| self[ty].is_enum)?;
        Some(Definition::Variant(ty, at))
    }

    /// Whether a module can call the methods of a trait that passes `is_wanted`, or has a glob that may bring it.
    pub fn has_trait(&self, module: ModuleId, is_wanted: &dyn Fn(&Definition) -> bool) -> bool {
        let blocks = self.ancestors(module).take_while(|&it| self[it].name.is_none());
        let mut pending: Vec<_> = blocks.chain([self.named_module(module)]).map(|it| (it, it)).collect();
        let mut seen = BTreeSet::new();
        while let Some((scope, importer)) = pending.pop() {
            if !seen.insert(scope) {
                continue;
            }
            let bindings = self[scope].names.iter().filter(|(name, _)| !name.starts_with(char::is_lowercase));
            let mut bindings =
                bindings.flat_map(|(_, all)| all).filter(|it| self.is_visible(it.visibility, importer));
            let brings = |binding: &Binding| match &binding.meaning {
                Meaning::Item(_, definition) => is_wanted(definition),
                Meaning::Import(path) => self
                    .import(scope, path, Namespace::Types, &mut Vec::new())
                    .is_some_and(|it| is_wanted(&it.definition)),
            };
            if bindings.any(brings) {
                return true;
            }
            for glob in self[scope].globs.iter().filter(|it| self.is_visible(it.visibility, importer)) {
                match &glob.source {
                    Some(Definition::Module(source)) => pending.push((*source, scope)),
                    Some(Definition::Foreign(path))
                        if is_wanted(&Definition::Foreign([&path[..], &["*".to_owned()]].concat())) =>
                    {
                        return true;
                    }
                    _ => {}
                }
            }
        }
        false
    }

    pub(super) fn is_in_prelude(name: &str) -> bool {
        is_among(name, PRELUDE)
    }

    /// The path from the root to an item of `module`, if each module on the way can be named from `from`.
    pub fn path_to(&self, module: ModuleId, from: ModuleId) -> Option<String> {
        if self.named_module(from) == module {
            return Some("self".to_owned());
        }
        let name =
            |it: ModuleId| self[it].name.as_deref().filter(|_| self.is_visible(self[it].visibility, from));
        let mut names: Vec<&str> =
            self.ancestors(module).map(name).collect::<Option<_>>().filter(|_| !self.is_detached)?;
        names.reverse();
        let spelled =
            |name: &str| crate::syntax::identifier(name, proc_macro2::Span::call_site()).to_string();
        Some(names.into_iter().map(spelled).collect::<Vec<_>>().join("::"))
    }
}

fn certain(definition: Definition) -> Resolved {
    Resolved { definition, left: 0, is_certain: true }
}
