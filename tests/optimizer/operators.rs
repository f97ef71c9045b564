//! Operators that need no rule: inlined impls, and floats that only inference finds.

use std::ops::{Add, AddAssign, MulAssign, Sub, SubAssign};
use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Differentiable)]
struct Point {
    x: f64,
    y: f64,
}

macro_rules! componentwise {
    ($name:ident $method:ident $op:tt) => {
        #[grad]
        impl $name for Point {
            type Output = Point;
            fn $method(self, other: Point) -> Point {
                Point { x: self.x $op other.x, y: self.y $op other.y }
            }
        }
    };
}
componentwise!(Add add +);
componentwise!(Sub sub -);

#[grad]
impl AddAssign for Point {
    fn add_assign(&mut self, other: Point) {
        *self = *self + other;
    }
}

#[grad]
impl SubAssign for Point {
    fn sub_assign(&mut self, other: Point) {
        self.x -= other.x;
        self.y -= other.y * self.x;
    }
}

#[grad]
impl MulAssign<f64> for Point {
    fn mul_assign(&mut self, factor: f64) {
        self.x *= factor;
        self.y *= factor;
    }
}

#[grad]
fn assigned(x: &[f64]) -> f64 {
    let mut points: Vec<Point> = x.windows(2).map(|it| Point { x: it[0], y: it[1] }).collect();
    for i in 1..points.len() {
        let (first, earlier) = (points[0], points[i - 1]);
        points[i] += earlier - first;
        points[i] *= earlier.x.cos();
    }
    let mut last = points[points.len() - 1];
    last -= last;
    last.x + last.y + points[3].x
}

const GAIN: f64 = 1.5;
const WEIGHTS: [f64; 2] = [0.25, -2.0];

#[grad]
fn with_constants(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for (i, v) in x.iter().enumerate() {
        let scaled = GAIN * v - WEIGHTS[i % 2];
        total += scaled.sin();
    }
    total
}

macro_rules! scaled_by {
    ($name:ident, $factor:expr) => {
        #[grad]
        fn $name(v: f64) -> f64 {
            assert!([$factor * 2.0] == [6.0]);
            $factor * v.sin()
        }
    };
}
scaled_by!(thrice, 1.0 + 2.0);

#[grad]
fn through_a_fragment(x: &[f64]) -> f64 {
    thrice(x[0]) * x[1]
}

#[derive(Clone, Differentiable)]
struct Room {
    air: f64,
    heater: Option<Point>,
}

#[grad]
impl Point {
    fn heat(&mut self, air: f64) -> f64 {
        self.y += self.x - air;
        self.y.tanh()
    }
}

#[grad]
fn in_an_option(x: &[f64]) -> f64 {
    let mut rooms =
        [Room { air: x[0], heater: Some(Point { x: x[1], y: x[2] }) }, Room { air: x[3], heater: None }];
    for step in 0..6 {
        let room = &mut rooms[step % 2];
        room.air += room.heater.as_mut().map_or(0.1, |it| it.heat(room.air));
    }
    rooms[0].air * rooms[1].air
}

check!("sweep" applies: through_a_fragment; stays_out: assigned with_constants in_an_option;);
