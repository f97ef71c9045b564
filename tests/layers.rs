//! Holds the compiler and the runtime to their layers. Each top-level module uses only those that `lib.rs` lists before it,
//! and no modules with one parent use each other in a circle.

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
