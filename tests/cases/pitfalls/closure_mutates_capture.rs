//! kind: a closure that overwrites a captured variable on each call and returns its old value
//! x: 0.6, -1.1, 0.9
//! value: -0.6560014085798161
//! gradient: -1.2020776693501531, 0.8000000340099113, -0.40692660725160934
//! hessian: 0.36450856746941884, 1.2593802190059629, -0.1546988924828231, 1.2593802190059629, -0.6084898428953349, 1.3020649528233732, -0.1546988924828231, 1.3020649528233732, -3.7789619473149276

use tangent::grad;

#[grad]
pub fn closure_mutates_capture(x: &[f64]) -> f64 {
    let mut memory = x[0];
    let mut exchange = |v: f64| {
        let old = memory;
        memory = (old * v).sin() + x[2];
        old * v
    };
    let first = exchange(x[1]);
    let second = exchange(first) * exchange(2.0);
    for i in 0..2 {
        exchange(x[i]);
    }
    first + second * memory
}
