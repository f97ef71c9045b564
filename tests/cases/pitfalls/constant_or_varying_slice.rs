//! kind: a reference that points at constant data on some passes and at varying data on others
//! x: 0.6, -1.3, 0.9
//! value: -3.043
//! gradient: -0.43500000000000005, 2.86, 0.75
//! hessian: -2.6, 1.2, 1.25, 1.2, 0.0, 0.0, 1.25, 0.0, 0.0

use tangent::grad;

const DEFAULTS: [f64; 3] = [0.5, 2.0, 1.25];

#[grad]
fn pick<'a>(first: bool, a: &'a [f64], b: &'a [f64]) -> &'a [f64] {
    if first { a } else { b }
}

#[grad]
pub fn constant_or_varying_slice(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..3 {
        let weights: &[f64] = if x[i] > 0.0 { x } else { &DEFAULTS };
        let others = pick(i == 2, &DEFAULTS, x);
        total += weights[(i + 1) % 3] * others[i] * weights[i];
    }
    total
}
