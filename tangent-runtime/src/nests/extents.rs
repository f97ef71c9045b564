//! Finds out whether a nest is large, and whether each of its loops always has the same length.

/// A nest with more entries than this in one matrix is left as it is, so that the copies stay small.
const MAX_ENTRIES: usize = 1 << 24;

pub struct Extents<const DEPTH: usize> {
    /// The shortest that each loop may be.
    least: [usize; DEPTH],
    /// The fewest iterations in all.
    least_work: usize,
    /// 0 until the loop has been seen.
    lens: [usize; DEPTH],
    may_be_large: bool,
}

impl Extents<3> {
    #[inline(always)]
    pub fn of_product() -> Self {
        Extents { least: [8; 3], least_work: 4096, lens: [0; 3], may_be_large: true }
    }
}

impl Extents<2> {
    /// For a sum down each column.
    #[inline(always)]
    pub fn of_columns() -> Self {
        Extents { least: [16, 4], least_work: 256, lens: [0; 2], may_be_large: true }
    }
}

impl<const DEPTH: usize> Extents<DEPTH> {
    /// Notes the length of one run of a loop. Gives it back, or 0 once there is no use in going on.
    #[inline(always)]
    pub fn note(&mut self, level: usize, len: usize) -> usize {
        self.may_be_large &=
            (self.least[level]..=MAX_ENTRIES).contains(&len) && [0, len].contains(&self.lens[level]);
        self.lens[level] = len;
        if self.may_be_large { len } else { 0 }
    }

    /// The length of a loop, or 0 if the nest is better left as it is.
    #[inline(always)]
    pub fn if_large(&self, level: usize) -> usize {
        if !self.may_be_large {
            return 0;
        }
        let work = self.lens.iter().fold(1, |work: usize, &len| work.saturating_mul(len));
        let fits = self.lens.iter().all(|&len| work / len.max(1) <= MAX_ENTRIES);
        if fits && work >= self.least_work { self.lens[level] } else { 0 }
    }
}
