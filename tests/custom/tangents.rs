//! `#[tangent]` templates.

use crate::support::entry_points;
use tangent::{adjoint, check, grad};

fn softmax(x: &[f64]) -> Vec<f64> {
    let total: f64 = x.iter().map(|x| x.exp()).sum();
    x.iter().map(|x| x.exp() / total).collect()
}

#[adjoint(softmax)]
fn softmax_adjoint(y: &[f64], x: &[f64]) {
    let mean: f64 = y.iter().zip(&d[y]).map(|(p, seed)| p * seed).sum();
    for i in 0..x.len() {
        d[x][i] = y[i] * (d[y][i] - mean);
    }
}

#[tangent::tangent(softmax, order = 3)]
fn softmax_tangent(y: &[f64], x: &[f64]) {
    let mean: f64 = (0..x.len()).map(|i| y[i] * d[x][i]).sum();
    for i in 0..x.len() {
        d[y][i] = y[i] * (d[x][i] - mean);
    }
}

#[test]
fn a_vector_result_in_every_mode() {
    #[grad(order = 3)]
    fn f(x: &[f64]) -> f64 {
        let p = softmax(x);
        p[0] * p[2] + x[1] * p[1]
    }
    entry_points!(f).check_against_differences(&[0.5, 1.25, -0.75]);
}

#[test]
fn a_method_with_a_pair_for_its_result() {
    #[derive(Clone)]
    struct Circle(f64);
    impl Circle {
        fn point(&self, angle: f64) -> (f64, f64) {
            (self.0 * angle.cos(), self.0 * angle.sin())
        }
    }
    #[adjoint(Circle::point)]
    fn point_adjoint(y: (f64, f64), _: &Circle, angle: f64) {
        d[angle] = d[y].1 * y.0 - d[y].0 * y.1;
    }
    #[tangent::tangent(Circle::point, order = 2)]
    fn point_tangent(y: (f64, f64), _: &Circle, angle: f64) {
        d[y] = (-y.1 * d[angle], y.0 * d[angle]);
    }
    #[grad(order = 2)]
    fn f(x: &[f64]) -> f64 {
        let (a, b) = Circle(2.0).point(x[0] * x[1]);
        a * b + a
    }
    entry_points!(f).check_against_differences(&[0.5, 1.25]);
}

#[test]
#[should_panic(expected = "by `x` is 2.0 in reverse mode, 3.0 in forward mode")]
fn a_tangent_template_wins_over_a_scalar_adjoint() {
    fn double(x: f64) -> f64 {
        2.0 * x
    }
    #[tangent::tangent(double)]
    fn wrong(y: f64, x: f64) {
        d[y] = 3.0 * d[x];
    }
    #[adjoint(double)]
    fn right(y: f64, x: f64) {
        d[x] = 2.0 * d[y];
    }
    #[grad]
    fn f(x: f64) -> f64 {
        double(x)
    }
    check!(f(1.0));
}

mod one_template {
    fn spread(scale: f64, points: &[f64], copies: Vec<usize>) -> Vec<f64> {
        copies.iter().map(|&at| scale * points[at].sin()).collect()
    }

    #[tangent::adjoint(spread)]
    fn spread_adjoint(y: &[f64], scale: f64, points: &[f64], copies: Vec<usize>) {
        for (k, &at) in copies.iter().enumerate() {
            d[scale] = d[y][k] * points[at].sin();
            d[points][at] = d[y][k] * scale * points[at].cos();
        }
    }

    pub struct Ramp(f64);

    impl Ramp {
        fn heights(&self, at: f64) -> [f64; 2] {
            [self.0 * at, self.0 * at * at]
        }
    }

    #[tangent::adjoint(Ramp::heights)]
    fn heights_adjoint(y: [f64; 2], ramp: &Ramp, at: f64) {
        d[at] = ramp.0 * (d[y][0] + 2.0 * at * d[y][1]);
    }

    #[tangent::grad]
    fn both(x: &[f64]) -> f64 {
        let mut total = spread(x[0], &x[1..], vec![1, 0, 1]).iter().product::<f64>();
        for slope in [2.0, 3.0] {
            total += Ramp(slope).heights(total)[1];
        }
        total
    }

    #[test]
    fn an_adjoint_serves_forward_mode_and_reads_what_is_not_clone() {
        tangent::check!(both(&[0.7, 1.1, -0.4]));
    }
}
