//! Hyper-dual numbers at an infinitesimal step from the point, with a bound on what a float program may give instead.

use super::precision::Precision;
use super::run;
use super::wide::Wide;
use std::array::from_fn;

/// Where a [`Jet`] or [`Orders`] has the derivatives along two directions, and the mixed second derivative.
pub const A: usize = 0;
pub const B: usize = 1;
pub const AB: usize = 2;
/// Stands for the entries of a whole Hessian, whose directions are not `B`.
pub const HESSIAN: usize = 3;

pub type Jet = [Wide; 3];

/// A set of `A`, `B`, `AB` and `HESSIAN`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Orders(u8);

impl Orders {
    pub const ALL: Orders = Orders(0b1111);
    pub const SECOND: Orders = Orders(0b1100);

    pub fn of(members: [bool; 4]) -> Orders {
        Orders(members.iter().rev().fold(0, |bits, &is_member| bits << 1 | u8::from(is_member)))
    }

    pub fn has(self, member: usize) -> bool {
        self.0 >> member & 1 == 1
    }

    pub fn and(self, others: Orders) -> Orders {
        Orders(self.0 | others.0)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Dual {
    /// What the float program computes, bit for bit.
    pub value: f64,
    /// The same, with what underflow, overflow and the step add to it.
    pub wide: Wide,
    pub derivatives: Jet,
    /// The sums of the sizes of their terms, to which rounding errors are proportional.
    pub sizes: Jet,
    /// The same, enlarged to cover each choice that the edge rules make against the limit.
    pub leeway: Jet,
    /// The first derivative along the step, twice, and the second.
    pub step: Jet,
    /// The greatest product of slopes that ends here. It is 0 for a constant.
    pub gain: f64,
    pub may_be_nan: Orders,
    /// The oracle has no answer for these.
    pub unknown: Orders,
}

/// An operation's result and partial derivatives. One with a single operand leaves the rest 0.
#[derive(Clone, Copy, Default)]
pub struct Partials {
    pub value: f64,
    pub wide: Wide,
    pub slopes: [Wide; 2],
    /// By the first operand twice, by both, and by the second twice.
    pub curvatures: [Wide; 3],
    /// The operand that is at a pole.
    pub pole: Option<usize>,
}

impl Partials {
    fn chain(&self, x: &Jet, y: &Jet) -> Jet {
        let ([by_x, by_y], [xx, xy, yy]) = (self.slopes, self.curvatures);
        let mut jet = from_fn(|at| by_x * x[at] + by_y * y[at]);
        jet[AB] = jet[AB] + xx * x[A] * x[B] + xy * (x[A] * y[B] + x[B] * y[A]) + yy * y[A] * y[B];
        jet
    }

    fn abs(self) -> Partials {
        Partials { slopes: self.slopes.map(Wide::abs), curvatures: self.curvatures.map(Wide::abs), ..self }
    }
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
        let value = run::current().precision.round(value);
        let unknown = if value.is_nan() { Orders::ALL } else { Orders::default() };
        Dual { value, wide: value.into(), unknown, ..Dual::default() }
    }
}

impl Dual {
    pub fn input(value: f64, a: f64, b: f64, step: f64) -> Dual {
        let (derivatives, step) = ([a, b, 0.0].map(Wide::from), [step, step, 0.0].map(Wide::from));
        let sizes = derivatives.map(Wide::abs);
        Dual { derivatives, sizes, leeway: sizes, step, gain: 1.0, ..value.into() }.stepped()
    }

    pub fn infinity() -> Dual {
        f64::INFINITY.into()
    }

    pub fn varies(&self) -> bool {
        self.gain > 0.0
    }

    /// A zero becomes what the step makes of it.
    pub(super) fn stepped(mut self) -> Dual {
        if self.wide.is_zero() {
            let step = Wide::INFINITESIMAL;
            self.wide = match self.step[A].vanishes() && !self.step[AB].is_zero() {
                true => self.step[AB] * step * step * Wide::from(0.5),
                false => self.step[A] * step,
            };
        }
        self
    }

    /// Lets a derivative be off by `amount`.
    pub(super) fn allow(&mut self, order: usize, amount: Wide) {
        let factor = Wide::from(2.0 / run::current().precision.tolerance());
        self.leeway[order] = self.leeway[order] + amount.abs() * factor;
    }

