//! kind: products with a factor that is exactly 0, so that no factor can be recovered by dividing
//! x: 1.5, 0.0, -2.0, 0.7
//! value: -0.7
//! gradient: 0.0, -5.6, 0.7, -1.0
//! hessian: 0.0, 6.019999999999998, 0.0, 0.0, 6.019999999999998, 0.0, 2.8, -8.0, 0.0, 2.8, 0.0, 1.0, 0.0, -8.0, 1.0, 0.0

use tangent::grad;

#[grad]
pub fn product_with_zero_factor(x: &[f64]) -> f64 {
    let one_zero: f64 = x.iter().product();
    let two_zeros: f64 = x.iter().map(|v| v * (v - 1.5)).product();
    let mut running = 1.0;
    let mut partials = 0.0;
    for v in x.iter().rev() {
        running *= v;
        partials += running;
    }
    one_zero + two_zeros + partials
}
