//! Hyper-dual numbers, with the methods of `f64` that programs use and the documented choices at kinks.

pub use super::effects::{note, tick};
pub use crate::update;
use std::cell::Cell;
use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// A value, its derivatives along two directions, and the mixed second derivative.
#[derive(Clone, Copy, Debug, Default)]
pub struct Dual {
    pub value: f64,
    pub a: f64,
    pub b: f64,
    pub ab: f64,
}

/// Stands for the type parameter of a generic function.
pub type T = Dual;

thread_local!(static PEAKS: Cell<[f64; 2]> = const { Cell::new([0.0; 2]) });

/// The result of `run`, and the largest finite numbers that it computed, of up to first order and of second.
pub fn with_peaks<T>(run: impl FnOnce() -> T) -> (T, [f64; 2]) {
    PEAKS.take();
    (run(), PEAKS.take())
}

/// `place op= value`, in the order in which Rust evaluates it for primitives.
#[macro_export]
macro_rules! update {
    ($place:expr, $op:tt, $value:expr) => {{
        let value = $value;
        $place $op value
    }};
}

pub fn draw(site: u32) -> Dual {
    super::effects::draw(site).into()
}

pub trait ToDual {
    fn to_dual(self) -> Dual;
}

impl ToDual for usize {
    fn to_dual(self) -> Dual {
        (self as f64).into()
    }
}

impl From<f64> for Dual {
    fn from(value: f64) -> Dual {
        Dual::new(value, 0.0, 0.0, 0.0)
    }
}

/// Each is a method of `f64`, with its first and second derivatives at `x`.
macro_rules! functions {
    (|$x:ident| $($name:ident: $first:expr, $second:expr;)*) => {$(
        pub fn $name(self) -> Dual {
            let $x = self.value;
            self.chain($x.$name(), $first, $second)
        }
    )*};
}

impl Dual {
    pub const NEG_INFINITY: Dual = Dual { value: f64::NEG_INFINITY, a: 0.0, b: 0.0, ab: 0.0 };

    pub fn new(value: f64, a: f64, b: f64, ab: f64) -> Dual {
        let size = |number: f64| if number.is_finite() { number.abs() } else { 0.0 };
        let [first, second] = PEAKS.get();
        PEAKS.set([first.max(size(value)).max(size(a)).max(size(b)), second.max(size(ab))]);
        Dual { value, a, b, ab }
    }

    fn chain(self, value: f64, first: f64, second: f64) -> Dual {
        Dual::new(value, first * self.a, first * self.b, first * self.ab + second * self.a * self.b)
    }

    /// The derivatives of another formula for the same function, with the value that `f64` gives.
    fn valued(self, value: f64) -> Dual {
        Dual { value, ..self }
    }

    functions! { |x|
        sin: x.cos(), -x.sin();
        cos: -x.sin(), -x.cos();
        exp: x.exp(), x.exp();
        ln: 1.0 / x, -1.0 / (x * x);
        sqrt: 0.5 / x.sqrt(), -0.25 / (x * x.sqrt());
        recip: -1.0 / (x * x), 2.0 / (x * x * x);
        tanh: x.cosh().powi(-2), -2.0 * x.tanh() * x.cosh().powi(-2);
        atan: 1.0 / (1.0 + x * x), -2.0 * x / (1.0 + x * x).powi(2);
        abs: f64::from(x > 0.0) - f64::from(x < 0.0), 0.0;
        floor: 0.0, 0.0;
    }

    pub fn sin_cos(self) -> (Dual, Dual) {
        (self.sin(), self.cos())
    }

    pub fn powi(self, power: i32) -> Dual {
        (0..power).fold(Dual::from(1.0), |product, _| product * self).valued(self.value.powi(power))
    }

    pub fn powf(self, power: Dual) -> Dual {
        (self.ln() * power).exp().valued(self.value.powf(power.value))
    }

    pub fn hypot(self, other: Dual) -> Dual {
        (self * self + other * other).sqrt().valued(self.value.hypot(other.value))
    }

    pub fn mul_add(self, factor: Dual, term: Dual) -> Dual {
        (self * factor + term).valued(self.value.mul_add(factor.value, term.value))
    }

    pub fn max(self, other: Dual) -> Dual {
        if other > self { other } else { self }.valued(self.value.max(other.value))
    }

    pub fn min(self, other: Dual) -> Dual {
        if other < self { other } else { self }.valued(self.value.min(other.value))
    }

    pub fn clamp(self, low: Dual, high: Dual) -> Dual {
        self.max(low).min(high)
    }

    /// For `T::from(0.5).unwrap()`.
    pub fn unwrap(self) -> Dual {
        self
    }

    pub fn constant(self) -> Dual {
        self.value.into()
    }

    pub fn to_usize(self) -> usize {
        self.value as usize
    }

    pub fn total_cmp(&self, other: &Dual) -> Ordering {
        self.value.total_cmp(&other.value)
    }
}

fn sum(x: Dual, y: Dual) -> Dual {
    Dual::new(x.value + y.value, x.a + y.a, x.b + y.b, x.ab + y.ab)
}

fn product(x: Dual, y: Dual) -> Dual {
    let ab = x.ab * y.value + x.a * y.b + x.b * y.a + x.value * y.ab;
    Dual::new(x.value * y.value, x.a * y.value + x.value * y.a, x.b * y.value + x.value * y.b, ab)
}

fn difference(x: Dual, y: Dual) -> Dual {
    sum(x, -y)
}

fn quotient(x: Dual, y: Dual) -> Dual {
    product(x, y.recip()).valued(x.value / y.value)
}

macro_rules! operators {
    ($($Op:ident $op:ident $Assign:ident $assign:ident: $rule:ident;)*) => {$(
        operators!(@ $Op $op $rule: Dual, Dual; Dual, &Dual; &Dual, Dual; &Dual, &Dual;);

        impl std::ops::$Assign for Dual {
            fn $assign(&mut self, other: Dual) {
                *self = $rule(*self, other);
            }
        }
    )*};
    (@ $Op:ident $op:ident $rule:ident: $($Left:ty, $Right:ty;)*) => {$(
        impl $Op<$Right> for $Left {
            type Output = Dual;

            fn $op(self, other: $Right) -> Dual {
                $rule(self.to_owned(), other.to_owned())
            }
        }
    )*};
}

operators! {
    Add add AddAssign add_assign: sum;
    Sub sub SubAssign sub_assign: difference;
    Mul mul MulAssign mul_assign: product;
    Div div DivAssign div_assign: quotient;
}

impl Neg for Dual {
    type Output = Dual;

    fn neg(self) -> Dual {
        self.chain(-self.value, -1.0, 0.0)
    }
}

impl PartialEq for Dual {
    fn eq(&self, other: &Dual) -> bool {
        self.value == other.value
    }
}

impl PartialOrd for Dual {
    fn partial_cmp(&self, other: &Dual) -> Option<Ordering> {
        self.value.partial_cmp(&other.value)
    }
}

impl std::iter::Sum for Dual {
    fn sum<I: Iterator<Item = Dual>>(items: I) -> Dual {
        items.fold(Dual::from(-0.0), sum)
    }
}

impl std::iter::Product for Dual {
    fn product<I: Iterator<Item = Dual>>(items: I) -> Dual {
        items.fold(Dual::from(1.0), product)
    }
}

impl<'a> std::iter::Sum<&'a Dual> for Dual {
    fn sum<I: Iterator<Item = &'a Dual>>(items: I) -> Dual {
        items.copied().sum()
    }
}
