//! Numbers of any primitive type, and whether an operation on them can panic.

use crate::values::scalar::Scalar;

#[derive(Clone, Copy)]
pub enum Number {
    Float { value: f64, epsilon: f64 },
    Integer { value: i128, min: i128, max: i128 },
}

impl Number {
    /// Unlike `==`, it tells the two zeros apart.
    pub(super) fn is_identical(self, other: Number) -> bool {
        match (self, other) {
            (Number::Float { value: a, .. }, Number::Float { value: b, .. }) => a.to_bits() == b.to_bits(),
            (Number::Integer { value: a, .. }, Number::Integer { value: b, .. }) => a == b,
            _ => false,
        }
    }

    #[inline]
    pub fn float(self) -> Option<f64> {
        if let Number::Float { value, .. } = self { Some(value) } else { None }
    }

    #[inline]
    pub fn position(self) -> Option<usize> {
        if let Number::Integer { value, .. } = self { value.try_into().ok() } else { None }
    }

    /// `None` unless the operator with this symbol is sure not to panic.
    #[inline]
    pub fn allows(self, operator: char, other: Number) -> Option<()> {
        match (self, other) {
            (Number::Float { .. }, Number::Float { .. }) => Some(()),
            (Number::Integer { value: a, min, max }, Number::Integer { value: b, .. }) => {
                let exact = match operator {
                    '+' => a.checked_add(b),
                    '-' => a.checked_sub(b),
                    '*' => a.checked_mul(b),
                    // A remainder overflows where the quotient does.
                    _ => a.checked_div(b),
                };
                (min..=max).contains(&exact?).then_some(())
            }
            _ => None,
        }
    }

    /// `None` unless negating it is sure not to panic.
    #[inline]
    pub fn allows_negation(self) -> Option<()> {
        (!matches!(self, Number::Integer { value, min, .. } if value == min)).then_some(())
    }
}

/// A float, an integer or a `bool`.
pub trait Primitive: Copy {
    fn to_number(self) -> Option<Number>;
    fn from_number(number: Number) -> Option<Self>;
}

impl<T: Scalar> Primitive for T {
    #[inline]
    fn to_number(self) -> Option<Number> {
        Some(Number::Float { value: self.to_f64()?, epsilon: T::epsilon().to_f64()? })
    }

    #[inline]
    fn from_number(number: Number) -> Option<Self> {
        number.float().map(T::literal)
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Primitive for $integer {
            #[inline]
            fn to_number(self) -> Option<Number> {
                Some(Number::Integer { value: self as i128, min: Self::MIN as i128, max: Self::MAX as i128 })
            }

            #[inline]
            fn from_number(number: Number) -> Option<Self> {
                if let Number::Integer { value, .. } = number { Some(value as Self) } else { None }
            }
        }
    )*};
}
integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 i128 isize);

impl Primitive for bool {
    #[inline]
    fn to_number(self) -> Option<Number> {
        u8::from(self).to_number()
    }

    #[inline]
    fn from_number(number: Number) -> Option<Self> {
        Some(number.position()? != 0)
    }
}

/// Whether a type is `f64` or `f32`. Generic code that calls this may know no bound to ask by, not even `'static`.
#[inline]
pub fn is_float<T: ?Sized>() -> bool {
    matches!(core::any::type_name::<T>(), "f32" | "f64")
}

#[inline]
pub fn are_floats<A, B>(_: &A, _: &B) -> bool {
    is_float::<A>() && is_float::<B>()
}
