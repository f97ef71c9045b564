//! Arithmetic and sums.

use super::dual::{Dual, Orders, Partials};
use super::run;
use super::wide::Wide;
use std::ops::{Add, Div, Mul, Neg, Sub};

const ZERO: Wide = Wide::ZERO;
const ONE: Wide = Wide::ONE;

/// `place op= value`, in the order in which Rust evaluates it for primitives.
#[macro_export]
macro_rules! update {
    ($place:expr, $op:tt, $value:expr) => {{
        let value = $value;
        $place $op value
    }};
}

/// An `f64` has so many more digits than an `f32` that rounding its result again changes nothing.
fn operate(x: &Dual, y: &Dual, mut partials: Partials) -> Dual {
    let run = run::current();
    partials.value = run.precision.round(partials.value);
    // What a shortcut avoids at the point, such as 0 / 0, has a value beside it.
    if partials.value.is_nan() && run.steps && run.promise.is_some() && !x.value.is_nan() && !y.value.is_nan()
    {
        partials.value = run.precision.round(partials.wide.to_f64());
        if run.promise == Some(run::Promise::Right) {
            run::change(|run| run.may_be_nan = Orders::ALL);
        }
    }
    Dual::apply(x, y, partials)
}

fn sum(x: Dual, y: Dual) -> Dual {
    let (value, wide) = (x.value + y.value, x.wide + y.wide);
    operate(&x, &y, Partials { value, wide, slopes: [ONE; 2], ..Partials::default() })
}

fn difference(x: Dual, y: Dual) -> Dual {
    sum(x, -y)
}

fn product(x: Dual, y: Dual) -> Dual {
    let (value, wide, slopes) = (x.value * y.value, x.wide * y.wide, [y.wide, x.wide]);
    if x.value != 0.0 && y.value != 0.0 && run::current().precision.round(value) == 0.0 {
        run::change(|run| run.met_underflowed_product = true);
    }
    operate(&x, &y, Partials { value, wide, slopes, curvatures: [ZERO, ONE, ZERO], pole: None })
}

fn quotient(x: Dual, y: Dual) -> Dual {
    let inverse = ONE / y.beside_zero();
    let (value, wide) = (x.value / y.value, x.wide / y.beside_zero());
    let curvatures = [ZERO, -inverse * inverse, (wide + wide) * inverse * inverse];
    let pole = (y.value == 0.0).then_some(1);
    operate(&x, &y, Partials { value, wide, slopes: [inverse, -wide * inverse], curvatures, pole })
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
        let (derivatives, step) = (self.derivatives.map(Wide::neg), self.step.map(Wide::neg));
        Dual { value: -self.value, wide: -self.wide, derivatives, step, ..self }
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

/// The sum of a parallel loop.
pub trait SumInAnyOrder: Iterator<Item = Dual> + Sized {
    fn sum_in_any_order(self) -> Dual {
        self.inspect(|term| run::change(|run| run.reordered += term.value.abs())).sum()
    }
}

impl<I: Iterator<Item = Dual>> SumInAnyOrder for I {}
