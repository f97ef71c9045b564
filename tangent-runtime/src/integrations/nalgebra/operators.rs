//! Arithmetic on matrices.

use super::nalgebra::{Const, Matrix, Point, RawStorage, Rotation};
use super::products::{Multiplied, product};
use super::types::Size;
use crate::Scalar;
use crate::interface::maps::{Aligned, FloatLeft, FloatRight, Minus, Negated, Over, Plus, Times};
use crate::interface::rules;

macro_rules! operators {
    (
        $(matrix $Op:ident $op:ident [$($this:tt)*] $rhs:ident $map:expr => $Map:ty;)*
        $(float $FloatOp:ident $float_op:ident [$($float_this:tt)*] $FloatMap:ident;)*
    ) => {
        $(#[rules]
        impl<T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>, R2: Size, C2: Size, S2: RawStorage<T, R2, C2>>
            $Op for Matrix<T, R, C, S>
        {
            #[map($Map)]
            fn $op($($this)*, $rhs: Matrix<T, R2, C2, S2>) { $map }
        })*
        $(#[rules]
        impl<T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>> $FloatOp for Matrix<T, R, C, S> {
            #[map($FloatMap<FloatRight>)]
            fn $float_op($($float_this)*, rhs: T) { $FloatMap(FloatRight) }
        })*
    };
}

operators! {
    matrix Add add [self] rhs Plus(Aligned) => Plus<Aligned>;
    matrix Sub sub [self] rhs Minus(Aligned) => Minus<Aligned>;
    matrix Mul mul [self] rhs product(self.shape_generic(), rhs.shape_generic().1) => Multiplied<R, C, C2>;
    matrix AddAssign add_assign [&mut self] rhs Plus(Aligned) => Plus<Aligned>;
    matrix SubAssign sub_assign [&mut self] rhs Minus(Aligned) => Minus<Aligned>;
    matrix MulAssign mul_assign [&mut self] rhs product(self.shape_generic(), rhs.shape_generic().1) => Multiplied<R, C, C2>;
    float Mul mul [self] Times;
    float Div div [self] Over;
    float MulAssign mul_assign [&mut self] Times;
    float DivAssign div_assign [&mut self] Over;
}

#[rules]
impl<T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>> Mul for T {
    #[map(Times<FloatLeft>)]
    fn mul(self, rhs: Matrix<T, R, C, S>) {
        Times(FloatLeft)
    }
}

#[rules]
impl<T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>> Neg for Matrix<T, R, C, S> {
    fn neg(self) {
        Negated
    }
}

#[rules]
impl<T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>, const D: usize> Mul for Matrix<T, R, C, S> {
    #[map(Multiplied<R, C, Const<1>>)]
    fn mul(self, rhs: Point<T, D>) {
        product(self.shape_generic(), Const::<1>)
    }
}

#[rules]
impl<T: Scalar, R: Size, C: Size, S: RawStorage<T, R, C>, const D: usize> Mul for Matrix<T, R, C, S> {
    #[map(Multiplied<R, C, Const<D>>)]
    fn mul(self, rhs: Rotation<T, D>) {
        product(self.shape_generic(), Const::<D>)
    }
}
