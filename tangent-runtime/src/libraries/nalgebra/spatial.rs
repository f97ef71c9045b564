//! Points, unit vectors, rotations and isometries as operands and parameters.
//!
//! Each is seen as its coordinates, free of its invariant. So the gradient by a unit quaternion is not of unit length.

use super::nalgebra::{Isometry, Perspective3, Point, Quaternion, RealField, Rotation, SMatrix, Similarity, Translation, Unit};
use crate::libraries::form::operand;
use crate::libraries::values::{differentiable, parameter, varying};
use crate::libraries::{Fixed, Grid, Operand, Scalars};
use crate::sweeps::locate::Locate;
use crate::values::differentiable::{Differentiable, Parameter};
use crate::values::inspect::{Inspect, Inspector};
use crate::values::scalar::Scalar;
use crate::values::shape::Shape;

/// A type that wraps one static matrix.
macro_rules! wrappers {
    ($(
        [$($generics:tt)*] $Type:ty, $R:tt $C:tt, |$this:ident| $read:expr, $write:expr, |$zeros:ident| $wrap:expr;
    )*) => {$(
        operand!([T: Scalar, $($generics)*] $Type, Grid<$R, $C>, |$this| Grid, Fixed($read.data.0););
        varying!([T: Scalar, $($generics)*] $Type;);
        parameter!([T: Scalar, $($generics)*] $Type, Self, |_| {
            let $zeros = SMatrix::<T, $R, $C>::zeros();
            $wrap
        });
        differentiable!([T: Scalar, $($generics)*] $Type, |$this| $write.iter_mut());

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

operand! {
    [T: Scalar, X: Operand<T>] Unit<X>, X::Form, |unit| unit.as_ref().form(), unit.as_ref().scalars();
    [T: Scalar + RealField] Perspective3<T>, Grid<4, 4>, |lens| Grid, Fixed(lens.as_matrix().data.0);
    [T: Scalar + RealField, R: Operand<T> + Differentiable + Clone, const D: usize] Similarity<T, R, D>,
        (<Isometry<T, R, D> as Operand<T>>::Form, crate::libraries::Single),
        |it| (it.isometry.form(), crate::libraries::Single),
        it.isometry.scalars().into_iter().chain([it.scaling()]).collect::<Scalars<T>>();
}

varying!([T: Scalar + RealField, R: Operand<T> + Differentiable + Clone, const D: usize] Similarity<T, R, D>;);

crate::__value! {
    impl[T: Scalar, R: Operand<T> + Differentiable + Clone, const D: usize] Isometry<T, R, D> as Pose, T
    { rotation: R, translation: Translation<T, D> }
}

impl<X: crate::adjoint::Varying> crate::adjoint::Varying for Unit<X> {
    type Adjoint = X::Adjoint;
}

impl<X: crate::adjoint::Varying> crate::values::outcome::Outcome for Unit<X> {
    type Value = Self;
    type With<G> = G;

    #[inline(always)]
    fn map_value<G>(self, f: impl FnOnce(Self) -> G) -> G {
        f(self)
    }
}

impl<X: Differentiable> Parameter for Unit<X> {
    type Gradient = Self;

    fn zero_gradient(&self) -> Self {
        Unit::new_unchecked(self.as_ref().zero_gradient())
    }

    fn to_adjoint(&self) -> X::Adjoint {
        self.as_ref().to_adjoint()
    }

    fn add_shape<'a>(&'a self, shape: &mut Shape<'a>) {
        self.as_ref().add_shape(shape);
    }
}

impl<X: Differentiable> Differentiable for Unit<X> {
    fn assign(&mut self, adjoint: X::Adjoint) {
        self.as_mut_unchecked().assign(adjoint);
    }

    fn visit_scalars(&self, visit: &mut impl FnMut(f64)) {
        self.as_ref().visit_scalars(visit);
    }

    fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64) {
        self.as_mut_unchecked().update_scalars(update);
    }
}

impl<X: Inspect> Inspect for Unit<X> {
    fn inspect_with(&self, inspector: &mut impl Inspector) {
        self.as_ref().inspect_with(inspector);
    }
}

#[diagnostic::do_not_recommend]
impl<Index, X: Locate<Index>> Locate<Index> for Unit<X> {
    type Key = X::Key;

    #[inline(always)]
    fn locate(&self, index: &Index) -> X::Key {
        self.as_ref().locate(index)
    }
}
