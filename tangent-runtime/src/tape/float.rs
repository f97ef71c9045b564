//! `Var`'s float methods: inherent, so that a closure needs no import, and through `num_traits`.

use super::op::Op;
use super::var::Var;
use core::num::FpCategory;
use num_traits::{Float, FloatConst, Signed};

macro_rules! constants {
    ($source:ident: $($name:ident)*) => {$(
        #[inline]
        fn $name() -> Var {
            Var::constant(<f64 as $source>::$name())
        }
    )*};
}

/// The documentation of a method, with an example that has its name between two texts.
macro_rules! like {
    ($name:ident, $before:literal, $after:literal) => {
        concat!(
            "Like [`f64::",
            stringify!($name),
            "`].\n\n```\n# use tangent_runtime as tangent;\n",
            $before,
            stringify!($name),
            $after,
            "\n```"
        )
    };
}

macro_rules! methods {
    (
        unary { $($unary:ident $unary_op:ident,)* }
        binary { $($binary:ident $binary_op:ident,)* }
        decisions { $($decision:ident $decision_op:ident,)* }
        written_out { $($name:ident($($parameter:ident: $ty:ty),*) -> $result:ty,)* }
    ) => {
        impl Var {
            $(
                #[doc = like!($unary, "let slope = tangent::tape::grad(|x| x[0].", "(), &[0.5]);")]
                #[inline]
                #[must_use]
                pub fn $unary(self) -> Var {
                    self.unary(|| Op::$unary_op)
                }
            )*
            $(
                #[doc = like!($binary, "let slopes = tangent::tape::grad(|x| x[0].", "(x[1]), &[0.5, 2.0]);")]
                #[inline]
                #[must_use]
                pub fn $binary(self, other: impl Into<Var>) -> Var {
                    self.binary(|| Op::$binary_op, other.into())
                }
            )*
            $(
                #[doc = like!($decision, "let holds: bool = tangent::tape::Var::constant(0.5).", "();")]
                #[inline]
                pub fn $decision(self) -> bool {
                    self.unary(|| Op::$decision_op).holds()
                }
            )*
        }

        impl Float for Var {
            constants!(Float: nan infinity neg_infinity neg_zero);
            constants!(Float: min_value min_positive_value max_value epsilon);
            $(methods!(@forward $unary() -> Var);)*
            $(methods!(@forward $binary(other: Var) -> Var);)*
            $(methods!(@forward $decision() -> bool);)*
            $(methods!(@forward $name($($parameter: $ty),*) -> $result);)*

            #[inline]
            fn abs_sub(self, other: Var) -> Var {
                self.binary(|| Op::AbsSub, other)
            }

            #[inline]
            fn integer_decode(self) -> (u64, i16, i8) {
                self.expect_constant("integer_decode").integer_decode()
            }
        }
    };
    (@forward $name:ident($($parameter:ident: $ty:ty),*) -> $result:ty) => {
        #[inline]
        fn $name(self $(, $parameter: $ty)*) -> $result {
            Var::$name(self $(, $parameter)*)
        }
    };
}

methods! {
    unary {
        recip Recip, to_degrees ToDegrees, to_radians ToRadians, abs Abs, sqrt Sqrt, cbrt Cbrt,
        floor Floor, ceil Ceil, round Round, trunc Trunc, signum Signum, fract Fract,
        exp Exp, exp2 Exp2, exp_m1 ExpM1, ln Ln, ln_1p Ln1p, log2 Log2, log10 Log10,
        sin Sin, cos Cos, tan Tan, asin Asin, acos Acos, atan Atan,
        sinh Sinh, cosh Cosh, tanh Tanh, asinh Asinh, acosh Acosh, atanh Atanh,
    }
    binary {
        copysign Copysign, max Max, min Min, powf Powf, hypot Hypot, log Log, atan2 Atan2,
    }
    decisions {
        is_nan IsNan, is_infinite IsInfinite, is_finite IsFinite, is_normal IsNormal,
        is_subnormal IsSubnormal, is_sign_positive IsSignPositive, is_sign_negative IsSignNegative,
    }
    written_out {
        powi(n: i32) -> Var,
        mul_add(a: Var, b: Var) -> Var,
        clamp(min: Var, max: Var) -> Var,
        sin_cos() -> (Var, Var),
        classify() -> FpCategory,
    }
}

impl Var {
    /// Like [`f64::powi`].
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::tape::grad(|x| x[0].powi(3), &[2.0]), [12.0]);
    /// ```
    #[inline]
    #[must_use]
    pub fn powi(self, n: i32) -> Var {
        self.binary(|| Op::Powi, Var::constant(n.into()))
    }

    /// Like [`f64::mul_add`].
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::tape::grad(|x| x[0].mul_add(5.0, x[1]), &[2.0, 3.0]), [5.0, 1.0]);
    /// ```
    #[inline]
    #[must_use]
    pub fn mul_add(self, a: impl Into<Var>, b: impl Into<Var>) -> Var {
        self.ternary(Op::MulAdd, a.into(), b.into())
    }

    /// Like [`f64::clamp`], its panics included.
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::tape::grad(|x| x[0].clamp(0.0, x[1]), &[2.0, 1.0]), [0.0, 1.0]);
    /// ```
    #[inline]
    #[must_use]
    pub fn clamp(self, min: impl Into<Var>, max: impl Into<Var>) -> Var {
        let (min, max) = (min.into(), max.into());
        // A recorded comparison, so that a replay with crossed bounds fails before it can panic.
        assert!(min <= max, "`clamp` needs min <= max, but min is {min} and max is {max}");
        self.ternary(Op::Clamp, min, max)
    }

    /// Like [`f64::sin_cos`].
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::tape::grad(|x| x[0].sin_cos().0, &[0.0]), [1.0]);
    /// ```
    #[inline]
    pub fn sin_cos(self) -> (Var, Var) {
        (self.sin(), self.cos())
    }

    /// Like [`f64::classify`].
    ///
    /// ```
    /// # use tangent_runtime as tangent;
    /// assert_eq!(tangent::tape::Var::constant(0.0).classify(), std::num::FpCategory::Zero);
    /// ```
    #[inline]
    pub fn classify(self) -> FpCategory {
        if self.is_normal() {
            FpCategory::Normal
        } else if self.is_subnormal() {
            FpCategory::Subnormal
        } else if self.is_infinite() {
            FpCategory::Infinite
        } else if self == 0.0 {
            FpCategory::Zero
        } else {
            FpCategory::Nan
        }
    }
}

impl FloatConst for Var {
    constants!(FloatConst: E PI TAU SQRT_2 LN_2 LN_10 LOG2_E LOG10_E LOG2_10 LOG10_2);
    constants!(FloatConst: FRAC_1_PI FRAC_2_PI FRAC_2_SQRT_PI FRAC_1_SQRT_2);
    constants!(FloatConst: FRAC_PI_2 FRAC_PI_3 FRAC_PI_4 FRAC_PI_6 FRAC_PI_8);
}

impl Signed for Var {
    #[inline]
    fn abs(&self) -> Var {
        Var::abs(*self)
    }

    #[inline]
    fn abs_sub(&self, other: &Var) -> Var {
        Float::abs_sub(*self, *other)
    }

    #[inline]
    fn signum(&self) -> Var {
        Var::signum(*self)
    }

    #[inline]
    fn is_positive(&self) -> bool {
        self.is_sign_positive()
    }

    #[inline]
    fn is_negative(&self) -> bool {
        self.is_sign_negative()
    }
}
