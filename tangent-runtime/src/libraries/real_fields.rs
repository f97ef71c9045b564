//! The methods that both `RealField` and `Float` have, under names that are not ambiguous where a type has both bounds.

use crate::values::scalar::Scalar;
use num_traits::{Float, PrimInt, Signed};

macro_rules! renamed {
    ($Trait:ident: $Bound:path { $($name:ident = $Owner:ident::$method:ident($($argument:ident: $Type:ty),*) -> $Result:ty;)* }) => {
        pub trait $Trait: $Bound {$(
            #[inline(always)]
            fn $name(self, $($argument: $Type),*) -> $Result {
                $Owner::$method(self, $($argument),*)
            }
        )*}
    };
}

renamed! {
    FieldMethods: Scalar {
        abs_ = Float::abs() -> Self;
        acos_ = Float::acos() -> Self;
        acosh_ = Float::acosh() -> Self;
        asin_ = Float::asin() -> Self;
        asinh_ = Float::asinh() -> Self;
        atan_ = Float::atan() -> Self;
        atanh_ = Float::atanh() -> Self;
        cbrt_ = Float::cbrt() -> Self;
        ceil_ = Float::ceil() -> Self;
        cos_ = Float::cos() -> Self;
        cosh_ = Float::cosh() -> Self;
        exp_ = Float::exp() -> Self;
        exp2_ = Float::exp2() -> Self;
        exp_m1_ = Float::exp_m1() -> Self;
        floor_ = Float::floor() -> Self;
        fract_ = Float::fract() -> Self;
        ln_ = Float::ln() -> Self;
        ln_1p_ = Float::ln_1p() -> Self;
        log10_ = Float::log10() -> Self;
        log2_ = Float::log2() -> Self;
        recip_ = Float::recip() -> Self;
        round_ = Float::round() -> Self;
        signum_ = Float::signum() -> Self;
        sin_ = Float::sin() -> Self;
        sinh_ = Float::sinh() -> Self;
        sqrt_ = Float::sqrt() -> Self;
        tan_ = Float::tan() -> Self;
        tanh_ = Float::tanh() -> Self;
        trunc_ = Float::trunc() -> Self;
        is_finite_ = Float::is_finite() -> bool;
        is_sign_negative_ = Float::is_sign_negative() -> bool;
        is_sign_positive_ = Float::is_sign_positive() -> bool;
        atan2_ = Float::atan2(other: Self) -> Self;
        copysign_ = Float::copysign(other: Self) -> Self;
        hypot_ = Float::hypot(other: Self) -> Self;
        log_ = Float::log(other: Self) -> Self;
        max_ = Float::max(other: Self) -> Self;
        min_ = Float::min(other: Self) -> Self;
        powf_ = Float::powf(other: Self) -> Self;
        clamp_ = Float::clamp(least: Self, most: Self) -> Self;
        mul_add_ = Float::mul_add(factor: Self, term: Self) -> Self;
        powi_ = Float::powi(exponent: i32) -> Self;
        sin_cos_ = Float::sin_cos() -> (Self, Self);
    }
}

renamed! {
    IntegerMethods: PrimInt {
        max_ = Ord::max(other: Self) -> Self;
        min_ = Ord::min(other: Self) -> Self;
        clamp_ = Ord::clamp(least: Self, most: Self) -> Self;
    }
}

pub trait SignedMethods: PrimInt + Signed {
    #[inline(always)]
    fn abs_(self) -> Self {
        self.abs()
    }
}

impl<T: Scalar> FieldMethods for T {}
impl<T: PrimInt> IntegerMethods for T {}
impl<T: PrimInt + Signed> SignedMethods for T {}
