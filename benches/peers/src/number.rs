//! What the objectives ask of a scalar, and each crate's nearest operation.

use ad_trait::{AD, reverse_ad::adr::adr};
use num_traits::Float;
use simba::scalar::ComplexField;
use std::ops::{Add, Div, Mul, Neg, Sub};

pub trait Number:
    Copy
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
    + PartialOrd
{
    /// A constant. It takes `self` because `reverse` needs a tape even for those.
    fn lift(self, constant: f64) -> Self;
    /// `constant - self`.
    fn taken_from(self, constant: f64) -> Self;
    /// `constant / self`.
    fn dividing(self, constant: f64) -> Self;
    fn exceeds(self, constant: f64) -> bool;
    fn max(self, other: Self) -> Self;
    fn ln_1p(self) -> Self;
    fn powi(self, n: i32) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn exp(self) -> Self;
    fn ln(self) -> Self;
    fn sin(self) -> Self;
    fn cos(self) -> Self;
    fn tanh(self) -> Self;
}

macro_rules! number {
    (
        $ty:ty, |$x:ident, $c:ident, $other:ident|
        methods: $owner:tt($($borrow:tt)?),
        lift: $lift:expr, dividing: $dividing:expr, exceeds: $exceeds:expr,
        max: $max:expr, ln_1p: $ln_1p:expr,
    ) => {
        impl Number for $ty {
            number!(@fn lift($x, $c: f64) -> Self = $lift);
            number!(@fn taken_from($x, $c: f64) -> Self = $c - $x);
            number!(@fn dividing($x, $c: f64) -> Self = $dividing);
            number!(@fn exceeds($x, $c: f64) -> bool = $exceeds);
            number!(@fn max($x, $other: Self) -> Self = $max);
            number!(@fn ln_1p($x) -> Self = $ln_1p);
            number!(@fn powi($x, n: i32) -> Self = $owner::powi($($borrow)? $x, n));
            number!(@fn abs($x) -> Self = $owner::abs($($borrow)? $x));
            number!(@fn sqrt($x) -> Self = $owner::sqrt($($borrow)? $x));
            number!(@fn exp($x) -> Self = $owner::exp($($borrow)? $x));
            number!(@fn ln($x) -> Self = $owner::ln($($borrow)? $x));
            number!(@fn sin($x) -> Self = $owner::sin($($borrow)? $x));
            number!(@fn cos($x) -> Self = $owner::cos($($borrow)? $x));
            number!(@fn tanh($x) -> Self = $owner::tanh($($borrow)? $x));
        }
    };
    (@fn $name:ident($x:ident $(, $parameter:ident: $ty:ty)?) -> $result:ty = $body:expr) => {
        #[inline(always)]
        #[allow(unused_variables)]
        fn $name(self $(, $parameter: $ty)?) -> $result {
            let $x = self;
            $body
        }
    };
}

macro_rules! floats {
    ($($ty:ty => $constant:expr,)*) => {$(
        number! {
            $ty, |x, c, other|
            methods: Float(),
            lift: $constant(c),
            dividing: c / x,
            exceeds: x > $constant(c),
            max: Float::max(x, other),
            ln_1p: Float::ln_1p(x),
        }
    )*};
}

floats! {
    tangent::tape::Var => tangent::tape::Var::from,
    echidna::Reverse<f64> => echidna::Reverse::constant,
    echidna::BReverse<f64> => echidna::BReverse::constant,
}

number! {
    aad::Variable<'_, f64>, |x, c, other|
    methods: Self(),
    lift: Self::constant(c),
    dividing: c / x,
    exceeds: x > c,
    max: if x >= other { x } else { other },
    ln_1p: (x + 1.0).ln(),
}

number! {
    reverse::Var<'_>, |x, c, other|
    methods: Self(&),
    lift: x.tape.add_var(c),
    // Its derivative of `f64 / Var` is wrong.
    dividing: if c == 1.0 { x.recip() } else { x.recip() * c },
    exceeds: x > c,
    max: if x >= other { x } else { other },
    ln_1p: Self::ln_1p(&x),
}

/// `adr` has no operators with `f64`, so this gives it those of its own constants.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct AdTrait(pub adr);

macro_rules! operators {
    ($($operator:ident $method:ident,)*) => {$(
        impl $operator for AdTrait {
            type Output = Self;
            number!(@fn $method(x, other: Self) -> Self = Self(x.0.$method(other.0)));
        }
        impl $operator<f64> for AdTrait {
            type Output = Self;
            number!(@fn $method(x, c: f64) -> Self = Self(x.0.$method(adr::constant(c))));
        }
    )*};
}

operators! { Add add, Sub sub, Mul mul, Div div, }

impl Neg for AdTrait {
    type Output = Self;
    number!(@fn neg(x) -> Self = Self(-x.0));
}

impl Number for AdTrait {
    number!(@fn lift(x, c: f64) -> Self = Self(adr::constant(c)));
    number!(@fn taken_from(x, c: f64) -> Self = x.lift(c) - x);
    number!(@fn dividing(x, c: f64) -> Self = x.lift(c) / x);
    number!(@fn exceeds(x, c: f64) -> bool = x.0.value() > c);
    number!(@fn max(x, other: Self) -> Self = if x >= other { x } else { other });
    number!(@fn ln_1p(x) -> Self = (x + 1.0).ln());
    number!(@fn powi(x, n: i32) -> Self = (1..n).fold(x, |power, _| power * x));
    number!(@fn abs(x) -> Self = Self(ComplexField::abs(x.0)));
    number!(@fn sqrt(x) -> Self = Self(ComplexField::sqrt(x.0)));
    number!(@fn exp(x) -> Self = Self(ComplexField::exp(x.0)));
    number!(@fn ln(x) -> Self = Self(ComplexField::ln(x.0)));
    number!(@fn sin(x) -> Self = Self(ComplexField::sin(x.0)));
    number!(@fn cos(x) -> Self = Self(ComplexField::cos(x.0)));
    number!(@fn tanh(x) -> Self = Self(ComplexField::tanh(x.0)));
}
