use super::*;
use std::fs;
use tempfile::TempDir;

/// The first file is the root.
fn read(files: &[(&str, &str)]) -> (Crate, TempDir) {
    let directory = TempDir::new().unwrap();
    for (name, text) in files {
        let path = directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let path = directory.path().join(files[0].0);
    (Crate::read(&Root::Target { path, is_library: true, edition: 2024 }), directory)
}

/// The module of the function that a path at the root names, and whether that is certain.
fn home(index: &Crate, path: &str) -> Option<(String, bool)> {
    let names: Vec<String> = path.split("::").map(str::to_owned).collect();
    let found = index.resolve(ModuleId::ROOT, &names, Namespace::Values)?;
    let Definition::Function(id) = found.definition else { return None };
    Some((index[index[id].module].name.clone()?, found.is_certain))
}

fn certain(module: &str) -> Option<(String, bool)> {
    Some((module.to_owned(), true))
}

#[test]
fn files_are_found_where_rustc_looks() {
    let (index, _directory) = read(&[
        ("lib.rs", r#"mod a; mod b; #[path = "x/y.rs"] mod c; mod d { mod e; } include!("more.rs");"#),
        ("a.rs", "mod inner;"),
        ("a/inner.rs", "fn f() {}"),
        ("b/mod.rs", "mod inner;"),
        ("b/inner.rs", "fn g() {}"),
        ("x/y.rs", "mod z;"),
        ("x/z.rs", "fn f() {}"),
        ("d/e.rs", "fn f() {}"),
        ("more.rs", "fn f() {}"),
    ]);
    for (path, module) in [
        ("a::inner::f", "inner"),
        ("b::inner::g", "inner"),
        ("c::z::f", "z"),
        ("d::e::f", "e"),
        ("f", "crate"),
    ] {
        assert_eq!(home(&index, path), certain(module), "{path}");
    }
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = "// é\nfn f(x: f64) -> f64 {\n    x\n}\n";
    let source = |text: &str| {
        let (index, _directory) = read(&[("lib.rs", text)]);
        let source = index[index.namesakes("f").next().unwrap()].source.as_ref().unwrap();
        (source.text.clone(), source.start.line, source.start.column)
    };
    assert_eq!(source(clean), ("fn f(x: f64) -> f64 {\n    x\n}".to_owned(), 2, 0));
    for variant in
        [clean.replace('\n', "\r\n"), format!("\u{feff}{clean}"), clean.replace("// é", "#!/bin/sh")]
    {
        assert_eq!(source(&variant), source(clean), "{variant:?}");
    }
}

#[test]
fn an_item_hides_a_glob_and_a_glob_brings_only_what_is_visible() {
    let text = "use a::*; use b::{g as h, self as c}; fn f() {}
        mod a { pub fn f() {} pub use crate::b::*; fn hidden() {} }
        mod b { pub fn g() {} pub use crate::a::*; }";
    let (index, _directory) = read(&[("lib.rs", text)]);
    assert_eq!(["f", "g", "h", "c::f"].map(|it| home(&index, it)), ["crate", "b", "b", "a"].map(certain));
    assert_eq!(home(&index, "hidden"), None);
}

#[test]
fn a_condition_or_an_unread_macro_leaves_a_name_in_doubt() {
    let text =
        "#[cfg(a)] fn f() {} #[cfg(not(a))] fn f() {} use m::*; mod m { pub fn g() {} } other::make!();";
    let (index, _directory) = read(&[("lib.rs", text)]);
    assert_eq!(["f", "g"].map(|it| home(&index, it).unwrap().1), [false, false]);
}

#[test]
fn the_crates_own_macros_declare_items() {
    let text = "macro_rules! make { ($($name:ident)*) => { $(fn $name() {})* } } make!(f g);";
    assert_eq!(home(&read(&[("lib.rs", text)]).0, "g"), certain("crate"));
}

#[test]
fn circles_end() {
    let text = r#"use a as b; use b as a; type A = (B, B); type B = (A, A); include!("lib.rs");
        macro_rules! again { () => { again!(); } } again!(); #[path = "lib.rs"] mod inner;"#;
    assert_eq!(home(&read(&[("lib.rs", text)]).0, "a"), None);
}

#[test]
fn an_edit_or_a_new_file_outdates_the_index() {
    for changed in ["a.rs", "missing.rs"] {
        let (index, directory) = read(&[("lib.rs", "mod a; mod missing;"), ("a.rs", "")]);
        assert!(index.is_current());
        fs::write(directory.path().join(changed), "fn f() {}").unwrap();
        assert!(!index.is_current(), "{changed}");
    }
}
