//! Floats with the precision of `f64` and a far wider range.

use std::f64::consts::{LN_2, LOG2_E};
use std::ops::{Add, Div, Mul, Neg, Sub};

/// `mantissa * 2^exponent`. The mantissa is 0, NaN, or between 1 and 2 in size.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wide {
    mantissa: f64,
    exponent: f64,
}

fn power_of_two(exponent: f64) -> f64 {
    f64::from_bits(((exponent as i64 + 1023) as u64) << 52)
}

impl From<f64> for Wide {
    fn from(number: f64) -> Wide {
        match number {
            _ if number.is_infinite() => Wide { mantissa: number.signum(), exponent: 1e9 },
            _ if number.is_subnormal() => Wide::new(number * power_of_two(64.0), -64.0),
            _ => Wide::new(number, 0.0),
        }
    }
}

impl Wide {
    pub const ZERO: Wide = Wide { mantissa: 0.0, exponent: 0.0 };
    pub const ONE: Wide = Wide { mantissa: 1.0, exponent: 0.0 };
    /// So small that no product of a few floats makes up for it.
    pub const INFINITESIMAL: Wide = Wide { mantissa: 1.0, exponent: -100_000.0 };

    fn new(number: f64, exponent: f64) -> Wide {
        if !number.is_normal() {
            return Wide { mantissa: number, exponent: 0.0 };
        }
        let shift = ((number.to_bits() >> 52) & 0x7ff) as i64 - 1023;
        let mantissa = f64::from_bits(number.to_bits().wrapping_sub((shift << 52) as u64));
        Wide { mantissa, exponent: exponent + shift as f64 }
    }

    fn exp2(power: f64) -> Wide {
        // Beyond even this range, the exponential of a huge negative number still beats that number.
        let power = power.clamp(-1e305, 1e300);
        Wide::new((power - power.floor()).exp2(), power.floor())
    }

    pub fn to_f64(self) -> f64 {
        let exponent = self.exponent.clamp(-2000.0, 2000.0) as i64;
        self.mantissa * power_of_two((exponent / 2) as f64) * power_of_two((exponent - exponent / 2) as f64)
    }

    pub fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    pub fn is_nan(self) -> bool {
        self.mantissa.is_nan()
    }

    pub fn is_negative(self) -> bool {
        self.mantissa < 0.0
    }

    /// Whether it is 0 but for the step away from the point.
    pub fn vanishes(self) -> bool {
        self.is_zero() || self.exponent < -20_000.0
    }

    pub fn is_at_most(self, other: Wide) -> bool {
        (other - self).mantissa >= 0.0
    }

    pub fn abs(self) -> Wide {
        Wide { mantissa: self.mantissa.abs(), ..self }
    }

    pub fn exp(self) -> Wide {
        match self.to_f64() {
            power if power.abs() < 700.0 => power.exp().into(),
            power => Wide::exp2(power * LOG2_E),
        }
    }

    pub fn ln(self) -> Wide {
        match self.to_f64() {
            number if number.is_normal() => number.ln().into(),
            _ => (self.mantissa.ln() + self.exponent * LN_2).into(),
        }
    }

    pub fn powf(self, power: f64) -> Wide {
        match self.to_f64().powf(power) {
            result if self.is_zero() || self.to_f64().is_normal() && result.is_normal() => result.into(),
            _ => {
                let sign = Wide::from(self.mantissa.signum().powf(power));
                let (of_mantissa, of_exponent) = (self.mantissa.abs().log2(), self.exponent);
                match power.abs() < 1e6 {
                    // Apart, the two keep their digits.
                    true => sign * Wide::exp2(of_mantissa * power) * Wide::exp2(of_exponent * power),
                    false => sign * Wide::exp2((of_mantissa + of_exponent) * power),
                }
            }
        }
    }

    /// For a function that is the identity near 0 and bounded or undefined far from it.
    pub fn through(self, function: fn(f64) -> f64) -> Wide {
        if self.exponent < -100.0 { self } else { function(self.to_f64()).into() }
    }
}

impl Add for Wide {
    type Output = Wide;

    fn add(self, other: Wide) -> Wide {
        let is_greater = other.is_zero() || !self.is_zero() && self.exponent >= other.exponent;
        let (large, small) = if is_greater { (self, other) } else { (other, self) };
        let shift = (small.exponent - large.exponent).clamp(-200.0, 0.0);
        Wide::new(large.mantissa + small.mantissa * power_of_two(shift), large.exponent)
    }
}

impl Sub for Wide {
    type Output = Wide;

    fn sub(self, other: Wide) -> Wide {
        self + -other
    }
}

impl Mul for Wide {
    type Output = Wide;

    /// A slope that is NaN does not count where its operand is constant.
    fn mul(self, other: Wide) -> Wide {
        match self.is_zero() || other.is_zero() {
            true => Wide::ZERO,
            false => Wide::new(self.mantissa * other.mantissa, self.exponent + other.exponent),
        }
    }
}

impl Div for Wide {
    type Output = Wide;

    fn div(self, other: Wide) -> Wide {
        let divisor = if other.is_zero() { f64::NAN } else { other.mantissa };
        Wide::new(self.mantissa / divisor, self.exponent - other.exponent)
    }
}

impl Neg for Wide {
    type Output = Wide;

    fn neg(self) -> Wide {
        Wide { mantissa: -self.mantissa, ..self }
    }
}

#[test]
fn it_comes_back_from_outside_the_range_of_f64() {
    let is_near = |found: Wide, expected: f64| (found.to_f64() / expected - 1.0).abs() < 1e-12;
    let (huge, tiny) = (Wide::from(800.0).exp(), Wide::from(1e-200) * Wide::from(1e-200));
    assert_eq!((huge.to_f64(), tiny.to_f64()), (f64::INFINITY, 0.0));
    assert!(is_near((huge + Wide::ONE).ln(), 800.0) && is_near(huge / (huge + huge), 0.5));
    assert!(is_near(tiny.powf(0.5), 1e-200) && is_near(Wide::from(5e-324), 5e-324));
}
