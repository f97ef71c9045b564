//! The kinds of entries in the matrix of a derivative.

use crate::libraries::{Real, Sweep};

pub trait Partial<S>: Copy {
    const HAS_POLES: bool = false;
    const HAS_KINKS: bool = false;

    /// Multiplies a direction or a seed by the entry.
    fn apply(self, d: S, sweep: Sweep) -> S;
    /// The same for a direction at first order, or else a number that is not finite.
    fn apply_plainly(self, d: S) -> S;
}

/// An entry that is just a number.
pub type Plain<S> = S;

impl<S: Real> Partial<S> for S {
    #[inline(always)]
    fn apply(self, d: S, sweep: Sweep) -> S {
        d.times(self, sweep)
    }

    #[inline(always)]
    fn apply_plainly(self, d: S) -> S {
        d * self
    }
}

/// `factor / divisor`, which may overflow by itself though its product with a derivative does not.
#[derive(Clone, Copy)]
pub struct Quotient<S> {
    factor: S,
    divisor: S,
    at_zero: AtZero,
}

/// What it means if the divisor is 0.
#[derive(Clone, Copy, PartialEq)]
pub enum AtZero {
    /// The divisor does not depend on this operand.
    Constant,
    /// The slope is infinite, as for `sqrt`.
    Steep,
    /// The value is infinite too, as for `ln`.
    Pole,
}

impl<S: Real> Quotient<S> {
    /// `factor / divisor`.
    #[inline(always)]
    pub fn new(factor: S, divisor: S, at_zero: AtZero) -> Self {
        Quotient { factor, divisor, at_zero }
    }

    /// With the divisor 1.
    #[inline(always)]
    pub fn whole(factor: S) -> Self {
        Quotient::new(factor, S::of(1.0), AtZero::Constant)
    }

    /// At a point that has no derivative. The directions may move the operand off it.
    pub fn singular(is_moved: bool) -> Self {
        let divisor = if is_moved { S::without_known_slope(0.0) } else { S::of(0.0) };
        Quotient::new(S::of(f64::NAN), divisor, AtZero::Pole)
    }
}

/// Whether a tangent is no larger than that of a product which underflowed.
fn is_from_underflow<S: Real>(tangent: f64) -> bool {
    tangent.abs() < 4.0 * S::of(S::smallest_normal()).sqrt().primal() * S::of(S::precision()).sqrt().primal()
}

impl<S: Real> Partial<S> for Quotient<S> {
    const HAS_POLES: bool = true;

    #[inline(always)]
    fn apply(self, d: S, sweep: Sweep) -> S {
        let regular = d.over(self.divisor, sweep).times(self.factor, sweep);
        if self.at_zero == AtZero::Constant || self.divisor.primal() != 0.0 {
            return regular;
        }
        core::hint::cold_path();
        // Only a first derivative may be infinite here. A later product would turn any other into a wrong number.
        match sweep {
            Sweep::Forward if d.all(is_from_underflow::<S>) => S::of(0.0),
            Sweep::Forward if S::DEPTH > 0 || self.at_zero == AtZero::Pole => d.times(S::of(f64::NAN), sweep),
            Sweep::Reverse if S::DEPTH > 0 || d.vanishes() => {
                d.nan_if_reached().times(S::of(1.0) + self.divisor, sweep)
            }
            _ => regular,
        }
    }

    #[inline(always)]
    fn apply_plainly(self, d: S) -> S {
        d / self.divisor * self.factor
    }
}

/// An entry of a result that can underflow to 0 where the entry does not. It then stops an infinite slope, as a zero
/// entry would.
#[derive(Clone, Copy)]
pub struct Fading<P> {
    partial: P,
    has_underflowed: bool,
}

pub type FadingQuotient<S> = Fading<Quotient<S>>;

impl<P> Fading<P> {
    #[inline(always)]
    pub fn new<S: Real>(partial: P, operand: S, result: S) -> Self {
        Fading { partial, has_underflowed: (result.primal() == 0.0) & (operand.primal() != 0.0) }
    }
}

impl<S: Real, P: Partial<S>> Partial<S> for Fading<P> {
    const HAS_POLES: bool = P::HAS_POLES;

    #[inline(always)]
    fn apply(self, d: S, sweep: Sweep) -> S {
        let term = self.partial.apply(d, sweep);
        if sweep == Sweep::Forward || d.is_bounded() {
            return term;
        }
        core::hint::cold_path();
        if self.has_underflowed { S::of(0.0) } else { term }
    }

    #[inline(always)]
    fn apply_plainly(self, d: S) -> S {
        self.partial.apply_plainly(d)
    }
}

/// An entry of a function that has kinks. On one, higher orders take the side that the directions point to.
#[derive(Clone, Copy)]
pub enum Sided<S> {
    Known(S),
    /// No direction leaves the kink, so the slope is 0. But if the operand has curvature, the result's is NaN.
    Undecided,
}

impl<S: Real> Sided<S> {
    /// On a kink that no direction leaves by itself. Two together may, unless the distance from it `vanishes`.
    #[inline(always)]
    pub fn resting(vanishes: bool) -> Self {
        if vanishes || S::DEPTH < 2 { Sided::Undecided } else { Sided::Known(S::of(f64::NAN)) }
    }

    /// The slope of `abs`.
    #[inline(always)]
    pub fn sign(x: S) -> Self {
        let leading = (0..=S::DEPTH).map(|n| x.term(n)).find(|&term| term != 0.0);
        leading.map_or(Sided::resting(x.vanishes()), |term| Sided::Known(S::of(term.signum())))
    }

    #[inline(always)]
    pub fn scaled(self, factor: S) -> Self {
        if let Sided::Known(partial) = self { Sided::Known(partial * factor) } else { self }
    }
}

impl<S: Real> Partial<S> for Sided<S> {
    const HAS_KINKS: bool = true;

    #[inline(always)]
    fn apply(self, d: S, sweep: Sweep) -> S {
        match (self, sweep) {
            (Sided::Known(partial), _) => d.times(partial, sweep),
            (Sided::Undecided, Sweep::Forward) => d.times(S::of(0.0), sweep),
            (Sided::Undecided, Sweep::Reverse) => d.through_kink(),
        }
    }

    #[inline(always)]
    fn apply_plainly(self, d: S) -> S {
        d * if let Sided::Known(partial) = self { partial } else { S::of(0.0) }
    }
}
