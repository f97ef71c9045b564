#[tangent::grad(wrt(w))]
fn loss(w: &[f64], xs: &[f64], ys: &[f64]) -> f64 {
    xs.iter().zip(ys).map(|(x, y)| (w[0] * x + w[1] - y).powi(2)).sum()
}
