//! The macros of `implicit`, on systems that are solved without their matrix.

use crate::heap::peak;
use crate::support::{assert_close, assert_panics};
use tangent::{Differentiable, grad, implicit};

const N: usize = 150;

/// It has no `Clone`, so the backward sweep copies it by its derive.
#[derive(Differentiable)]
struct Rod {
    conductivity: f64,
    drift: f64,
    /// The unit of every other equation.
    #[constant]
    unit: f64,
}

#[grad]
impl Rod {
    fn loss(&self, u: &[f64]) -> Vec<f64> {
        let mut loss = vec![0.0; u.len()];
        for i in 0..u.len() {
            let left = if i > 0 { u[i - 1] } else { 0.0 };
            let right = if i + 1 < u.len() { u[i + 1] } else { 0.0 };
            loss[i] = u[i] + self.conductivity * (2.0 * u[i] - left - right) + self.drift * (u[i] - left);
            if i % 2 == 0 {
                loss[i] *= self.unit;
            }
        }
        loss
    }
}

/// The solver stands in the function, and runs `steps` times.
#[grad]
fn warmth(rod: &Rod, heat: &[f64], steps: usize) -> f64 {
    let mut u = vec![0.0; heat.len()];
    for _ in 0..steps {
        let loss = rod.loss(&u);
        for i in 0..u.len() {
            let unit = if i % 2 == 0 { rod.unit } else { 1.0 };
            u[i] += (heat[i] - loss[i]) / (unit * (1.0 + 2.0 * rod.conductivity + rod.drift));
        }
    }
    let u = implicit::linear!(u, |u: &[f64]| rod.loss(u), heat).unwrap();
    u.iter().map(|u| u * u).sum()
}

#[test]
fn symmetric_drifting_and_badly_scaled_systems_agree_with_differences() {
    for (drift, unit) in [(0.0, 1.0), (0.8, 1.0), (0.8, 1e-14)] {
        let heat: Vec<f64> = (0..N).map(|i| (i as f64).sin() * if i % 2 == 0 { unit } else { 1.0 }).collect();
        let at = |step: f64| Rod { conductivity: 0.5 + step, drift: drift + 2.0 * step, unit };
        let scaled = |factor: f64| heat.iter().map(|it| it * factor).collect::<Vec<f64>>();
        let moved = |step: f64| warmth(&at(step), &scaled(1.0 + step), 80);
        let expected = (moved(1e-5) - moved(-1e-5)) / 2e-5;

        let (by_rod, by_heat) = warmth::grad(&at(0.0), &heat, 80);
        let reverse = by_rod.conductivity
            + 2.0 * by_rod.drift
            + by_heat.iter().zip(&heat).map(|(a, b)| a * b).sum::<f64>();
        let forward = warmth::jvp(&at(0.0), &heat, 80, &Rod { conductivity: 1.0, drift: 2.0, unit }, &heat).1;
        assert_close("the slopes", &[reverse, forward], &[expected; 2], 1e-7);
    }
}

#[test]
fn the_memory_of_a_gradient_does_not_grow_with_the_solvers_steps() {
    let (rod, heat) = (Rod { conductivity: 0.5, drift: 0.0, unit: 1.0 }, [1.0; N]);
    assert_eq!(peak(|| warmth::grad(&rod, &heat, 100)), peak(|| warmth::grad(&rod, &heat, 1000)));
}

/// Each unknown is `p.ln()`, and its equation is another's. So the Jacobian is neither symmetric nor definite.
#[grad(wrt(p), order = 2)]
fn logarithms(p: f64, error: f64) -> Result<f64, implicit::Singular> {
    let found = vec![p.ln() + error; N];
    let x =
        implicit::root!(found, |x: &[f64]| (0..N).map(|i| x[(i + 1) % N].exp() - p).collect::<Vec<f64>>())?;
    Ok(x[3])
}

#[test]
fn a_large_root_has_second_derivatives_and_is_tested() {
    let all = [logarithms::grad(2.0, 0.0).unwrap(), logarithms::hvp(2.0, 0.0, 1.0).unwrap()];
    assert_close("the derivatives", &all, &[0.5, -0.25], 1e-8);
    assert!(logarithms(2.0, 0.01).unwrap_err().to_string().contains("no root"));
}

#[test]
fn a_large_singular_system_panics_in_its_derivative() {
    #[grad]
    fn floating(p: f64) -> f64 {
        let differences = |x: &[f64]| (0..N).map(|i| p * (x[i] - x[(i + 1) % N])).collect::<Vec<f64>>();
        implicit::root!([1.0; N], differences).unwrap()[0]
    }
    assert_panics("is singular at this solution", || floating::grad(1.0));
}
