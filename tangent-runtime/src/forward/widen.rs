//! Tangents in which each float has become [`Directions`].

use super::Directions;
use crate::adjoint::probe::{Witness, witness};
use crate::adjoint::tuple::for_tuples;
use crate::adjoint::{Adjoint, Carrier, Concrete, Inert, ResultAdjoint, Seq};
use crate::support::rounding::Size;
use crate::values::scalar::Scalar;

impl<T: Scalar> Adjoint for Directions<T> {
    #[inline(always)]
    fn nothing() -> Self {
        super::splat(T::zero())
    }

    #[inline(always)]
    fn merge(&mut self, other: Self) {
        *self += other;
    }

    fn scale(&mut self, factor: f64) {
        self.0.scale(factor);
    }

    fn all_finite(&self) -> bool {
        self.0.all_finite()
    }

    fn measure(&self, size: &mut Size) {
        self.0.measure(size);
    }
}

impl<T> Carrier for Directions<T> {}
impl<T: Scalar> Concrete for Directions<T> {}

/// A tangent that is made of std's containers. In both methods `self` stores every element, and gives the shape.
pub trait Widen {
    type Wide: Adjoint;

    fn widen(&self, next: &mut impl FnMut() -> Directions<f64>) -> Self::Wide;
    fn narrow(&self, wide: &mut Self::Wide, push: &mut impl FnMut(Directions<f64>));
}

pub type Wide<A> = <A as Widen>::Wide;

#[inline(always)]
pub fn widened<A: Widen>(_: Witness<A>) -> Witness<A::Wide> {
    witness()
}

impl<T: Scalar> Widen for T {
    type Wide = Directions<T>;

    #[inline(always)]
    fn widen(&self, next: &mut impl FnMut() -> Directions<f64>) -> Directions<T> {
        next().map(T::literal)
    }

    #[inline(always)]
    fn narrow(&self, wide: &mut Directions<T>, push: &mut impl FnMut(Directions<f64>)) {
        push(wide.map(|nth| nth.to_f64().unwrap_or(f64::NAN)));
    }
}

impl Widen for Inert {
    type Wide = Inert;

    #[inline(always)]
    fn widen(&self, _: &mut impl FnMut() -> Directions<f64>) -> Inert {
        Inert
    }

    #[inline(always)]
    fn narrow(&self, _: &mut Inert, _: &mut impl FnMut(Directions<f64>)) {}
}

/// A function that follows an error's tangent has no wide floats.
impl<A: Widen> Widen for ResultAdjoint<A> {
    type Wide = ResultAdjoint<A::Wide>;

    #[inline(always)]
    fn widen(&self, next: &mut impl FnMut() -> Directions<f64>) -> Self::Wide {
        ResultAdjoint::from_ok(self.ok.widen(next))
    }

    #[inline(always)]
    fn narrow(&self, wide: &mut Self::Wide, push: &mut impl FnMut(Directions<f64>)) {
        self.ok.narrow(&mut wide.ok, push);
    }
}

#[inline(always)]
fn narrow_each<A: Widen>(shape: &[A], wide: &mut [A::Wide], push: &mut impl FnMut(Directions<f64>)) {
    for at in 0..shape.len() {
        shape[at].narrow(&mut wide[at], push);
    }
}

impl<A: Widen> Widen for Seq<A> {
    type Wide = Seq<A::Wide>;

    #[inline]
    fn widen(&self, next: &mut impl FnMut() -> Directions<f64>) -> Self::Wide {
        self.0.iter().map(|element| element.widen(next)).collect()
    }

    #[inline(always)]
    fn narrow(&self, wide: &mut Self::Wide, push: &mut impl FnMut(Directions<f64>)) {
        narrow_each(&self.0, wide.fit(self.0.len()), push);
    }
}

impl<A: Widen, const N: usize> Widen for [A; N] {
    type Wide = [A::Wide; N];

    #[inline(always)]
    fn widen(&self, next: &mut impl FnMut() -> Directions<f64>) -> Self::Wide {
        let mut wide = Self::Wide::nothing();
        for at in 0..N {
            wide[at] = self[at].widen(next);
        }
        wide
    }

    #[inline(always)]
    fn narrow(&self, wide: &mut Self::Wide, push: &mut impl FnMut(Directions<f64>)) {
        narrow_each(self, wide, push);
    }
}

macro_rules! tuple {
    ($($T:ident $index:tt $Part:ident $accessor:ident,)*) => {
        impl<$($T: Widen),*> Widen for ($($T,)*) {
            type Wide = ($($T::Wide,)*);

            #[inline(always)]
            fn widen(&self, next: &mut impl FnMut() -> Directions<f64>) -> Self::Wide {
                ($(self.$index.widen(next),)*)
            }

            #[inline(always)]
            fn narrow(&self, wide: &mut Self::Wide, push: &mut impl FnMut(Directions<f64>)) {
                $(self.$index.narrow(&mut wide.$index, push);)*
            }
        }
    };
}
for_tuples!(tuple);
