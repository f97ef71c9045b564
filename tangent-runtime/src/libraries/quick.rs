//! Plain arithmetic for a formula that is inlined whole. Which slopes are absent is then known to LLVM, which drops their terms.

use super::kernel::{Kernel, Layout};
use super::number::{Number, Real, Sweep};
use super::tally::Tallied;
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub};

/// It has no edge rules. Where a zero meets an infinity the result is not finite, and the caller starts over.
#[derive(Clone, Copy)]
pub struct Quick<S> {
    pub value: S,
    /// False for the slope of what does not depend on the direction.
    is_present: bool,
}

impl<S: Real> Quick<S> {
    #[inline(always)]
    pub fn new(value: S) -> Self {
        Quick { value, is_present: true }
    }
}

impl<S: Real> Add for Quick<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        match (self.is_present, other.is_present) {
            (true, true) => Quick::new(self.value + other.value),
            (true, false) => self,
            (false, _) => other,
        }
    }
}

impl<S: Real> AddAssign for Quick<S> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<S: Real> Neg for Quick<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Quick { value: -self.value, ..self }
    }
}

macro_rules! operators {
    ($($Op:ident $op:ident)*) => {$(
        impl<S: Real> $Op for Quick<S> {
            type Output = Self;

            #[inline(always)]
            fn $op(self, other: Self) -> Self {
                Quick::new(self.value.$op(other.value))
            }
        }
    )*};
}
operators!(Sub sub Mul mul Div div);

macro_rules! of_values {
    ($($name:ident($($other:ident)?))*) => {$(
        #[inline(always)]
        fn $name(self $(, $other: Self)?) -> Self {
            Quick::new(self.value.$name($($other.value)?))
        }
    )*};
}

impl<S: Real> Number for Quick<S> {
    #[inline(always)]
    fn of(value: f64) -> Self {
        Quick::new(S::of(value))
    }

    #[inline(always)]
    fn primal(self) -> f64 {
        self.value.primal()
    }

    of_values!(exp() sin() cos() sinh() cosh());
}

impl<S: Real> Real for Quick<S> {
    const DEPTH: usize = S::DEPTH;

    fn precision() -> f64 {
        S::precision()
    }

    fn smallest_normal() -> f64 {
        S::smallest_normal()
    }

    #[inline(always)]
    fn unreached() -> Self {
        Quick { value: S::unreached(), is_present: false }
    }

    fn without_known_slope(value: f64) -> Self {
        Quick::new(S::without_known_slope(value))
    }

    fn term(self, n: usize) -> f64 {
        self.value.term(n)
    }

    fn part(self, directions: usize) -> f64 {
        self.value.part(directions)
    }

    fn from_parts(part: &dyn Fn(usize) -> f64) -> Self {
        Quick::new(S::from_parts(part))
    }

    #[inline(always)]
    fn all(self, test: impl Fn(f64) -> bool + Copy) -> bool {
        self.value.all(test)
    }

    of_values!(sqrt() ln() powf(exponent) hypot(other) atan2(other));

    #[inline(always)]
    fn through(self, first: usize, derivative: &impl Fn(usize) -> f64) -> Self {
        Quick::new(self.value.through(first, derivative))
    }

    #[inline(always)]
    fn times(self, slope: Self, _: Sweep) -> Self {
        if self.is_present { self * slope } else { self }
    }

    #[inline(always)]
    fn over(self, divisor: Self, _: Sweep) -> Self {
        if self.is_present { self / divisor } else { self }
    }

    fn nan_if_reached(self) -> Self {
        self.times(Self::of(f64::NAN), Sweep::Reverse)
    }

    fn through_kink(self) -> Self {
        self.nan_if_reached()
    }

    fn multiply_on<K: Kernel>(
        _: f64,
        _: (&[Self], Layout),
        _: (&[Self], Layout),
        _: (&mut [Self], Layout),
    ) -> bool {
        false
    }

    #[inline(always)]
    fn is_reached(self) -> bool {
        self.is_present
    }
}

impl<S: Real> Tallied for Quick<S> {
    type Tally = Option<Self>;
    const EMPTY: Option<Self> = None;

    #[inline(always)]
    fn add_to(self, tally: &mut Option<Self>) {
        *tally = Some(Self::total(*tally) + self);
    }

    #[inline(always)]
    fn total(tally: Option<Self>) -> Self {
        tally.unwrap_or(Self::unreached())
    }
}

/// A plain sum of seeds times slopes, with the sign that says whether a zero was reached.
#[inline(always)]
pub fn signed<S: Real>(sum: S, is_reached: bool) -> S {
    if is_reached { sum + S::of(0.0) } else { S::unreached() }
}

/// Adds the first terms to `target`, unless one of them is not finite. Tells whether it did.
#[inline(always)]
pub fn add_if_finite<S: Real, const N: usize>(target: &mut [S], terms: [S; N]) -> bool {
    let terms = &terms[..target.len()];
    let is_finite = terms.iter().fold(true, |all, term| all & term.is_bounded());
    if is_finite {
        super::number::add(target, terms);
    }
    is_finite
}
