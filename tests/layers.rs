//! Holds the compiler and the runtime to their layers. Each top-level module uses only those that `lib.rs` lists before it,
//! and no modules with one parent use each other in a circle. The integrations use only the documented interface for rules.

use proc_macro2::{TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use syn::visit::{self, Visit};

type Module = Vec<String>;

/// For each module, the siblings that it or a module inside it names.
#[derive(Default)]
struct Imports(BTreeMap<Module, BTreeSet<Module>>);

/// The paths in one file, and the modules that it declares. Tests are left out, and so are inline modules, which only re-export.
#[derive(Default)]
struct Names {
    paths: Vec<Vec<String>>,
    children: Vec<String>,
}

impl Names {
    fn of(source: &str) -> Names {
        let mut names = Names::default();
        names.visit_file(&syn::parse_file(source).unwrap());
        names
    }

    fn import(&mut self, prefix: &[String], tree: &syn::UseTree) {
        let longer = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        match tree {
            syn::UseTree::Path(path) => self.import(&longer(&path.ident), &path.tree),
            syn::UseTree::Name(syn::UseName { ident })
            | syn::UseTree::Rename(syn::UseRename { ident, .. }) => {
                self.paths.push(longer(ident));
            }
            syn::UseTree::Glob(_) => self.paths.push(prefix.to_vec()),
            syn::UseTree::Group(group) => group.items.iter().for_each(|tree| self.import(prefix, tree)),
        }
    }
}

impl Visit<'_> for Names {
    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.content.is_none() && !module.attrs.contains(&syn::parse_quote!(#[cfg(test)])) {
            self.children.push(module.ident.to_string());
        }
    }

    fn visit_item_use(&mut self, import: &syn::ItemUse) {
        self.import(&[], &import.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }
}

impl Imports {
    /// Reads `module`, and all inside it. Returns its children in the order of their declaration.
    fn read(&mut self, module: &Module, source_of: &dyn Fn(&Module) -> String) -> Vec<String> {
        let Names { paths, children } = Names::of(&source_of(module));
        for path in paths {
            let target = path.iter().fold(module.clone(), |mut target, name| {
                match name.as_str() {
                    "crate" => target.clear(),
                    "super" => _ = target.pop(),
                    _ => target.push(name.clone()),
                }
                target
            });
            let common = module.iter().zip(&target).take_while(|(a, b)| a == b).count();
            if let (Some(user), Some(used)) = (module.get(..=common), target.get(..=common)) {
                self.0.entry(user.to_vec()).or_default().insert(used.to_vec());
            }
        }
        for child in &children {
            self.read(&[module.clone(), vec![child.clone()]].concat(), source_of);
        }
        children
    }

    fn is_in_circle(&self, start: &Module) -> bool {
        let (mut pending, mut reached) = (vec![start], BTreeSet::new());
        while let Some(module) = pending.pop() {
            pending.extend(self.0.get(module).into_iter().flatten().filter(|used| reached.insert(*used)));
        }
        reached.contains(start)
    }
}

fn faults(source_of: &dyn Fn(&Module) -> String) -> Vec<String> {
    let mut imports = Imports::default();
    let layers = imports.read(&Vec::new(), source_of);
    let layer = |module: &Module| layers.iter().position(|name| *name == module[0]);
    let mut faults = Vec::new();
    for (user, used) in &imports.0 {
        let later = used.iter().filter(|used| layer(used) > layer(user));
        faults.extend(later.map(|used| format!("{} uses the later layer {}", user[0], used[0])));
        faults.extend(imports.is_in_circle(user).then(|| format!("{} is in a circle", user.join("::"))));
    }
    faults
}

#[test]
fn the_compiler_and_the_runtime_keep_to_their_layers() {
    for root in ["tangent-macros/compiler/src", "tangent-runtime/src"] {
        let source_of = |module: &Module| {
            let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(root).join(module.join("/"));
            let files = [path.join("lib.rs"), path.join("mod.rs"), path.with_extension("rs")];
            files.iter().find_map(|file| fs::read_to_string(file).ok()).unwrap()
        };
        assert_eq!(faults(&source_of), [""; 0], "in {root}");
    }
}

#[test]
fn a_later_layer_and_a_circle_are_found() {
    let source_of = |module: &Module| {
        String::from(match module.join("::").as_str() {
            "" => "mod low; mod high;",
            "low" => "fn f() { crate::high::g() }",
            "high" => "mod a; mod b;",
            "high::a" => "use super::b::{X, Y};",
            _ => "use crate::high::a;",
        })
    };
    let expected = ["high::a is in a circle", "high::b is in a circle", "low uses the later layer high"];
    assert_eq!(faults(&source_of), expected);
}

/// The names in a file, `depth` modules inside the integrations, that another crate could not use. It reads tokens, since most
/// rules stand inside macros.
fn hidden_names(tokens: TokenStream, depth: usize) -> Vec<String> {
    const PUBLIC: [&str; 4] = ["interface", "integrations", "Scalar", "Differentiable"];
    let is_colon = |token: &TokenTree| token.to_string() == ":";
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let (mut found, mut climbed) = (Vec::new(), 0);
    for (at, token) in tokens.iter().enumerate().filter(|it| !is_colon(it.1)) {
        let (text, rest) = (token.to_string(), &tokens[at + 1..]);
        let next = rest.get(2).filter(|_| is_colon(&rest[0]) && is_colon(&rest[1]));
        climbed = if text == "super" { climbed + 1 } else { 0 };
        match (token, text.as_str(), next) {
            (TokenTree::Group(group), ..) => found.extend(hidden_names(group.stream(), depth)),
            (_, "crate", Some(next)) => {
                let list = next.to_string();
                let firsts = list
                    .split(',')
                    .filter_map(|it| it.trim_matches(['{', '}', ' ']).split([':', ' ']).next());
                found.extend(firsts.filter(|it| !it.is_empty() && !PUBLIC.contains(it)).map(String::from));
            }
            (_, "tangent" | "tangent_macros", Some(_)) => found.push(text),
            (TokenTree::Ident(_), ..) if text.starts_with("__") || climbed > depth => found.push(text),
            _ => {}
        }
    }
    found
}

fn hidden_names_under(path: &Path, depth: usize) -> Vec<String> {
    let mut found = Vec::new();
    for path in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
        match path.file_name().unwrap().to_str().unwrap() {
            _ if path.is_dir() => found.extend(hidden_names_under(&path, depth + 1)),
            // These serve the compiler's own forms, and the root only picks the versions.
            "lowered.rs" if depth == 1 => {}
            "mod.rs" if depth == 0 => {}
            name => {
                let tokens = fs::read_to_string(&path).unwrap().parse().unwrap();
                let names = hidden_names(tokens, depth + usize::from(name != "mod.rs"));
                found.extend(names.iter().map(|name| format!("{} uses {name}", path.display())));
            }
        }
    }
    found
}

