//! Which values a map reads, so that the forward sweep copies no others.

/// Whether a map reads some values. It is a type, so that what is not read takes no room.
pub trait Reading: 'static {
    type Copy<X: 'static>: 'static;

    fn copy<X: 'static>(copy: impl FnOnce() -> Option<X>) -> Self::Copy<X>;
    fn get<X: 'static>(copy: &Self::Copy<X>) -> Option<&X>;
}

/// The map needs these values, so the forward sweep keeps a copy.
pub enum Reads {}
/// The map does not need these values, and sees an empty list.
pub enum Skips {}

impl Reading for Reads {
    type Copy<X: 'static> = Option<X>;

    #[inline(always)]
    fn copy<X: 'static>(copy: impl FnOnce() -> Option<X>) -> Option<X> {
        copy()
    }

    #[inline(always)]
    fn get<X: 'static>(copy: &Option<X>) -> Option<&X> {
        copy.as_ref()
    }
}

impl Reading for Skips {
    type Copy<X: 'static> = ();

    #[inline(always)]
    fn copy<X: 'static>(_: impl FnOnce() -> Option<X>) {}

    #[inline(always)]
    fn get<X: 'static>((): &()) -> Option<&X> {
        None
    }
}
