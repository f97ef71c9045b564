//! How far a model is from what was measured.

use crate::cooling::Cup;

pub fn misfit(cup: &Cup, start: f64, measured: &[f64]) -> f64 {
    let predicted = cup.temperatures(start, measured.len());
    predicted.iter().zip(measured).map(|(p, m)| (p - m).powi(2)).sum()
}

tangent::differentiable!();
