//! What the oracle says of one program at one input.

use super::Program;
use super::inputs::{Input, flat};
use super::modes::Quantity;
use crate::oracle::dual::{A, AB, B, Dual, HESSIAN, Orders};
use crate::oracle::effects;
use crate::oracle::precision::Precision;
use crate::oracle::run::{self, Run};
use crate::oracle::wide::Wide;
use crate::tally::Point;

pub struct Expected {
    precision: Precision,
    value: f64,
    pub effects: Vec<u32>,
    at_point: Run,
    /// For each scalar of the input, the results on each side that has one. That scalar and the input's direction are
    /// their two directions.
    sides: Vec<Vec<Dual>>,
}

/// What one derivative must be.
struct Demand {
    /// Nothing, if the two sides differ.
    limit: Option<Wide>,
    /// How far it may be from the limit, and from what another mode gives.
    leeway: Wide,
    rounding: Wide,
    may_be_nan: bool,
}

impl Expected {
    pub fn at(input: &Input, precision: Precision, oracle: Program<Dual>) -> Expected {
        let (point, direction) = (flat(&input.at), flat(&input.along));
        let run = |along: usize, side: f64| {
            // No simple combination of these is 0, so the step leaves every tie.
            let step = |at: usize| side * (1.0 + (at * at) as f64).sin();
            let seed = |at: usize| Dual::input(point[at], f64::from(at == along), direction[at], step(at));
            run::observe(precision, side != 0.0, || {
                let (seeded, c) = ((0..point.len()).map(seed).collect::<Vec<_>>(), input.c.map(Dual::from));
                effects::observe(|| oracle(&seeded[..4], seeded[4], &seeded[5..], &c, input.k))
            })
        };
        let ((Dual { value, .. }, effects), at_point) = run(0, 0.0);
        let limit = |along: usize, side: f64| {
            let ((mut result, effects_beside), run) = run(along, side);
            // A template's formula is plain arithmetic, in which 0 times an infinity or a NaN is NaN.
            let is_finite = !run.met_infinity && run.may_be_nan == Orders::default();
            let excused = if run.met_template && !is_finite { Orders::ALL } else { run.may_be_nan };
            result.may_be_nan = result.may_be_nan.and(excused);
            let is_continuous = (result.value - value).abs() <= precision.tolerance() * value.abs();
            (is_continuous && value.is_finite() && effects_beside == effects).then_some(result)
        };
        let sides: &[f64] = if at_point.met_edge { &[1.0, -1.0] } else { &[1.0] };
        let both =
            |along| sides.iter().map(|&side| limit(along, side)).collect::<Option<_>>().unwrap_or_default();
        let sides = (0..point.len()).map(both).collect();
        Expected { precision, value, effects, at_point, sides }
    }

    /// A side without an answer is outside the function's domain, or out of range.
    fn demand(&self, sides: &[Dual], order: usize) -> Option<Demand> {
        let known: Vec<&Dual> = sides.iter().filter(|side| !side.unknown.has(order)).collect();
        let (part, first) = (order.min(AB), known.first()?);
        let error = |size: fn(&Dual) -> [Wide; 3]| {
            let sum = known.iter().fold(Wide::ZERO, |sum, side| sum + size(side)[part]);
            sum * self.precision.tolerance().into() + self.precision.negligible().into()
        };
        let (limit, leeway) = (first.derivatives[part], error(|side| side.leeway));
        let agree = known.iter().all(|side| (side.derivatives[part] - limit).abs().is_at_most(leeway));
        let may_be_nan = sides.iter().any(|side| side.may_be_nan.has(order))
            || self.precision.round((limit.abs() * 4.0.into()).to_f64()).is_infinite();
        let demand =
            Demand { limit: agree.then_some(limit), leeway, rounding: error(|side| side.sizes), may_be_nan };
        (!leeway.is_nan()).then_some(demand)
    }

    fn demands(&self, quantity: Quantity) -> Vec<Option<Demand>> {
        let (order, count) = match quantity {
            Quantity::Gradient => (A, self.sides.len()),
            Quantity::Slope => (B, 1),
            Quantity::Curvature => (AB, self.sides.len()),
            Quantity::Hessian => (HESSIAN, self.sides.len()),
        };
        self.sides[..count].iter().map(|sides| self.demand(sides, order)).collect()
    }

    /// The weakest of the demands on the gradient.
    pub fn point(&self) -> Point {
        let kind = |demand: Option<Demand>| match demand {
            None => Point::LeftOut,
            Some(it) if it.may_be_nan => Point::RightOrNan,
            Some(it) if it.limit.is_none() || !it.leeway.is_at_most(it.rounding * 2.0.into()) => Point::Kink,
            Some(_) if self.at_point.met_edge => Point::SmoothAtEdge,
            Some(_) => Point::NoEdge,
        };
        self.demands(Quantity::Gradient).into_iter().map(kind).max().unwrap_or(Point::LeftOut)
    }

    pub fn check_run(&self, value: Option<f64>, effects: Vec<u32>) -> Result<(), String> {
        let reordered = self.at_point.reordered;
        let is_right = |value: f64| match reordered {
            0.0 => value == self.value || value.is_nan() && self.value.is_nan(),
            _ if !self.value.is_finite() || !self.precision.round(reordered).is_finite() => true,
            _ => (value - self.value).abs() <= self.precision.tolerance() * (reordered + self.value.abs()),
        };
        if !value.is_none_or(is_right) {
            Err(format!("the value is {value:?}, not {:?}", self.value))
        } else if effects != self.effects {
            Err(format!("the effects are {effects:?}, not {:?}", self.effects))
        } else {
            Ok(())
        }
    }

    /// `first` is what the first mode gave for the same quantity. It is all there is to go by at a true kink.
    pub fn check_derivatives(&self, quantity: Quantity, found: &[f64], first: &[f64]) -> Result<(), String> {
        let demands = self.demands(quantity);
        if found.len() != demands.len() {
            return Err(format!("there are {} derivatives, not {}", found.len(), demands.len()));
        }
        for (at, demand) in demands.iter().enumerate() {
            let (Some(demand), entry) = (demand, found[at]) else { continue };
            let is_within = |of: Wide, error: Wide| (Wide::from(entry) - of).abs().is_at_most(error);
            let fault = match demand.limit {
                _ if !entry.is_finite() && demand.may_be_nan => continue,
                _ if !entry.is_finite() => "it must be finite".to_owned(),
                Some(limit) if !is_within(limit, demand.leeway) => {
                    format!("its limit is {:?}", limit.to_f64())
                }
                _ if first[at].is_finite() && !is_within(first[at].into(), demand.rounding) => {
                    format!("another mode gives {:?}", first[at])
                }
                _ => continue,
            };
            return Err(format!("derivative {at} is {entry:?}, but {fault}"));
        }
        Ok(())
    }
}
