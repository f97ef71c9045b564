//! Points, unit vectors, and the matrices that move points in homogeneous coordinates.

use super::nalgebra::{
    Normed, Perspective3, Point, Point3, RawStorage, RealField, SMatrix, SVector, Translation, Unit, Vector,
};
use super::types::Size;
use crate::Scalar;
use crate::integrations::geometry::Interpolated;
use crate::integrations::geometry::{apply, each, scaled};
use crate::interface::maps::*;
use crate::interface::{Operand, rules};

macro_rules! points {
    ($($D:literal $H:literal $($x:ident)*;)*) => {$(
        #[rules]
        impl<T: Scalar + RealField> Point<T, $D> {
            fn new($($x: T),*) -> Self { Moves(|at, _| Some(at)) }
            fn to_homogeneous(&self) -> SVector<T, $H> { Same }
            fn xy(&self) -> Point<T, 2> { Picks(|k| k) }
            #[formula]
            fn from_homogeneous(vector: SVector<T, $H>) -> Option<Point<T, $D>> { scaled(&vector[..$D], vector[$D].recip()) }
        }

        #[rules]
        impl<T: Scalar> Translation<T, $D> {
            fn new($($x: T),*) -> Self { Moves(|at, _| Some(at)) }
        }

        #[rules]
        impl<T: Scalar + RealField> SMatrix<T, $H, $H> {
            fn new_translation(shift: &SVector<T, $D>) -> Self { Moves(|_, i| Some($D * $H + i)) }
            fn new_nonuniform_scaling(factors: &SVector<T, $D>) -> Self { Moves(|_, i| Some(i * ($H + 1))) }
            #[formula]
            fn transform_point(&self, point: &Point<T, $D>) -> Point<T, $D> {
                let linear = apply(self, $H, point);
                let moved = each($H, |i| linear[i] + self[$D * $H + i]);
                each($D, |i| if moved[$D] == 0.0 { moved[i] } else { moved[i] / moved[$D] })
            }
            #[formula]
            fn transform_vector(&self, vector: &SVector<T, $D>) -> SVector<T, $D> {
                let moved = apply(self, $H, vector);
                each($D, |i| if moved[$D] == 0.0 { moved[i] } else { moved[i] / moved[$D] })
            }
        }
    )*};
}

points! {
    2 3 x y;
    3 4 x y z;
}

#[rules]
impl<T: Scalar + RealField, const D: usize> Point<T, D> {
    fn from_slice(scalars: &[T]) -> Self {
        Picks(|k| k)
    }
    // The macro `point!` makes a value of the right shape, and this fills it.
    #[value(Self::from_slice(scalars))]
    fn with_elements(self, scalars: &[T]) -> Self {
        Moves(|operand, i| (operand == 1).then_some(i))
    }
    fn lerp(&self, other: &Self, t: T) -> Self {
        Interpolated
    }
}

#[rules]
impl<T: Scalar + RealField> Perspective3<T> {
    #[formula]
    fn project_point(&self, p: &Point3<T>) -> Point3<T> {
        scaled(&[self[0] * p[0], self[5] * p[1], self[10] * p[2] + self[14]], -p[2].recip())
    }
}

#[rules]
impl<T: Scalar + RealField, X: Normed<Norm = T> + Operand<T>> Unit<X> {
    #[map(Direction)]
    fn new_normalize(value: X) -> Self {
        Direction
    }
    fn try_new(value: X, #[constant] least: T) -> Option<Unit<X>> {
        Direction
    }
    #[map(Same)]
    fn new_unchecked(value: X) -> Self {
        Same
    }
    #[map(Same)]
    fn into_inner(self) -> X {
        Same
    }
}

macro_rules! operators {
    ($([$($generics:tt)*] $Left:ty, $Op:ident $op:ident [$($parameters:tt)*] => $Map:ident $(($Pairing:ident))?;)*) => {$(
        #[rules]
        impl<T: Scalar, const D: usize, $($generics)*> $Op for $Left {
            #[map($Map $(<$Pairing>)?)]
            fn $op($($parameters)*) { $Map $(($Pairing))? }
        }
    )*};
}

operators! {
    [] Point<T, D>, Sub sub [self, rhs: Point<T, D>] => Minus(Aligned);
    [] Point<T, D>, Mul mul [self, rhs: T] => Times(FloatRight);
    [] T, Mul mul [self, rhs: Point<T, D>] => Times(FloatLeft);
    [] Point<T, D>, Div div [self, rhs: T] => Over(FloatRight);
    [] Point<T, D>, Neg neg [self] => Negated;
    [] Unit<SVector<T, D>>, Neg neg [self] => Negated;
    [N: Size, S: RawStorage<T, N>] Point<T, D>, Add add [self, rhs: Vector<T, N, S>] => Plus(Aligned);
    [N: Size, S: RawStorage<T, N>] Point<T, D>, Sub sub [self, rhs: Vector<T, N, S>] => Minus(Aligned);
    [] Point<T, D>, AddAssign add_assign [&mut self, rhs: SVector<T, D>] => Plus(Aligned);
    [] Point<T, D>, SubAssign sub_assign [&mut self, rhs: SVector<T, D>] => Minus(Aligned);
}

macro_rules! conversions {
    ($($From:ty => $To:ty;)*) => {$(
        #[rules]
        impl<T: Scalar, const D: usize> From for $To {
            fn from(value: $From) -> Self { Same }
        }
    )*};
}

conversions! {
    SVector<T, D> => Point<T, D>;
    [T; D] => Point<T, D>;
    Point<T, D> => [T; D];
    SVector<T, D> => Translation<T, D>;
    Point<T, D> => Translation<T, D>;
    [T; D] => Translation<T, D>;
}
