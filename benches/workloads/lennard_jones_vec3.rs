//! Lennard-Jones energy of 128 atoms, written with a Vec3 type and its operators.

pub use super::lennard_jones::{Data, by_hand, setup};
use std::ops::{Mul, Sub};
use tangent::{Differentiable, grad};

/// `x` holds three coordinates for each atom.
#[derive(Clone, Copy)]
#[derive(Differentiable)]
struct Vec3 {
    x: f64,
    y: f64,
    z: f64,
}

#[grad(order = 2)]
impl Sub for Vec3 {
    type Output = Vec3;

    fn sub(self, other: Vec3) -> Vec3 {
        Vec3::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

#[grad(order = 2)]
impl Mul for Vec3 {
    type Output = Vec3;

    fn mul(self, other: Vec3) -> Vec3 {
        Vec3::new(self.x * other.x, self.y * other.y, self.z * other.z)
    }
}

#[grad(order = 2)]
impl Vec3 {
    fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    fn dot(self, other: Vec3) -> f64 {
        let product = self * other;
        product.x + product.y + product.z
    }

    fn norm_squared(self) -> f64 {
        self.dot(self)
    }
}

#[grad(wrt(x), order = 2)]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    let atoms: Vec<Vec3> = x.chunks_exact(3).map(|p| Vec3::new(p[0], p[1], p[2])).collect();
    let sigma2 = data.sigma * data.sigma;
    let mut energy = 0.0;
    for (i, &a) in atoms.iter().enumerate() {
        for &b in &atoms[i + 1..] {
            let s6 = (sigma2 / (a - b).norm_squared()).powi(3);
            energy += s6 * s6 - s6;
        }
    }
    4.0 * data.epsilon * energy
}
