//! Running code on the widest vector registers that the processor has.

pub(crate) const LANES: usize = 4;

/// Runs a sweep that is compiled twice, for the target and for AVX2, as the processor allows. Rust never fuses or
/// regroups float operations, so both give the same bits.
#[inline(always)]
pub fn wide<R>(sweep: impl FnOnce() -> R) -> R {
    wide_if(true, sweep)
}

/// Whether a callee's slices are long enough for [`wide`] to be worth a call.
#[inline(always)]
pub fn is_long<const N: usize>(lengths: [usize; N]) -> bool {
    lengths.into_iter().any(|length| length >= 64)
}

/// The same for a function that fills its lanes from these slices alone.
#[inline(always)]
pub fn fills_lanes<const N: usize>(lengths: [usize; N]) -> bool {
    lengths.into_iter().any(|length| length >= 2 * LANES)
}

/// A debug build would only take longer to compile.
#[inline(always)]
#[allow(unused_variables, reason = "some builds have one version")]
pub fn wide_if<R>(is_long: bool, sweep: impl FnOnce() -> R) -> R {
    #[cfg(all(
        feature = "dispatch",
        target_arch = "x86_64",
        not(target_feature = "avx2"),
        not(debug_assertions)
    ))]
    if is_long && std::is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn with_avx2<R>(sweep: impl FnOnce() -> R) -> R {
            sweep()
        }
        // SAFETY: the processor has AVX2.
        #[allow(unsafe_code, reason = "safe Rust cannot call for instructions that the target may lack")]
        return unsafe { with_avx2(sweep) };
    }
    sweep()
}
