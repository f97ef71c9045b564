//! Logistic regression on 50 features, written with chunks and zip.

pub use super::logistic::{Data, by_hand, setup};
use tangent::grad;

/// `x` holds one weight for each feature, then the bias.
#[grad(wrt(x), order = 2)]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    let (weights, bias) = (&x[..data.features], x[data.features]);
    let loss: f64 = data
        .rows
        .chunks(data.features)
        .zip(&data.labels)
        .map(|(row, label)| {
            let score: f64 = weights.iter().zip(row).map(|(w, v)| w * v).sum();
            (-label * (score + bias)).exp().ln_1p()
        })
        .sum();
    let penalty: f64 = weights.iter().map(|w| w * w).sum();
    loss / data.labels.len() as f64 + 0.5 * data.ridge * penalty
}
