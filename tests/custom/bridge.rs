//! `taped`, on another crate's generic functions. `cross_in_tray` is missing, since it computes in `f64`.

use crate::support::entry_points;
use argmin_testfunctions as argmin;
use num_traits::Float;
use tangent::{Differentiable, grad, taped};

macro_rules! functions {
    ($($f:ident($($extra:expr),*)),* $(,)?) => {$(
        #[test]
        fn $f() {
            #[grad(order = 2)]
            fn f(x: &[f64]) -> f64 {
                taped(argmin::$f(&[x[0], x[1]] $(, $extra)*))
            }
            for x in [[0.7, 1.3], [-1.4, 0.6]] {
                entry_points!(f).check_against_differences(&x);
            }
        }
    )*};
}

functions! {
    ackley(), ackley_abc(15.0, 0.3, 4.0), beale(), booth(), bukin_n6(), easom(), eggholder(), goldsteinprice(),
    himmelblau(), holder_table(), levy(), levy_n13(), matyas(), mccormick(), picheny(), rastrigin(),
    rastrigin_a(7.0), rosenbrock(), rosenbrock_ab(2.0, 50.0), schaffer_n2(), schaffer_n4(), sphere(),
    styblinski_tang(), threehumpcamel(), zero(),
}

#[test]
fn several_varying_arguments_in_a_loop_at_third_order() {
    #[grad(order = 3)]
    fn f(x: &[f64]) -> f64 {
        let mut scale = x[0].sin();
        for _ in 0..2 {
            scale = tangent::taped(argmin::rosenbrock_ab(x, scale, x[1] * x[1])).ln_1p();
        }
        scale * x[2]
    }
    entry_points!(f).check_against_differences(&[0.5, 1.25, -0.75]);
}

#[test]
fn a_vector_result_of_fields_and_constants() {
    fn powers<T: Float>(x: &[T], weights: &[T], power: i32, name: &str) -> Option<Vec<T>> {
        (name == "on").then(|| x.iter().zip(weights).map(|(x, w)| *w * x.powi(power)).collect())
    }
    #[derive(Clone, Differentiable)]
    struct Model {
        x: Vec<f64>,
        power: i32,
    }
    #[grad(order = 2)]
    fn f(x: &[f64]) -> f64 {
        let (model, weights) = (Model { x: x.to_vec(), power: 3 }, vec![2.0, -1.0]);
        let y = taped(powers(&model.x, &weights, model.power, "on")).unwrap();
        y[0] * y[1]
    }
    entry_points!(f).check_against_differences(&[0.5, 1.25]);
}

#[test]
fn a_pole_that_is_not_reached_or_not_moved_contributes_zero() {
    fn roots<T: Float>(a: T, b: T) -> (T, T) {
        (a.sqrt(), b * b * b)
    }
    #[grad(order = 2)]
    fn f(a: f64, b: f64) -> f64 {
        taped(roots(a, b)).1
    }
    assert_eq!((f::grad(0.0, 2.0), f::hvp(0.0, 2.0, 0.0, 1.0)), ((0.0, 12.0), (0.0, 12.0)));
}

#[test]
fn the_edge_rules_hold_across_the_call() {
    fn edges<T: Float>(a: T, b: T) -> [T; 3] {
        [a.sqrt(), a * a, b.abs().powi(3) / b.signum()]
    }
    #[grad(order = 3)]
    fn f(x: &[f64]) -> f64 {
        taped(edges(x[0], x[1]))[0].powi(2)
            + taped(edges(x[2].sqrt(), x[1]))[1]
            + taped(edges(x[3].sqrt(), x[1]))[2]
    }
    let (x, along) = ([0.0; 4], [0.0, -1.0, 0.0, 0.0]);
    let gradient = f::grad(&x);
    assert!(gradient[0].is_nan() && gradient[2].is_nan() && gradient[1] == 0.0 && gradient[3] == 0.0);
    assert_eq!(f::third(&x, &along, &along)[1], 6.0);
}
