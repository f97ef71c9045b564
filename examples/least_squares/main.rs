//! Fits a growth curve by Levenberg–Marquardt on a generated Jacobian, and checks the parameters and their standard
//! deviations against the certified ones. Run it with `cargo run --release --example least_squares`.
//!
//! The data is that of the example `fit`, which has its credit.

mod marquardt;
#[allow(dead_code, reason = "`fit` reads other fields")]
#[path = "../fit/nist.rs"]
mod nist;

use nist::Dataset;
use tangent::grad;

#[grad(wrt(b))]
fn residuals(b: &[f64], times: &[f64], weights: &[f64]) -> Vec<f64> {
    let curve = |time: f64| b[0] / (1.0 + (b[1] - b[2] * time).exp()).powf(1.0 / b[3]);
    times.iter().zip(weights).map(|(&time, weight)| curve(time) - weight).collect()
}

fn fit(data: &Dataset, start: &[f64]) -> marquardt::Fit {
    marquardt::fit(|b| residuals(b, &data.x, &data.y), |b| residuals::jacobian(b, &data.x, &data.y), start)
}

fn main() {
    let data = Dataset::parse(include_str!("../fit/Rat43.dat"));
    let found = fit(&data, &data.starts[0]);
    println!("NIST StRD Rat43: y = b1 / (1 + exp(b2 - b3 x))^(1 / b4)\n");
    println!("  {:>17}{:>17}{:>17}{:>17}", "fitted", "certified", "deviation", "certified");
    for i in 0..found.parameters.len() {
        let row = [found.parameters[i], data.certified[i], found.deviations[i], data.certified_deviations[i]];
        println!("b{}{}", i + 1, row.map(|number| format!("{number:>17.8e}")).concat());
    }
}

#[test]
fn reproduces_the_certified_deviations_from_both_starts() {
    let data = Dataset::parse(include_str!("../fit/Rat43.dat"));
    let certified = [&data.certified[..], &data.certified_deviations].concat();
    for start in &data.starts {
        let marquardt::Fit { parameters, deviations } = fit(&data, start);
        let found = [parameters, deviations].concat();
        assert_eq!(found.len(), 8);
        assert!(
            found.iter().zip(&certified).all(|(a, b)| (a / b - 1.0).abs() < 1e-6),
            "{found:?} from {start:?}"
        );
    }
}