    pub(super) fn apply(x: &Dual, y: &Dual, partials: Partials) -> Dual {
        let (precision, sizes) = (run::current().precision, partials.abs());
        let mut result = Dual {
            value: partials.value,
            wide: partials.wide,
            derivatives: partials.chain(&x.derivatives, &y.derivatives),
            sizes: sizes.chain(&x.sizes, &y.sizes),
            leeway: sizes.chain(&x.leeway, &y.leeway),
            step: partials.chain(&x.step, &y.step),
            gain: f64::from(x.varies() || y.varies()),
            may_be_nan: x.may_be_nan.and(y.may_be_nan),
            unknown: x.unknown.and(y.unknown),
        };
        match partials.pole {
            Some(at) => result.pass_pole([x, y][at]),
            None if [x.value, y.value, result.value].iter().all(|value| value.is_finite()) => {
                result.limit_gain([x.gain, y.gain], &sizes, precision);
            }
            None => {}
        }
        if x.is_lost(precision) || y.is_lost(precision) {
            // The float program computes its slopes from the lost value.
            for order in [A, B, AB] {
                if !result.may_be_nan.has(order) {
                    result.allow(order, result.sizes[order]);
                }
            }
        }
        result.settle(precision, partials.pole.is_some());
        result.stepped()
    }

    /// Whether the float is infinite by overflow, or 0 by an underflow on the way to a number that it could hold.
    fn is_lost(&self, precision: Precision) -> bool {
        self.value.is_infinite() && !(Wide::ONE / self.wide).vanishes()
            || self.value == 0.0 && self.wide.to_f64().abs() >= precision.smallest_normal()
    }

    /// An input that moves the operand may get NaN. One with a partial derivative of 0 on the way gets 0.
    fn pass_pole(&mut self, operand: &Dual) {
        let run = run::current();
        let moves = |order: usize| match run.met_underflowed_product {
            true => !operand.sizes[order].vanishes(),
            false => run.precision.round(operand.sizes[order].to_f64()) != 0.0,
        };
        let orders = Orders::of([moves(A), moves(B), operand.varies(), operand.varies()]);
        self.may_be_nan = self.may_be_nan.and(orders);
        for order in [A, B, AB].into_iter().filter(|&order| !orders.has(order)) {
            self.allow(order, self.sizes[order]);
        }
        run::change(|run| (run.met_edge, run.met_infinity) = (true, true));
    }

    /// No float program can multiply slopes whose product is out of range.
    fn limit_gain(&mut self, gains: [f64; 2], sizes: &Partials, precision: Precision) {
        let through = |at: usize| (sizes.slopes[at] * gains[at].into()).to_f64();
        self.gain = self.gain.max(through(0)).max(through(1));
        let curvature = sizes.curvatures.iter().fold(0.0, |most, it| it.to_f64().max(most));
        let [first, second] = precision.greatest_gains();
        if self.gain > first {
            self.unknown = Orders::ALL;
        } else if self.gain > second || self.varies() && curvature > second {
            self.unknown = self.unknown.and(Orders::SECOND);
        }
    }

    /// Compares the two values. Where the float has lost its own to the range, no derivative is passed on.
    fn settle(&mut self, precision: Precision, is_pole: bool) {
        if self.value.is_nan() || self.wide.is_nan() {
            self.unknown = Orders::ALL;
            return;
        }
        let (float, smallest) = (Wide::from(self.value), precision.smallest_normal());
        let is_tiny = self.value.abs() < smallest;
        let is_kept = match is_tiny {
            true => self.wide.to_f64().abs() < smallest,
            false => (self.wide - float).abs().is_at_most(float.abs() * precision.tolerance().into()),
        };
        if !is_kept || is_tiny && !self.wide.vanishes() {
            run::change(|run| (run.met_edge, run.met_infinity) = (true, true));
        }
        if !is_kept {
            // The infinity of a pole is no overflow: it is right or NaN.
            let is_of_pole = self.value.is_infinite() && (is_pole || (Wide::ONE / self.wide).vanishes());
            for order in [A, B, AB] {
                if !(is_of_pole && self.may_be_nan.has(order)) {
                    self.allow(order, self.sizes[order]);
                }
            }
        }
        if self.value.is_finite() && !is_tiny {
            self.wide = float;
        }
    }

    pub fn constant(self) -> Dual {
        self.value.into()
    }

    /// For `T::from(0.5).unwrap()`.
    pub fn unwrap(self) -> Dual {
        self
    }

    pub fn to_usize(self) -> usize {
        self.value as usize
    }
}
