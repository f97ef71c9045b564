//! An iteration from one float to another runs forward mode for its callers.

use num_traits::Float;
use tangent::grad;

#[grad]
fn anomaly(mean: f64, #[constant] eccentricity: f64) -> f64 {
    let mut angle = mean;
    for _ in 0..50 {
        let step = (angle - eccentricity * angle.sin() - mean) / (1.0 - eccentricity * angle.cos());
        angle -= step;
        if step.abs() < 1e-14 {
            break;
        }
    }
    angle
}

#[grad]
fn orbits(x: &[f64]) -> f64 {
    x.iter().map(|&mean| anomaly(mean, 0.3)).product()
}

struct Series {
    tolerance: f64,
}

#[grad]
impl Series {
    #[grad(wrt(x))]
    fn exp<T: Float>(&self, x: T) -> T {
        let (mut term, mut sum, mut order) = (T::one(), T::one(), T::one());
        while term.abs() > T::from(self.tolerance).unwrap() {
            term = term * x / order;
            (sum, order) = (sum + term, order + T::one());
        }
        sum
    }
}

#[grad]
fn through_a_method(x: &[f64]) -> f64 {
    let series = Series { tolerance: 1e-17 };
    x.iter().map(|&it| 0.5 * series.exp(it)).sum()
}

#[grad]
fn halved(mut x: f64, limit: f64) -> f64 {
    while x.abs() > limit {
        x *= 0.5 * limit;
    }
    x
}

#[grad]
fn with_two_inputs(x: &[f64]) -> f64 {
    halved(3.0 * x[0], 0.6 + 0.1 * x[1])
}

check!("_back" applies: orbits; stays_out: with_two_inputs through_a_method;);

#[grad]
fn floored(mut x: f64) -> f64 {
    while x > 1.0 {
        x = x.sqrt() - 0.5;
    }
    if x < 0.5 { 0.5 } else { x }
}

#[grad]
fn of_a_root(x: f64) -> f64 {
    floored(x.sqrt()) + x
}

#[test]
fn an_input_that_is_not_reached_passes_nothing_to_a_pole() {
    assert_eq!(of_a_root::value_and_grad(0.0), (0.5, 1.0));
    assert_eq!(of_a_root::grad(0.64), 1.625);
}

#[grad]
fn clipped(mut x: f64) -> f64 {
    while x > 1.0 {
        x *= 0.5;
    }
    tangent::on_gradient(x, |it: f64| it.min(2.0))
}

#[grad]
fn steep(x: f64) -> f64 {
    (100.0 * clipped(x)).powi(2)
}

#[test]
fn a_hook_gets_the_real_adjoint() {
    assert_eq!(steep::grad(1.5), 1.0);
}
