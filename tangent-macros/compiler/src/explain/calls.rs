//! The crate's functions that the code still calls for their derivatives, and that have their own explanations.

use super::entry;
use crate::ir::{Function, Kind, each_statement};
use crate::types::Site;
use std::collections::BTreeSet;

pub fn describe(function: &Function, site: &Site) -> String {
    let (mut seen, mut text) = (BTreeSet::new(), String::new());
    each_statement(&function.body, &mut |stmt| {
        if let Kind::Call(call) = &stmt.kind
            && let Some(called) = site.target(call).filter(|it| it.is_certain && it.may_have_derivative())
            && seen.insert(called.id)
        {
            text += &entry("calls", &format!("`{}`, at {}", called.title(), called.place()));
        }
    });
    if !text.is_empty() {
        text += &entry("", "help: these are not inlined, so their loops are in their own explanations");
    }
    text
}
