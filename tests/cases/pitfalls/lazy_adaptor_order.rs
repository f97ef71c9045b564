//! kind: a `map` with a running state, driven from the back and stopped early by later adaptors
//! x: 0.9, 1.4, -0.6, 0.7, 1.1
//! value: 4.7596
//! gradient: -0.47199999999999986, 0.0, 1.458, 4.32, 5.09
//! hessian: 0.0, 0.0, 1.6199999999999999, -0.96, -0.42, 0.0, 0.0, 0.0, 0.0, 0.0, 1.6199999999999999, 0.0, 0.0, 1.4400000000000002, 0.63, -0.96, 0.0, 1.4400000000000002, 5.120000000000001, 4.9399999999999995, -0.42, 0.0, 0.63, 4.9399999999999995, 2.98

use tangent::grad;

#[grad]
pub fn lazy_adaptor_order(x: &[f64]) -> f64 {
    let mut running = 1.0;
    let total: f64 = x
        .iter()
        .map(|&v| {
            running = running * v + 0.5;
            running
        })
        .rev()
        .take_while(|&r| r > 0.0)
        .map(|r| r * r)
        .sum();
    total + running * x[0]
}
