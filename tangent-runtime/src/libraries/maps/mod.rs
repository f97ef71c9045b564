//! Derivatives as linear maps between lists of scalars. No map knows a library's types.

mod elementary;
mod elementwise;
mod formula;
mod moves;
mod norms;
mod partials;
mod product;
mod reductions;
mod walk;

pub use super::kernel::*;
pub use elementary::*;
pub use elementwise::*;
pub use formula::*;
pub use moves::*;
pub use norms::*;
pub use partials::*;
pub use product::*;
pub use reductions::*;
pub use walk::*;

use super::lists::MAX_SHORT;
use super::number::{Real, Sweep};
use super::reading::Reading;

/// Where a derivative is taken: the first operands and the result, as far as the map reads them.
#[derive(Clone, Copy)]
pub struct At<'a, S> {
    /// The scalars of the first six operands. A constant has none.
    pub x: [&'a [S]; 6],
    /// The scalars of the result.
    pub y: &'a [S],
}

/// The derivative of a function by each of its operands. Run on duals, it gives the next order.
pub trait Map: 'static {
    /// `Reads` if it needs `at.x`, and otherwise `Skips`.
    type Operands: Reading;
    /// `Reads` if it needs `at.y`, and otherwise `Skips`.
    type Result: Reading;
    /// Whether some operands make the result infinite. Such a map adds no terms up.
    const HAS_POLES: bool = false;
    /// Whether the derivative depends on the directions of the operands, where they lie on a kink.
    const HAS_KINKS: bool = false;

    /// Adds the derivative times `direction` to `tangent`.
    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]);
    /// Adds the transposed derivative times `seed` to `adjoint`.
    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]);

    /// `push` at first order, for values of at most 36 scalars whose sizes are constants. It may leave out the rules for zeros and
    /// infinities if that gives a tangent which is not finite, since `push` then runs in its place.
    #[inline(always)]
    fn push_short<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        self.push(operand, at, direction, tangent);
    }

    /// `pull` for such values, with all its rules. Its loops are worth inlining.
    #[inline(always)]
    fn pull_short<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        self.pull(operand, at, seed, adjoint);
    }

    /// `pull`, for a rare case in `pull_short`. It works on copies, so that the usual case can keep everything in registers.
    #[inline(always)]
    fn pull_rarely<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        core::hint::cold_path();
        let mut room = [S::unreached(); 9 * MAX_SHORT];
        let rest = &mut &mut room[..];
        let [a, b, c, d, e, f] = at.x;
        let x = [copy(a, rest), copy(b, rest), copy(c, rest), copy(d, rest), copy(e, rest), copy(f, rest)];
        let (y, seed, sums) = (copy(at.y, rest), copy(seed, rest), &mut rest[..adjoint.len()]);
        sums.copy_from_slice(adjoint);
        pull_outlined(self, operand, At { x, y }, seed, sums);
        adjoint.copy_from_slice(sums);
    }
}

/// Copies scalars to the start of `room`, and leaves the rest of that.
#[inline(always)]
fn copy<'a, S: Copy>(scalars: &[S], room: &mut &'a mut [S]) -> &'a [S] {
    let own = room.split_off_mut(..scalars.len()).unwrap_or_default();
    own.copy_from_slice(scalars);
    own
}

/// One copy of this serves values of all sizes and storages.
#[inline(never)]
pub(super) fn pull_outlined<S: Real>(
    map: &(impl Map + ?Sized),
    operand: usize,
    at: At<S>,
    seed: &[S],
    adjoint: &mut [S],
) {
    map.pull(operand, at, seed, adjoint);
}

/// The numbers of scalars in an operand and in the result.
#[derive(Clone, Copy)]
pub struct Sizes {
    /// Of the operand.
    pub inputs: usize,
    /// Of the result.
    pub outputs: usize,
}

/// A map that can list the entries of its matrix, which gives both directions.
pub trait Sparse: 'static {
    type Operands: Reading;
    type Result: Reading;
    type Entry<S: Real>: Partial<S>;

    /// Calls `entry(output, input, partial)` for each input that an output depends on, even if the partial is 0.
    fn entries<S: Real>(
        &self,
        operand: usize,
        at: At<S>,
        sizes: Sizes,
        entry: impl FnMut(usize, usize, Self::Entry<S>),
    );
}

/// A running sum of this many terms is still accurate.
const SHORT_SUM: usize = 128;

