//! Arithmetic between two lists, scalar by scalar.

use super::{Walk, sparse};

/// Which scalars of the two operands meet in each output.
pub trait Pairing: 'static {
    fn each(&self, outputs: usize, visit: impl FnMut(usize, [usize; 2]));
}

/// Both operands have a scalar for each output.
pub struct Aligned;
/// The left operand is one float.
pub struct FloatLeft;
/// The right operand is one float.
pub struct FloatRight;

macro_rules! pairing {
    ($($Pairing:ty, |$k:ident| $positions:expr;)*) => {$(
        impl Pairing for $Pairing {
            #[inline(always)]
            fn each(&self, outputs: usize, mut visit: impl FnMut(usize, [usize; 2])) {
                for $k in 0..outputs {
                    visit($k, $positions);
                }
            }
        }
    )*};
}

pairing! {
    Aligned, |k| [k, k];
    FloatLeft, |k| [0, k];
    FloatRight, |k| [k, 0];
}

impl Pairing for Walk<2> {
    #[inline(always)]
    fn each(&self, _: usize, visit: impl FnMut(usize, [usize; 2])) {
        Walk::each(self, visit);
    }
}

macro_rules! arithmetic {
    ($($Name:ident, $Operands:ident, $Entry:ident, |$x:pat_param, $i:pat_param, $j:pat_param| $left:expr, $right:expr;)*) => {$(
        /// An operator between scalars, which `Aligned`, `FloatLeft`, `FloatRight` or a `Walk` pairs.
        pub struct $Name<P>(pub P);

        sparse!([P: Pairing] $Name<P>, $Operands, Skips, $Entry, |this, operand, at, sizes, entry| {
            let $x = at.x;
            match operand {
                0 => this.0.each(sizes.outputs, #[inline(always)] |k, positions @ [$i, $j]| entry(k, positions[0], $left)),
                _ => this.0.each(sizes.outputs, #[inline(always)] |k, positions @ [$i, $j]| entry(k, positions[1], $right)),
            }
        });
    )*};
}

#[allow(unused_variables, reason = "a partial may need only one of the positions")]
mod table {
    use super::{Pairing, sparse};
    use crate::libraries::maps::{AtZero, Fading, Quotient};

    arithmetic! {
        Plus, Skips, Plain, |_, _, _| S::of(1.0), S::of(1.0);
        Minus, Skips, Plain, |_, _, _| S::of(1.0), S::of(-1.0);
        Times, Reads, Fading, |[a, b, ..], i, j| Fading::new(b[j], a[i], a[i] * b[j]), Fading::new(a[i], b[j], a[i] * b[j]);
        // Not `a / (b * b)`, which overflows long before the derivative does.
        Over, Reads, FadingQuotient, |[a, b, ..], i, j|
            Fading::new(Quotient::new(S::of(1.0), b[j], AtZero::Constant), a[i], a[i] / b[j]),
            Fading::new(Quotient::new(-(a[i] / b[j]), b[j], AtZero::Pole), b[j], a[i] / b[j]);
    }
}
pub use table::*;
