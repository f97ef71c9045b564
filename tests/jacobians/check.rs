//! `check!`.

use crate::support::assert_panics;
use std::sync::atomic::{AtomicBool, Ordering};
use tangent::{Differentiable, adjoint, check, constant, grad};

#[test]
fn right_derivatives_pass_at_every_scale() {
    #[grad(order = 2)]
    fn f(x: &[f64], scale: f64) -> [f64; 3] {
        [x[0].ln() * scale, 1e9 + x[1].sin(), (x[0] * x[1] / scale).sqrt()]
    }
    for x in [[1.5, 0.25], [1e-9, 2.0], [1e12, 1e-3]] {
        check!(f(&x, 3.0));
    }
    #[grad(order = 2)]
    fn single<T: num_traits::Float>(x: T) -> T {
        x.exp() * x.sin()
    }
    check!(single::<f32>(1.3));
}

#[test]
fn methods_with_written_and_consumed_arguments_pass() {
    #[derive(Clone, Differentiable)]
    struct Tank {
        level: f64,
    }
    #[grad]
    impl Tank {
        fn drain(&mut self, rates: Vec<f64>, steps: &mut usize) -> Option<f64> {
            *steps += 1;
            self.level *= (-rates[0] * *steps as f64).exp();
            Some(self.level * rates.get(1)?)
        }
    }
    let mut tank = Tank { level: 2.0 };
    check!(tank.drain(vec![0.5, 3.0], &mut 0));
    check!(Tank::drain(&mut tank, vec![0.5, 3.0], &mut 0));
}

fn cube(x: f64) -> f64 {
    x * x * x
}

#[adjoint(cube)]
fn slightly_wrong(y: f64, x: f64) {
    d[x] = d[y] * 3.0009765625 * x * x;
}

#[test]
#[should_panic(
    expected = "the derivative of output 1 of `f` by element 2 of `w` is 3.0009765625 in reverse mode, \
                           3.0009765625 in forward mode and 3.0000000"
)]
fn a_wrong_template_is_named_by_parameter_and_element() {
    #[grad]
    fn f(bias: f64, w: &[f64]) -> (f64, f64) {
        (bias * w[0], w[1] + cube(w[2]))
    }
    check!(f(0.5, &[2.0, 3.0, 1.0]));
}

#[test]
#[should_panic(expected = "the value of `f` is [2.0], but [3.0] in reverse mode and [3.0] in forward mode")]
fn a_value_that_differs_is_reported() {
    static CALLED: AtomicBool = AtomicBool::new(false);
    #[grad]
    fn f(x: f64) -> f64 {
        x + f64::from(CALLED.swap(true, Ordering::Relaxed))
    }
    check!(f(2.0));
}

#[test]
#[should_panic(expected = "`f` returns `None` or an error here")]
fn a_failure_is_not_a_pass() {
    #[grad]
    fn f(x: f64) -> Option<f64> {
        (x > 0.0).then_some(x)
    }
    check!(f(-1.0));
}

#[test]
fn a_kink_is_named_and_a_point_beside_it_passes() {
    #[grad(order = 2)]
    fn f(x: f64, y: f64) -> f64 {
        y * (x - 1.0).abs() + x.max(0.0).powi(2)
    }
    assert_panics("lies on a kink: the slope of `f` by `x` is -", || check!(f(1.0, 3.0)));
    check!(f(1.001, 3.0));
    // Only the second derivative jumps here, so there is none to check.
    check!(f(0.0, 3.0));
}

#[test]
fn second_derivatives_of_every_output_are_checked() {
    // The frozen factor keeps the slope right, and loses the curvature.
    #[grad(order = 2, wrt(state, x), out(last))]
    fn f(state: &mut Vec<f64>, x: f64, last: &mut [f64], wrong: usize) -> [f64; 2] {
        let (frozen, y) = (constant(x), state[0]);
        let mut squares = [x * x; 3];
        if wrong < 3 {
            squares[wrong] = 2.0 * frozen * x - frozen * frozen;
        }
        state.push(squares[1] + y.exp());
        last[0] = squares[2] * y;
        [1e9 + x.sin() * y, squares[0]]
    }
    check!(f(&mut vec![0.5], 1.5, &mut [0.0], 3));
    for (wrong, row) in [(0, 1), (1, 3), (2, 4)] {
        let message = format!("the second derivative of output {row} of `f` by `x` and `x` is 0.0, but");
        assert_panics(&message, || check!(f(&mut vec![0.5], 1.5, &mut [0.0], wrong)));
    }
}
