//! A trajectory whose force is `potential::grad`: a nested derivative, so this is not plain Rust without the macro.

use crate::random::Lcg;
use std::ops::{Add, Mul, Sub};
use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Differentiable)]
pub struct Vec2 {
    pub x: f64,
    pub y: f64,
}

#[grad(order = 2)]
impl Vec2 {
    fn norm(self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }
}

#[grad(order = 2)]
impl Add for Vec2 {
    type Output = Vec2;
    fn add(self, other: Vec2) -> Vec2 {
        Vec2 { x: self.x + other.x, y: self.y + other.y }
    }
}

#[grad(order = 2)]
impl Sub for Vec2 {
    type Output = Vec2;
    fn sub(self, other: Vec2) -> Vec2 {
        Vec2 { x: self.x - other.x, y: self.y - other.y }
    }
}

#[grad(order = 2)]
impl Mul<f64> for Vec2 {
    type Output = Vec2;
    fn mul(self, k: f64) -> Vec2 {
        Vec2 { x: self.x * k, y: self.y * k }
    }
}

#[grad(order = 2)]
pub fn potential(at: Vec2, charges: &[Vec2]) -> f64 {
    charges.iter().map(|&charge| 1.0 / (at - charge).norm()).sum()
}

/// The squared distance from the origin at which the particle crosses the x axis.
#[grad]
pub fn miss_r(w: f64) -> f64 {
    let charges = [Vec2 { x: 10.0, y: 10.0 - w }, Vec2 { x: 10.0, y: 0.0 }];
    let (mut at, mut velocity) = (Vec2 { x: 0.0, y: 8.0 }, Vec2 { x: 0.75, y: 0.0 });
    let dt = 0.1;
    loop {
        let next = at + velocity * dt;
        if next.y <= 0.0 {
            return (at.x - at.y / velocity.y * velocity.x).powi(2);
        }
        velocity = velocity - potential::grad(at, &charges).0 * dt;
        at = next;
    }
}

pub struct Data;

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    (Lcg(4).vector(4 * scale, 0.0, 0.1), Data)
}

#[grad(wrt(x))]
pub fn objective(x: &[f64], _data: &Data) -> f64 {
    x.iter().map(|&w| miss_r(w)).sum()
}

/// The force in closed form, and a tangent beside the state.
pub fn by_hand(x: &[f64], _data: &Data, grad: &mut [f64]) -> f64 {
    let mut total = 0.0;
    for (&w, slope) in x.iter().zip(grad) {
        let (mut p, mut v, mut dp, mut dv) = ([0.0, 8.0], [0.75, 0.0], [0.0; 2], [0.0; 2]);
        while p[1] + 0.1 * v[1] > 0.0 {
            let (mut f, mut df) = ([0.0; 2], [0.0; 2]);
            for (cy, dcy) in [(10.0 - w, -1.0), (0.0, 0.0)] {
                let (r, dr) = ([p[0] - 10.0, p[1] - cy], [dp[0], dp[1] - dcy]);
                let inverse: f64 = 1.0 / (r[0] * r[0] + r[1] * r[1]);
                let (cube, stretch) =
                    (inverse * inverse.sqrt(), 3.0 * inverse * (r[0] * dr[0] + r[1] * dr[1]));
                for i in 0..2 {
                    f[i] += cube * r[i];
                    df[i] += cube * (dr[i] - stretch * r[i]);
                }
            }
            for i in 0..2 {
                (p[i], v[i]) = (p[i] + 0.1 * v[i], v[i] + 0.1 * f[i]);
                (dp[i], dv[i]) = (dp[i] + 0.1 * dv[i], dv[i] + 0.1 * df[i]);
            }
        }
        let t = p[1] / v[1];
        let hit = p[0] - t * v[0];
        total += hit * hit;
        *slope = 2.0 * hit * (dp[0] - t * dv[0] - (dp[1] - t * dv[1]) / v[1] * v[0]);
    }
    total
}
