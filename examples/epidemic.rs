//! Calibrates an epidemic model by differentiating through its Runge-Kutta integrator.
//! Run it with `cargo run --release --example epidemic`.
//!
//! The counts are those of the influenza outbreak at an English boarding school in January 1978, which the British
//! Medical Journal reported that year.

#[path = "fit/bfgs.rs"]
mod bfgs;

use std::array;
use tangent::grad;

const PUPILS: f64 = 763.0;
const IN_BED: [f64; 14] = [3., 8., 26., 76., 225., 298., 258., 233., 189., 128., 68., 29., 14., 4.];
const STEPS_PER_DAY: usize = 10;

#[grad]
fn runge_kutta<const N: usize>(slope: impl Fn([f64; N]) -> [f64; N], y: [f64; N], h: f64) -> [f64; N] {
    let k1 = slope(y);
    let k2 = slope(array::from_fn(|i| y[i] + 0.5 * h * k1[i]));
    let k3 = slope(array::from_fn(|i| y[i] + 0.5 * h * k2[i]));
    let k4 = slope(array::from_fn(|i| y[i] + h * k3[i]));
    array::from_fn(|i| y[i] + h / 6.0 * (k1[i] + 2.0 * (k2[i] + k3[i]) + k4[i]))
}

/// The number ill on each day in the SIR model. The parameters are the daily rates of infection and of recovery,
/// and the number ill on the first day.
#[grad]
fn simulate(parameters: &[f64], days: usize) -> Vec<f64> {
    let (infection, recovery, first) = (parameters[0], parameters[1], parameters[2]);
    let slope = |[susceptible, ill]: [f64; 2]| {
        let new_cases = infection * susceptible * ill / PUPILS;
        [-new_cases, new_cases - recovery * ill]
    };
    let mut state = [PUPILS - first, first];
    let mut ill = Vec::new();
    for _ in 0..days {
        ill.push(state[1]);
        for _ in 0..STEPS_PER_DAY {
            state = runge_kutta(slope, state, 1.0 / STEPS_PER_DAY as f64);
        }
    }
    ill
}

#[grad(wrt(parameters))]
fn misfit(parameters: &[f64], counts: &[f64]) -> f64 {
    simulate(parameters, counts.len()).iter().zip(counts).map(|(ill, count)| (ill - count).powi(2)).sum()
}

fn calibrate(counts: &[f64]) -> bfgs::Minimum {
    bfgs::minimize(|parameters, gradient| misfit::grad_into(parameters, counts, gradient), &[1.5, 0.5, 3.0])
}

fn main() {
    let truth = [1.9, 0.4, 2.0];
    let recovered = calibrate(&simulate(&truth, IN_BED.len())).point;
    println!("From counts that were simulated with {truth:?}, the fit recovers {recovered:.8?}.\n");
    assert!(recovered.iter().zip(truth).all(|(found, truth)| (found - truth).abs() < 1e-6));

    let bfgs::Minimum { point, steps } = calibrate(&IN_BED);
    let sensitivities = simulate::jacobian(&point, IN_BED.len());
    println!("day  in bed  model  per 1% more infection");
    for (day, (count, ill)) in IN_BED.iter().zip(simulate(&point, IN_BED.len())).enumerate() {
        let (change, bar) = (0.01 * point[0] * sensitivities[(day, 0)], "#".repeat((ill / 8.0) as usize));
        println!("{:3}{count:8}{ill:7.0}{change:+7.1}  {bar}", day + 1);
    }
    println!(
        "\nAfter {steps} steps of BFGS, a case lasts {:.2} days and R0 is {:.2}.",
        1.0 / point[1],
        point[0] / point[1]
    );
    let (error, gradient) = misfit::value_and_grad(&point, &IN_BED);
    assert!(gradient.iter().all(|slope| slope.abs() < 1e-4 * error), "the fit stopped short of a minimum");
}
