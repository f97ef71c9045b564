//! Conversions between `Var` and plain numbers. One into `Var` makes a constant.
//!
//! There is no `Into<f64>`: code that asks for it computes in `f64`, where nothing is recorded.

use super::var::Var;
use num_traits::{FromPrimitive, Num, NumCast, One, ToPrimitive, Zero};

impl Var {
    #[inline]
    pub(super) fn expect_constant(self, method: &str) -> f64 {
        self.as_constant().unwrap_or_else(|| {
            panic!("`{method}` would drop this `Var`'s derivative; if you mean to drop it, call `value()`")
        })
    }

    /// All that a cast to an integer sees, and so all that a replay must reproduce.
    #[inline]
    fn whole_part(self) -> f64 {
        // Adding zero makes the two zeros one.
        (self.trunc() + 0.0).value()
    }
}

impl From<f64> for Var {
    #[inline]
    fn from(number: f64) -> Var {
        Var::constant(number)
    }
}

impl From<f32> for Var {
    #[inline]
    fn from(number: f32) -> Var {
        Var::constant(number.into())
    }
}

impl Zero for Var {
    #[inline]
    fn zero() -> Var {
        Var::constant(0.0)
    }

    #[inline]
    fn is_zero(&self) -> bool {
        *self == 0.0
    }
}

impl One for Var {
    #[inline]
    fn one() -> Var {
        Var::constant(1.0)
    }
}

impl Num for Var {
    type FromStrRadixErr = <f64 as Num>::FromStrRadixErr;

    #[inline]
    fn from_str_radix(text: &str, radix: u32) -> Result<Var, Self::FromStrRadixErr> {
        f64::from_str_radix(text, radix).map(Var::constant)
    }
}

impl NumCast for Var {
    #[inline]
    fn from<T: ToPrimitive>(number: T) -> Option<Var> {
        number.to_f64().map(Var::constant)
    }
}

macro_rules! primitives {
    ($($from:ident $to:ident $integer:ty,)*) => {
        impl FromPrimitive for Var {
            $(
                #[inline]
                fn $from(number: $integer) -> Option<Var> {
                    f64::$from(number).map(Var::constant)
                }
            )*

            #[inline]
            fn from_f64(number: f64) -> Option<Var> {
                Some(Var::constant(number))
            }
        }

        impl ToPrimitive for Var {
            $(
                #[inline]
                fn $to(&self) -> Option<$integer> {
                    self.whole_part().$to()
                }
            )*

            #[inline]
            fn to_f32(&self) -> Option<f32> {
                self.expect_constant("to_f32").to_f32()
            }

            #[inline]
            fn to_f64(&self) -> Option<f64> {
                Some(self.expect_constant("to_f64"))
            }
        }
    };
}

primitives! {
    from_i64 to_i64 i64,
    from_u64 to_u64 u64,
    from_i128 to_i128 i128,
    from_u128 to_u128 u128,
}
