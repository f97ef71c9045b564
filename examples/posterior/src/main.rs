//! Samples the posterior of a hierarchical model with `nuts-rs`, and checks its means by quadrature.
//! Run it with `cargo run --release --manifest-path examples/posterior/Cargo.toml`.
//!
//! The data are the effects of coaching on test scores in eight schools, from D. B. Rubin (1981).

use nuts_rs::rand::{Rng, SeedableRng, rngs::ChaCha8Rng};
use nuts_rs::{Chain, CpuLogpFunc, CpuMath, CpuMathError, DiagNutsSettings, HasDims, LogpError, Settings};
use std::collections::HashMap;
use std::error::Error;
use std::fmt;
use tangent::grad;

const EFFECTS: [f64; 8] = [28.0, 8.0, -3.0, 7.0, -1.0, 1.0, 18.0, 12.0];
const ERRORS: [f64; 8] = [15.0, 10.0, 16.0, 11.0, 9.0, 11.0, 10.0, 18.0];
/// Of the normal prior on the mean effect, and of the half-Cauchy prior on the spread between schools.
const PRIOR_SCALE: f64 = 5.0;
const DIMENSION: usize = 2 + EFFECTS.len();
const BATCHES: usize = 20;
const DRAWS: usize = 2000;

/// The position is the mean, the logarithm of the spread, and each school's distance from the mean in spreads.
#[grad]
fn log_density(position: &[f64]) -> f64 {
    let (mean, spread, offsets) = (position[0], position[1].exp(), &position[2..]);
    let mut total =
        -0.5 * (mean / PRIOR_SCALE).powi(2) - (spread / PRIOR_SCALE).powi(2).ln_1p() + position[1];
    for ((offset, effect), error) in offsets.iter().zip(EFFECTS).zip(ERRORS) {
        total -= 0.5 * (offset.powi(2) + ((effect - mean - spread * offset) / error).powi(2));
    }
    total
}

struct Schools;

impl CpuLogpFunc for Schools {
    type LogpError = Never;
    type ExpandedVector = Vec<f64>;
    type FlowParameters = ();

    fn dim(&self) -> usize {
        DIMENSION
    }

    fn logp(&mut self, position: &[f64], gradient: &mut [f64]) -> Result<f64, Never> {
        Ok(log_density::grad_into(position, gradient))
    }

    fn expand_vector<R: Rng + ?Sized>(&mut self, _: &mut R, draw: &[f64]) -> Result<Vec<f64>, CpuMathError> {
        Ok(natural(draw))
    }
}

impl HasDims for Schools {
    fn dim_sizes(&self) -> HashMap<String, u64> {
        HashMap::from([("unconstrained_parameter".to_owned(), DIMENSION as u64)])
    }
}

#[derive(Debug)]
enum Never {}

impl fmt::Display for Never {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl Error for Never {}

impl LogpError for Never {
    fn is_recoverable(&self) -> bool {
        match *self {}
    }
}

/// The mean, the spread, and each school's true effect.
fn natural(position: &[f64]) -> Vec<f64> {
    let (mean, spread) = (position[0], position[1].exp());
    [mean, spread].into_iter().chain(position[2..].iter().map(|offset| mean + spread * offset)).collect()
}

/// The posterior means of [`natural`]. Given the spread, the rest is normal, so one integral remains.
fn exact_means() -> Vec<f64> {
    let (mut sums, mut total) = (vec![0.0; DIMENSION], 0.0);
    for spread in (0..10_000).map(|i| 0.02 * (f64::from(i) + 0.5)) {
        let precisions = ERRORS.map(|error| (error * error + spread * spread).recip());
        let schools = || EFFECTS.into_iter().zip(precisions);
        let precision = precisions.iter().sum::<f64>() + PRIOR_SCALE.powi(-2);
        let mean = schools().map(|(effect, own)| effect * own).sum::<f64>() / precision;
        let squares =
            schools().map(|(effect, own)| effect * effect * own).sum::<f64>() - mean * mean * precision;
        let likelihood = (precisions.iter().product::<f64>() / precision).sqrt() * (-0.5 * squares).exp();
        let weight = likelihood / (1.0 + (spread / PRIOR_SCALE).powi(2));
        let effects = schools().map(|(effect, own)| mean + (effect - mean) * spread * spread * own);
        sums.iter_mut()
            .zip([mean, spread].into_iter().chain(effects))
            .for_each(|(sum, x)| *sum += weight * x);
        total += weight;
    }
    sums.into_iter().map(|sum| sum / total).collect()
}

fn mean_and_deviation(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (mean, (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt())
}

fn main() -> Result<(), Box<dyn Error>> {
    let settings = DiagNutsSettings { num_tune: 400, ..DiagNutsSettings::default() };
    let mut chain = settings.new_chain(0, CpuMath::new(Schools), &mut ChaCha8Rng::seed_from_u64(1))?;
    chain.set_position(&[0.5; DIMENSION])?;
    let (mut draws, mut divergences) = (Vec::new(), 0);
    while draws.len() < DRAWS {
        let (position, progress) = chain.draw()?;
        if !progress.tuning {
            draws.push(natural(&position));
            divergences += usize::from(progress.diverging);
        }
    }

    println!("{DRAWS} draws, {divergences} of them divergent\n");
    println!(
        "{:10}{:>9}{:>11}{:>11}{:>12}{:>12}",
        "", "observed", "posterior", "deviation", "std. error", "quadrature"
    );
    for (i, exact) in exact_means().into_iter().enumerate() {
        let values: Vec<f64> = draws.iter().map(|draw| draw[i]).collect();
        let (mean, deviation) = mean_and_deviation(&values);
        // Draws are correlated, but the means of long batches hardly are.
        let means: Vec<f64> =
            values.chunks(DRAWS / BATCHES).map(|batch| mean_and_deviation(batch).0).collect();
        let error = mean_and_deviation(&means).1 / (BATCHES as f64).sqrt();
        let (name, observed) = match i {
            0 | 1 => (["mean", "spread"][i].to_owned(), String::new()),
            _ => (format!("school {}", i - 1), EFFECTS[i - 2].to_string()),
        };
        println!("{name:10}{observed:>9}{mean:11.2}{deviation:11.2}{error:12.2}{exact:12.2}");
        assert!((mean - exact).abs() < 5.0 * error && error < 0.3, "the draws miss the posterior of {name}");
    }
    Ok(())
}
