//! Each rule over its whole domain, against extrapolated differences that estimate their own error.

use crate::rule::Rule;

const POINTS: usize = 400;
/// Fewer would mean that the differences are too vague to test the rule.
const SHARP_POINTS: usize = 40;

/// Far from 1, no step size sees the slope of a periodic function or a staircase. The rest are whole formulas,
/// whose own steps may overflow.
const STAY_NEAR_ONE: [&str; 15] = [
    "sin", "cos", "tan", "ceil", "floor", "fract", "round", "trunc", "rem", "euclid", "next", "powi",
    "constant", "itself", "cast",
];

/// Uniform in 0..1.
fn uniform(state: &mut u64) -> f64 {
    *state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
    (*state >> 11) as f64 / (1_u64 << 53) as f64
}

/// Of either sign: tiny, huge, ordinary or close to 1. It is an `f32` too, where that range allows.
fn coordinate(state: &mut u64, stays_near_one: bool) -> f64 {
    let [sign, kind, spread] = [(); 3].map(|()| 2.0 * uniform(state) - 1.0);
    let size = match kind {
        _ if stays_near_one => 20_f64.powf(spread),
        ..-0.6 => 1e300_f64.powf(spread),
        ..-0.2 => 1e30_f64.powf(spread),
        ..0.2 => 1.0 + 1e-6_f64.powf(spread.abs()).copysign(spread) / 2.0,
        _ => 100_f64.powf(spread),
    };
    let narrow = size as f32;
    (if narrow.is_normal() { narrow.into() } else { size }).copysign(sign)
}

/// The slope at `x`, and a bound on its error.
fn slope(function: impl Fn(f64) -> f64, x: f64, stays_near_one: bool) -> Option<(f64, f64)> {
    let value = function(x);
    let at_step = |step: f64| {
        let sides = [step, step / 2.0, step / 4.0].map(|step| (function(x + step), function(x - step), step));
        let [a, b, c] = sides.map(|(above, below, step)| (above - below) / (2.0 * step));
        let (coarse, fine) = ((4.0 * b - a) / 3.0, (4.0 * c - b) / 3.0);
        // On a smooth function the gap between the one-sided slopes halves with the step. At a kink it stays.
        let [gap, half, quarter] =
            sides.map(|(above, below, step)| ((above - value) - (value - below)) / step);
        let kink = (gap - 10.0 * half + 16.0 * quarter).abs();
        let size = sides[0].0.abs().max(sides[0].1.abs()).max(f64::from(stays_near_one));
        // std's functions are only as exact as if their argument had been rounded.
        let size = size + (x * c).abs();
        let rounding = (64.0 * f64::EPSILON * size + f64::MIN_POSITIVE) / step;
        (fine + (fine - coarse) / 15.0, (fine - coarse).abs() + kink + rounding)
    };
    // Powers of two keep `x + step` exact. A step never crosses zero, where many functions have a kink.
    let scale = x.abs().log2().floor().exp2();
    let steps = [-30, -24, -18, -12, -7].into_iter().filter(|&power| !stays_near_one || power < -12);
    let mut best: Option<(f64, f64)> = None;
    for (slope, error) in steps.map(|power| at_step(scale * 2_f64.powi(power))) {
        // A longer step that contradicts a shorter one has stepped over something.
        let is_better = |(known, bound): (f64, f64)| error < bound && (slope - known).abs() <= bound;
        if slope.is_finite() && error.is_finite() && best.is_none_or(is_better) {
            best = Some((slope, error));
        }
    }
    best.filter(|_| value.is_finite())
}

impl Rule {
    #[track_caller]
    pub fn check_domain(&self, module: &str, name: &str, arity: usize) {
        // Those formulas are built to be singular.
        if module.contains("::edges") {
            return;
        }
        let stays_near_one = STAY_NEAR_ONE.iter().any(|part| name.split('_').any(|word| word == *part));
        let (mut state, mut sharp, mut failures) = (1, 0, Vec::new());
        for _ in 0..POINTS {
            let mut point: Vec<f64> = (0..arity).map(|_| coordinate(&mut state, stays_near_one)).collect();
            if name == "clamp" {
                // It panics if a step takes one bound past the other.
                (point[1], point[2]) = (-point[1].abs(), point[2].abs());
            }
            let partial = |at: usize| {
                let along = |x| (self.double[0].plain)(&[&point[..at], &[x], &point[at + 1..]].concat());
                slope(along, point[at], stays_near_one)
            };
            let expected: Vec<_> = (0..arity).map(partial).collect();
            sharp += usize::from(
                expected.iter().flatten().any(|&(slope, error)| error < 1e-6 * slope.abs().max(1e-1)),
            );
            failures.extend(self.disagreement(&point, &expected));
        }
        assert!(
            failures.is_empty(),
            "{} points fail, such as {:#?}",
            failures.len(),
            &failures[..failures.len().min(3)]
        );
        assert!(sharp >= SHARP_POINTS, "only {sharp} points have sharp differences");
    }

    fn disagreement(&self, point: &[f64], expected: &[Option<(f64, f64)>]) -> Option<String> {
        let is_single =
            point.iter().all(|&x| f64::from(x as f32) == x) && (self.single[0].plain)(point).is_finite();
        let singles = self
            .single
            .iter()
            .filter(|_| is_single)
            .map(|form| (form, 1e-4, f64::from(f32::MIN_POSITIVE), f64::from(f32::MAX)));
        let doubles = self.double.iter().map(|form| (form, 1e-12, f64::MIN_POSITIVE, f64::MAX));
        for (form, tolerance, least, most) in doubles.chain(singles) {
            for (what, found) in form.gradients(point, 1.0) {
                for (found, expected) in found.iter().zip(expected) {
                    let Some((slope, error)) = expected.filter(|(slope, error)| slope.abs() + error < most)
                    else {
                        continue;
                    };
                    let is_close = (found - slope).abs() <= 2.0 * error + tolerance * slope.abs() + least;
                    if !is_close {
                        return Some(format!("{what} has {found:e}, not {slope:e} ± {error:.1e}"));
                    }
                }
            }
        }
        None
    }
}

#[test]
fn every_template_has_a_row() {
    let templates = include_str!("../../tangent-macros/src/templates/primitives.rs");
    let rows = [include_str!("methods.rs"), include_str!("operators.rs")].concat();
    let names: Vec<&str> = templates
        .lines()
        .filter_map(|line| line.strip_prefix("#[adjoint(f64::")?.strip_suffix(")]"))
        .collect();
    assert!(names.len() > 50);
    for name in names {
        assert!(
            rows.lines().any(|row| row.trim_start().starts_with(&format!("{name}("))),
            "`{name}` has none"
        );
    }
}
