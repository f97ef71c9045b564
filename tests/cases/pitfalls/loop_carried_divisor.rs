//! kind: loop-carried values in a divisor, and a nonlinear use of the accumulator after the loop
//! x: 0.8, 1.4, 0.3
//! value: 0.5305136516168728
//! gradient: 0.15705621347760534, 0.39788773667075095, 0.37657212619202185
//! hessian: -0.29964894293383126, 0.12340278960837656, 0.2229650153607805, 0.12340278960837656, -0.014947545055772195, 0.23490773851339308, 0.2229650153607805, 0.23490773851339308, 0.2330478644414035

use tangent::grad;

#[grad]
pub fn loop_carried_divisor(x: &[f64]) -> f64 {
    let before = x[0] * x[1];
    let mut level = 1.0;
    let mut total = 0.5;
    let mut t = x[2];
    while t < 2.0 {
        total += x[0] / (level + t * t);
        level = (level * x[1]).tanh() + t;
        t += 0.45;
    }
    before / total
}
