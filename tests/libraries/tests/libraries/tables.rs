//! The manual's tables of what is covered list what the tests in `coverage` call. `SNAPSHOTS=overwrite` writes them.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// What the tests call besides: std's functions, their own, and what only makes their inputs.
const OTHERS: &str = "as_ref chain chunks clone collect constant copied enumerate f for_each from into into_iter seed_from_u64 smooth \
    step_by take to_vec unwrap weigh weigh_all zip";

/// The names before a `(`, a `::<` or a `!`. With `types`, those before `::new`.
fn calls(body: &str, types: bool) -> BTreeSet<String> {
    let is_name = |it: char| it.is_alphanumeric() || it == '_';
    let ends = body.char_indices().filter(|&(at, it)| is_name(it) && !body[at + 1..].starts_with(is_name));
    let call = |(end, _): (usize, char)| {
        let (name, rest) = (body[..=end].rsplit(|it| !is_name(it)).next()?, &body[end + 1..]);
        let is_function =
            name.starts_with(char::is_lowercase) && !OTHERS.split_whitespace().any(|it| it == name);
        match rest {
            _ if types && rest.starts_with("::new(") => Some(name.to_owned()),
            _ if is_function && (rest.starts_with("![") || rest.starts_with("!(")) => {
                Some(format!("{name}!"))
            }
            _ => (is_function
                && (rest.starts_with('(') || rest.starts_with("::<"))
                && !(types && name == "new"))
                .then(|| name.to_owned()),
        }
    };
    ends.filter_map(call).collect()
}

fn table(source: &str, types: bool) -> String {
    let row = |part: &str| {
        let (title, rest) = part.split_once('\n')?;
        let body = rest.trim_start().strip_prefix("fn ")?.split_once('{')?.1.split("\n    }").next()?;
        let names: Vec<String> = calls(body, types).iter().map(|name| format!("`{name}`")).collect();
        Some(format!("| {title} | {} |\n", names.join(", ")))
    };
    format!(
        "| Group | Tested |\n|---|---|\n{}",
        source.split("    /// ").skip(1).filter_map(row).collect::<String>()
    )
}

#[test]
fn the_manual_lists_what_is_tested() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = package.join("../../docs/covered.md");
    let old = fs::read_to_string(&page).unwrap().replace("\r\n", "\n");
    let mut new = old.split("\n## ").next().unwrap().to_owned();
    for (file, title) in [
        ("matrices", "nalgebra's matrices"),
        ("geometry", "nalgebra's geometry"),
        ("arrays", "ndarray"),
        ("glam", "glam"),
        ("distributions", "statrs and rand_distr"),
        ("libm", "libm"),
    ] {
        let source = fs::read_to_string(package.join(format!("tests/coverage/{file}.rs")))
            .unwrap()
            .replace("\r\n", "\n");
        new += &format!("\n## {title}\n\n{}", table(&source, file == "distributions"));
    }
    if std::env::var("SNAPSHOTS").is_ok_and(|it| it == "overwrite") {
        return fs::write(page, new).unwrap();
    }
    assert_eq!(old, new);
}
