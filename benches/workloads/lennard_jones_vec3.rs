//! Lennard-Jones energy of 128 atoms, written with a Vec3 type and its operators.

use crate::random::Lcg;
use std::ops::{Mul, Sub};
use tangent::{Differentiable, grad};

/// `x` holds three coordinates for each atom.
pub struct Data {
    pub epsilon: f64,
    pub sigma: f64,
}

/// A jittered cubic lattice. The number of pairs grows with `scale`.
pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    let mut rng = Lcg(7);
    let atoms = (128.0 * (scale as f64).sqrt()).round() as usize;
    let side = (atoms as f64).cbrt().ceil() as usize;
    let mut x = rng.vector(3 * atoms, -0.08, 0.08);
    for (i, atom) in x.chunks_mut(3).enumerate() {
        atom[0] += 1.15 * (i % side) as f64;
        atom[1] += 1.15 * (i / side % side) as f64;
        atom[2] += 1.15 * (i / (side * side)) as f64;
    }
    (x, Data { epsilon: 0.8, sigma: 1.02 })
}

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

/// Each pair once, with one division. The coordinates are split by axis, so that pairs vectorise.
pub fn by_hand(x: &[f64], data: &Data, grad: &mut [f64]) -> f64 {
    let n = x.len() / 3;
    let sigma2 = data.sigma * data.sigma;
    // For each two atoms: x, y and z, then the three derivatives. An odd atom's partner is far away.
    let mut blocks = vec![[[1e100; 2], [1e100; 2], [1e100; 2], [0.0; 2], [0.0; 2], [0.0; 2]]; n.div_ceil(2)];
    for (i, atom) in x.chunks_exact(3).enumerate() {
        for c in 0..3 {
            blocks[i / 2][c][i % 2] = atom[c];
        }
    }
    let pair = |r: [f64; 3]| {
        let s2 = sigma2 / (r[0] * r[0] + r[1] * r[1] + r[2] * r[2]);
        let s6 = s2 * s2 * s2;
        let slope = (0.5 - s6) * (s6 * s2);
        (s6 * s6 - s6, [slope * r[0], slope * r[1], slope * r[2]])
    };
    let mut energy = [0.0; 2];
    for (i, (a, d_a)) in x.chunks_exact(3).zip(grad.chunks_exact_mut(3)).enumerate() {
        let (own, later) = blocks[i / 2..].split_first_mut().unwrap();
        let mut pull = [[0.0; 2]; 3];
        for block in later {
            let terms = [
                pair([a[0] - block[0][0], a[1] - block[1][0], a[2] - block[2][0]]),
                pair([a[0] - block[0][1], a[1] - block[1][1], a[2] - block[2][1]]),
            ];
            for l in 0..2 {
                energy[l] += terms[l].0;
                for c in 0..3 {
                    pull[c][l] += terms[l].1[c];
                    block[3 + c][l] -= terms[l].1[c];
                }
            }
        }
        if i % 2 == 0 {
            let (term, force) = pair([a[0] - own[0][1], a[1] - own[1][1], a[2] - own[2][1]]);
            energy[0] += term;
            for c in 0..3 {
                own[3 + c][0] += force[c];
                own[3 + c][1] -= force[c];
            }
        }
        for c in 0..3 {
            d_a[c] = (own[3 + c][i % 2] + (pull[c][0] + pull[c][1])) * (48.0 * data.epsilon / sigma2);
        }
    }
    4.0 * data.epsilon * (energy[0] + energy[1])
}
