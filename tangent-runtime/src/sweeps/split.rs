//! What `forward` hands to `backward`.

use crate::sweeps::meter::metered;
use crate::values::inspect::Fingerprint;
use core::fmt;
use core::marker::PhantomData;

/// What one call of `f::forward` recorded for `f::backward`.
///
/// `F` stands for the function, so no other function's `backward` takes the tape. The other parameters cannot
/// be named.
///
/// ```standalone_crate
/// # extern crate tangent_runtime as tangent;
/// # use tangent_macros::grad;
/// #[grad]
/// fn cube(x: f64) -> f64 {
///     x * x * x
/// }
///
/// let (value, tape) = cube::forward(2.0);
/// assert_eq!((value, cube::backward(tape, 2.0, 1.0)), (8.0, 12.0));
/// ```
#[must_use = "a tape does nothing until it is handed to `backward`"]
pub struct SplitTape<F, Pullback, Kept> {
    pullback: Pullback,
    kept: Kept,
    heap: usize,
    function: PhantomData<fn() -> F>,
}

impl<F, Pullback, Kept> SplitTape<F, Pullback, Kept> {
    /// The size of the recorded values, those of callees included. Spare capacity does not count.
    ///
    /// ```standalone_crate
    /// # extern crate tangent_runtime as tangent;
    /// # use tangent_macros::grad;
    /// #[grad]
    /// fn iterate(x: f64, steps: usize) -> f64 {
    ///     (0..steps).fold(x, |x, _| x.sin())
    /// }
    ///
    /// assert!(iterate::forward(1.0, 1000).1.size_in_bytes() >= 8000);
    /// ```
    #[cfg(feature = "std")]
    pub fn size_in_bytes(&self) -> usize {
        size_of::<Pullback>() + self.heap
    }
}

impl<F, Pullback, Kept> fmt::Debug for SplitTape<F, Pullback, Kept> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("SplitTape").field("heap", &self.heap).finish_non_exhaustive()
    }
}

/// Tells the methods of one type apart, by a hash of the name.
pub enum Method<const NAME: u64> {}

/// `start` is what [`metered`] gave before the sweep.
#[inline(always)]
pub fn split_tape<F, P, K>(pullback: P, kept: K, start: usize) -> SplitTape<F, P, K> {
    SplitTape { pullback, kept, heap: metered().wrapping_sub(start), function: PhantomData }
}

#[inline(always)]
pub fn open_tape<F, P, K>(tape: SplitTape<F, P, K>) -> (P, K) {
    (tape.pullback, tape.kept)
}

#[inline]
#[track_caller]
pub fn check_unchanged(name: &str, found: Fingerprint, recorded: Fingerprint) {
    assert!(found == recorded, "`{name}` has changed since `forward`; `backward` takes the same arguments");
}
