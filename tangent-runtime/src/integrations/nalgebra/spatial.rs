//! Points, unit vectors, rotations and isometries as operands and parameters.
//!
//! Each is seen as its coordinates, free of its invariant. So the gradient by a unit quaternion is not of unit length.

use super::nalgebra::{
    Isometry, Matrix, Perspective3, Point, Quaternion, RawStorage, RawStorageMut, RealField, Rotation,
    SMatrix, Similarity, Translation, Unit,
};
use super::types::Size;
use crate::Differentiable;
use crate::Scalar;
use crate::interface::forms::{Fixed, Form, Grid, Single};
use crate::interface::{Locate, Operand, Scalars, gradient, parameter, value, varying};
use num_complex::Complex;

/// A type that wraps one static matrix.
macro_rules! wrappers {
    ($(
        [$($generics:tt)*] $Type:ty, $R:tt $C:tt, |$this:ident| $read:expr, $write:expr, |$zeros:ident| $wrap:expr;
    )*) => {$(
        impl<T: Scalar, $($generics)*> Operand<T> for $Type {
            type Form = Grid<$R, $C>;

            #[inline(always)]
            fn form(&self) -> Self::Form {
                Grid
            }

            #[inline]
            fn scalars(&self) -> Fixed<T, $R, $C> {
                let $this = self;
                Fixed($read.data.0)
            }
        }

        varying!(impl[T: Scalar, $($generics)*] $Type, T);
        parameter!(impl[T: Scalar, $($generics)*] $Type, T {
            zero: |_| -> Self {
                let $zeros = SMatrix::<T, $R, $C>::zeros();
                $wrap
            },
        });
        gradient!(impl[T: Scalar, $($generics)*] $Type, T { each: |$this, visit| $write.iter_mut().for_each(visit) });

        #[diagnostic::do_not_recommend]
        impl<T: Scalar, Index, $($generics)*> Locate<Index> for $Type
        where
            SMatrix<T, $R, $C>: Locate<Index, Key = usize>,
        {
            type Key = usize;

            #[inline(always)]
            fn locate(&self, index: &Index) -> usize {
                let $this = self;
                $read.locate(index)
            }
        }
    )*};
}

wrappers! {
    [const D: usize] Point<T, D>, D 1, |p| p.coords, p.coords, |coords| Point { coords };
    [const D: usize] Translation<T, D>, D 1, |t| t.vector, t.vector, |vector| Translation { vector };
    [const D: usize] Rotation<T, D>, D D, |r| r.matrix(), r.matrix_mut_unchecked(), |m| Rotation::from_matrix_unchecked(m);
    [] Quaternion<T>, 4 1, |q| q.coords, q.coords, |coords| Quaternion { coords };
}

impl<T: Scalar + RealField> Operand<T> for Perspective3<T> {
    type Form = Grid<4, 4>;

    #[inline(always)]
    fn form(&self) -> Self::Form {
        Grid
    }

    #[inline]
    fn scalars(&self) -> Fixed<T, 4, 4> {
        Fixed(self.as_matrix().data.0)
    }
}

impl<T: Scalar + RealField, R: Operand<T> + Differentiable + Clone, const D: usize> Operand<T>
    for Similarity<T, R, D>
{
    type Form = (<Isometry<T, R, D> as Operand<T>>::Form, Single);

    #[inline(always)]
    fn form(&self) -> Self::Form {
        (self.isometry.form(), Single)
    }

    #[inline]
    fn scalars(&self) -> Scalars<T> {
        self.isometry.scalars().as_ref().iter().copied().chain([self.scaling()]).collect()
    }
}

varying!(impl[T: Scalar + RealField, R: Operand<T> + Differentiable + Clone, const D: usize] Similarity<T, R, D>, T);

value! {
    impl[T: Scalar, R: Operand<T> + Differentiable + Clone, const D: usize] Isometry<T, R, D> as Pose, T
    { rotation: R, translation: Translation<T, D> }
}

impl<T: Scalar, X: Operand<T>> Operand<T> for Unit<X> {
    type Form = X::Form;

    #[inline(always)]
    fn form(&self) -> Self::Form {
        self.as_ref().form()
    }

    #[inline]
    fn scalars(&self) -> <Self::Form as Form<T>>::Scalars {
        self.as_ref().scalars()
    }
}

varying!(impl[T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C> + Clone] Unit<Matrix<T, R, C, S>>, T);
varying!(impl[T: Scalar] Unit<Quaternion<T>>, T);
varying!(impl[T: Scalar] Unit<Complex<T>>, T);

/// What a `Unit` may hold, with the places of its scalars.
macro_rules! units {
    ($([$($generics:tt)*] $Type:ty, |$this:ident| $places:expr $(, $lengths:expr)?;)*) => {$(
        parameter!(impl[T: Scalar, $($generics)*] Unit<$Type>, T {
            zero: |unit| -> Self {
                let mut zero = unit.clone();
                let $this = zero.as_mut_unchecked();
                $places.for_each(|place| *place = T::zero());
                zero
            },
            $(lengths: |$this| $lengths)?
        });
        gradient!(impl[T: Scalar, $($generics)*] Unit<$Type>, T {
            each: |unit, visit| {
                let $this = unit.as_mut_unchecked();
                $places.for_each(visit)
            },
        });
    )*};
}

units! {
    [R: Size, C: Size, S: RawStorageMut<T, R, C> + Clone] Matrix<T, R, C, S>, |v| v.iter_mut(), [v.nrows(), v.ncols()];
    [] Quaternion<T>, |q| q.coords.iter_mut();
    [] Complex<T>, |z| [&mut z.re, &mut z.im].into_iter();
}

#[diagnostic::do_not_recommend]
impl<Index, X: Locate<Index>> Locate<Index> for Unit<X> {
    type Key = X::Key;

    #[inline(always)]
    fn locate(&self, index: &Index) -> X::Key {
        self.as_ref().locate(index)
    }
}
