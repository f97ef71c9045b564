//! The function that is timed, and its input.

use crate::data::Dataset;
use crate::dist::StudentT;
use crate::model::{Failures, LogDensity};

pub fn setup() -> (Vec<f64>, Failures) {
    let model =
        Failures { data: Dataset::simulate(6, 30), slope_prior: Box::new(StudentT { dof: 4.0, scale: 1.0 }) };
    let mut theta = vec![0.9, 0.3, -0.1, 0.05, -0.6, 1.2, 0.4, -0.4];
    theta.extend((8..model.dim()).map(|i| 0.3 * (i as f64).sin()));
    (theta, model)
}

#[tangent::grad(wrt(x))]
pub fn objective(x: &[f64], model: &Failures) -> f64 {
    model.ln_density(x).unwrap()
}
