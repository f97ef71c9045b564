//! Compares a test's result with a file. `SNAPSHOTS=overwrite cargo test -p tangent-compiler` rewrites the files.

use std::fs;
use std::path::Path;

pub fn check(path: &Path, text: &str) {
    if std::env::var_os("SNAPSHOTS").is_some_and(|value| value == "overwrite") {
        fs::write(path, text).unwrap();
    }
    let expected = fs::read_to_string(path).unwrap_or_default();
    let line = text.lines().zip(expected.lines()).take_while(|(now, then)| now == then).count() + 1;
    assert!(
        text.lines().eq(expected.lines()),
        "{text}\nThis differs from {}:{line}. To accept it, run again with SNAPSHOTS=overwrite.",
        path.display()
    );
}
