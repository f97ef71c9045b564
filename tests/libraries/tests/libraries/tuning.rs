//! Tuning shows which fields are floats. What stands beside them may still be of another type, or not yet inferred.

use crate::point;
use crate::support::entry_points;
use ndarray::{Array1, Array2};
use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Plate {
    transfer: f64,
    heat: f64,
}

#[grad(tune = true, order = 2)]
impl Plate {
    fn added_to_elements(&self, dt: f64) -> Array1<f64> {
        let mut exposure = Array1::zeros(3);
        for i in 0..3 {
            exposure[i] += dt * self.transfer;
        }
        exposure
    }

    fn read_from_elements(&mut self, dt: f64) -> Array2<f64> {
        let mut weights = Array2::ones((2, 2));
        self.heat += weights[[0, 1]];
        self.heat = self.heat * weights[[1, 0]] - weights[[1, 1]] * dt;
        let corner = weights[[0, 0]];
        self.heat *= corner;
        self.heat = self.transfer.max(weights[[0, 0]]) * self.heat + dt;
        weights[[0, 0]] = self.heat * dt;
        weights
    }
}

#[grad(order = 2)]
fn element_types_inferred_late(x: &[f64]) -> f64 {
    let mut plate = Plate { transfer: x[0], heat: x[1] };
    plate.added_to_elements(x[2]).sum() * plate.read_from_elements(x[3]).sum()
}

#[grad(tune = false)]
fn shifted(shift: f64) -> Array1<f64> {
    let mut all = Array1::zeros(2);
    all[1] += 2.0 * shift;
    all
}

#[test]
fn an_element_type_that_only_the_result_shows() {
    entry_points!(element_types_inferred_late).check_against_differences(&point(4));
    assert_eq!(shifted::jvp(1.0, 1.0).1, ndarray::array![0.0, 2.0]);
}

#[derive(Clone, Copy, Differentiable)]
struct Interval<T> {
    low: T,
    high: T,
}

#[grad]
impl std::ops::SubAssign<f64> for Interval<f64> {
    fn sub_assign(&mut self, shift: f64) {
        self.low -= shift;
        self.high -= 2.0 * shift;
    }
}

#[derive(Differentiable)]
struct Gauge {
    drift: f64,
    range: Interval<f64>,
}

#[grad(tune = true)]
impl Gauge {
    fn width_after_drift(&mut self) -> f64 {
        self.range -= self.drift;
        self.range.high * self.range.low
    }
}

#[grad]
fn drifted(x: &[f64]) -> f64 {
    Gauge { drift: x[0], range: Interval { low: x[1], high: x[2] } }.width_after_drift()
}

#[test]
fn a_target_that_takes_a_float_but_is_none() {
    entry_points!(drifted).check_against_differences(&point(3));
}
