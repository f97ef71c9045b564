//! A quick guess at a matrix: that its entries lie on the diagonals which a few of its columns show.
//!
//! That holds for a stencil on a grid. The caller tests the guess, and searches the rows that fail.

use super::Linear;
use super::trial::Probe;
use crate::drivers::pattern::{Pattern, Plan};
use alloc::{sync::Arc, vec, vec::Vec};

/// With more, the guess costs as much as the search.
const MOST_COLOURS: usize = 128;

/// The rows less the column, of the entries in three columns. The first and the last show where a grid wraps around.
#[track_caller]
fn offsets(linear: &mut Linear) -> Vec<isize> {
    let cols = linear.shape().1;
    // The golden section is unlikely to lie on an edge of the grid.
    let (samples, mut offsets) = ([0, (0.381966 * cols as f64) as usize, cols - 1], Vec::new());
    linear.push(samples.len(), &|nth, direction| direction[samples[nth]] = 1.0, &mut |nth, column| {
        let rows = (0..column.len()).filter(|&row| column[row] != 0.0);
        offsets.extend(rows.map(|row| row as isize - samples[nth] as isize));
    });
    offsets.sort_unstable();
    offsets.dedup();
    offsets
}

/// The least number by which the offsets have different remainders. Columns that far apart share no row.
fn period(offsets: &[isize]) -> Option<usize> {
    (offsets.len().max(1)..=MOST_COLOURS).find(|&period| {
        let mut is_taken = vec![false; period];
        offsets
            .iter()
            .all(|it| !core::mem::replace(&mut is_taken[it.rem_euclid(period as isize) as usize], true))
    })
}

/// The entries that are not 0, with their values.
#[track_caller]
pub fn guess(linear: &mut Linear) -> (Pattern, Vec<f64>, Probe) {
    let (rows, cols) = linear.shape();
    let offsets = if cols > 0 { offsets(linear) } else { Vec::new() };
    let Some(period) = period(&offsets).filter(|_| !offsets.is_empty()) else {
        return (Pattern::new(rows, cols, []), Vec::new(), Probe::new(linear));
    };
    let columns: Vec<Vec<usize>> = (0..period).map(|first| (first..cols).step_by(period).collect()).collect();
    let mut values = vec![0.0; cols * offsets.len()];
    let direction =
        |colour: usize, vector: &mut [f64]| columns[colour].iter().for_each(|&col| vector[col] = 1.0);
    let probe = Probe::after(linear, period, &direction, &mut |colour, product| {
        for &col in &columns[colour] {
            for (value, &offset) in values[col * offsets.len()..].iter_mut().zip(&offsets) {
                *value = product.get(col.wrapping_add_signed(offset)).copied().unwrap_or(0.0);
            }
        }
    });
    let (mut column_starts, mut row_indices, mut count, mut longest) =
        (vec![0; cols + 1], vec![0; values.len()], 0, 0);
    for col in 0..cols {
        for (nth, &offset) in offsets.iter().enumerate() {
            let value = values[col * offsets.len() + nth];
            (row_indices[count], values[count]) = (col.wrapping_add_signed(offset), value);
            count += usize::from(value != 0.0);
        }
        column_starts[col + 1] = count;
        longest = longest.max(count - column_starts[col]);
    }
    row_indices.truncate(count);
    values.truncate(count);
    let mut pattern = Pattern::compressed(rows, column_starts, row_indices);
    // Otherwise a colouring is likely to need fewer sweeps.
    if 2 * period <= 3 * longest {
        pattern.plan = Some(Arc::new(Plan { columns, rows: Vec::new() }));
    }
    (pattern, values, probe)
}
