//! What the crate being compiled calls `tangent-rs`: `tangent`, unless its manifest renames the dependency.
//!
//! The `proc-macro-crate` package would answer `tangent_rs`, since it takes a library to be named like its package.

use proc_macro2::{Ident, Span};
use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use toml::de::{DeTable, DeValue};

const PACKAGE: &str = "tangent-rs";
const LIBRARY: &str = "tangent";

thread_local! {
    /// By the manifest's directory, since an editor expands many crates in one process.
    static NAMES: RefCell<HashMap<PathBuf, String>> = RefCell::default();
}

pub fn ident(span: Span) -> Ident {
    Ident::new(&name(), span)
}

pub fn is(segment: &str) -> bool {
    segment == name()
}

fn name() -> String {
    let Some(directory) = std::env::var_os("CARGO_MANIFEST_DIR") else { return LIBRARY.to_owned() };
    let find = |directory: &PathBuf| {
        let workspace = || workspace_manifest(directory);
        manifest(directory).and_then(|text| renamed(&text, workspace)).unwrap_or_else(|| LIBRARY.to_owned())
    };
    NAMES.with_borrow_mut(|names| names.entry(directory.into()).or_insert_with_key(find).clone())
}

fn manifest(directory: &Path) -> Option<String> {
    std::fs::read_to_string(directory.join("Cargo.toml")).ok()
}

fn parse(manifest: &str) -> Option<DeValue<'_>> {
    Some(DeValue::Table(DeTable::parse(manifest).ok()?.into_inner()))
}

fn at<'a, 'i>(table: &'a DeValue<'i>, keys: &[&str]) -> Option<&'a DeValue<'i>> {
    keys.iter().try_fold(table, |table, &key| Some(table.get(key)?.get_ref()))
}

fn entries<'a, 'i>(table: Option<&'a DeValue<'i>>) -> impl Iterator<Item = (&'a str, &'a DeValue<'i>)> {
    let entries = table.and_then(DeValue::as_table).into_iter().flatten();
    entries.map(|(key, value)| (&**key.get_ref(), value.get_ref()))
}

fn workspace_manifest(package: &Path) -> Option<String> {
    if let Some(root) = at(&parse(&manifest(package)?)?, &["package", "workspace"]) {
        return manifest(&package.join(root.as_str()?));
    }
    let is_root = |text: &String| parse(text).is_some_and(|root| root.get("workspace").is_some());
    package.ancestors().filter_map(manifest).find(is_root)
}

/// The name of the dependency that says `package = "tangent-rs"`, itself or through the workspace.
fn renamed(manifest: &str, workspace: impl FnOnce() -> Option<String>) -> Option<String> {
    let manifest = parse(manifest)?;
    let scopes = [&manifest].into_iter().chain(entries(at(&manifest, &["target"])).map(|(_, scope)| scope));
    let kinds = ["dependencies", "dev-dependencies", "build-dependencies"];
    let dependencies: Vec<_> =
        scopes.flat_map(|scope| kinds.into_iter().flat_map(|kind| entries(at(scope, &[kind])))).collect();
    let inherits = |dependency: &DeValue| dependency.get("workspace").is_some();
    let workspace = dependencies.iter().any(|(_, it)| inherits(it)).then(workspace).flatten();
    let workspace = workspace.as_deref().and_then(parse);
    let (name, _) = dependencies.into_iter().find(|&(name, dependency)| {
        let package = match &workspace {
            Some(root) if inherits(dependency) => at(root, &["workspace", "dependencies", name, "package"]),
            _ => at(dependency, &["package"]),
        };
        package.and_then(DeValue::as_str) == Some(PACKAGE)
    })?;
    let name = name.replace('-', "_");
    syn::parse_str::<Ident>(&name).is_ok().then_some(name)
}

#[cfg(test)]
mod tests {
    use super::renamed;

    #[test]
    fn finds_a_rename_wherever_cargo_takes_one() {
        let workspace = "[workspace.dependencies]\nshared = { package = 'tangent-rs' }\ntangent-rs = '0.1'";
        for (manifest, expected) in [
            ("[dependencies]\ntangent-rs = '0.1'", None),
            ("[dependencies]\ntangent-rs.workspace = true", None),
            ("[dependencies]\nad = { package = 'other' }", None),
            ("[dependencies\n", None),
            ("[dependencies]\nad = { package = 'tangent-rs' }", Some("ad")),
            ("[dependencies]\ntangent-rs = { package = 'tangent-rs' }", Some("tangent_rs")),
            ("[dev-dependencies.auto-diff]\npackage = \"tangent-rs\"", Some("auto_diff")),
            ("[target.'cfg(unix)'.dependencies]\nad.package = 'tangent-rs'", Some("ad")),
            ("[dependencies]\nshared.workspace = true", Some("shared")),
        ] {
            assert_eq!(renamed(manifest, || Some(workspace.to_owned())).as_deref(), expected, "{manifest}");
        }
    }
}
