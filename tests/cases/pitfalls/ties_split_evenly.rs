//! kind: `max` and `min` on a tie, and with one NaN operand
//! x: 1.5, 1.5, -0.5
//! value: 27.875
//! gradient: 12.75, 2.0, 9.5
//! smooth: no

use tangent::grad;

#[grad]
pub fn ties_split_evenly(x: &[f64]) -> f64 {
    let not_a_number = x[2].sqrt();
    let ties = x[0].max(x[1]) * x[2] + 4.0 * x[1].min(x[0]) + 8.0 * x[2].max(x[2]);
    let constant_receiver = 16.0 * (1.5_f64).max(x[0]);
    let with_nan = not_a_number.max(x[0] * x[0]) + 0.25 * x[1].min(not_a_number);
    ties + constant_receiver + with_nan
}