#[test]
fn the_integrations_use_only_the_interface() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tangent-runtime/src/integrations");
    assert_eq!(hidden_names_under(&root, 0), [""; 0]);
}

#[test]
fn each_way_around_the_interface_is_found() {
    let source = "use crate::{Scalar, libraries::Kept}; use super::Size; use super::super::sweeps; use crate::interface::Map;
        table! { $crate::adjoint::Seq, tangent_macros::rules, __value!() }";
    let expected = ["libraries", "super", "adjoint", "tangent_macros", "__value"];
    assert_eq!(hidden_names(source.parse().unwrap(), 1), expected);
}

#[test]
fn the_manual_names_all_of_the_interface() {
    let read = |path| fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap();
    let mut names = Names::default();
    for item in syn::parse_file(&read("tangent-runtime/src/interface.rs")).unwrap().items {
        match item {
            syn::Item::Mod(module) => {
                module.content.unwrap().1.iter().for_each(|item| names.visit_item(item))
            }
            item => names.visit_item(&item),
        }
    }
    // A macro is exported without its underscores.
    let exported =
        names.paths.iter().filter(|path| path.len() > 1).map(|path| path[path.len() - 1].trim_matches('_'));
    let manual = read("docs/rules.md");
    let code = manual.split('`').skip(1).step_by(2);
    let named: BTreeSet<&str> =
        code.flat_map(|it| it.split(|it: char| !it.is_alphanumeric() && it != '_')).collect();
    assert_eq!(exported.filter(|name| !named.contains(name)).collect::<Vec<_>>(), [""; 0]);
    assert!(names.paths.len() > 50);
}
