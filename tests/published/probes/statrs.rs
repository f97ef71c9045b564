//! Special functions against their known slopes, and each continuous distribution function against its density.

use crate::distribution::*;
use crate::function::{erf, gamma};
use crate::report::Report;
use core::f64::consts::FRAC_2_SQRT_PI;

#[tangent::grad]
fn ln_gamma(x: f64) -> f64 {
    gamma::ln_gamma(x)
}

#[tangent::grad]
fn error_function(x: f64) -> f64 {
    erf::erf(x)
}

#[tangent::grad]
fn inverse_error_function(x: f64) -> f64 {
    erf::erf_inv(x)
}

#[tangent::grad(wrt(x))]
fn cdf(number: usize, a: f64, b: f64, x: f64) -> Option<f64> {
    Some(match number {
        0 => Beta::new(a, b).ok()?.cdf(x),
        1 => Cauchy::new(a, b).ok()?.cdf(x),
        2 => Chi::new(3).ok()?.cdf(x),
        3 => ChiSquared::new(a).ok()?.cdf(x),
        4 => Erlang::new(3, b).ok()?.cdf(x),
        5 => Exp::new(a).ok()?.cdf(x),
        6 => FisherSnedecor::new(a, b).ok()?.cdf(x),
        7 => Gamma::new(a, b).ok()?.cdf(x),
        8 => Gumbel::new(a, b).ok()?.cdf(x),
        9 => InverseGamma::new(a, b).ok()?.cdf(x),
        10 => Laplace::new(a, b).ok()?.cdf(x),
        11 => Levy::new(-a, b).ok()?.cdf(x),
        12 => LogNormal::new(a, b).ok()?.cdf(x),
        13 => Normal::new(a, b).ok()?.cdf(x),
        14 => Pareto::new(0.1 * a, b).ok()?.cdf(x),
        15 => StudentsT::new(a, b, 4.0).ok()?.cdf(x),
        16 => Triangular::new(-a, b + 2.0, 0.25).ok()?.cdf(x),
        17 => Uniform::new(-a, b + 2.0).ok()?.cdf(x),
        18 => Weibull::new(a, b).ok()?.cdf(x),
        _ => return None,
    })
}

fn pdf(number: usize, a: f64, b: f64, x: f64) -> Option<f64> {
    Some(match number {
        0 => Beta::new(a, b).ok()?.pdf(x),
        1 => Cauchy::new(a, b).ok()?.pdf(x),
        2 => Chi::new(3).ok()?.pdf(x),
        3 => ChiSquared::new(a).ok()?.pdf(x),
        4 => Erlang::new(3, b).ok()?.pdf(x),
        5 => Exp::new(a).ok()?.pdf(x),
        6 => FisherSnedecor::new(a, b).ok()?.pdf(x),
        7 => Gamma::new(a, b).ok()?.pdf(x),
        8 => Gumbel::new(a, b).ok()?.pdf(x),
        9 => InverseGamma::new(a, b).ok()?.pdf(x),
        10 => Laplace::new(a, b).ok()?.pdf(x),
        11 => Levy::new(-a, b).ok()?.pdf(x),
        12 => LogNormal::new(a, b).ok()?.pdf(x),
        13 => Normal::new(a, b).ok()?.pdf(x),
        14 => Pareto::new(0.1 * a, b).ok()?.pdf(x),
        15 => StudentsT::new(a, b, 4.0).ok()?.pdf(x),
        16 => Triangular::new(-a, b + 2.0, 0.25).ok()?.pdf(x),
        17 => Uniform::new(-a, b + 2.0).ok()?.pdf(x),
        18 => Weibull::new(a, b).ok()?.pdf(x),
        _ => return None,
    })
}

/// The probe.
pub fn compare(report: &mut Report) {
    for x in [0.3, 0.5, 1.0, 2.0, 7.7] {
        report.compare("ln_gamma", &x, &[ln_gamma::grad(x)], &[gamma::digamma(x)], 1e-8);
    }
    for x in [0.0, 0.3, -0.5, 1.0, 2.5] {
        report.compare("erf", &x, &[error_function::grad(x)], &[FRAC_2_SQRT_PI * f64::exp(-x * x)], 1e-8);
    }
    for x in [0.0, 0.3, -0.5, 0.9] {
        let expected = erf::erf_inv(x).powi(2).exp() / FRAC_2_SQRT_PI;
        report.compare("erf_inv", &x, &[inverse_error_function::grad(x)], &[expected], 1e-8);
    }
    for (a, b, x) in [(1.7, 2.3, 0.6), (1.0, 1.0, 0.5), (2.0, 1.0, 0.75), (1.0, 2.0, 1.0), (2.0, 2.0, 2.0)] {
        for (number, density) in (0..).map_while(|number| Some((number, pdf(number, a, b, x)?))) {
            // Around the centre of Student's t, `beta_reg` rounds its argument to 1 and the program is flat.
            if number == 15 && x == a {
                continue;
            }
            let (what, found) = (std::format!("distribution {number}"), cdf::grad(number, a, b, x).unwrap());
            report.compare(&what, &(a, b, x), &[found], &[density], 1e-6);
        }
    }
}
