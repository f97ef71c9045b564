//! What the passes may assume about the methods of std. One that is not listed here is taken to do anything, which is
//! safe: a new method needs a line only to be faster.

use crate::syntax::tokens::is_among;

/// What a method does with its receiver. No cell, lock or channel has a method of any of these names.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Reads,
    /// It reads, if it has an argument. Without one it could be a `Cell`'s.
    LooksUp,
    /// It reads, and calls its last argument.
    Calls,
    Writes,
    /// It writes, and nothing of the old contents is left.
    Overwrites,
}

const ACCESSES: [(Access, &str); 5] = [
    (
        Access::Reads,
        "abs_diff as_float_ as_integer_ as_slice chain chunks chunks_exact cloned collect contains copied count div_ceil \
         enumerate expect first held_ into into_iter is_empty is_finite is_infinite is_nan is_none is_some iter last len \
         ok_or partial_cmp pow product rev saturating_sub sin_cos skip split_at step_by sum to_vec total_cmp unwrap \
         unwrap_or windows zip",
    ),
    (Access::LooksUp, "get take"),
    (Access::Calls, "all and_then any filter fold map position"),
    (
        Access::Writes,
        "extend_from_slice first_mut last_mut pop push resize reverse split_at_mut swap truncate",
    ),
    (Access::Overwrites, "clear copy_from_slice fill"),
];

pub fn access(name: &str) -> Option<Access> {
    ACCESSES.iter().find(|(_, names)| is_among(name, names)).map(|&(access, _)| access)
}

/// Whether the method of an iterator or an array takes it by value.
pub fn consumes_receiver(name: &str) -> bool {
    const ADAPTORS: &str = "chain cloned copied cycle enumerate filter filter_map flat_map flatten fuse inspect map \
        map_while rev scan skip skip_while step_by take take_while zip";
    name.starts_with("into_") || is_among(name, ADAPTORS)
}

/// Whether its rule takes a borrowed argument that the pullback never reads again.
pub fn rereads_nothing(name: &str) -> bool {
    is_among(name, "clone_from_slice copy_from_slice extend_from_slice get remove")
}

/// Whether its rule for sequences can carry several directions at once.
pub fn takes_directions(name: &str) -> bool {
    is_among(
        name,
        "clear copy_from_slice extend_from_slice fill first get last pop resize reverse rotate_left rotate_right",
    )
}
