//! Closures in fields, in collections that are passed on, and returned with a state.

use crate::support::assert_close;
use std::rc::Rc;
use tangent::grad;

mod books {
    type Leg = Box<dyn Fn(f64) -> f64>;

    pub struct Book {
        legs: Vec<(usize, Leg)>,
    }

    impl Book {
        pub fn of(leg: Leg) -> Book {
            Book { legs: vec![(1, leg)] }
        }

        pub fn add(&mut self, count: usize, leg: impl Fn(f64) -> f64 + 'static) {
            self.legs.push((count, Box::new(leg)));
        }

        pub fn value(&self, spot: f64) -> f64 {
            let all: f64 = self.legs.iter().map(|(count, leg)| *count as f64 * leg(spot)).sum();
            all + midpoint(&self.legs[0].1, spot)
        }
    }

    fn midpoint(f: impl Fn(f64) -> f64, to: f64) -> f64 {
        to * f(0.5 * to)
    }

    tangent::differentiable!();
}

fn softplus(x: f64) -> f64 {
    x.exp().ln_1p()
}

fn put(strike: f64) -> Box<dyn Fn(f64) -> f64> {
    Box::new(move |spot| softplus(strike - spot))
}

#[grad]
fn made_in_another_module(x: &[f64]) -> f64 {
    let mut book = books::Book::of(put(x[0]));
    for (at, &strike) in x[1..3].iter().enumerate() {
        book.add(2, move |spot| (spot - strike).powi(at as i32 + 2));
    }
    book.add(3, f64::sin);
    book.value(x[3]) + books::Book::of(put(0.5)).value(x[4])
}

struct System<F: Fn(&[f64], &mut [f64])> {
    rates: F,
}

impl<F: Fn(&[f64], &mut [f64])> System<F> {
    fn step(&self, state: &mut [f64; 2]) {
        let mut change = [0.0; 2];
        (self.rates)(&state[..], &mut change);
        *state = [state[0] + 0.1 * change[0], state[1] + 0.1 * change[1]];
    }
}

#[grad(order = 2)]
fn generic_and_borrowing(x: &[f64]) -> f64 {
    let system = System {
        rates: |state: &[f64], change: &mut [f64]| {
            change[0] = x[0] * state[1];
            change[1] = x[1] * state[0].sin();
        },
    };
    let mut state = [x[2], x[3]];
    system.step(&mut state);
    system.step(&mut state);
    state[0] * state[1]
}

#[derive(Clone)]
struct Curve(Rc<dyn Fn(f64) -> f64>);

impl Curve {
    fn flat(rate: f64) -> Curve {
        Curve(Rc::new(move |time| (-rate * time).exp()))
    }

    fn times(self, other: Curve) -> Curve {
        Curve(Rc::new(move |time| self.at(time) * other.at(time)))
    }

    fn at(&self, time: f64) -> f64 {
        (self.0)(time)
    }
}

#[grad]
fn composed(x: &[f64]) -> f64 {
    let curve = Curve::flat(x[0]).times(Curve::flat(0.1));
    curve.clone().times(curve).at(x[1])
}

fn average(rate: f64) -> impl FnMut(f64) -> f64 {
    let mut level = 0.0;
    move |value| {
        level += rate * (value - level);
        level
    }
}

#[grad]
fn returned_with_a_state(x: &[f64]) -> f64 {
    let mut smooth = average(x[0]);
    smooth(x[1]) * smooth(x[2]) + x.iter().copied().map(average(0.5)).sum::<f64>()
}

check! {
    made_in_another_module,
    generic_and_borrowing,
    composed,
    returned_with_a_state,
}

#[test]
fn captures_have_second_derivatives() {
    tangent::check!(generic_and_borrowing(&crate::POINTS[0]));
}

struct Neuron {
    weight: f64,
    activation: fn(f64) -> f64,
}

const RECTIFIER: Neuron = Neuron { weight: 3.0, activation: |x| x.max(0.0) };

#[grad]
fn fire(neuron: &Neuron, input: f64) -> f64 {
    (neuron.activation)(neuron.weight * input)
}

#[test]
fn plain_closures_that_agree_at_the_point_are_told_apart() {
    let activations: [fn(f64) -> f64; 3] = [|x| x, f64::sin, |x| x * x];
    let neurons = activations.map(|activation| Neuron { weight: 3.0, activation });
    assert_eq!(neurons.map(|it| fire::grad(&it, 0.0).1), [3.0, 3.0, 0.0]);
    assert_eq!(fire::grad(&RECTIFIER, 0.0).1, 1.5);
    assert_close("by the weight", &[fire::grad(&RECTIFIER, 2.0).0.weight], &[2.0], 1e-15);
}

tangent::differentiable!();
