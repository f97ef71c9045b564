//! Drops the source lines that have no statement left under them, and those that repeat the line above.

use super::facts::{each_block, is_marker};
use crate::ir::{Block, Kind};

pub fn run(block: &mut Block) {
    each_block(block, &mut |block| {
        let mut keep = vec![true; block.len()];
        let mut shown = None;
        let mut waiting = None;
        for (position, stmt) in block.iter().enumerate() {
            if let Kind::Comment(line) = &stmt.kind {
                keep[position] = false;
                waiting = Some((position, line));
            } else if !is_marker(stmt)
                && let Some((position, line)) = waiting.take()
            {
                keep[position] = shown.replace(line) != Some(line);
            }
        }
        let mut keep = keep.into_iter();
        block.retain(|_| keep.next().unwrap_or(true));
    });
}
