//! Every piece of Rust in the manual is compiled. A block marked `rust` is a doctest. One marked `rs` is either
//! generated code, which `gallery` keeps current, or an excerpt of the file that a comment before it names.

mod gallery;

use std::fs;
use std::path::Path;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn read(path: &str) -> String {
    fs::read_to_string(root().join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn pages() -> impl Iterator<Item = String> {
    let names = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    let paths = names.map(|name| format!("docs/{}", name.display()));
    paths.filter(|path| path.ends_with(".md")).chain(["README.md".to_owned()])
}

#[test]
fn every_page_is_a_doctest_and_is_listed() {
    let (included, readme) =
        (["src/lib.rs", "src/rules.rs", "tests/libraries/lib.rs"].map(read).concat(), read("README.md"));
    for page in pages() {
        assert!(included.contains(&format!("../{page}\")")), "add {page} to `manual` in src/lib.rs");
        assert!(
            page == "README.md" || readme.contains(&format!("]({page})")),
            "the README does not list {page}"
        );
    }
}

#[test]
fn no_snippet_escapes_the_compiler() {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    for page in pages() {
        let text = read(&page);
        let pieces: Vec<&str> = text.split("```").collect();
        for at in (1..pieces.len()).step_by(2) {
            let (kind, code) = pieces[at].split_once('\n').unwrap();
            assert!(!kind.contains("ignore"), "{page} has a snippet that is ignored");
            if kind == "rs" && !pieces[at + 1].trim_start().starts_with("<!-- end -->") {
                let comment =
                    pieces[at - 1].lines().map(str::trim).rfind(|line| !line.is_empty()).unwrap_or_default();
                let source = comment.strip_prefix("<!-- from ").and_then(|rest| rest.strip_suffix(" -->"));
                let source =
                    source.unwrap_or_else(|| panic!("{page} does not say where this is from:\n{code}"));
                assert!(
                    words(&read(source)).contains(&words(code)),
                    "{source} lacks what {page} quotes:\n{code}"
                );
            }
        }
    }
}

/// As GitHub makes it from a heading.
fn anchor(heading: &str) -> String {
    let kept = heading.trim().chars().filter(|it| it.is_alphanumeric() || " -_".contains(*it));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_leads_somewhere() {
    for page in pages().chain(["CHANGELOG.md".to_owned()]) {
        let prose: String = read(&page).split("```").step_by(2).collect();
        for link in prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0)) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target =
                if file.is_empty() { page.clone().into() } else { Path::new(&page).with_file_name(file) };
            let has_section = || {
                let text = read(&target.display().to_string());
                text.lines()
                    .filter(|it| it.starts_with('#'))
                    .any(|it| anchor(it.trim_start_matches('#')) == section)
            };
            let is_alive = root().join(&target).exists() && (section.is_empty() || has_section());
            assert!(link.contains("://") || is_alive, "{page} links to {link}");
        }
    }
}
