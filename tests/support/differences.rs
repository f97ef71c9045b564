//! Gradients by finite differences, the reference that owes nothing to the compiler.

/// No kink or jump of the function may lie this close to the point.
const STEP: f64 = 1.0 / 2048.0;

/// Central differences at three step sizes, extrapolated to step 0 by Richardson's method.
/// Good to about ten digits where the function and its arguments are of order 1.
pub fn differences(function: impl Fn(&[f64]) -> f64, x: &[f64]) -> Vec<f64> {
    let moved = |i: usize, step: f64| {
        let mut x = x.to_vec();
        x[i] += step;
        function(&x)
    };
    let central = |i, step: f64| (moved(i, step) - moved(i, -step)) / (2.0 * step);
    let fourth_order = |i, step: f64| (4.0 * central(i, step / 2.0) - central(i, step)) / 3.0;
    (0..x.len()).map(|i| (16.0 * fourth_order(i, STEP / 2.0) - fourth_order(i, STEP)) / 15.0).collect()
}
