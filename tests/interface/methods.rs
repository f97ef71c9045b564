//! A user's own types: operators, methods, getters and traits.

use std::ops::{Add, AddAssign, Mul, Neg};
use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Debug, PartialEq)]
#[derive(Differentiable)]
struct Vec3 {
    x: f64,
    y: f64,
    z: f64,
}

#[grad]
impl Vec3 {
    fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    fn dot(&self, other: &Self) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    fn largest(&self) -> &f64 {
        if self.x >= self.y && self.x >= self.z {
            &self.x
        } else if self.y >= self.z {
            &self.y
        } else {
            &self.z
        }
    }

    fn height_mut(&mut self) -> &mut f64 {
        &mut self.z
    }
}

#[grad]
impl Add for Vec3 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

#[grad]
impl AddAssign for Vec3 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

#[grad]
impl Mul<f64> for Vec3 {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

#[grad]
impl Neg for Vec3 {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

const A: Vec3 = Vec3 { x: 1.0, y: 3.0, z: 2.0 };
const B: Vec3 = Vec3 { x: 4.0, y: -1.0, z: 0.5 };

#[test]
fn a_method_has_siblings() {
    assert_eq!(A.dot_grad(&B), (B, A));
    assert_eq!(A.dot_value_and_grad(&B), (2.0, (B, A)));
    assert_eq!(A.dot_vjp(&B, 2.0), (2.0, (B * 2.0, A * 2.0)));
}

#[test]
fn operators() {
    #[grad]
    fn moved(position: Vec3, speed: Vec3, time: f64) -> f64 {
        let mut end = -position;
        end += speed * time + position * 2.0;
        end.dot(&end)
    }
    let end = A + B * 2.0;
    assert_eq!(moved::value_and_grad(A, B, 2.0), (91.0, (end * 2.0, end * 4.0, 73.0)));
}

#[test]
fn a_getter_keeps_the_field_it_chose() {
    #[grad]
    fn peak(v: &Vec3) -> f64 {
        v.largest() * v.largest()
    }
    assert_eq!(peak::grad(&A), Vec3::new(0.0, 6.0, 0.0));
    assert_eq!(peak::grad(&B), Vec3::new(8.0, 0.0, 0.0));
}

#[test]
fn a_write_through_a_getter() {
    #[grad]
    fn lifted(mut v: Vec3, factor: f64) -> f64 {
        *v.height_mut() *= factor;
        v.x * v.z
    }
    assert_eq!(lifted::grad(A, 5.0), (Vec3::new(10.0, 0.0, 5.0), 2.0));
}

#[grad]
trait Potential {
    fn energy(&self, x: f64) -> f64;

    fn doubled(&self, x: f64) -> f64 {
        2.0 * self.energy(x)
    }
}

#[derive(Clone, Debug, PartialEq)]
#[derive(Differentiable)]
struct Spring {
    stiffness: f64,
}

#[derive(Clone, Debug, PartialEq)]
#[derive(Differentiable)]
struct Slope {
    force: f64,
}

#[grad]
impl Potential for Spring {
    fn energy(&self, x: f64) -> f64 {
        0.5 * self.stiffness * x * x
    }
}

#[grad]
impl Potential for Slope {
    fn energy(&self, x: f64) -> f64 {
        self.force * x
    }

    // Unlike the default, so that inheriting the default's derivative would show.
    fn doubled(&self, x: f64) -> f64 {
        self.energy(x * x)
    }
}

#[test]
fn static_dispatch() {
    #[grad]
    fn total<P: Potential>(potential: &P, x: f64) -> f64 {
        potential.energy(x) + potential.doubled(x)
    }
    assert_eq!(total::grad(&Spring { stiffness: 3.0 }, 2.0), (Spring { stiffness: 6.0 }, 18.0));
    assert_eq!(total::grad(&Slope { force: 3.0 }, 2.0), (Slope { force: 6.0 }, 15.0));
}

#[test]
fn dynamic_dispatch_on_a_constant() {
    #[grad(wrt(x))]
    fn total(potential: &dyn Potential, x: f64) -> f64 {
        potential.doubled(x)
    }
    assert_eq!(total::grad(&Spring { stiffness: 3.0 }, 2.0), 12.0);
    assert_eq!(total::grad(&Slope { force: 5.0 }, 2.0), 20.0);
}

#[test]
fn dynamic_dispatch_on_varying_objects() {
    #[grad]
    fn total(stiffness: f64, force: f64, x: f64) -> f64 {
        let terms: Vec<Box<dyn Potential>> = vec![Box::new(Spring { stiffness }), Box::new(Slope { force })];
        let mut sum = 0.0;
        for term in &terms {
            sum += term.doubled(x);
        }
        sum
    }
    assert_eq!(total::value_and_grad(3.0, 5.0, 2.0), (32.0, (4.0, 4.0, 32.0)));
}
