//! Hessian-vector products replay the loop together with its tangents.

use crate::support::{assert_close, differences};
use tangent::{Differentiable, grad};

#[derive(Clone, Differentiable)]
struct Body {
    at: f64,
    speed: f64,
}

#[grad(order = 2)]
fn force(at: f64, rates: &[f64]) -> f64 {
    -rates[0] * (at * rates[1]).sin()
}

#[grad(order = 2)]
fn swing(body: &mut Body, rates: &[f64]) {
    let mut steps = 0;
    #[checkpoint(snapshots = 2)]
    while steps < 5 {
        body.speed += 0.1 * force(body.at, rates);
        body.at += 0.1 * body.speed;
        steps += 1;
    }
}

#[grad(order = 2)]
fn simulate(x: &[f64]) -> f64 {
    let (mut body, mut u) = (Body { at: x[0], speed: x[1] }, x.to_vec());
    #[checkpoint]
    for step in 0..10 {
        swing(&mut body, &x[2..]);
        u[step % 4] += 0.1 * body.at * u[0] * x[1];
    }
    u.iter().map(|u| u * u).sum()
}

#[test]
fn through_callees_structs_and_both_schedules() {
    let (x, v) = ([0.3, -0.7, 1.1, 0.45], [1.0, -0.5, 0.25, 2.0]);
    let slope = |x: &[f64]| simulate::grad(x).iter().zip(v).map(|(d, v)| d * v).sum();
    assert_close("the product", &simulate::hvp(&x, &v), &differences(slope, &x), 1e-8);
}
