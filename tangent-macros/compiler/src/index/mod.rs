//! What the crate defines, read from its source files: modules, imports, types, traits, impls and signatures.
//!
//! An attribute gets the tokens of one item, so the rest comes from disk. The index is a function of those files alone,
//! and holds no tokens, which would not outlive one expansion. Dependencies are not read. Where a lookup cannot tell,
//! it says so, and generated code leaves the choice to rustc.

mod closures;
mod collect;
mod files;
mod floats;
mod ids;
mod items;
mod mentions;
mod methods;
mod names;
mod parameters;
mod signatures;
#[cfg(test)]
mod tests;
mod ty;

pub use files::{Root, doctests, may_import_derivatives, roots};
pub use items::*;
pub use methods::Lookup;
pub use names::{Resolved, names_of, std_module};
pub use parameters::Converted;
pub use signatures::Context;
pub use ty::{Fit, Head, Substitution, Type};

impl Crate {
    pub fn read(root: &Root) -> Crate {
        crate::syntax::offline::run(|| {
            let (mut index, syntax) = collect::run(root);
            index.resolve_globs();
            index.resolve_signatures(&syntax);
            index.note_closures();
            index
        })
    }
}
