//! Fits a growth curve to onion weights with a generated gradient, and checks the result against the certified one.
//! Run it with `cargo run --release --example fit`.
//!
//! `Rat43.dat` is from the Statistical Reference Datasets of NIST/ITL, unedited. The data is that of
//! D. A. Ratkowsky, *Nonlinear Regression Modeling*, Marcel Dekker (1983).

mod bfgs;
mod model;
mod nist;
mod plot;

use model::squared_error;
use nist::Dataset;
use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

const REQUIRED_DIGITS: f64 = 6.0;

/// Gives the value at `b`, and writes the gradient.
type Method = fn(&Dataset, &[f64], &mut [f64]) -> f64;

fn generated(data: &Dataset, b: &[f64], gradient: &mut [f64]) -> f64 {
    squared_error::grad_into(b, &data.x, &data.y, gradient)
}

/// Central differences, with the step that balances rounding against curvature.
fn differences(data: &Dataset, b: &[f64], gradient: &mut [f64]) -> f64 {
    let mut moved = b.to_vec();
    for (i, slope) in gradient.iter_mut().enumerate() {
        let step = f64::EPSILON.cbrt() * b[i].abs();
        let [above, below] = [step, -step].map(|step| {
            moved[i] = b[i] + step;
            squared_error(&moved, &data.x, &data.y)
        });
        (*slope, moved[i]) = ((above - below) / (2.0 * step), b[i]);
    }
    squared_error(b, &data.x, &data.y)
}

fn fit(data: &Dataset, start: &[f64], method: Method) -> bfgs::Minimum {
    bfgs::minimize(|b, gradient| method(data, b, gradient), start)
}

/// NIST's measure of accuracy, the log relative error. It certifies 11 digits.
fn correct_digits(found: f64, certified: f64) -> f64 {
    let error = ((found - certified) / certified).abs();
    if error.is_nan() { 0.0 } else { (-error.log10()).clamp(0.0, 11.0) }
}

fn fewest_digits(data: &Dataset, parameters: &[f64]) -> f64 {
    parameters.iter().zip(&data.certified).map(|(&b, &exact)| correct_digits(b, exact)).fold(11.0, f64::min)
}

/// Of one call, in the fastest of many batches.
fn microseconds(data: &Dataset, method: Method) -> f64 {
    const CALLS: u32 = 100;
    let mut gradient = data.certified.clone();
    let batch = |_| {
        let start = Instant::now();
        (0..CALLS).for_each(|_| _ = black_box(method(data, black_box(&data.certified), &mut gradient)));
        start.elapsed().as_secs_f64() * 1e6 / f64::from(CALLS)
    };
    (0..200).map(batch).fold(f64::INFINITY, f64::min)
}

fn main() -> Result<(), Box<dyn Error>> {
    let data = Dataset::parse(include_str!("Rat43.dat"));
    let start = &data.starts[0];
    include_str!("model.rs").lines().filter(|line| !line.is_empty()).for_each(|line| println!("{line}"));

    let bfgs::Minimum { point: b, steps } = fit(&data, start, generated);
    println!("\nNIST's Rat43, {} observations, after {steps} steps of BFGS:", data.x.len());
    println!("{:5}{:>9}{:>19}{:>19}{:>8}", "", "start", "fitted", "certified", "digits");
    let print_row = |name: &str, start: f64, found: f64, certified: f64| {
        let digits = correct_digits(found, certified);
        println!("{name:5}{start:>9.0}{found:>19.10e}{certified:>19.10e}{digits:>8.1}");
    };
    (0..b.len()).for_each(|i| print_row(&format!("b[{i}]"), start[i], b[i], data.certified[i]));
    let error_at = |b| squared_error(b, &data.x, &data.y);
    print_row("error", error_at(start), error_at(&b), data.certified_error);

    println!("\n{:20}{:>20}{:>18}", "", "value and gradient", "digits of the fit");
    for (name, method) in [("Tangent", generated as Method), ("central differences", differences)] {
        let digits = fewest_digits(&data, &fit(&data, start, method).point);
        println!("{name:20}{:>17.2} µs{digits:>18.1}", microseconds(&data, method));
    }

    let path = std::env::current_exe()?.with_file_name("fit.svg");
    let title = "Dry weight of onions by growing time, and the fitted curve";
    std::fs::write(&path, plot::svg(title, &data.x, &data.y, |time| model::curve(&b, time)))?;
    println!("The plot is in {}", path.display());

    if fewest_digits(&data, &b) < REQUIRED_DIGITS {
        return Err(format!("the fit has fewer than {REQUIRED_DIGITS} certified digits").into());
    }
    Ok(())
}

#[test]
fn reaches_the_certified_parameters_from_both_starts() {
    let data = Dataset::parse(include_str!("Rat43.dat"));
    for start in &data.starts {
        let found = fit(&data, start, generated).point;
        assert!(fewest_digits(&data, &found) >= REQUIRED_DIGITS, "from {start:?} to {found:?}");
    }
}
