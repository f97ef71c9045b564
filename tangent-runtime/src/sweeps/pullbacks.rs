//! A pullback is a closure, a box of the pool, or what a library's rule has recorded. Such a box can be called, but is no
//! `FnOnce`.

use crate::support::pool::ThinBox;
use crate::sweeps::slot::Slot;

/// A record has methods of these names too, which rustc prefers.
pub trait Callable: Sized {
    #[inline(always)]
    fn callable_(self) -> Self {
        self
    }

    #[inline(always)]
    fn binary_(self) -> Self {
        self
    }
}

impl<P> Callable for P {}

pub trait BinaryPullback<Left: ?Sized, Access, Right: ?Sized, Seed> {
    fn pull(self, left: Slot<'_, Left, Access>, right: Slot<'_, Right>, seed: Seed);
}

impl<F, Left: ?Sized, Access, Right: ?Sized, Seed> BinaryPullback<Left, Access, Right, Seed> for F
where
    F: FnOnce(Slot<'_, Left, Access>, Slot<'_, Right>, Seed),
{
    #[inline(always)]
    fn pull(self, left: Slot<'_, Left, Access>, right: Slot<'_, Right>, seed: Seed) {
        self(left, right, seed);
    }
}

impl<Left: ?Sized, Access, Right: ?Sized, Seed> BinaryPullback<Left, Access, Right, Seed>
    for ThinBox<dyn Fn(Slot<'_, Left, Access>, Slot<'_, Right>, Seed)>
{
    #[inline(always)]
    fn pull(self, left: Slot<'_, Left, Access>, right: Slot<'_, Right>, seed: Seed) {
        self(left, right, seed);
    }
}

/// For generic code, which knows only the trait.
#[inline(always)]
#[allow(clippy::type_complexity)]
pub fn callable<V, P, Left: ?Sized, Access, Right: ?Sized, Seed>(
    (value, pullback): (V, P),
) -> (
    V,
    impl FnOnce(Slot<'_, Left, Access>, Slot<'_, Right>, Seed) + 'static + use<V, P, Left, Access, Right, Seed>,
)
where
    P: BinaryPullback<Left, Access, Right, Seed> + 'static,
{
    (
        value,
        #[inline(always)]
        move |left: Slot<'_, Left, Access>, right: Slot<'_, Right>, seed| pullback.pull(left, right, seed),
    )
}
