//! Each file `cases/<group>/<mistake>.rs` fails to compile with the errors in the `.stderr` file beside it.
//! The test `<group>::<mistake>` is the same code, rewritten as the error suggests.
//!
//! After changing a message, run `TRYBUILD=overwrite cargo test -p ui-tests` and read the diff.

mod attribute;
mod calls;
mod checkpoints;
mod closures;
mod errors;
mod hidden;
mod modes;
mod operators;
mod places;
mod signatures;
mod templates;
mod threads;

use std::fs;
use std::path::{Path, PathBuf};

#[test]
fn mistakes_are_reported() {
    trybuild::TestCases::new().compile_fail("cases/*/*.rs");
}

fn entries(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path())
}

#[test]
fn every_mistake_has_a_rewrite() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let stem = |path: &Path| path.file_stem().unwrap().to_str().unwrap().to_owned();
    for group in entries(&root.join("cases")) {
        let rewrites = fs::read_to_string(root.join(format!("tests/ui/{}.rs", stem(&group)))).unwrap();
        for case in entries(&group) {
            assert!(rewrites.contains(&format!("fn {}()", stem(&case))), "{} has none", case.display());
        }
    }
}
