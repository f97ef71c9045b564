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

/// The adjoints of these ranges, which are empty if the whole is absent. If some overlap, all but the longest move to
/// `scratch` until [`return_ranges`].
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

fn longest(ranges: &[Range<usize>]) -> usize {
    (0..ranges.len()).max_by_key(|&at| ranges[at].len()).unwrap_or(0)
}

fn others(ranges: &[Range<usize>]) -> impl Iterator<Item = Range<usize>> {
    let longest = longest(ranges);
    ranges.iter().enumerate().filter(move |it| it.0 != longest).map(|it| it.1.clone())
}

fn move_out<'a, A: Adjoint, const N: usize>(
    whole: &'a mut [A],
    scratch: &'a mut Pooled<A>,
    ranges: [Range<usize>; N],
) -> [&'a mut [A]; N] {
    others(&ranges).for_each(|range| scratch.extend(whole[range].iter_mut().map(Take::take)));
    let (longest, mut rest) = (longest(&ranges), &mut scratch[..]);
    let mut in_place = Some(&mut whole[ranges[longest].clone()]);
    core::array::from_fn(|at| {
        if at == longest { in_place.take() } else { rest.split_off_mut(..ranges[at].len()) }
            .unwrap_or_default()
    })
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
    for range in others(ranges) {
        whole[range].iter_mut().zip(&mut derivatives).for_each(|(target, source)| target.merge(source));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_of_ranges_that_overlap_stays_in_place() {
        let (mut whole, mut scratch, ranges) = ([1.0; 100], Pooled::new(), [3..5, 1..100, 0..2]);
        for (lent, step) in
            lend_ranges(&mut whole[..], &mut scratch, ranges.clone()).into_iter().zip([10.0, 20.0, 40.0])
        {
            lent.iter_mut().for_each(|it: &mut f64| *it += step);
        }
        assert_eq!(scratch.len(), 4);
        return_ranges(&mut whole[..], &mut scratch, ranges);
        assert_eq!(whole[..6], [41.0, 61.0, 21.0, 31.0, 31.0, 21.0]);
    }
}
