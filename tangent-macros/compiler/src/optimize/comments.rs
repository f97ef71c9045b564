//! Drops the source lines that have no statement left under them, and those that repeat the line above.

use super::facts::is_marker;
use crate::ir::{Block, Kind};

pub fn run(block: &mut Block) {
    prune(block, None);
}

/// `shown` is the line above the statement that holds the block.
fn prune(block: &mut Block, mut shown: Option<String>) {
    let mut waiting = None;
    for mut stmt in std::mem::take(block) {
        if matches!(stmt.kind, Kind::Comment(_)) {
            waiting = Some(stmt);
            continue;
        }
        if !is_marker(&stmt)
            && let Some(comment) = waiting.take()
            && let Kind::Comment(line) = &comment.kind
            && shown.replace(line.clone()).as_ref() != Some(line)
        {
            block.push(comment);
        }
        let is_loop = stmt.repeats();
        for inner in stmt.blocks_mut() {
            // A loop may be fused or split, and so part from the line above it.
            prune(inner, shown.clone().filter(|_| !is_loop));
        }
        block.push(stmt);
    }
}
