//! `differentiate!`.

use crate::support::entry_points;
use std::collections::HashMap;
use tangent::{differentiate, grad};

tangent::differentiable!();

struct Beam {
    stiffness: f64,
    loads: Vec<f64>,
    label: String,
}

impl Beam {
    fn new(stiffness: f64) -> Beam {
        Beam { stiffness, loads: vec![1.0, 2.0], label: "beam".to_owned() }
    }

    fn energy(&self, sag: &[f64]) -> f64 {
        assert_eq!(sag.len(), self.loads.len(), "{}", self.label);
        sag.iter().zip(&self.loads).map(|(sag, load)| self.stiffness * cube(*sag) - load * sag).sum()
    }

    fn forces(&self, sag: &[f64]) -> Vec<f64> {
        differentiate!(|sag: &[f64]| self.energy(sag)).grad(sag)
    }
}

fn cube(x: f64) -> f64 {
    x * x * x
}

#[test]
fn the_parameters_vary_and_the_captures_do_not() {
    let (beam, sag) = (Beam::new(2.0), [1.0, 2.0]);
    let by_sag = differentiate!(|sag: &[f64]| beam.energy(sag));
    assert_eq!(by_sag.value_and_grad(&sag), (13.0, vec![5.0, 22.0]));
    assert_eq!(by_sag.jvp(&sag, &[1.0, 1.0]), (13.0, 27.0));
    assert_eq!(by_sag.hessian(&sag).as_slice(), [12.0, 0.0, 0.0, 24.0]);
    assert_eq!(beam.forces(&sag), [5.0, 22.0]);

    let by_beam = differentiate!(|beam: &Beam| beam.energy(&sag)).grad(&beam);
    assert_eq!((by_beam.stiffness, by_beam.loads, by_beam.label), (9.0, vec![-1.0, -2.0], beam.label));
}

#[test]
fn a_captured_type_needs_no_trait() {
    struct Table(std::cell::Cell<f64>, HashMap<&'static str, f64>);
    let table = Table(std::cell::Cell::new(2.0), HashMap::from([("rate", 3.0)]));
    let price = differentiate!(|a: f64, b: f64| table.0.get() * a * b + table.1["rate"] * b);
    assert_eq!(price.grad(1.0, 5.0), (10.0, 5.0));
}

#[test]
fn a_moved_number_keeps_its_value() {
    let mut scale = 2.0_f32;
    let scaled = differentiate!(move |x: f32| [scale * x, x * x]);
    scale += 1.0;
    assert_eq!(scaled.jacobian(scale).as_slice(), [2.0, 6.0]);
}

#[test]
fn in_a_generic_function() {
    fn slope<T: num_traits::Float + tangent::Scalar>(scale: T, x: T) -> T {
        differentiate!(|x: T| scale * x * x).grad(x)
    }
    assert_eq!((slope(2.0_f32, 3.0), slope(2.0_f64, 3.0)), (12.0, 12.0));
}

#[test]
fn captures_vary_for_an_outer_derivative() {
    #[grad(order = 2)]
    fn f(x: &[f64]) -> f64 {
        let (beam, offset) = (Beam::new(x[0]), 0.5);
        let by_sag = differentiate!(|sag: &[f64]| beam.energy(sag) + offset);
        let (energy, forces) = by_sag.value_and_grad(&x[1..]);
        energy + forces[0] * forces[1] + by_sag.grad(&[1.0, 0.0])[0]
    }
    // With forces 5 and 22: the energy's gradient is [9, 5, 22], the product's [126, 264, 120] and the last [3, 0, 0].
    entry_points!(f).check(&[2.0, 1.0, 2.0], &[138.0, 269.0, 142.0], 0.0);
}

#[test]
fn an_inner_variable_is_not_confused_with_an_outer_one() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let a = x[0];
        a * differentiate!(|b: f64| a + b).grad(a) + differentiate!(|b: f64| b * b).jvp(x[1], a).1
    }
    entry_points!(f).check(&[2.0, 3.0], &[7.0, 4.0], 0.0);
}

#[test]
fn one_inside_another() {
    let mixed = differentiate!(|a: f64| differentiate!(|b: f64| cube(a * b)).grad(2.0));
    assert_eq!(mixed.value_and_grad(1.0), (12.0, 36.0));
}

#[test]
fn a_constant_one_in_a_differentiated_function_has_every_entry_point() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let scale = 2.0;
        x[0] * differentiate!(|t: f64| scale * cube(t)).hessian(1.0).as_slice()[0]
    }
    entry_points!(f).check(&[2.0], &[12.0], 0.0);
}
