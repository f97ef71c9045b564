//! The derivatives of elementary functions, real and complex alike.

use super::sparse;
use crate::libraries::Number;
use core::f64::consts::{LN_2, LN_10};

#[derive(Clone, Copy)]
pub enum Elementary {
    Acos,
    Acosh,
    Asin,
    Asinh,
    Atan,
    Atanh,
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
    /// At `x`, where the function gave `y`. Inverse functions use `y`, which is on the library's side of a cut.
    #[inline(always)]
    pub fn derivative<N: Number>(self, x: N, y: N) -> N {
        let one = N::of(1.0);
        match self {
            Self::Acos => -one / y.sin(),
            Self::Acosh => one / y.sinh(),
            Self::Asin => one / y.cos(),
            Self::Asinh => one / y.cosh(),
            Self::Atan => one / (one + x * x),
            Self::Atanh => one / ((one - x) * (one + x)),
            Self::Cbrt => one / (N::of(3.0) * y * y),
            Self::Cos => -x.sin(),
            Self::Cosh => x.sinh(),
            Self::Exp => y,
            Self::Exp2 => y * N::of(LN_2),
            Self::Ln => one / x,
            Self::Log10 => N::of(1.0 / LN_10) / x,
            Self::Log2 => N::of(1.0 / LN_2) / x,
            Self::Power(0) => N::of(0.0),
            Self::Power(n) => N::of(n as f64) * x.power(n - 1),
            Self::Sin => x.cos(),
            Self::Sinh => x.cosh(),
            Self::Sqrt => N::of(0.5) / y,
            // Not `1 ± y * y`, which cancels to 0 far from the origin.
            Self::Tan => x.cos().power(-2),
            Self::Tanh => x.cosh().power(-2),
        }
    }
}

/// The function applied to each scalar.
pub struct Each(pub Elementary);

sparse!([] Each, Reads, Reads, |this, _, at, sizes, entry| {
    (0..sizes.inputs).for_each(|i| entry(i, i, this.0.derivative(at.x[0][i], at.y[i])));
});

/// The absolute value of each scalar, with derivative 0 at 0.
pub struct Magnitudes;

sparse!([] Magnitudes, Reads, Skips, |_, _, at, _, entry| {
    for (i, x) in at.x[0].iter().enumerate().filter(|(_, x)| x.primal() != 0.0) {
        entry(i, i, S::of(x.primal().signum()));
    }
});
