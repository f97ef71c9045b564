//! Functions that return a closure.

use tangent::{Differentiable, grad};

#[grad]
fn damped(rate: f64) -> impl Fn(f64) -> f64 {
    let decay = (-rate).exp();
    move |t| decay * t.sin()
}

#[grad]
fn payoff(strike: f64, is_call: bool) -> Box<dyn Fn(f64) -> f64> {
    if is_call { Box::new(move |spot| (spot - strike).exp()) } else { Box::new(move |spot| strike * spot) }
}

#[grad]
fn named(x: &[f64]) -> f64 {
    let wave = damped(x[0]);
    wave(x[1]) * wave(x[2]) + damped(x[3])(x[4])
}

#[grad]
fn boxed(x: &[f64]) -> f64 {
    let (call, put) = (payoff(x[0], true), payoff(x[1], false));
    call(x[2]) * put(x[3])
}

#[grad]
fn keeps_its_first_arguments(x: &[f64]) -> f64 {
    let mut rate = x[0];
    let wave = damped(rate);
    rate *= x[1];
    wave(x[2]) * rate
}

#[grad]
fn integral(f: impl Fn(f64) -> f64, to: f64) -> f64 {
    (0..4).map(|at| f(to * f64::from(at) / 4.0) * to / 4.0).sum()
}

#[grad]
fn passed_on(x: &[f64]) -> f64 {
    integral(damped(x[0]), x[1]) + x.iter().copied().map(damped(x[2])).sum::<f64>()
}

#[derive(Differentiable)]
struct Polynomial(Vec<f64>);

#[grad]
impl Polynomial {
    fn shifted(&self, by: f64) -> impl Fn(f64) -> f64 + '_ {
        move |t| self.0.iter().fold(0.0, |sum, c| sum * (t - by) + c)
    }
}

#[grad]
fn of_a_method(x: &[f64]) -> f64 {
    let polynomial = Polynomial(x[..3].to_vec());
    let at = polynomial.shifted(x[3]);
    at(x[4]) * at(x[5])
}

check! {
    named,
    boxed,
    keeps_its_first_arguments,
    passed_on,
    of_a_method,
}
