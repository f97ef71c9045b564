//! Several ranges of one sequence's adjoint, borrowed at once.

use super::{Adjoint, Flush, Take};
use crate::support::pool::Pooled;
use core::ops::{IndexMut, Range};

/// The runs of `count` elements at two offsets, unless they overlap.
#[inline(always)]
pub fn are_disjoint<Whole: Flush<A> + ?Sized, A>(
    whole: &mut Whole,
    first: usize,
    second: usize,
    count: usize,
) -> Option<[&mut [A]; 2]> {
    let whole = whole.leading(first.max(second) + count);
    whole.get_disjoint_mut([first..first + count, second..second + count]).ok()
}

/// The runs of `count` elements at two offsets in two rows, unless those are one row.
#[inline(always)]
pub fn are_two_rows<Whole: Flush<Row> + ?Sized, Row: Adjoint + IndexMut<Range<usize>, Output = [A]>, A>(
    whole: &mut Whole,
    (first, first_offset): (usize, usize),
    (second, second_offset): (usize, usize),
    count: usize,
) -> Option<[&mut [A]; 2]> {
    let [first, second] = whole.leading(first.max(second) + 1).get_disjoint_mut([first, second]).ok()?;
    Some([&mut first[first_offset..first_offset + count], &mut second[second_offset..second_offset + count]])
}

#[inline(always)]
fn end(ranges: &[Range<usize>]) -> usize {
    ranges.iter().fold(0, |end, range| end.max(range.end))
}

/// The adjoints of these ranges, which are empty if the whole is absent. Ranges that overlap move to `scratch`
/// until [`return_ranges`].
#[inline(always)]
pub fn lend_ranges<'a, Whole: Flush<A> + ?Sized, A: Adjoint, const N: usize>(
    whole: &'a mut Whole,
    scratch: &'a mut Pooled<A>,
    ranges: [Range<usize>; N],
) -> [&'a mut [A]; N] {
    let whole = whole.leading(end(&ranges));
    if whole.is_empty() {
        return core::array::from_fn(|_| Default::default());
    }
    let lie_apart = |a: &Range<usize>, b: &Range<usize>| a.end <= b.start || b.end <= a.start;
    if (0..N).all(|a| (0..a).all(|b| lie_apart(&ranges[a], &ranges[b]))) {
        return whole.get_disjoint_mut(ranges).expect("tangent: a range lies outside its adjoint");
    }
    move_out(whole, scratch, ranges)
}

fn move_out<'a, A: Adjoint, const N: usize>(
    whole: &mut [A],
    scratch: &'a mut Pooled<A>,
    ranges: [Range<usize>; N],
) -> [&'a mut [A]; N] {
    for range in &ranges {
        scratch.extend(whole[range.clone()].iter_mut().map(Take::take));
    }
    let mut rest = &mut scratch[..];
    ranges.map(|range| rest.split_off_mut(..range.len()).unwrap_or_default())
}

#[inline(always)]
pub fn return_ranges<Whole: Flush<A> + ?Sized, A: Adjoint, const N: usize>(
    whole: &mut Whole,
    scratch: &mut Pooled<A>,
    ranges: [Range<usize>; N],
) {
    if !scratch.is_empty() {
        move_back(whole.leading(end(&ranges)), scratch, &ranges);
    }
}

fn move_back<A: Adjoint>(whole: &mut [A], scratch: &mut Pooled<A>, ranges: &[Range<usize>]) {
    let mut derivatives = scratch.drain(..);
    for range in ranges {
        whole[range.clone()]
            .iter_mut()
            .zip(&mut derivatives)
            .for_each(|(target, source)| target.merge(source));
    }
}
