//! One function for each way in which a higher order gets through a call.

use crate::support::entry_points;
use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Differentiable)]
struct Pair {
    a: f64,
    b: f64,
}

#[grad(order = 3)]
impl std::ops::Mul<f64> for Pair {
    type Output = Pair;

    fn mul(self, factor: f64) -> Pair {
        Pair { a: self.a * factor, b: self.b * factor.sin() }
    }
}

#[grad(order = 3)]
trait Shape {
    fn area(&self) -> f64;

    fn squared(&self) -> f64 {
        self.area() * self.area()
    }
}

#[grad(order = 3)]
impl Shape for Pair {
    fn area(&self) -> f64 {
        let angle = self.a.atan2(self.b);
        angle * self.b
    }
}

#[grad(order = 3)]
fn twice(state: &mut [f64], mut step: impl FnMut(&[f64]) -> f64) {
    for i in 0..2 {
        state[i] = step(state);
    }
}

fn larger(x: &[f64]) -> usize {
    usize::from(x[1] > x[0])
}

#[grad(order = 3)]
fn operators_and_objects(x: &[f64]) -> f64 {
    let shape: Box<dyn Shape> = Box::new(Pair { a: x[0], b: x[1] } * x[2]);
    shape.squared()
}

#[grad(order = 3)]
fn closures_and_writes(x: &[f64]) -> f64 {
    let mut state = [x[0], x[1]];
    twice(&mut state, |state| (state[0] * x[2]).tanh() / state[1]);
    state[larger(x)] * state[0]
}

#[grad(order = 3)]
fn containers(x: &[f64]) -> f64 {
    let mut v = [x[0], x[1], x[2]].map(|x| x * x.exp()).to_vec();
    v.sort_by(|a, b| a.total_cmp(b));
    v.insert(1, x[0] * x[1]);
    v.pop().unwrap() * v[1] * v[0]
}

#[test]
fn each_order_matches_differences_of_the_one_below() {
    for function in
        [entry_points!(operators_and_objects), entry_points!(closures_and_writes), entry_points!(containers)]
    {
        let x = [0.7, -1.3, 0.4];
        assert!((function.higher.third)(&x, &x, &x).is_some());
        function.check_against_differences(&x);
    }
}

#[test]
#[allow(mismatched_lifetime_syntaxes)]
fn a_result_may_hide_its_lifetime() {
    #[derive(Clone, tangent::Differentiable)]
    struct View<'a> {
        scale: f64,
        #[constant]
        data: &'a [f64],
    }
    #[grad(order = 2, wrt(scale))]
    fn view(scale: f64, data: &[f64]) -> View {
        View { scale: scale * scale, data }
    }
    #[grad(order = 2)]
    fn f(x: &[f64]) -> f64 {
        let view = view(x[0] * x[1], &[2.0]);
        view.scale * view.data[0]
    }
    entry_points!(f).check_against_differences(&[0.5, 1.25]);
}
