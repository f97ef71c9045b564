#[tangent::grad(wrt(b))]
pub fn squared_error(b: &[f64], times: &[f64], weights: &[f64]) -> f64 {
    times.iter().zip(weights).map(|(t, weight)| (weight - curve(b, *t)).powi(2)).sum()
}

pub fn curve(b: &[f64], time: f64) -> f64 {
    b[0] / (1.0 + (b[1] - b[2] * time).exp()).powf(1.0 / b[3])
}

tangent::differentiable!();
