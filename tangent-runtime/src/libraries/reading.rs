//! Which values a map reads, so that the forward sweep copies no others.

/// Whether a map reads some values. It is a type, so that what is not read takes no room.
pub trait Reading: 'static {
    type Copy<X: 'static>: 'static;
    const READS: bool;

    fn copy<X: 'static>(copy: impl FnOnce() -> X) -> Self::Copy<X>;
    fn get<X: 'static>(copy: &Self::Copy<X>) -> Option<&X>;
}

/// The map needs these values, so the forward sweep keeps a copy.
pub enum Reads {}
/// The map does not need these values, and sees an empty list.
pub enum Skips {}

impl Reading for Reads {
    type Copy<X: 'static> = X;
    const READS: bool = true;

    #[inline(always)]
    fn copy<X: 'static>(copy: impl FnOnce() -> X) -> X {
        copy()
    }

    #[inline(always)]
    fn get<X: 'static>(copy: &X) -> Option<&X> {
        Some(copy)
    }
}

impl Reading for Skips {
    type Copy<X: 'static> = ();
    const READS: bool = false;

    #[inline(always)]
    fn copy<X: 'static>(_: impl FnOnce() -> X) {}

    #[inline(always)]
    fn get<X: 'static>((): &()) -> Option<&X> {
        None
    }
}
