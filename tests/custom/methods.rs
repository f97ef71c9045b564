//! Templates for methods.

use crate::support::entry_points;
use tangent::{Differentiable, adjoint, grad};

/// Stands for another crate.
mod distributions {
    #[derive(Clone)]
    pub struct Exponential(pub f64);

    impl Exponential {
        pub fn cdf(&self, x: f64) -> f64 {
            -(-self.0 * x).exp_m1()
        }

        pub fn median(rate: f64) -> f64 {
            std::f64::consts::LN_2 / rate
        }
    }
}

mod rules {
    use super::distributions::Exponential;

    #[tangent::adjoint(Exponential::cdf)]
    fn cdf_adjoint(y: f64, law: &Exponential, x: f64) {
        d[x] = d[y] * law.0 * (1.0 - y);
    }

    #[tangent::adjoint(Exponential::median)]
    fn median_adjoint(y: f64, rate: f64) {
        d[rate] = -d[y] * y / rate;
    }
}

#[test]
fn a_constant_receiver_and_an_associated_function() {
    use distributions::Exponential;
    use rules::{cdf_adjoint, median_adjoint};
    #[grad(order = 3)]
    fn f(x: &[f64]) -> f64 {
        let law = Exponential(2.0);
        law.cdf(x[0] * x[1]) * Exponential::cdf(&law, x[1]) + Exponential::median(x[0])
    }
    entry_points!(f).check_against_differences(&[0.5, 1.25]);
}

#[test]
fn a_varying_receiver_of_a_generic_type() {
    #[derive(Clone, Copy, Differentiable)]
    struct Point<T>(T, T);
    impl<T: num_traits::Float> Point<T> {
        fn length(self) -> T {
            self.0.hypot(self.1)
        }
    }
    #[adjoint(Point::<T>::length)]
    fn length_adjoint<T: num_traits::Float>(y: T, point: Point<T>) {
        d[point] = Point(d[y] * point.0 / y, d[y] * point.1 / y);
    }
    #[grad]
    fn f(x: &[f64]) -> f64 {
        Point(x[0], x[0] * x[1]).length()
    }
    entry_points!(f).check_against_differences(&[0.5, 1.25]);
}
