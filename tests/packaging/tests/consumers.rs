//! Builds the project in `consumer/` outside the checkout: as it is, with the dependency renamed, and without std.

mod support;

use std::fs;
use std::path::Path;
use std::process::Command;
use support::{cargo, checkout, run, target};
use tempfile::TempDir;

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PUBLISHED: [&str; 4] = ["tangent-compiler", "tangent-macros", "tangent-runtime", "tangent-rs"];

/// A workspace whose members `plain` and `renamed` take the dependency from `source`.
fn consumers(source: &str, patches: &str) -> TempDir {
    let root = TempDir::new().unwrap();
    let write = |path: &str, text: &str| {
        let path = root.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    let source = format!("{source}, default-features = false, features = ['libm']");
    write(
        "Cargo.toml",
        &format!(
            "[workspace]\nmembers = ['plain', 'renamed']\nresolver = '3'\n\
             dependencies.auto-diff = {{ package = 'tangent-rs', {source} }}\n{patches}"
        ),
    );
    for (member, key, library, dependency) in [
        ("plain", "tangent-rs", "tangent::", source.as_str()),
        ("renamed", "auto-diff", "auto_diff::", "workspace = true"),
    ] {
        let manifest = format!(
            "[package]\nname = '{member}'\nedition = '2024'\n\
             [features]\nbare = []\nhosted = ['{key}/default', '{key}/special']\n\
             [dependencies]\n{key} = {{ {dependency} }}\nnum-traits = {{ version = '0.2', default-features = false }}\n"
        );
        write(&format!("{member}/Cargo.toml"), &manifest);
        for (file, text) in
            [("lib", include_str!("../consumer/lib.rs")), ("main", include_str!("../consumer/main.rs"))]
        {
            let text = text.replace("tangent::", library).replace("model::", &format!("{member}::"));
            write(&format!("{member}/src/{file}.rs"), &text);
        }
    }
    root
}

fn run_both(root: &Path) {
    cargo(root, "run -p plain --features hosted");
    cargo(root, "run -p renamed --features hosted");
}

/// Each generated function that the page lists must have a text, which rustdoc puts in a `docblock`.
fn check_documentation() {
    let page = |name: &str| fs::read_to_string(target().join(format!("doc/plain/{name}.html")));
    for (name, expected) in [("enum.quartic", "method.third"), ("struct.Polynomial", "method.at_grad")] {
        let page = page(name).unwrap();
        let own = page.split_once("id=\"implementations-list\"").unwrap().1.split("<h2").next().unwrap();
        assert!(own.contains(expected), "{name} lacks {expected}");
        for item in own.split("<section id=\"").skip(1).filter(|item| !item.starts_with("impl-")) {
            assert!(item.contains("docblock"), "{name} has no text for {}", item.split('"').next().unwrap());
        }
    }
    assert!(page("enum.private_twice").is_err(), "the derivatives of a private function are public");
}

#[test]
fn the_packages_serve_strict_renamed_and_bare_projects() {
    // The projects below build the archives. Cargo's own check would use the copies that it unpacked in an earlier run.
    cargo(checkout(), &format!("package --allow-dirty --no-verify -p {}", PUBLISHED.join(" -p ")));
    let (unpacked, mut patches) = (TempDir::new().unwrap(), String::from("[patch.crates-io]\n"));
    for name in PUBLISHED {
        let archive = target().join(format!("package/{name}-{VERSION}.crate"));
        run(Command::new("tar").arg("-xzf").arg(archive).current_dir(&unpacked));
        let package = unpacked.path().join(format!("{name}-{VERSION}"));
        for file in ["LICENSE-APACHE", "LICENSE-MIT", "README.md"] {
            assert_eq!(
                fs::read(package.join(file)).ok(),
                fs::read(checkout().join(file)).ok(),
                "{name}/{file}"
            );
        }
        patches += &format!("{name}.path = '{}'\n", package.display());
    }
    let root = consumers(&format!("version = '{VERSION}'"), &patches);
    run_both(root.path());
    cargo(root.path(), "clippy -p plain --lib --features bare");
    cargo(root.path(), "doc -p plain --lib --no-deps");
    check_documentation();
}

#[test]
#[ignore = "builds the last commit, not the working tree"]
fn a_git_url_serves_them_too() {
    run_both(consumers(&format!("git = 'file://{}'", checkout().display()), "").path());
}
