//! `num-complex`. A complex number is the pair of its real and imaginary parts, so a gradient is
//! `∂L/∂re + i ∂L/∂im`.

mod maps;
mod pair;

use crate::Scalar;
use crate::interface::maps::Elementary::*;
use crate::interface::maps::{
    Aligned, FloatRight, Minus, Moves, Negated, Norm, Over, Plus, Same, SquaredNorm, Times,
};
use crate::interface::rules;
use maps::{Angle, Conjugate, Difference, Holomorphic, Polar, Product, Raised, Ratio, Trigonometric};
use num_complex::Complex;

macro_rules! methods {
    ($($name:ident $Function:ident)*; $($other:ident $Other:ident)*) => {
        #[rules(ComplexRules, inline)]
        impl<T: Scalar> Complex<T> {
            fn new(re: T, im: T) -> Self { Moves(|part, _| Some(part)) }
            fn from_polar(radius: T, angle: T) -> Self { Polar }
            fn cis(angle: T) -> Self { Polar }
            fn conj(&self) -> Self { Conjugate }
            fn scale(&self, factor: T) -> Self { Times(FloatRight) }
            fn unscale(&self, divisor: T) -> Self { Over(FloatRight) }
            fn norm_sqr(&self) -> T { SquaredNorm }
            fn norm(self) -> T { Norm }
            fn arg(self) -> T { Angle }
            fn inv(&self) -> Self { Holomorphic(Power(-1)) }
            fn finv(self) -> Self { Holomorphic(Power(-1)) }
            fn powi(&self, #[constant] n: i32) -> Self { Holomorphic(Power(n.into())) }
            fn powu(&self, #[constant] n: u32) -> Self { Holomorphic(Power(n.into())) }
            fn powf(self, exponent: T) -> Self { Raised }
            fn powc(self, exponent: Self) -> Self { Raised }
            fn exp2(self) -> Self where T: num_traits::FloatConst { Holomorphic(Exp2) }
            fn log2(self) -> Self where T: num_traits::FloatConst { Holomorphic(Log2) }
            fn log10(self) -> Self where T: num_traits::FloatConst { Holomorphic(Log10) }
            $(fn $name(self) -> Self { Holomorphic($Function) })*
            $(fn $other(self) -> Self { Trigonometric::$Other })*
        }
    };
}

methods! {
    exp Exp ln Ln sqrt Sqrt cbrt Cbrt sin Sin cos Cos sinh Sinh cosh Cosh tanh Tanh;
    tan Tan asin Asin acos Acos atan Atan asinh Asinh acosh Acosh atanh Atanh
}

/// The maps are for two complex numbers, for a real one on the right, and for a real one on the left.
macro_rules! operators {
    ($($Op:ident $op:ident $Assign:ident $assign:ident: $both:expr, $right:expr, $left:expr;)*) => {$(
        #[rules(inline)]
        impl<T: Scalar> $Op for Complex<T> { fn $op(self, rhs: Complex<T>) { $both } }
        #[rules(inline)]
        impl<T: Scalar> $Op for Complex<T> { fn $op(self, rhs: T) { $right } }
        #[rules(inline)]
        impl<T: Scalar> $Op for T { fn $op(self, rhs: Complex<T>) { $left } }
        #[rules(inline)]
        impl<T: Scalar> $Assign for Complex<T> { fn $assign(&mut self, rhs: Complex<T>) { $both } }
        #[rules(inline)]
        impl<T: Scalar> $Assign for Complex<T> { fn $assign(&mut self, rhs: T) { $right } }
    )*};
}

operators! {
    Add add AddAssign add_assign: Plus(Aligned), Same, Same;
    Sub sub SubAssign sub_assign: Minus(Aligned), Difference, Difference;
    Mul mul MulAssign mul_assign: Product, Times(FloatRight), Times(crate::interface::maps::FloatLeft);
    Div div DivAssign div_assign: Ratio, Over(FloatRight), Ratio;
}

#[rules(inline)]
impl<T: Scalar> Neg for Complex<T> {
    fn neg(self) {
        Negated
    }
}

#[rules(inline)]
impl<T: Scalar> From for Complex<T> {
    fn from(re: T) -> Self {
        Same
    }
}
