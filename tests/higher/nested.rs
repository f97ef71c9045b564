//! `grad`, `value_and_grad` and `jvp` inside a differentiated function.

use crate::support::entry_points;
use tangent::{Differentiable, grad};

#[grad(order = 2, wrt(w, x))]
fn energy(w: &[f64], x: f64, scale: &[f64]) -> f64 {
    (w[0] * x).sin() * w[1] * scale[0] + x * x * w[1]
}

#[grad(order = 2)]
fn rotate(x: &[f64], angle: f64) -> Vec<f64> {
    vec![x[0] * angle.cos(), x[1] * x[0] * angle.sin()]
}

#[derive(Clone, Differentiable)]
struct Well {
    depth: f64,
}

#[grad(order = 2)]
impl Well {
    fn energy(&self, x: f64) -> f64 {
        self.depth * self.depth * x.powi(4)
    }
}

#[grad(order = 1)]
fn penalty(x: &[f64]) -> f64 {
    let (d_w, d_x) = energy::grad(&x[..2], x[2], &[1.5]);
    d_w.iter().map(|d| d * d).sum::<f64>() + d_x * x[0]
}

#[grad(order = 1)]
fn descent(x: &[f64]) -> f64 {
    let (mut w, mut last) = (x[..2].to_vec(), 0.0);
    for _ in 0..3 {
        let (value, (d_w, _)) = energy::value_and_grad(&w, x[2], &[0.5]);
        for i in 0..2 {
            w[i] -= 0.1 * x[2] * d_w[i];
        }
        last += value;
    }
    last * w[0]
}

#[grad(order = 1)]
fn velocity(x: &[f64]) -> f64 {
    let (value, tangent) = rotate::jvp(&x[..2], x[2], &[x[1], 1.0], x[0] * x[0]);
    value[0] * tangent[1] + tangent[0]
}

#[grad(order = 1)]
fn force(x: &[f64]) -> f64 {
    let well = Well { depth: x[0] * x[1] };
    well.energy_grad(x[2]).1 * well.energy_jvp(x[1], &well, 1.0).1
}

#[test]
fn both_modes_match_differences() {
    for function in
        [entry_points!(penalty), entry_points!(descent), entry_points!(velocity), entry_points!(force)]
    {
        function.check_against_differences(&[0.7, -1.3, 0.4]);
    }
}

/// The derivative of `x * (d/dy (x + y))` is 1. A tool that takes the outer perturbation for the inner gives 2.
#[test]
fn the_inner_derivative_is_not_confused_with_the_outer() {
    #[grad(order = 2)]
    fn sum(x: f64, y: f64) -> f64 {
        x + y
    }
    #[grad(order = 1)]
    fn outer(x: f64) -> f64 {
        x * sum::jvp(x, 1.0, 0.0, 1.0).1 * sum::grad(x, x).1
    }
    assert_eq!((outer::grad(1.0), outer::jvp(1.0, 1.0).1), (1.0, 1.0));
}

#[grad(order = 3, wrt(w, x))]
fn potential(w: &[f64], x: f64, scale: &[f64]) -> f64 {
    (w[0] * x).sin() * w[1] * scale[0] + x.powi(4) * w[1]
}

#[test]
fn a_caller_of_order_two_takes_gradients_of_a_function_of_order_three() {
    #[grad(order = 2)]
    fn f(x: &[f64]) -> f64 {
        let (d_w, d_x) = potential::grad(&x[..2], x[2], &[1.5]);
        let (value, (again, _)) = potential::value_and_grad(&d_w, x[0] * d_x, &[0.5]);
        d_w[0] * d_w[1] + value * again[0]
    }
    #[grad(order = 1)]
    fn outer(x: &[f64]) -> f64 {
        f::grad(x).iter().map(|d| d * d).sum::<f64>() * f::jvp(x, x).1
    }
    entry_points!(f).check_against_differences(&[0.7, -1.3, 0.4]);
    entry_points!(outer).check_against_differences(&[0.7, -1.3, 0.4]);
}

#[test]
#[should_panic(expected = "`noisy` gave 3.0 and then 6.0 for the same arguments")]
fn a_function_that_does_not_repeat_itself_is_caught() {
    fn draw() -> f64 {
        thread_local!(static LAST: std::cell::Cell<f64> = const { std::cell::Cell::new(0.0) });
        LAST.set(LAST.get() + 1.0);
        LAST.get()
    }
    #[grad(order = 2)]
    fn noisy(x: f64) -> f64 {
        x * draw()
    }
    #[grad(order = 1)]
    fn slope(x: f64) -> f64 {
        noisy::grad(x)
    }
    slope::grad(3.0);
}

#[test]
fn a_parameter_may_be_borrowed_for_good() {
    #[grad(order = 2)]
    fn weighted(x: f64, #[constant] weights: &'static [f64], name: &'static str) -> f64 {
        x * x * weights[0] * name.len() as f64
    }
    #[grad]
    fn slope(x: f64) -> f64 {
        weighted::grad(x, &[2.0], "abc")
    }
    assert_eq!(slope::value_and_grad(1.5), (18.0, 12.0));
}

mod effects {
    use std::cell::Cell;
    use std::sync::Mutex;
    use tangent::grad;

    thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });
    static LOG: Mutex<Vec<usize>> = Mutex::new(Vec::new());

    #[grad(order = 3)]
    fn cube(x: f64) -> f64 {
        CALLS.with(|calls| calls.set(calls.get() + 1));
        x * x * x
    }

    #[grad(order = 3)]
    fn logged(x: &[f64]) -> f64 {
        let mut total = 0.0;
        for (at, &it) in x.iter().enumerate() {
            total += cube(it);
            if at > 0 {
                println!("{at} of {}: {total}", x.len());
                LOG.lock().unwrap().push(at);
            }
        }
        total
    }

    #[grad(order = 2)]
    fn squared_force(x: &[f64]) -> f64 {
        logged::grad(x).iter().map(|it| it * it).sum()
    }

    #[test]
    fn the_inner_function_prints_and_counts_once() {
        let runs_once = || {
            assert_eq!((CALLS.take(), std::mem::take(&mut *LOG.lock().unwrap())), (2, vec![1]));
        };
        let (x, direction) = ([1.0, 2.0], [0.0, 1.0]);
        assert_eq!(squared_force::value_and_grad(&x), (153.0, vec![36.0, 288.0]));
        runs_once();
        assert_eq!(squared_force::jvp(&x, &direction), (153.0, 288.0));
        runs_once();
        assert_eq!(squared_force::hvp(&x, &direction), [0.0, 432.0]);
        runs_once();
        assert_eq!(logged::hvp(&x, &direction), [0.0, 12.0]);
        runs_once();
    }
}

#[test]
fn the_user_may_have_a_function_named_grad() {
    mod field {
        #[tangent::grad]
        pub fn grad(x: f64) -> f64 {
            3.0 * x
        }
    }
    #[grad(order = 2)]
    fn cubic(x: f64) -> f64 {
        x.powi(3)
    }
    #[grad(order = 1)]
    fn f(x: f64) -> f64 {
        field::grad(x) + cubic::grad(x)
    }
    assert_eq!((f::grad(2.0), f::jvp(2.0, 1.0).1, field::grad::grad(2.0)), (15.0, 15.0, 3.0));
}
