//! kind: `powi` and `powf` at base 0, with exponents 0, 1, 2 and one that varies
//! x: 0.0, 1.25, -2.0
//! value: -0.75
//! gradient: 1.25, 1.0, 1.0
//! hessian: -0.5, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0
//! smooth: no

use tangent::grad;

#[grad]
pub fn powers_at_zero(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for k in 0..4 {
        total += (x[2] + k as f64 * 0.25) * x[0].powi(k);
    }
    total += x[1] * x[0].powf(2.0) + 3.0 * x[0].powf(1.0) + x[1] * x[0].powf(0.0);
    total + x[0].powf(x[1] + 2.0)
}
