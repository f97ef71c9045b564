//! The BFGS quasi-Newton method, with a bisecting line search.

const MAX_STEPS: usize = 1000;
const MAX_TRIALS: usize = 60;
/// The search ends when no coordinate moves by more than this share of itself.
const TOLERANCE: f64 = 1e-13;

pub struct Minimum {
    pub point: Vec<f64>,
    pub steps: usize,
}

struct Sample {
    point: Vec<f64>,
    value: f64,
    gradient: Vec<f64>,
}

/// Minimises `objective`, which returns its value and writes its gradient to its second argument.
/// `start` also sets the scale of each coordinate, so none may be 0.
pub fn minimize(objective: impl Fn(&[f64], &mut [f64]) -> f64, start: &[f64]) -> Minimum {
    let sample = |point: Vec<f64>| {
        let mut gradient = vec![0.0; point.len()];
        let value = objective(&point, &mut gradient);
        Sample { point, value, gradient }
    };
    let mut here = sample(start.to_vec());
    let mut inverse_hessian = InverseHessian::guess(&here);
    let mut steps = 0;
    while steps < MAX_STEPS {
        let Some(next) = line_search(sample, &here, &inverse_hessian.times(&here.gradient)) else { break };
        let step = difference(&next.point, &here.point);
        inverse_hessian.update(&step, &difference(&next.gradient, &here.gradient));
        here = next;
        steps += 1;
        if step.iter().zip(&here.point).all(|(step, x)| step.abs() <= TOLERANCE * x.abs()) {
            break;
        }
    }
    Minimum { point: here.point, steps }
}

/// Finds a point opposite to `uphill` that is no higher than `from`, and where the slope has flattened.
fn line_search(sample: impl Fn(Vec<f64>) -> Sample, from: &Sample, uphill: &[f64]) -> Option<Sample> {
    let flat_enough = 0.9 * dot(&from.gradient, uphill);
    // Near the minimum, values differ by rounding alone, while slopes still tell the way.
    let ceiling = from.value + 1e-12 * from.value.abs();
    let (mut too_short, mut too_long, mut length) = (0.0, f64::INFINITY, 1.0);
    for _ in 0..MAX_TRIALS {
        let trial = sample(from.point.iter().zip(uphill).map(|(x, up)| x - length * up).collect());
        let descent = dot(&trial.gradient, uphill);
        let is_low = trial.value <= ceiling;
        if is_low && descent.abs() < flat_enough {
            return Some(trial);
        } else if is_low && descent > 0.0 {
            too_short = length;
        } else {
            too_long = length;
        }
        length = f64::midpoint(too_short, too_long).min(2.0 * length);
    }
    None
}

struct InverseHessian {
    rows: Vec<Vec<f64>>,
}

impl InverseHessian {
    /// A diagonal under which the first step changes the coordinates by about a tenth of themselves.
    fn guess(at: &Sample) -> Self {
        let steepest = at.point.iter().zip(&at.gradient).map(|(x, d)| (x * d).abs()).fold(0.0, f64::max);
        let mut rows = vec![vec![0.0; at.point.len()]; at.point.len()];
        for (i, x) in at.point.iter().enumerate() {
            rows[i][i] = 0.1 * x * x / steepest;
        }
        Self { rows }
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        self.rows.iter().map(|row| dot(row, vector)).collect()
    }

    /// Takes in that the gradient moved by `change` over `step`.
    fn update(&mut self, step: &[f64], change: &[f64]) {
        let curvature = dot(step, change);
        let predicted = self.times(change);
        let stretch = 1.0 + dot(change, &predicted) / curvature;
        for (i, row) in self.rows.iter_mut().enumerate() {
            for (j, entry) in row.iter_mut().enumerate() {
                let cross = predicted[i] * step[j] + step[i] * predicted[j];
                *entry += (stretch * step[i] * step[j] - cross) / curvature;
            }
        }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn difference(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a - b).collect()
}