/// Whether adding `terms` into `sums` places may make a long sum. A selection can send most of them to one place.
#[inline(always)]
fn has_long_sums(terms: usize, sums: usize) -> bool {
    terms > sums.saturating_mul(SHORT_SUM).min(sums + SHORT_SUM * SHORT_SUM)
}

#[inline(never)]
fn apply_tallied<S: Real>(
    map: &impl Sparse,
    (sweep, operand, at, sizes): (Sweep, usize, At<S>, Sizes),
    source: &[S],
    target: &mut [S],
) {
    let mut tallies = crate::support::pool::Pooled::repeated(S::EMPTY, target.len());
    map.entries(operand, at, sizes, |k, i, partial| {
        let (from, to) = if sweep == Sweep::Forward { (i, k) } else { (k, i) };
        partial.apply(source[from], sweep).add_to(&mut tallies[to]);
    });
    target.iter_mut().zip(tallies.iter()).for_each(|(target, &tally)| *target += S::total(tally));
}

impl<M: Sparse> Map for M {
    type Operands = M::Operands;
    type Result = M::Result;
    const HAS_POLES: bool = <M::Entry<f64>>::HAS_POLES;
    const HAS_KINKS: bool = <M::Entry<f64>>::HAS_KINKS;

    #[inline(always)]
    fn push<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        let (sweep, sizes) = (Sweep::Forward, Sizes { inputs: direction.len(), outputs: tangent.len() });
        if has_long_sums(sizes.inputs, sizes.outputs) {
            return apply_tallied(self, (sweep, operand, at, sizes), direction, tangent);
        }
        self.entries(
            operand,
            at,
            sizes,
            #[inline(always)]
            |k, i, partial| tangent[k] += partial.apply(direction[i], sweep),
        );
    }

    #[inline(always)]
    fn pull<S: Real>(&self, operand: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        let (sweep, sizes) = (Sweep::Reverse, Sizes { inputs: adjoint.len(), outputs: seed.len() });
        if has_long_sums(sizes.outputs, sizes.inputs) {
            return apply_tallied(self, (sweep, operand, at, sizes), seed, adjoint);
        }
        self.entries(
            operand,
            at,
            sizes,
            #[inline(always)]
            |k, i, partial| adjoint[i] += partial.apply(seed[k], sweep),
        );
    }

    #[inline(always)]
    fn push_short<S: Real>(&self, operand: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        self.entries(
            operand,
            at,
            Sizes { inputs: direction.len(), outputs: tangent.len() },
            #[inline(always)]
            |k, i, partial| tangent[k] += partial.apply_plainly(direction[i]),
        );
    }
}

/// Makes a type a `Map` by listing the entries of its matrix, which gives both modes.
///
/// Give its generics, the type, and `Reads` or `Skips` for the operands and then for the result. The body calls
/// `entry(output, input, partial)` for each scalar of the operand that an output depends on, even if the partial is 0.
/// It computes in a `Real` named `S`. With `Quotient` before the closure, each partial is one of those.
///
/// ```text
/// sparse!([] Dot, Reads, Skips, |_this, operand, at, _sizes, entry| {
///     at.x[1 - operand].iter().enumerate().for_each(|(i, &other)| entry(0, i, other));
/// });
/// ```
#[macro_export]
#[doc(hidden)]
macro_rules! __sparse {
    ([$($generics:tt)*] $Type:ty, $Operands:ident, $Result:ident, | $($rest:tt)*) => {
        $crate::__sparse!([$($generics)*] $Type, $Operands, $Result, Plain, | $($rest)*);
    };
    (
        [$($generics:tt)*] $Type:ty, $Operands:ident, $Result:ident, $Entry:ident,
        |$this:pat_param, $operand:pat_param, $at:pat_param, $sizes:pat_param, $entry:ident| $body:expr
    ) => {
        impl<$($generics)*> $crate::__private::libraries::maps::Sparse for $Type {
            type Operands = $crate::__private::libraries::$Operands;
            type Result = $crate::__private::libraries::$Result;
            type Entry<S: $crate::__private::libraries::Real> = $crate::__private::libraries::maps::$Entry<S>;

            #[inline(always)]
            #[allow(unused_mut, reason = "some pass `entry` on")]
            fn entries<S: $crate::__private::libraries::Real>(
                &self,
                $operand: usize,
                $at: $crate::__private::libraries::maps::At<S>,
                $sizes: $crate::__private::libraries::maps::Sizes,
                mut $entry: impl FnMut(usize, usize, Self::Entry<S>),
            ) {
                let $this = self;
                $body
            }
        }
    };
}
pub(super) use __sparse as sparse;
