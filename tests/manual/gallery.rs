//! Keeps the generated code in the manual current. `SNAPSHOTS=overwrite cargo test --test manual` rewrites it.

use std::fs;

const END: &str = "<!-- end -->";

/// Each entry is a file under `gallery/` and a text of its function, shown between `<!-- gallery: file -->` and [`END`].
macro_rules! entries {
    ($($file:ident $text:expr),*) => {
        [$((stringify!($file), include_str!(concat!("gallery/", stringify!($file), ".rs")), {
            #[allow(dead_code, clippy::needless_range_loop, reason = "only its text is wanted")]
            mod entry {
                include!(concat!("gallery/", stringify!($file), ".rs"));
                pub const TEXT: &str = $text;
            }
            entry::TEXT
        })),*]
    };
}

fn check(page: &str, entries: &[(&str, &str, &str)]) {
    let path = crate::root().join(page);
    let found = fs::read_to_string(&path).unwrap();
    let mut expected = found.clone();
    for (name, written, generated) in entries {
        let mark = format!("<!-- gallery: {name} -->");
        let start = expected.find(&mark).unwrap_or_else(|| panic!("{page} lacks {mark}")) + mark.len();
        let end = start + expected[start..].find(END).unwrap();
        let kind = if generated.starts_with("fn ") { "rs" } else { "text" };
        expected.replace_range(
            start..end,
            &format!("\n```rust\n{written}```\n\n```{kind}\n{}\n```\n", generated.trim_end()),
        );
    }
    if std::env::var("SNAPSHOTS").is_ok_and(|switch| switch == "overwrite") {
        return fs::write(path, expected).unwrap();
    }
    assert!(found == expected, "{page} is out of date: run `SNAPSHOTS=overwrite cargo test --test manual`");
}

#[test]
fn the_readme_is_current() {
    check("README.md", &entries![readme f::SOURCE]);
}

#[test]
fn the_gallery_is_current() {
    check(
        "docs/gallery.md",
        &entries![
            growth squared_error::SOURCE,
            kalman log_likelihood::SOURCE,
            atoms energy::SOURCE,
            rotation logarithm::SOURCE,
            epidemic misfit::SOURCE
        ],
    );
}

#[test]
fn the_explanation_is_current() {
    check("docs/debugging.md", &entries![smoothing forecast_error::explain()]);
}
