//! Several directions in one sweep: a tangent in which each float has become a row of them.

use crate::adjoint::tuple::for_tuples;
use crate::adjoint::{Adjoint, Carrier, Concrete, Inert, Seq, take};
use crate::probe::{Witness, witness};
use crate::scalar::Scalar;
use core::array::from_fn;
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

pub(crate) const LANES: usize = 8;

/// One scalar of each direction, or of each product.
pub(crate) type Row = [f64; LANES];

#[derive(Clone, Copy)]
pub struct Lanes<T>([T; LANES]);

impl<T: Scalar> Lanes<T> {
    #[inline(always)]
    fn each(self, other: Self, combine: impl Fn(T, T) -> T) -> Self {
        Lanes(from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }

    /// See [`super::along`].
    #[inline(always)]
    pub fn along(self, contribution: Self) -> Self {
        self.each(contribution, super::along)
    }

    #[inline(always)]
    pub fn times(self, partial: T) -> Self {
        // One test serves all lanes.
        if partial.is_finite() { self * partial } else { self.along(self * partial) }
    }
}

macro_rules! operators {
    ($($Operator:ident $method:ident $Assign:ident $assign:ident),*; $($Scaling:ident $scale:ident),*) => {
        $(impl<T: Scalar> $Operator for Lanes<T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.each(other, $Operator::$method)
            }
        }

        impl<T: Scalar> $Assign for Lanes<T> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = $Operator::$method(*self, other);
            }
        })*

        $(impl<T: Scalar> $Scaling<T> for Lanes<T> {
            type Output = Self;

            #[inline(always)]
            fn $scale(self, factor: T) -> Self {
                self.each(self, |lane, _| $Scaling::$scale(lane, factor))
            }
        })*
    };
}
operators!(Add add AddAssign add_assign, Sub sub SubAssign sub_assign; Mul mul, Div div);

impl<T: Scalar> Neg for Lanes<T> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.each(self, |lane, _| -lane)
    }
}

impl<T: Scalar> Adjoint for Lanes<T> {
    #[inline(always)]
    fn nothing() -> Self {
        Lanes([T::zero(); LANES])
    }

    #[inline(always)]
    fn merge(&mut self, other: Self) {
        *self += other;
    }

    fn scale(&mut self, factor: f64) {
        self.0.scale(factor);
    }
}

impl<T> Carrier for Lanes<T> {}
impl<T: Scalar> Concrete for Lanes<T> {}

/// A tangent that is made of std's containers. In both methods `self` stores every element, and gives the shape.
pub trait Widen {
    type Wide: Adjoint;

    fn widen(&self, next: &mut impl FnMut() -> Row) -> Self::Wide;
    fn narrow(&self, wide: Self::Wide, push: &mut impl FnMut(Row));
}

pub type Wide<A> = <A as Widen>::Wide;

#[inline(always)]
pub fn widened<A: Widen>(_: Witness<A>) -> Witness<A::Wide> {
    witness()
}

impl<T: Scalar> Widen for T {
    type Wide = Lanes<T>;

    #[inline]
    fn widen(&self, next: &mut impl FnMut() -> Row) -> Lanes<T> {
        Lanes(next().map(T::literal))
    }

    #[inline]
    fn narrow(&self, wide: Lanes<T>, push: &mut impl FnMut(Row)) {
        push(wide.0.map(|lane| lane.to_f64().unwrap_or(f64::NAN)));
    }
}

impl Widen for Inert {
    type Wide = Inert;

    #[inline]
    fn widen(&self, _: &mut impl FnMut() -> Row) -> Inert {
        Inert
    }

    #[inline]
    fn narrow(&self, _: Inert, _: &mut impl FnMut(Row)) {}
}

#[inline]
fn narrow_each<A: Widen>(shape: &[A], wide: &mut [A::Wide], push: &mut impl FnMut(Row)) {
    shape.iter().zip(wide).for_each(|(element, wide)| element.narrow(take(wide), push));
}

impl<A: Widen> Widen for Seq<A> {
    type Wide = Seq<A::Wide>;

    #[inline]
    fn widen(&self, next: &mut impl FnMut() -> Row) -> Self::Wide {
        Seq(self.0.iter().map(|element| element.widen(next)).collect())
    }

    #[inline]
    fn narrow(&self, mut wide: Self::Wide, push: &mut impl FnMut(Row)) {
        narrow_each(&self.0, wide.fit(self.0.len()), push);
    }
}

impl<A: Widen, const N: usize> Widen for [A; N] {
    type Wide = [A::Wide; N];

    #[inline]
    fn widen(&self, next: &mut impl FnMut() -> Row) -> Self::Wide {
        from_fn(|at| self[at].widen(next))
    }

    #[inline]
    fn narrow(&self, mut wide: Self::Wide, push: &mut impl FnMut(Row)) {
        narrow_each(self, &mut wide, push);
    }
}

macro_rules! tuple {
    ($($T:ident $index:tt $Part:ident $accessor:ident,)*) => {
        impl<$($T: Widen),*> Widen for ($($T,)*) {
            type Wide = ($($T::Wide,)*);

            #[inline]
            fn widen(&self, next: &mut impl FnMut() -> Row) -> Self::Wide {
                ($(self.$index.widen(next),)*)
            }

            #[inline]
            fn narrow(&self, wide: Self::Wide, push: &mut impl FnMut(Row)) {
                $(self.$index.narrow(wide.$index, push);)*
            }
        }
    };
}
for_tuples!(tuple);
