//! Each `snapshots/<name>.rs` holds a function, and `<name>.txt` what every stage makes of it.

use crate::signature::{Scope, Selection, Signature};
use std::fs;
use std::path::Path;

fn check(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("snapshots").join(name);
    let item: syn::ItemFn = syn::parse_str(&fs::read_to_string(path.with_extension("rs")).unwrap()).unwrap();
    let signature = Signature::new(&item.sig, &Scope::default(), &Selection::default());
    let stages = super::stages(&item.sig, &item.block, &signature, &super::Effort::Usual).unwrap();
    let text: Vec<String> = stages.iter().map(|(stage, text)| format!("==== {stage}\n{text}")).collect();
    crate::snapshot::check(
        &path.with_extension("txt"),
        &text.join(
            "
",
        ),
    );
}

#[test]
fn straight_line() {
    check("straight_line");
}

#[test]
fn recurrence() {
    check("recurrence");
}

#[test]
fn early_exit() {
    check("early_exit");
}

#[test]
fn iterator_and_call() {
    check("iterator_and_call");
}
