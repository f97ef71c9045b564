//! Fits a growth curve to onion weights with nothing but a generated gradient, and checks the result
//! against the certified one. Run it with `cargo run --release --example fit`.
//!
//! `Rat43.dat` is from the Statistical Reference Datasets of NIST/ITL, unedited. The data is that of
//! D. A. Ratkowsky, *Nonlinear Regression Modeling*, Marcel Dekker (1983).

mod bfgs;
mod nist;

use nist::Dataset;
use std::process::ExitCode;
use tangent::grad;

const REQUIRED_DIGITS: f64 = 6.0;

#[grad(wrt(b))]
fn squared_error(b: &[f64], times: &[f64], weights: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..times.len() {
        let growth = 1.0 + (b[1] - b[2] * times[i]).exp();
        let residual = weights[i] - b[0] / growth.powf(1.0 / b[3]);
        total += residual * residual;
    }
    total
}

fn fit(data: &Dataset, start: &[f64]) -> bfgs::Minimum {
    bfgs::minimize(|b, d_b| squared_error::grad_into(b, &data.x, &data.y, d_b), start)
}

/// NIST's measure of accuracy, the log relative error. It certifies 11 digits.
fn correct_digits(found: f64, certified: f64) -> f64 {
    (-((found - certified) / certified).abs().log10()).clamp(0.0, 11.0)
}

fn is_certified(data: &Dataset, parameters: &[f64]) -> bool {
    parameters.iter().zip(&data.certified).all(|(&b, &exact)| correct_digits(b, exact) >= REQUIRED_DIGITS)
}

fn print_fit(data: &Dataset, start: &[f64], parameters: &[f64]) {
    let print_row = |name: &str, start: f64, found: f64, certified: f64| {
        let digits = correct_digits(found, certified);
        println!("{name:4}{start:>12.2}{found:>19.10e}{certified:>19.10e}{digits:>8.1}");
    };
    let error_at = |b| squared_error(b, &data.x, &data.y);
    println!("{:4}{:>12}{:>19}{:>19}{:>8}", "", "start", "fitted", "certified", "digits");
    for (i, &found) in parameters.iter().enumerate() {
        print_row(&format!("b{}", i + 1), start[i], found, data.certified[i]);
    }
    print_row("RSS", error_at(start), error_at(parameters), data.certified_error);
}

fn main() -> ExitCode {
    let data = Dataset::parse(include_str!("Rat43.dat"));
    println!("The generated gradient:\n\n{}\n", squared_error::SOURCE.trim_end());
    println!("NIST StRD Rat43: y = b1 / (1 + exp(b2 - b3 x))^(1 / b4), {} observations", data.x.len());

    let mut status = ExitCode::SUCCESS;
    for (number, start) in (1..).zip(&data.starts) {
        let minimum = fit(&data, start);
        println!("\nFrom NIST's start {number}, after {} steps of BFGS:", minimum.steps);
        print_fit(&data, start, &minimum.point);
        if !is_certified(&data, &minimum.point) {
            eprintln!("error: the fit has fewer than {REQUIRED_DIGITS} certified digits");
            status = ExitCode::FAILURE;
        }
    }
    status
}

#[test]
fn reaches_the_certified_parameters_from_both_starts() {
    let data = Dataset::parse(include_str!("Rat43.dat"));
    for start in &data.starts {
        let found = fit(&data, start).point;
        assert!(is_certified(&data, &found), "from {start:?} to {found:?}");
    }
}
