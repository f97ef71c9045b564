//! Rewrites a function into a smaller Rust with the same meaning, so that lowering has fewer forms to know.
//!
//! A pass is one file and one line of [`PASSES`]. None enters a nested item.

mod azip;
mod destructuring;
mod format_string;
mod fresh;
mod groups;
mod if_let;
mod macro_arguments;
mod macro_tokens;
mod parameters;
mod scopes;
#[cfg(test)]
mod tests;
mod unique_names;

pub use groups::{in_item as show_groups_in_item, run as show_groups};
pub use macro_arguments::visit as visit_macro_arguments;
pub use macro_tokens::rename_in_rules;
pub use scopes::{local_name, numbered, with_written_names, written_name};

use syn::{Block, Signature};

pub struct Pass {
    /// By which the tests pick it.
    #[cfg_attr(not(test), expect(dead_code))]
    pub name: &'static str,
    pub run: fn(&mut Signature, &mut Block),
}

/// In order. `unique_names` stays last, so that it also sees the bindings that the others make.
pub const PASSES: &[Pass] = &[
    Pass { name: "groups", run: groups::run },
    Pass { name: "azip", run: azip::run },
    Pass { name: "parameters", run: parameters::run },
    Pass { name: "if_let", run: if_let::run },
    Pass { name: "destructuring", run: destructuring::run },
    Pass { name: "unique_names", run: unique_names::run },
];

pub fn run(sig: &mut Signature, body: &mut Block) {
    for pass in PASSES {
        (pass.run)(sig, body);
    }
}

/// For a body that will stand inside another, whose locals have numbers below `first`.
pub fn run_from(sig: &mut Signature, body: &mut Block, first: usize) {
    for pass in &PASSES[..PASSES.len() - 1] {
        (pass.run)(sig, body);
    }
    unique_names::run_from(sig, body, first);
}
