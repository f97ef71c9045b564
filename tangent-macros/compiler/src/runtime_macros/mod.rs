//! Macros that only the runtime and generated code invoke.

pub mod array_refs;
pub mod calls;
pub mod check;
pub mod float_rules;
pub mod partials;
pub mod readable;
pub mod rules;
