//! Extrapolated differences that estimate their own error.

use crate::domain::Domain;

#[derive(Clone, Copy)]
pub struct Estimate {
    pub value: f64,
    /// A bound on its distance from the truth.
    pub error: f64,
}

/// The slope at `x`, if the function is finite around it.
pub fn slope(function: impl Fn(f64) -> f64, x: f64, domain: Domain) -> Option<Estimate> {
    let value = Some(function(x)).filter(|value| value.is_finite())?;
    let at_step = |step: f64| {
        let sides = [step, step / 2.0, step / 4.0].map(|step| (function(x + step), function(x - step), step));
        let [a, b, c] = sides.map(|(above, below, step)| (above - below) / (2.0 * step));
        let (coarse, fine) = ((4.0 * b - a) / 3.0, (4.0 * c - b) / 3.0);
        // On a smooth function the gap between the one-sided slopes halves with the step. At a kink it stays.
        let [gap, half, quarter] =
            sides.map(|(above, below, step)| ((above - value) - (value - below)) / step);
        let kink = (gap - 10.0 * half + 16.0 * quarter).abs();
        let size = sides[0].0.abs().max(sides[0].1.abs()).max(domain.size_of_terms());
        // std's functions are only as exact as if their argument had been rounded.
        let size = size + (x * c).abs();
        let rounding = (64.0 * f64::EPSILON * size + f64::MIN_POSITIVE) / step;
        Estimate { value: fine + (fine - coarse) / 15.0, error: (fine - coarse).abs() + kink + rounding }
    };
    let mut best: Option<Estimate> = None;
    for next in domain.steps(x).map(at_step) {
        // A longer step that contradicts a shorter one has stepped over something.
        let is_better =
            |known: Estimate| next.error < known.error && (next.value - known.value).abs() <= known.error;
        if next.value.is_finite() && next.error.is_finite() && best.is_none_or(is_better) {
            best = Some(next);
        }
    }
    best
}
