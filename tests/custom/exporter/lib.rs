//! One template of each kind, for `tests/custom/exported.rs`.

pub use libm::erf;
use tangent::{Differentiable, adjoint};

#[adjoint(erf)]
fn erf_adjoint(y: f64, x: f64) {
    d[x] = d[y] * std::f64::consts::FRAC_2_SQRT_PI * (-x * x).exp();
}

unsafe extern "C" {
    safe fn log1p(x: f64) -> f64;
}

#[adjoint(log1p, name = c_log1p)]
pub fn log1p_adjoint(y: f64, x: f64) {
    d[x] = d[y] / (1.0 + x);
}

pub fn squares(x: &[f64]) -> Vec<f64> {
    x.iter().map(|x| x * x).collect()
}

#[adjoint(squares)]
fn squares_adjoint(y: &[f64], x: &[f64]) {
    for i in 0..x.len() {
        d[x][i] = 2.0 * x[i] * d[y][i];
    }
}

#[tangent::tangent(squares, order = 3)]
fn squares_tangent(y: &[f64], x: &[f64]) {
    for i in 0..x.len() {
        d[y][i] = 2.0 * x[i] * d[x][i];
    }
}

#[derive(Clone, Differentiable)]
pub struct Decay {
    pub rate: f64,
}

impl Decay {
    pub fn left(&self, time: f64) -> f64 {
        (-self.rate * time).exp()
    }
}

#[adjoint(Decay::left)]
pub fn left_adjoint(y: f64, decay: &Decay, time: f64) {
    d[decay].rate = -d[y] * y * time;
    d[time] = -d[y] * y * decay.rate;
}
