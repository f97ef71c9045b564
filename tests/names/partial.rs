//! A gradient by some parameters, differentiated by the others.

use crate::support::entry_points;
use tangent::{Differentiable, grad};

#[grad(wrt(position), order = 3)]
fn energy(stiffness: f64, position: &[f64], count: usize, rest: &[f64]) -> f64 {
    (0..count).map(|i| stiffness * (position[i] - rest[i]).powi(2)).sum()
}

#[test]
fn of_a_function() {
    #[grad(order = 2)]
    fn f(x: &[f64]) -> f64 {
        let force = energy::grad(x[0], &x[1..], 2, &[1.0, 1.0]);
        force[0] * force[1]
    }

    #[grad]
    fn g(x: &[f64]) -> f64 {
        let (value, force) = energy::value_and_grad(2.0, &[3.0, 0.0], 1, x);
        value + force[0]
    }
    entry_points!(f).check(&[2.0, 3.0, 4.0], &[96.0, 48.0, 32.0], 0.0);
    entry_points!(g).check(&[1.0], &[-12.0], 0.0);
    assert_eq!(energy::grad(2.0, &[3.0], 1, &[1.0]), [8.0]);
}

#[test]
fn of_a_method() {
    #[derive(Clone, Differentiable)]
    struct Well {
        depth: f64,
    }

    #[grad(order = 2)]
    impl Well {
        fn potential(#[constant] &self, a: f64, b: f64) -> f64 {
            self.depth * a * a * b
        }
    }

    #[grad]
    fn f(x: &[f64]) -> f64 {
        let (by_a, by_b) = Well { depth: x[0] }.potential_grad(x[1], 1.0);
        by_a + by_b
    }
    entry_points!(f).check(&[2.0, 3.0], &[15.0, 16.0], 0.0);
}
