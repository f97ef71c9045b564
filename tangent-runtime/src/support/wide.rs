//! Running code on the widest vector registers that the processor has.

pub(crate) const LANES: usize = 4;

/// Runs a sweep that is compiled twice, for the target and for AVX2, as the processor allows. Rust never fuses or
/// regroups float operations, so both give the same bits. A debug build would only take longer to compile.
#[cfg_attr(
    all(feature = "dispatch", target_arch = "x86_64", not(debug_assertions)),
    multiversion::multiversion(targets("x86_64+avx+avx2"))
)]
#[inline]
pub fn wide<R, Sweep: FnOnce() -> R>(sweep: Sweep) -> R {
    sweep()
}

/// Whether a callee's slices are long enough for [`wide`] to be worth a call.
#[inline(always)]
pub fn is_long<const N: usize>(lengths: [usize; N]) -> bool {
    lengths.into_iter().any(|length| length >= 64)
}

#[inline(always)]
pub fn wide_if<R>(is_long: bool, sweep: impl FnOnce() -> R) -> R {
    if cfg!(all(feature = "dispatch", target_arch = "x86_64", not(debug_assertions))) && is_long {
        wide(sweep)
    } else {
        sweep()
    }
}
