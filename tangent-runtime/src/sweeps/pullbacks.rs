//! The pullback of an operator is a closure, or a box of the pool. Such a box can be called, but is no `FnOnce`.

use crate::support::pool::PooledBox;
use crate::sweeps::slot::Slot;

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
    for PooledBox<dyn Fn(Slot<'_, Left, Access>, Slot<'_, Right>, Seed)>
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
