//! Which rows and columns of a sparse matrix can share a sweep.
//!
//! Columns with no row in common get one colour, and one direction gives all their entries. A row with many
//! entries would force as many colours, so the longest rows are set aside and coloured among themselves, to be
//! swept from the other side.

use crate::drivers::pattern::{LongRows, Pattern, Plan};
use alloc::{sync::Arc, vec, vec::Vec};

/// A backward sweep costs about as much as this many directions.
const ROW_COST: usize = 2;

impl Pattern {
    /// Makes its plan, unless it has one.
    pub(super) fn planned(&mut self) -> Arc<Plan> {
        let plan = self.plan.take().unwrap_or_else(|| Arc::new(Plan::new(self)));
        self.plan.insert(plan).clone()
    }
}

impl Plan {
    fn new(pattern: &Pattern) -> Plan {
        let by_row = pattern.transposed();
        let mut rows: Vec<usize> = (0..pattern.rows()).collect();
        rows.sort_by_key(|&row| core::cmp::Reverse(by_row.column(row).len()));
        // Neither part can do with fewer colours than this.
        let (mut depths, mut depth) = (vec![0; pattern.cols()], 0);
        let (mut best, mut long) = (usize::MAX, 0);
        for count in 0..=rows.len() {
            let next = rows.get(count).map_or(&[][..], |&row| by_row.column(row));
            if ROW_COST * depth + next.len() < best {
                (best, long) = (ROW_COST * depth + next.len(), count);
            }
            for &col in next {
                depths[col] += 1;
                depth = depth.max(depths[col]);
            }
        }
        let mut is_long = vec![false; rows.len()];
        rows[..long].iter().for_each(|&row| is_long[row] = true);
        let long_rows = |rows: Vec<usize>| {
            let all = rows.iter().flat_map(|&row| by_row.column(row).iter().map(move |&col| (row, col)));
            let entries = all.filter_map(|(row, col)| Some((col, pattern.position(row, col)?))).collect();
            LongRows { rows, entries }
        };
        Plan {
            columns: colour(pattern, &by_row, |_| true, |row| !is_long[row]),
            rows: colour(&by_row, pattern, |row| is_long[row], |_| true).into_iter().map(long_rows).collect(),
        }
    }
}

/// Gives each wanted column the first colour that no column has with which it shares a row that counts.
/// A column with no such row gets none.
fn colour(
    pattern: &Pattern,
    by_row: &Pattern,
    is_wanted: impl Fn(usize) -> bool,
    counts: impl Fn(usize) -> bool,
) -> Vec<Vec<usize>> {
    let mut colours: Vec<Option<usize>> = vec![None; pattern.cols()];
    // `barred[colour]` is the last column that could not have it.
    let (mut groups, mut barred): (Vec<Vec<usize>>, Vec<usize>) = (Vec::new(), Vec::new());
    for col in (0..pattern.cols()).filter(|&col| is_wanted(col)) {
        let mut rows = pattern.column(col).iter().filter(|&&row| counts(row)).peekable();
        if rows.peek().is_none() {
            continue;
        }
        for taken in rows.flat_map(|&row| by_row.column(row)).filter_map(|&other| colours[other]) {
            barred[taken] = col;
        }
        let free = barred.iter().position(|&by| by != col).unwrap_or(groups.len());
        if free == groups.len() {
            groups.push(Vec::new());
            barred.push(col);
        }
        groups[free].push(col);
        colours[col] = Some(free);
    }
    groups
}
