//! The smooth methods of a float.

use super::dual::{A, AB, B, Dual, Orders, Partials};
use super::precision::Precision;
use super::run;
use super::wide::Wide;

const ONE: Wide = Wide::ONE;

/// A method's result in the program's own float type.
macro_rules! float {
    ($x:ident.$name:ident($($other:ident),*)) => {
        match run::current().precision {
            Precision::Single => f64::from(($x.value as f32).$name($($other.value as f32),*)),
            Precision::Double => $x.value.$name($($other.value),*),
        }
    };
}

/// Each is a method with its value and two derivatives at `x`.
macro_rules! functions {
    (|$x:ident| $($name:ident $(with a pole at $pole:literal)?: $parts:expr;)*) => {$(
        pub fn $name(self) -> Dual {
            let is_pole = false $(|| self.value == $pole)?;
            let $x = if is_pole { self.beside_zero() } else { self.wide };
            self.function(float!(self.$name()), $parts, is_pole)
        }
    )*};
}

fn wide(number: f64) -> Wide {
    number.into()
}

fn sin(x: Wide) -> Wide {
    x.through(f64::sin)
}

fn cos(x: Wide) -> Wide {
    x.to_f64().cos().into()
}

fn power(x: Wide, p: f64) -> [Wide; 3] {
    [x.powf(p), wide(p) * x.powf(p - 1.0), wide(p) * wide(p - 1.0) * x.powf(p - 2.0)]
}

impl Dual {
    /// A zero that the step does not move is taken as far smaller than the step.
    pub(super) fn beside_zero(&self) -> Wide {
        if self.wide.is_zero() {
            wide(self.value.signum()) * Wide::INFINITESIMAL.powf(16.0)
        } else {
            self.wide
        }
    }

    pub(super) fn function(self, value: f64, [wide, slope, curvature]: [Wide; 3], is_pole: bool) -> Dual {
        let (slopes, curvatures) = ([slope, Wide::ZERO], [curvature, Wide::ZERO, Wide::ZERO]);
        Dual::apply(
            &self,
            &Dual::default(),
            Partials { value, wide, slopes, curvatures, pole: is_pole.then_some(0) },
        )
    }

    functions! { |x|
        sin: [sin(x), cos(x), -sin(x)];
        cos: [cos(x), -sin(x), -cos(x)];
        exp: [x.exp(); 3];
        exp_m1: [if x.to_f64() < 700.0 { x.through(f64::exp_m1) } else { x.exp() }, x.exp(), x.exp()];
        ln with a pole at 0.0: [x.ln(), ONE / x, -ONE / (x * x)];
        ln_1p: {
            let value = if x.to_f64() < 1e300 { x.through(f64::ln_1p) } else { x.ln() };
            [value, ONE / (ONE + x), -(ONE + x).powf(-2.0)]
        };
        sqrt with a pole at 0.0: power(x, 0.5);
        recip with a pole at 0.0: power(x, -1.0);
        tanh: {
            let slope = wide(4.0) / (x.exp() + (-x).exp()).powf(2.0);
            [x.through(f64::tanh), slope, wide(-2.0) * x.through(f64::tanh) * slope]
        };
        atan: [x.through(f64::atan), ONE / (ONE + x * x), wide(-2.0) * x / (ONE + x * x).powf(2.0)];
    }

    pub fn floor(self) -> Dual {
        self.value.floor().into()
    }

    pub fn sin_cos(self) -> (Dual, Dual) {
        (self.sin(), self.cos())
    }

    pub fn powi(self, n: i32) -> Dual {
        let value = run::current().precision.choose((self.value as f32).powi(n).into(), self.value.powi(n));
        let is_pole = n < 0 && self.value == 0.0;
        self.function(value, power(if is_pole { self.beside_zero() } else { self.wide }, n.into()), is_pole)
    }

    pub fn powf(self, exponent: Dual) -> Dual {
        let (p, is_zero) = (exponent.wide.to_f64(), self.value == 0.0);
        let x = if is_zero { self.beside_zero().abs() } else { self.wide };
        let ([wide, by_x, xx], ln) = (power(x, p), x.ln());
        let partials = Partials {
            value: float!(self.powf(exponent)),
            wide,
            slopes: [by_x, wide * ln],
            curvatures: [xx, wide / x + by_x * ln, wide * ln * ln],
            pole: (is_zero && p < 1.0).then_some(0),
        };
        let mut result = Dual::apply(&self, &exponent, partials);
        if is_zero && p < 2.0 {
            // The curvature has a pole here.
            result.may_be_nan = result.may_be_nan.and(Orders::SECOND);
        }
        result
    }

    pub fn hypot(self, other: Dual) -> Dual {
        let (value, y) = (float!(self.hypot(other)), other.wide);
        let x = if y.is_zero() { self.beside_zero() } else { self.wide };
        let length = (x * x + y * y).powf(0.5);
        let (cos, sin) = (x / length, y / length);
        let curvatures = [sin * sin, -sin * cos, cos * cos].map(|it| it / length);
        let mut result = Dual::apply(
            &self,
            &other,
            Partials { value, wide: length, slopes: [cos, sin], curvatures, pole: None },
        );
        if value == 0.0 && result.varies() {
            run::change(|run| run.met_edge = true);
            result.may_be_nan = result.may_be_nan.and(Orders::SECOND);
            for order in [A, B, AB].into_iter().filter(|_| run::current().promise.is_none()) {
                result.allow(order, self.sizes[order] + other.sizes[order]);
            }
        }
        result
    }

    pub fn mul_add(self, factor: Dual, term: Dual) -> Dual {
        let (sum, value) = (self * factor + term, float!(self.mul_add(factor, term)));
        let is_normal = value.is_finite() && value.abs() >= run::current().precision.smallest_normal();
        Dual { value, wide: if is_normal { value.into() } else { sum.wide }, ..sum }
    }

    pub fn abs(self) -> Dual {
        Dual { value: self.value.abs(), ..self.greater(-self) }
    }

    pub fn max(self, other: Dual) -> Dual {
        Dual { value: float!(self.max(other)), ..self.greater(other) }
    }

    pub fn min(self, other: Dual) -> Dual {
        Dual { value: float!(self.min(other)), ..-(-self).greater(-other) }
    }

    pub fn clamp(self, low: Dual, high: Dual) -> Dual {
        match self.value.is_nan() {
            true => self,
            false => Dual { value: float!(self.clamp(low, high)), ..self.max(low).min(high) },
        }
    }
}
