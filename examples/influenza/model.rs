//! An epidemic whose reproduction number changes smoothly in time.

use tangent::{grad, ode};

/// The cases by the day of onset. From Frost and Sydenstricker, "Influenza in Maryland", Public Health Reports 34 (1919),
/// as the R package EpiEstim lists them in `Flu1918`.
pub const CASES: [u16; 92] = [
    5, 1, 6, 15, 2, 3, 8, 7, 2, 15, 4, 17, 4, 10, 31, 11, 13, 36, 13, 33, 17, 15, 32, 27, 70, 58, 32, 69, 54,
    80, 405, 192, 243, 204, 280, 229, 304, 265, 196, 372, 158, 222, 141, 172, 553, 148, 95, 144, 85, 143, 87,
    73, 70, 62, 116, 44, 38, 60, 45, 60, 27, 51, 34, 22, 16, 11, 18, 11, 10, 8, 13, 3, 3, 6, 6, 13, 5, 6, 6,
    5, 5, 1, 2, 2, 3, 8, 4, 1, 2, 3, 1, 0,
];
/// The model starts this many days before the first report.
pub const LEAD: usize = 5;
/// One for each day, and three more for the ends of the spline.
pub const KNOTS: usize = LEAD + CASES.len() + 3;
/// People are latent, and then infectious, for this many days each.
const STAGE: f64 = 1.3;
/// What a change between two knots costs.
const STIFFNESS: f64 = 2000.0;

/// Its logarithm is a cubic B-spline.
#[grad]
pub fn reproduction(day: f64, knots: &[f64]) -> f64 {
    let first = (day as usize).min(KNOTS - 4);
    let (s, r) = (day - first as f64, 1.0 + first as f64 - day);
    let inner = knots[first + 1] * (4.0 - s * s * (6.0 - 3.0 * s))
        + knots[first + 2] * (4.0 - r * r * (6.0 - 3.0 * r));
    ((knots[first] * r * r * r + inner + knots[first + 3] * s * s * s) / 6.0).exp()
}

/// The state is the latent, the infectious, and all who have fallen ill.
#[grad]
fn spread(day: f64, people: &[f64], knots: &[f64], rate: &mut [f64]) {
    let (onsets, recoveries) = (people[0] / STAGE, people[1] / STAGE);
    rate[0] = reproduction(day, knots) * recoveries - onsets;
    rate[1] = onsets - recoveries;
    rate[2] = onsets;
}

/// The Poisson deviance, and the cost of a rough curve. `x` has the knots, and then the logarithm of the first cases.
#[grad(wrt(x))]
pub fn misfit(x: &[f64], options: ode::Options) -> Result<f64, ode::Failure> {
    let (knots, first) = (&x[..KNOTS], x[KNOTS].exp());
    let days: Vec<f64> = (0..=LEAD + CASES.len()).map(|day| day as f64).collect();
    let states = ode::solve(&ode::system!(spread), &[first, first, 0.0], knots, &days, options)?;
    let mut total = STIFFNESS * knots.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum::<f64>();
    for day in 0..CASES.len() {
        let (expected, seen) = (states[LEAD + day + 1][2] - states[LEAD + day][2], f64::from(CASES[day]));
        total += 2.0 * (expected - seen - seen * (expected / seen.max(1.0)).ln());
    }
    Ok(total)
}
