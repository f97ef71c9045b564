//! kind: gravitating bodies under leapfrog, on a hand-written vector type with operator impls
//! x: 0.05, 0.95, 0.1, -0.7, 0.08, -0.05, 0.02, 0.05
//! value: 1.0749478209648047
//! gradient: 0.752825308620538, -1.10769218487556, 0.131055376122039, -1.73066164553244, 1.41256323968081, -0.242475518722739, 0.437543136559854, 0.0155149206939924

use std::ops::{Add, AddAssign, Mul, Neg, Sub};
use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Debug, Default)]
#[derive(Differentiable)]
struct Vec3 {
    x: f64,
    y: f64,
    z: f64,
}

macro_rules! componentwise {
    ($name:ident, $method:ident, $op:tt) => {
        #[grad]
        impl $name for Vec3 {
            type Output = Vec3;
            fn $method(self, o: Vec3) -> Vec3 {
                Vec3::new(self.x $op o.x, self.y $op o.y, self.z $op o.z)
            }
        }
    };
}
componentwise!(Add, add, +);
componentwise!(Sub, sub, -);

#[grad]
impl Mul<Vec3> for f64 {
    type Output = Vec3;
    fn mul(self, v: Vec3) -> Vec3 {
        Vec3::new(self * v.x, self * v.y, self * v.z)
    }
}

#[grad]
impl Neg for Vec3 {
    type Output = Self;
    fn neg(self) -> Self::Output {
        -1.0 * self
    }
}

#[grad]
impl AddAssign for Vec3 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

#[grad]
impl Vec3 {
    const ZERO: Self = Self { x: 0.0, y: 0.0, z: 0.0 };

    const fn new(x: f64, y: f64, z: f64) -> Self {
        Self { x, y, z }
    }

    fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    /// Length: same name as the float method, different meaning.
    fn abs(self) -> f64 {
        self.dot(self).sqrt()
    }
}

#[derive(Clone)]
#[derive(Differentiable)]
struct Body {
    mass: f64,
    pos: Vec3,
    vel: Vec3,
}

#[grad]
fn kick(bodies: &mut [Body], softening: f64, dt: f64) {
    for i in 1..bodies.len() {
        let (earlier, rest) = bodies.split_at_mut(i);
        let a = &mut rest[0];
        for b in earlier.iter_mut() {
            let r = b.pos - a.pos;
            let pull = dt * (r.dot(r) + softening * softening).powf(-1.5) * r;
            a.vel += b.mass * pull;
            b.vel += a.mass * -pull;
        }
    }
}

#[grad]
pub fn nbody_leapfrog(x: &[f64]) -> f64 {
    let mut bodies = vec![
        Body { mass: 1.0, pos: Vec3::ZERO, vel: Vec3::default() },
        Body { mass: x[6], pos: Vec3::new(1.0, 0.0, 0.0), vel: Vec3::new(x[0], x[1], x[2]) },
        Body { mass: 0.01, pos: Vec3::new(0.0, 1.8, 0.1), vel: Vec3::new(x[3], x[4], x[5]) },
    ];
    let dt = 0.05;
    for _ in 0..40 {
        kick(&mut bodies, x[7], dt / 2.0);
        bodies.iter_mut().for_each(|b| b.pos += dt * b.vel);
        kick(&mut bodies, x[7], dt / 2.0);
    }
    let momentum = bodies.iter().skip(1).fold(Vec3::ZERO, |p, b| p + b.mass * b.vel);
    (bodies[1].pos - bodies[2].pos).abs() + 10.0 * momentum.z.abs()
}
