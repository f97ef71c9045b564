//! Keeps the generated code in the manual current. `SNAPSHOTS=overwrite cargo test --test manual` rewrites it.

use std::fs;

const END: &str = "<!-- end -->";

/// Each entry is a file under `gallery/` and the function in it, shown between `<!-- gallery: file -->` and [`END`].
macro_rules! entries {
    ($($file:ident $function:ident),*) => {
        [$((stringify!($file), include_str!(concat!("gallery/", stringify!($file), ".rs")), {
            #[allow(dead_code, reason = "only its text is wanted")]
            mod entry {
                include!(concat!("gallery/", stringify!($file), ".rs"));
                pub const SOURCE: &str = $function::SOURCE;
            }
            entry::SOURCE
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
        expected.replace_range(
            start..end,
            &format!("\n```rust\n{written}```\n\n```rs\n{}\n```\n", generated.trim_end()),
        );
    }
    if std::env::var("SNAPSHOTS").is_ok_and(|switch| switch == "overwrite") {
        return fs::write(path, expected).unwrap();
    }
    assert!(found == expected, "{page} is out of date: run `SNAPSHOTS=overwrite cargo test --test manual`");
}

#[test]
fn the_readme_is_current() {
    check("README.md", &entries![readme f]);
}

#[test]
fn the_gallery_is_current() {
    check(
        "docs/gallery.md",
        &entries![branch huber, iterator loss, recurrence last_state, until square_root, calls energy],
    );
}
