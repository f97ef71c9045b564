//! The derivatives of elementary functions, real and complex alike.

use super::{AtZero, Fading, Quotient, Sided, sparse};
use crate::libraries::Number;
use core::f64::consts::{LN_2, LN_10};

/// A function of one number, named as its method of `f64` is. `Power` is `powi`.
#[derive(Clone, Copy)]
pub enum Elementary {
    Cbrt,
    Cos,
    Cosh,
    Exp,
    Exp2,
    Ln,
    Log10,
    Log2,
    Power(i64),
    Sin,
    Sinh,
    Sqrt,
    Tan,
    Tanh,
}

impl Elementary {
    /// A factor and a divisor at `x`, where the function gave `y`. Roots use `y`, which is on the library's side of
    /// the cut.
    #[inline(always)]
    pub fn derivative<N: Number>(self, x: N, y: N) -> (N, Option<N>) {
        let one = N::of(1.0);
        match self {
            Self::Cbrt => (one, Some(N::of(3.0) * y * y)),
            Self::Cos => (-x.sin(), None),
            Self::Cosh => (x.sinh(), None),
            Self::Exp => (y, None),
            Self::Exp2 => (y * N::of(LN_2), None),
            Self::Ln => (one, Some(x)),
            Self::Log10 => (N::of(1.0 / LN_10), Some(x)),
            Self::Log2 => (N::of(1.0 / LN_2), Some(x)),
            Self::Power(0) => (N::of(0.0), None),
            Self::Power(n @ 1..) => (N::of(n as f64) * x.power(n - 1), None),
            Self::Power(n) => (N::of(n as f64) * x.power(n), Some(x)),
            Self::Sin => (x.cos(), None),
            Self::Sinh => (x.cosh(), None),
            Self::Sqrt => (N::of(0.5), Some(y)),
            Self::Tan => (one + y * y, None),
            // Far from the origin `1 - y * y` cancels and `cosh` overflows. Near it the slope of the other form cancels.
            Self::Tanh if x.primal().abs() < 1.0 => (x.cosh().power(-2), None),
            Self::Tanh => {
                let decay = (if x.primal() < 0.0 { x + x } else { -(x + x) }).exp();
                (N::of(4.0) * decay / (one + decay).power(2), None)
            }
        }
    }
}

/// The function applied to each scalar.
pub struct Each(pub Elementary);

sparse!([] Each, Reads, Reads, FadingQuotient, |this, _, at, sizes, entry| {
    let at_zero = if matches!(this.0, Elementary::Sqrt | Elementary::Cbrt) { AtZero::Steep } else { AtZero::Pole };
    for i in 0..sizes.inputs {
        let (factor, divisor) = this.0.derivative(at.x[0][i], at.y[i]);
        let partial = divisor.map_or(Quotient::whole(factor), |divisor| Quotient::new(factor, divisor, at_zero));
        let is_power = matches!(this.0, Elementary::Power(_));
        entry(i, i, Fading::new(partial, if is_power { at.x[0][i] } else { S::of(0.0) }, at.y[i]));
    }
});

/// The absolute value of each scalar.
pub struct Magnitudes;

sparse!([] Magnitudes, Reads, Skips, Sided, |_, _, at, _, entry| {
    at.x[0].iter().enumerate().for_each(|(i, &x)| entry(i, i, Sided::sign(x)));
});
