//! How often a function has been through forward mode, and what that does to its calls.
//!
//! Each pass appends a slot for every argument so far, and then a `&mut` for the result's tangent.

use std::collections::BTreeSet;

#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Level(pub usize);

impl Level {
    pub fn next(self) -> Level {
        Level(self.0 + 1)
    }

    /// The name of the function at this level, or the suffix of a method's. rustc's error about a missing one is
    /// our message.
    pub fn tangent(self) -> String {
        if self.0 == 1 { "tangent".to_owned() } else { format!("tangent_of_order_{}", self.0) }
    }

    /// Likewise for its sweep.
    pub fn sweep(self) -> String {
        if self.0 == 0 { "sweep".to_owned() } else { format!("sweep_of_order_{}", self.0 + 1) }
    }

    /// How many of a call's arguments the user wrote.
    pub fn written(self, arguments: usize) -> usize {
        ((arguments + 1) >> self.0).saturating_sub(1)
    }
}

/// The names of the fields and variants that tangents are asked for.
#[derive(Clone, Default)]
pub struct Parts {
    pub fields: BTreeSet<String>,
    pub variants: BTreeSet<String>,
}
