//! Finds where some rows of any matrix may have entries, in a number of sweeps that hardly grows with its size.
//!
//! One sweep moves all the columns that leave one remainder by a prime, and a row that stays exactly 0 has no entry among
//! them. A few primes leave few columns whose remainders all move the row, and the Chinese remainder theorem lists those.

use super::Linear;
use crate::drivers::pattern::Pattern;
use crate::support::rounding::weight;
use alloc::{vec, vec::Vec};
use num_traits::Float;

const LEAST_PRIME: usize = 17;
const MOST_PRIMES: usize = 10;

/// For each of the rows, as a column of this pattern, the remainders that move it. It has a row for each remainder.
#[track_caller]
fn remainders(linear: &mut Linear, rows: &[usize], modulus: usize) -> Pattern {
    let mut moved = Vec::new();
    // Irregular, so that entries do not cancel.
    let direction = |first: usize, vector: &mut [f64]| {
        (first..vector.len()).step_by(modulus).for_each(|col| vector[col] = weight(col))
    };
    linear.push(modulus, &direction, &mut |remainder, product| {
        moved.extend((0..rows.len()).filter(|&nth| product[rows[nth]] != 0.0).map(|nth| (remainder, nth)));
    });
    Pattern::new(modulus, rows.len(), moved)
}

fn prime_from(least: usize) -> usize {
    (least..).find(|&it| (2..=it.isqrt()).all(|factor| it % factor != 0)).unwrap_or(least)
}

/// Each of the rows by a sweep of its own.
#[track_caller]
fn pulled(linear: &mut Linear, rows: impl Iterator<Item = usize>) -> Vec<(usize, usize)> {
    let mut found = Vec::new();
    for row in rows {
        let entries = linear.pull(&[row]);
        found.extend((0..entries.len()).filter(|&col| entries[col] != 0.0).map(|col| (row, col)));
    }
    found
}

/// The rows and columns of all their entries that are not 0, and of a few more.
#[track_caller]
pub fn candidates(linear: &mut Linear, rows: &[usize]) -> Vec<(usize, usize)> {
    let cols = linear.shape().1;
    let mut prime = prime_from(LEAST_PRIME.max(Float::cbrt(cols as f64) as usize));
    let is_long = |moved: &Pattern, nth: usize| 3 * moved.column(nth).len() > moved.rows();
    let first = loop {
        if rows.len() <= (2 * prime).min(cols / 2) {
            return pulled(linear, rows.iter().copied());
        } else if cols <= 4 * prime {
            return remainders(linear, rows, cols).positions().map(|(col, nth)| (rows[nth], col)).collect();
        }
        let moved = remainders(linear, rows, prime);
        if (0..rows.len()).filter(|&nth| is_long(&moved, nth)).count() <= prime {
            break moved;
        }
        prime = prime_from(2 * prime);
    };
    let (long, short): (Vec<usize>, Vec<usize>) = (0..rows.len()).partition(|&nth| is_long(&first, nth));
    let mut found = pulled(linear, long.iter().map(|&nth| rows[nth]));

    let mut all = vec![first];
    let by_chance = |all: &[Pattern], nth: usize| -> f64 {
        all.iter()
            .fold(cols as f64, |count, moved| count * moved.column(nth).len() as f64 / moved.rows() as f64)
    };
    let is_vague = |all: &[Pattern]| {
        all.iter().map(|it| it.rows() as f64).product::<f64>() < cols as f64
            || short.iter().map(|&nth| by_chance(all, nth)).sum::<f64>() > 0.5 * short.len() as f64
    };
    while all.len() < MOST_PRIMES && is_vague(&all) {
        prime = prime_from(prime + 1);
        all.push(remainders(linear, rows, prime));
    }
    let sieve = Sieve::new(&all, cols);
    short.iter().for_each(|&nth| found.extend(sieve.columns(nth).into_iter().map(|col| (rows[nth], col))));
    found
}

struct Sieve<'a> {
    cols: usize,
    /// For each prime: the rows' remainders, the product of the primes before it, and that product's inverse modulo it.
    stages: Vec<(&'a Pattern, usize, usize)>,
}

impl<'a> Sieve<'a> {
    fn new(all: &'a [Pattern], cols: usize) -> Self {
        let mut product = 1_usize;
        let stage = |moved: &'a Pattern| {
            let (prime, before) = (moved.rows(), product);
            product = product.saturating_mul(prime);
            (moved, before, (1..prime).find(|it| before % prime * it % prime == 1).unwrap_or(0))
        };
        Sieve { cols, stages: all.iter().map(stage).collect() }
    }

    fn columns(&self, nth: usize) -> Vec<usize> {
        let mut found = vec![0];
        for &(moved, product, inverse) in &self.stages {
            let (prime, remainders) = (moved.rows(), moved.column(nth));
            if product >= self.cols {
                found.retain(|col| remainders.binary_search(&(col % prime)).is_ok());
            } else {
                let lifted = |&col: &usize| {
                    let gap = prime - col % prime;
                    remainders.iter().map(move |it| {
                        col.saturating_add(product.saturating_mul((it + gap) * inverse % prime))
                    })
                };
                found = found.iter().flat_map(lifted).filter(|&col| col < self.cols).collect();
            }
        }
        found
    }
}
