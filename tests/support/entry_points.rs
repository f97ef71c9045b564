//! Checks all the entry points of a `fn(&[f64]) -> f64` at once.

use super::{HigherOrders, assert_close, assert_same_bits, differences};

type ValueAndGradient = (f64, Vec<f64>);

pub struct EntryPoints {
    pub plain: fn(&[f64]) -> f64,
    pub grad: fn(&[f64]) -> Vec<f64>,
    pub value_and_grad: fn(&[f64]) -> ValueAndGradient,
    pub grad_into: fn(&[f64], &mut [f64]) -> f64,
    pub vjp: fn(&[f64], f64) -> ValueAndGradient,
    pub jvp: fn(&[f64], &[f64]) -> (f64, f64),
    pub jacobian: fn(&[f64]) -> tangent::Matrix,
    pub higher: HigherOrders,
    pub split: fn(&[f64], f64) -> ValueAndGradient,
}

/// The [`EntryPoints`] of the `#[grad]` function at this path.
macro_rules! entry_points {
    ($($function:ident)::+) => {
        $crate::support::EntryPoints {
            plain: $($function)::+,
            grad: |x| $($function)::+::grad(x),
            value_and_grad: |x| $($function)::+::value_and_grad(x),
            grad_into: |x, d_x| $($function)::+::grad_into(x, d_x),
            vjp: |x, seed| $($function)::+::vjp(x, seed),
            jvp: |x, direction| $($function)::+::jvp(x, direction),
            jacobian: |x| $($function)::+::jacobian(x),
            higher: {
                #[allow(unused_imports, reason = "it serves only functions of a lower order")]
                use $crate::support::LowerOrder as _;
                $crate::support::HigherOrders {
                    hvp: |x, u| Option::from($($function)::+::hvp(x, u)),
                    matrix: |x| Option::from($($function)::+::hessian(x)),
                    third: |x, u, v| Option::from($($function)::+::third(x, u, v)),
                }
            },
            split: |x, seed| {
                let (value, tape) = $($function)::+::forward(x);
                (value, $($function)::+::backward(tape, x, seed))
            },
        }
    };
}
pub(crate) use entry_points;

pub fn unit(len: usize, at: usize) -> Vec<f64> {
    (0..len).map(|i| f64::from(i == at)).collect()
}

impl EntryPoints {
    /// Each entry point must give the plain function's value bit for bit, and `expected` as the gradient.
    #[track_caller]
    pub fn check(&self, x: &[f64], expected: &[f64], tolerance: f64) {
        let plain = (self.plain)(x);
        let check = |name: &str, (value, gradient): ValueAndGradient, seed: f64| {
            let expected: Vec<f64> = expected.iter().map(|d| seed * d).collect();
            assert_same_bits(&format!("the value of `{name}` at {x:?}"), value, plain);
            assert_close(&format!("the gradient of `{name}` at {x:?}"), &gradient, &expected, tolerance);
        };
        check("grad", (plain, (self.grad)(x)), 1.0);
        check("value_and_grad", (self.value_and_grad)(x), 1.0);
        check("vjp", (self.vjp)(x, -0.5), -0.5);
        check("jacobian", (plain, (self.jacobian)(x).as_slice().to_vec()), 1.0);
        check("backward", (self.split)(x, 2.0), 2.0);

        let along = |i| (self.jvp)(x, &unit(x.len(), i));
        check("jvp", (along(0).0, (0..x.len()).map(|i| along(i).1).collect()), 1.0);

        // NaN survives if the buffer is added to instead of overwritten.
        let mut buffer = vec![f64::NAN; x.len()];
        check("grad_into", ((self.grad_into)(x, &mut buffer), buffer), 1.0);
    }

    #[track_caller]
    pub fn check_against_differences(&self, x: &[f64]) {
        self.check(x, &differences(self.plain, x), 1e-8);
        self.higher.check_against_differences(self.grad, x, None);
    }
}
