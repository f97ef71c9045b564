//! Ranges by position, which is how lowered loops count.

/// A primitive integer.
pub trait Integer: Copy + Ord {
    /// How far `end` lies above, as far as a `usize` can tell.
    fn distance(self, end: Self) -> usize;
    fn offset(self, steps: usize) -> Self;
    fn successor(self) -> Option<Self>;
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Integer for $integer {
            #[inline(always)]
            fn distance(self, end: Self) -> usize {
                if self < end { usize::try_from(end.abs_diff(self)).unwrap_or(usize::MAX) } else { 0 }
            }

            // `steps` may not fit a signed type though the sum does, as in `-100..100_i8`.
            #[inline(always)]
            fn offset(self, steps: usize) -> Self {
                self.wrapping_add(steps as $integer)
            }

            #[inline(always)]
            fn successor(self) -> Option<Self> {
                self.checked_add(1)
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

#[inline(always)]
pub fn range_len<T: Integer>(start: T, end: T) -> usize {
    start.distance(end)
}

#[inline(always)]
pub fn inclusive_len<T: Integer>(start: T, last: T) -> usize {
    if start <= last { start.distance(last).saturating_add(1) } else { 0 }
}

/// `start`, in the type of both ends.
#[inline(always)]
pub fn range_start<T: Integer>(start: T, _: T) -> T {
    start
}

#[inline(always)]
pub fn range_at<T: Integer>(start: T, position: usize) -> T {
    start.offset(position)
}

/// The end of the half-open range that equals `..=last`.
#[inline(always)]
#[track_caller]
pub fn past<T: Integer>(last: T) -> T {
    last.successor().expect("tangent: a differentiated `..=` range cannot end at its type's largest value")
}

/// The length of an iterator that does not end.
#[inline(always)]
pub fn endless() -> usize {
    usize::MAX
}

#[inline(always)]
pub fn cycle_len(len: usize) -> usize {
    if len == 0 { 0 } else { endless() }
}

#[inline(always)]
pub fn min(a: usize, b: usize) -> usize {
    a.min(b)
}

#[inline(always)]
pub fn max(a: usize, b: usize) -> usize {
    a.max(b)
}

#[inline(always)]
pub fn saturating_sub(a: usize, b: usize) -> usize {
    a.saturating_sub(b)
}

#[inline(always)]
pub fn saturating_add(a: usize, b: usize) -> usize {
    a.saturating_add(b)
}

/// How many items may be asked for.
#[inline(always)]
pub fn limit(is_counted: bool, len: usize) -> usize {
    if is_counted { len } else { endless() }
}

/// The argument of `step_by`. Here and below, std's own method runs on nothing, so that 0 gives std's panic.
#[inline(always)]
pub fn step(size: usize) -> usize {
    _ = (0..0).step_by(size);
    size
}

#[inline(always)]
pub fn step_count(len: usize, size: usize) -> usize {
    len.div_ceil(step(size))
}

#[inline(always)]
#[track_caller]
pub fn chunk_count(len: usize, size: usize) -> usize {
    _ = [(); 0].chunks(size);
    len.div_ceil(size)
}

#[inline(always)]
#[track_caller]
pub fn exact_chunk_count(len: usize, size: usize) -> usize {
    _ = [(); 0].chunks_exact(size);
    len / size
}

#[inline(always)]
pub fn chunk_len(len: usize, start: usize, size: usize) -> usize {
    size.min(len - start)
}

#[inline(always)]
#[track_caller]
pub fn window_count(len: usize, size: usize) -> usize {
    _ = [(); 0].windows(size);
    len.saturating_sub(size - 1)
}

/// Stands for any slice of this length where only std's panic is wanted.
#[inline(always)]
pub(crate) fn units(len: usize) -> &'static [()] {
    &[(); usize::MAX][..len]
}

#[inline(always)]
#[track_caller]
pub fn check_split(len: usize, middle: usize) -> usize {
    units(len).split_at(middle).0.len()
}

/// A lowered `start..=last` ends at `last + 1`, but std's message names `last`.
#[inline(always)]
#[track_caller]
pub fn check_inclusive(len: usize, start: usize, end: usize) -> usize {
    units(len)[start..=end - 1].len()
}

/// The position of `part`, which the compiler has found to be cut from `source`.
#[inline(always)]
pub fn offset_in<T>(source: &[T], part: &[T]) -> usize {
    let offset = part.as_ptr().addr().wrapping_sub(source.as_ptr().addr()) / size_of::<T>().max(1);
    let is_inside = part.len() <= source.len() && offset <= source.len() - part.len();
    assert!(
        is_inside || part.is_empty(),
        "tangent: a slice lies outside its source; this is a bug in the generated code"
    );
    if is_inside { offset } else { 0 }
}

#[inline(always)]
pub fn row_or_empty<'a, T>(rows: &[&'a [T]], at: usize) -> &'a [T] {
    rows.get(at).copied().unwrap_or_default()
}
