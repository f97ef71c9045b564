#[tangent::grad(wrt(rate))]
fn forecast_error(rate: f64, sales: &[f64]) -> f64 {
    let mut level = sales[0];
    let mut total = 0.0;
    for sale in sales {
        total += (sale - level).powi(2);
        level += rate * (sale - level);
    }
    total
}
