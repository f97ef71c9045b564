//! Checks and times the gradient of an application.
//!
//! The applications are model-written, with no thought of derivatives. Each file has gained `differentiable!`, and each
//! trait its attribute.

#[path = "../../support/second_build.rs"]
mod second_build;
#[path = "../../support/timing.rs"]
#[allow(dead_code, reason = "each benchmark uses its own part")]
mod timing;

use std::hint::black_box;

/// Central differences from `step` down, with two rounds of Richardson extrapolation.
fn differences(function: impl Fn(&[f64]) -> f64, x: &[f64], step: f64) -> Vec<f64> {
    let moved = |at: usize, by: f64| {
        let mut point = x.to_vec();
        point[at] += by;
        function(&point)
    };
    let slope = |at| {
        let [a, b, c] = [step, step / 2.0, step / 4.0].map(|h| (moved(at, h) - moved(at, -h)) / (2.0 * h));
        (64.0 * c - 20.0 * b + a) / 45.0
    };
    (0..x.len()).map(slope).collect()
}

/// Prints one line. `name` is that of the binary.
pub fn report(
    name: &str,
    x: &[f64],
    step: f64,
    function: impl Fn(&[f64]) -> f64,
    grad_into: impl Fn(&[f64], &mut [f64]) -> f64,
) {
    let mut gradient = vec![f64::NAN; x.len()];
    timing::assert_close("the value", &[grad_into(x, &mut gradient)], &[function(x)], 1e-12);
    timing::assert_close("the gradient", &gradient, &differences(&function, x, step), 1e-6);
    let first = timing::fastest([&mut || _ = black_box(function(black_box(x))), &mut || {
        black_box(grad_into(black_box(x), black_box(&mut gradient)));
    }]);
    if second_build::request().is_some() {
        return second_build::answer(&first);
    }
    let [second, _] = second_build::times(&["run", "--release", "--bin", name], name);
    let (plain, generated) = (first[0].min(second) * 1e6, first[1] * 1e6);
    println!("{name:20}plain {plain:.1} µs, #[grad] {generated:.1} µs, ratio {:.2}", generated / plain);
}
