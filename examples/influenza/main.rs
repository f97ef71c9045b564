//! Finds how the reproduction number changed during Baltimore's influenza of 1918: 100 parameters of a differential
//! equation and its start, by L-BFGS on the continuous adjoint.

mod model;

use argmin::core::{Error, Executor, State};
use argmin::solver::{linesearch::MoreThuenteLineSearch, quasinewton::LBFGS};
use model::{CASES, KNOTS, LEAD, misfit, reproduction};
use tangent::{argmin_problem, grad, ode};

/// The first step of L-BFGS is as long as the gradient, so this brings that near 1.
#[grad]
fn cost(x: &[f64]) -> f64 {
    let options = ode::Options { relative: 1e-6, ..Default::default() };
    1e-5 * misfit(x, options).unwrap_or(f64::INFINITY)
}

/// The largest difference between the adjoint's gradient and the forward sensitivities, relative to the gradient.
fn disagreement(x: &[f64], options: ode::Options) -> Result<f64, ode::Failure> {
    let (gradient, mut difference) = (misfit::grad(x, options)?, 0.0_f64);
    for (at, slope) in gradient.iter().enumerate() {
        let direction: Vec<f64> = (0..x.len()).map(|other| f64::from(other == at)).collect();
        difference = difference.max((misfit::jvp(x, options, &direction)?.1 - slope).abs());
    }
    Ok(difference / gradient.iter().fold(0.0, |most, slope| slope.abs().max(most)))
}

fn main() -> Result<(), Error> {
    let (mut start, options) = (vec![0.0; KNOTS + 1], ode::Options::default());
    start[KNOTS] = 4.0;
    let apart = disagreement(&start, options)?;
    println!(
        "At a tolerance of {:e}, the adjoint and the sensitivities differ by {apart:.1e}.",
        options.relative
    );

    let solver = LBFGS::new(MoreThuenteLineSearch::new(), 30).with_tolerance_grad(1e-5)?;
    let executor = Executor::new(argmin_problem!(|x: &Vec<f64>| cost(x)), solver);
    let state = executor.configure(|state| state.param(start.clone()).max_iters(500)).run()?.state;
    let best = state.get_best_param().unwrap_or(&start);
    let (before, after) = (misfit(&start, options)?, misfit(best, options)?);
    println!("{} steps of L-BFGS take the misfit from {before:.0} to {after:.0}.\n", state.get_iter());

    println!("week  cases  reproduction number");
    let numbers: Vec<f64> =
        (0..CASES.len() / 7).map(|week| reproduction((LEAD + 7 * week) as f64 + 3.5, best)).collect();
    for (week, (cases, number)) in CASES.chunks(7).zip(&numbers).enumerate() {
        let bar = "#".repeat((20.0 * number) as usize);
        println!("{:4} {:6}  {number:.2} {bar}", week + 1, cases.iter().sum::<u16>());
    }
    assert!(apart < options.relative, "the two gradients differ");
    assert!(
        after < 0.2 * before && numbers[3] > 1.2 && numbers[8] < 0.9,
        "the curve does not rise and fall with the cases"
    );
    Ok(())
}
