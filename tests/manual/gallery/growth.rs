#[tangent::grad(wrt(b))]
fn squared_error(b: &[f64], times: &[f64], weights: &[f64]) -> f64 {
    let mut total = 0.0;
    for (time, weight) in times.iter().zip(weights) {
        let growth = 1.0 + (b[1] - b[2] * time).exp();
        let residual = weight - b[0] / growth.powf(1.0 / b[3]);
        total += residual * residual;
    }
    total
}
