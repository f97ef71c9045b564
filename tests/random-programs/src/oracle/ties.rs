//! Comparisons and kinks. Inside a [`Promise`] the step decides a tie. Elsewhere a test goes as the floats do, since
//! the derivative is that of the side taken, and a kink may have any slope between those of its sides.

use super::dual::{A, AB, B, Dual, Orders};
use super::run::{self, Promise};
use std::cmp::Ordering;

impl Dual {
    /// The difference of two numbers that are equal and finite, if an input moves either.
    fn tie(self, other: Dual) -> Option<Dual> {
        let is_tie = self.value == other.value && self.value.is_finite() && (self.varies() || other.varies());
        is_tie.then(|| {
            run::change(|run| run.met_edge = true);
            self - other
        })
    }

    pub(super) fn greater(self, other: Dual) -> Dual {
        let Some(gap) = self.tie(other) else {
            let is_other = other.value > self.value || self.value.is_nan();
            let mut chosen = if is_other { other } else { self };
            if self.value == other.value {
                chosen.join(&self, &other);
            }
            return chosen;
        };
        let mut chosen = if gap.wide.is_negative() { other } else { self };
        chosen.join(&self, &other);
        // No direction chooses a side where the gap has a curvature and no slope.
        let (is_curved, tolerance) = (!gap.sizes[AB].is_zero(), run::current().precision.tolerance());
        let slope = gap.derivatives[B].abs().to_f64();
        let is_level =
            slope <= gap.leeway[B].to_f64() * tolerance || run::current().precision.round(slope) == 0.0;
        chosen.may_be_nan = chosen.may_be_nan.and(Orders::of([false, false, is_curved && is_level, true]));
        if run::current().promise.is_none() {
            [A, B, AB].into_iter().for_each(|order| chosen.allow(order, gap.derivatives[order]));
        }
        chosen
    }

    /// Both operands of a tie may count, with their errors.
    fn join(&mut self, x: &Dual, y: &Dual) {
        self.sizes = [A, B, AB].map(|order| x.sizes[order] + y.sizes[order]);
        self.leeway = [A, B, AB].map(|order| x.leeway[order] + y.leeway[order]);
        self.gain = x.gain.max(y.gain);
        (self.may_be_nan, self.unknown) = (x.may_be_nan.and(y.may_be_nan), x.unknown.and(y.unknown));
    }

    pub fn signum(self) -> Dual {
        match self.partial_cmp(&Dual::default()) {
            Some(Ordering::Less) => Dual::from(-1.0),
            Some(Ordering::Greater) => Dual::from(1.0),
            _ => self.value.signum().into(),
        }
    }

    pub fn copysign(self, sign: Dual) -> Dual {
        self.abs() * if sign.value.is_nan() { sign } else { sign.signum() }
    }

    pub fn total_cmp(&self, other: &Dual) -> Ordering {
        self.value.total_cmp(&other.value)
    }
}

impl PartialOrd for Dual {
    fn partial_cmp(&self, other: &Dual) -> Option<Ordering> {
        let (Some(gap), Some(promise)) = (self.tie(*other), run::current().promise) else {
            return self.value.partial_cmp(&other.value);
        };
        if promise == Promise::RightOrNan {
            let orders = Orders::of([!gap.sizes[A].is_zero(), !gap.sizes[B].is_zero(), true, true]);
            run::change(|run| run.may_be_nan = run.may_be_nan.and(orders));
        }
        Some(match gap.wide {
            gap if gap.is_zero() || !run::current().steps => Ordering::Equal,
            gap if gap.is_negative() => Ordering::Less,
            _ => Ordering::Greater,
        })
    }
}

impl PartialEq for Dual {
    fn eq(&self, other: &Dual) -> bool {
        // A gap that stays 0 beside the point still has the rounding errors and poles of the other side.
        let run = run::current();
        let takes_other_side = run.steps && run.promise == Some(Promise::Right) && self.value.is_finite();
        self.partial_cmp(other) == Some(Ordering::Equal) && !takes_other_side
    }
}
