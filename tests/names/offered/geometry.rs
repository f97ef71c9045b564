use std::ops::{Add, AddAssign, Mul, Neg};

#[derive(Clone, Copy, Debug, Default)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
}

impl Vector {
    pub fn new(x: f64, y: f64) -> Self {
        Vector { x, y }
    }

    pub fn norm(self) -> f64 {
        (power(self.x, 2) + power(self.y, 2)).sqrt()
    }

    pub fn is_inside(&self, radius: f64) -> bool {
        self.norm() < radius
    }
}

impl Add for Vector {
    type Output = Vector;

    fn add(self, other: Vector) -> Vector {
        Vector::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Vector) {
        *self = *self + other;
    }
}

impl Mul<f64> for Vector {
    type Output = Vector;

    fn mul(self, scale: f64) -> Vector {
        Vector::new(self.x * scale, self.y * scale)
    }
}

impl Neg for Vector {
    type Output = Vector;

    fn neg(self) -> Vector {
        self * -1.0
    }
}

pub fn power(base: f64, exponent: u32) -> f64 {
    if exponent == 0 { 1.0 } else { base * power(base, exponent - 1) }
}

pub fn total(parts: impl Iterator<Item = Vector>) -> Vector {
    parts.fold(Vector::default(), |sum, part| sum + part)
}

pub fn midpoint_rule(f: impl Fn(f64) -> f64, end: f64, count: usize) -> f64 {
    let width = end / count as f64;
    (0..count).map(|i| width * f((i as f64 + 0.5) * width)).sum()
}

tangent::differentiable!();
