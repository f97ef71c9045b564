//! A second run of a function's arithmetic, for a product with its Hessian.

/// Only std has variables for each thread.
pub const CAN_MUTE: bool = cfg!(feature = "std");

#[cfg(feature = "std")]
std::thread_local! {
    static IS_RERUN: core::cell::Cell<bool> = const { core::cell::Cell::new(false) };
}

/// Statements that only print or count are then left out.
#[inline]
pub fn is_rerun() -> bool {
    core::cfg_select! {
        feature = "std" => { IS_RERUN.get() }
        _ => { false }
    }
}

/// The run lasts until this is dropped.
pub struct Rerun {
    #[cfg(feature = "std")]
    was_rerun: bool,
}

impl Rerun {
    #[inline]
    pub fn begin() -> Rerun {
        Rerun {
            #[cfg(feature = "std")]
            was_rerun: IS_RERUN.replace(true),
        }
    }
}

#[cfg(feature = "std")]
impl Drop for Rerun {
    #[inline]
    fn drop(&mut self) {
        IS_RERUN.set(self.was_rerun);
    }
}

/// Panics unless a function that ran again gave the value that it had given. A parallel sum may round differently.
#[inline]
#[track_caller]
pub fn check_rerun<T: crate::Scalar>(function: &str, first: T, second: T) {
    let differs =
        (first - second).abs() > T::epsilon().sqrt() * first.abs() || first.is_nan() != second.is_nan();
    assert!(
        !differs,
        "`{function}` gave {first:?} and then {second:?} for the same arguments, so its gradient cannot be \
         differentiated; draw random numbers outside it, and pass them in"
    );
}
