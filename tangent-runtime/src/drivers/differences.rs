//! Slopes by finite differences, each with a bound on its error.

use alloc::{vec, vec::Vec};
use num_traits::Float;

#[derive(Clone, Copy)]
pub struct Estimate {
    pub slope: f64,
    pub error: f64,
}

impl Estimate {
    pub fn admits(&self, slope: f64, epsilon: f64) -> bool {
        slope.to_bits() == self.slope.to_bits()
            || (slope - self.slope).abs() <= 10.0 * (self.error + Float::sqrt(epsilon) * self.slope.abs())
    }
}

/// The slope of one output along one input.
#[derive(Clone, Copy)]
pub struct Slopes {
    pub central: Estimate,
    pub left: Estimate,
    pub right: Estimate,
}

impl Slopes {
    pub fn is_kink(&self, epsilon: f64) -> bool {
        let Slopes { left, right, .. } = self;
        let slack = left.error + right.error + Float::sqrt(epsilon) * left.slope.abs().max(right.slope.abs());
        (left.slope - right.slope).abs() > 10.0 * slack
    }
}

/// Some outputs at a point, or `None` where the function returns `None` or an error.
pub type Outputs<'a> = &'a mut dyn FnMut(&[f64]) -> Option<Vec<f64>>;

/// For each output, the differences whose steps do best. A step's error is judged by the next smaller step, and by the
/// rounding of the outputs. `values` are those at the point.
pub fn differences(point: &[f64], values: &[f64], col: usize, epsilon: f64, outputs: Outputs) -> Vec<Slopes> {
    let (x, mut moved) = (point[col], point.to_vec());
    let mut at_step = |step: f64| -> Vec<[Estimate; 3]> {
        // A power of two is added to an `f32` with no more rounding than `x` has had.
        let step = Float::exp2(Float::round(Float::log2(step)));
        let [up, down] = [step, -step].map(|shift| {
            moved[col] = x + shift;
            outputs(&moved)
                .filter(|found| found.len() == values.len())
                .unwrap_or(vec![f64::NAN; values.len()])
        });
        let estimate = |from: f64, to: f64, width: f64| Estimate {
            slope: (to - from) / width,
            error: 2.0 * epsilon * (from.abs() + to.abs()) / width,
        };
        let each = |((&value, up), down)| {
            [estimate(down, up, 2.0 * step), estimate(down, value, step), estimate(value, up, step)]
        };
        values.iter().zip(up).zip(down).map(each).collect()
    };
    let mut best = vec![[Estimate { slope: f64::NAN, error: f64::INFINITY }; 3]; values.len()];
    let small = Some(x.abs()).filter(|size| size.is_normal() && *size < 0.125);
    for scale in [x.abs().max(1.0)].into_iter().chain(small) {
        let ladder = [16.0, 2.0, 0.25, 0.03125].map(|factor| at_step(factor * scale * Float::cbrt(epsilon)));
        for (wide, narrow) in ladder.iter().zip(&ladder[1..]) {
            let pairs = wide.as_flattened().iter().zip(narrow.as_flattened());
            for (best, (wide, narrow)) in best.as_flattened_mut().iter_mut().zip(pairs) {
                let error = (wide.slope - narrow.slope).abs() + wide.error;
                if error < best.error {
                    *best = Estimate { slope: wide.slope, error };
                }
            }
        }
    }
    best.into_iter().map(|[central, left, right]| Slopes { central, left, right }).collect()
}
