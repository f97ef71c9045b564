//! Closures that a function keeps behind `dyn Fn`, in variables and collections.

use std::collections::BTreeMap;
use std::rc::Rc;
use tangent::grad;

type Leg<'a> = dyn Fn(f64, usize) -> f64 + 'a;

#[grad]
fn listed(x: &[f64]) -> f64 {
    let (a, b) = (x[0], x[1]);
    let terms: Vec<Box<dyn Fn(f64) -> f64>> =
        vec![Box::new(move |t| a * t), Box::new(move |t| (b * t).sin())];
    terms.iter().map(|term| term(x[2])).product()
}

#[grad]
fn chosen(x: &[f64]) -> f64 {
    let mut a = x[0];
    let link: Box<dyn Fn(f64) -> f64> =
        if x[1] > 0.0 { Box::new(move |t| a * t) } else { Box::new(move |t| (a * t).exp()) };
    a *= x[3];
    link(x[2]) * a
}

#[grad]
fn made_in_a_loop(x: &[f64]) -> f64 {
    let (scale, weights) = (x[3], x.to_vec());
    let mut legs: Vec<Box<dyn Fn(f64, usize) -> f64>> = Vec::new();
    for (at, &strike) in x.iter().enumerate() {
        legs.push(Box::new(move |spot, power| (spot - strike).powi((at + power) as i32)));
    }
    legs.push(Box::new(|spot, _| spot * scale));
    legs.push(Box::new(move |spot, at| spot * weights[at]));
    legs[1](x[0], 1) + legs.iter().map(|leg| leg(x[1] * x[2], 1)).sum::<f64>()
}

#[grad]
fn borrowed_and_shared(x: &[f64]) -> f64 {
    let layers: [&dyn Fn(f64) -> f64; 2] = [&|t| t * x[0], &|t| t.exp()];
    let mut by_name: BTreeMap<&str, Rc<dyn Fn(f64) -> f64>> = BTreeMap::new();
    by_name.insert("sin", Rc::new(f64::sin));
    layers.iter().fold(x[1], |value, layer| layer(value)) * by_name["sin"](x[2])
}

#[grad]
fn behind_an_alias(x: &[f64]) -> f64 {
    let legs: Vec<Box<Leg>> = vec![Box::new(|spot, at| spot * x[at]), Box::new(|spot, _| spot.sin())];
    legs[0](x[0], 2) * legs[1](x[1], 0)
}

#[grad]
fn squared_distance(from: f64) -> Box<dyn Fn(f64) -> f64> {
    Box::new(move |to| (to - from).powi(2))
}

#[grad]
fn made_by_a_function(x: &[f64]) -> f64 {
    let legs = [squared_distance(x[0]), squared_distance(x[1] * x[3])];
    legs.iter().map(|leg| leg(x[2])).product()
}

check! {
    listed,
    chosen,
    made_in_a_loop,
    borrowed_and_shared,
    behind_an_alias,
    made_by_a_function,
}
