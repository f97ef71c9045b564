//! The macros of `implicit`, on small systems.

use crate::support::{assert_close, assert_panics};
use nalgebra::{Matrix2, Vector2};
use tangent::implicit::{self, Singular};
use tangent::{Differentiable, check, grad};

fn cause<T: std::fmt::Debug>(result: Result<T, Singular>) -> String {
    result.unwrap_err().to_string()
}

/// It has no derivative.
fn bisect(f: impl Fn(f64) -> f64, mut low: f64, mut high: f64) -> f64 {
    for _ in 0..200 {
        let middle = 0.5 * (low + high);
        if f(middle) < 0.0 { low = middle } else { high = middle }
    }
    low
}

#[grad(order = 3)]
fn cube_root(p: f64) -> f64 {
    let cube = |x: f64| x * x * x;
    let excess = |x: f64| cube(x) - p;
    implicit::root!(bisect(excess, 0.0, 10.0), excess).unwrap()
}

#[test]
fn a_root_has_every_order_and_may_name_local_closures() {
    let all = [
        cube_root::grad(8.0),
        cube_root::jvp(8.0, 1.0).1,
        cube_root::hvp(8.0, 1.0),
        cube_root::third(8.0, 1.0, 1.0),
    ];
    assert_close(
        "the derivatives",
        &all,
        &[1.0 / 12.0, 1.0 / 12.0, -1.0 / 144.0, 10.0 / 27.0 / 256.0],
        1e-12,
    );
}

#[derive(Clone, Differentiable)]
struct Market {
    supply: f64,
    demand: Vec<f64>,
}

#[grad(order = 2)]
impl Market {
    fn adjusted(&self, prices: &[f64]) -> Vec<f64> {
        vec![self.demand[0] / (2.0 + prices[1]), (self.demand[1] + 0.1 * prices[0].sin()) / self.supply]
    }

    fn turnover(&self) -> Result<f64, Singular> {
        let mut prices = vec![1.0; 2];
        for _ in 0..100 {
            prices = self.adjusted(&prices);
        }
        let prices = implicit::fixed_point!(prices, |prices: &[f64]| self.adjusted(prices))?;
        Ok(prices[0] * prices[1] * self.supply)
    }
}

#[test]
fn a_fixed_point_in_a_method_may_capture_the_receiver() {
    check!(Market { supply: 1.5, demand: vec![2.0, 0.7] }.turnover());
}

#[grad(order = 2)]
fn ridge(penalty: f64, ys: &[f64]) -> f64 {
    let found = [ys.iter().sum::<f64>() / (ys.len() as f64 + penalty), penalty.ln()];
    let fit = implicit::minimum!(found, |w: [f64; 2]| {
        ys.iter().map(|y| (y - w[0]).powi(2)).sum::<f64>() + penalty * (w[0] * w[0] - w[1]) + w[1].exp()
    });
    let fit = fit.unwrap();
    fit[0] * fit[1]
}

#[test]
fn a_minimum_has_second_derivatives() {
    check!(ridge(0.6, &[1.0, 2.5, 0.3]));
}

#[grad(order = 2)]
fn deflection(k: f64, load: Vector2<f64>) -> Option<f64> {
    let stiffness: Matrix2<f64> = Matrix2::new(2.0 * k, -1.0, 0.5, k * k);
    let u = implicit::linear!(stiffness.lu().solve(&load)?, |u: Vector2<f64>| stiffness * u, load);
    Some(u.ok()?.x)
}

#[test]
fn a_linear_system_may_have_a_librarys_vectors() {
    check!(deflection(1.3, Vector2::new(0.4, -2.0)));
}

#[derive(Clone, Differentiable)]
struct Kelvin(f64);

#[derive(Clone, Differentiable)]
struct Gas {
    temperature: Kelvin,
    volume: f64,
}

/// The solver's iterates also reach the result by themselves, so they keep their derivatives.
#[grad]
fn work(energy: f64, pressure: f64) -> f64 {
    let (mut temperature, mut path) = (1.0, 0.0);
    for _ in 0..8 {
        temperature = 0.5 * (temperature + energy / temperature);
        path += temperature;
    }
    let found = Gas { temperature: Kelvin(temperature), volume: temperature / pressure };
    let gas = implicit::root!(found, |gas: &Gas| Gas {
        temperature: Kelvin(gas.temperature.0.powi(2) - energy),
        volume: gas.volume * pressure - gas.temperature.0,
    });
    gas.unwrap().volume + path
}

#[test]
fn the_unknowns_may_be_a_struct() {
    check!(work(2.0, 3.0));
}

#[test]
fn the_equation_may_read_what_the_function_writes() {
    #[grad]
    fn step(levels: &mut [f64], drain: f64) {
        let found = ((1.0 + 4.0 * drain * levels[0]).sqrt() - 1.0) / (2.0 * drain);
        levels[0] = implicit::root!(found, |next: f64| next + drain * next * next - levels[0]).unwrap();
    }
    check!(step(&mut [2.0], 0.3));
}

/// `found` stands for a solver's answer.
#[grad(wrt(p), order = 2)]
fn square_root(p: f64, found: f64) -> Result<f64, Singular> {
    implicit::root!(found, |x: f64| x * x - p)
}

#[test]
fn a_solver_that_stops_early_keeps_its_value_and_gets_the_derivatives_of_the_root() {
    for x in [1e-30, 1.0, 1e30] {
        let (p, found) = (x * x, x * (1.0 + 1e-5));
        let (value, slope) = square_root::value_and_grad(p, found).unwrap();
        assert_eq!(value, found);
        assert_close(
            "the derivatives",
            &[slope * x, square_root::hvp(p, found, p).unwrap() * x],
            &[0.5, -0.25],
            1e-9,
        );
    }
}

#[test]
fn a_point_that_is_no_simple_root_is_an_error_in_every_mode() {
    assert!(cause(square_root(4.0, 2.1)).contains("no root"));
    assert!(cause(square_root::grad(4.0, 2.1)).contains("no root"));
    assert!(cause(square_root::jvp(1e-18, 1.5e-9, 1.0)).contains("has not converged"));
    assert!(cause(square_root::hvp(0.0, 0.0, 1.0)).contains("singular"));
    assert!(cause(square_root::grad(0.0, 1e-9)).contains("singular"));
    assert!(cause(square_root::grad(4.0, f64::NAN)).contains("not finite"));
}

#[test]
fn so_is_a_singular_system_or_a_saddle_and_wrong_lengths_panic() {
    let dependent = |x: &[f64]| vec![0.1 * x[0] + 0.7 * x[1], 0.3 * x[0] + 2.1 * x[1]];
    assert!(cause(implicit::linear!([10.0, 0.0], dependent, [1.0, 3.0])).contains("singular"));
    assert!(cause(implicit::minimum!([0.0; 2], |x: &[f64]| x[0] * x[1])).contains("no minimum"));
    assert_panics("has 2 unknowns, but the right-hand side has 1 values", || {
        implicit::linear!([10.0, 0.0], dependent, [1.0])
    });
    assert_panics("has 1 unknowns, but the equation has 2 values", || {
        implicit::root!([0.0], |x: &[f64]| vec![x[0]; 2])
    });
}
