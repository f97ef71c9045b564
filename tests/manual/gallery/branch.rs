#[tangent::grad(wrt(error))]
fn huber(error: f64, width: f64) -> f64 {
    if error.abs() < width { 0.5 * error * error } else { width * (error.abs() - 0.5 * width) }
}
