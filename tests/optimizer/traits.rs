//! The methods of traits, which are inlined where the impl is known.

use std::iter::Sum;
use std::ops::Add;
use tangent::{Differentiable, grad};

#[grad]
trait Potential {
    fn energy(&self, distance: f64) -> f64;

    fn total(&self, distances: &[f64]) -> f64 {
        distances.iter().map(|&it| self.energy(it)).sum()
    }
}

#[derive(Clone, Copy, Differentiable)]
struct Spring {
    stiffness: f64,
}

#[grad]
impl Potential for Spring {
    fn energy(&self, distance: f64) -> f64 {
        self.stiffness * distance * distance
    }
}

#[derive(Clone, Copy, Differentiable)]
struct Well {
    depth: f64,
}

#[grad]
impl Potential for Well {
    fn energy(&self, distance: f64) -> f64 {
        -self.depth * (-distance * distance).exp()
    }

    fn total(&self, distances: &[f64]) -> f64 {
        self.energy(distances[0]) * self.energy(distances[1])
    }
}

#[grad]
fn with_two_impls(x: &[f64]) -> f64 {
    let (spring, well) = (Spring { stiffness: x[0] }, Well { depth: x[1] });
    x.iter().map(|&it| spring.energy(it) * Potential::energy(&well, it)).sum()
}

#[grad]
fn with_a_default_and_its_replacement(x: &[f64]) -> f64 {
    let (spring, well) = (Spring { stiffness: x[0] }, Well { depth: x[1] });
    spring.total(x) * well.total(x)
}

#[grad]
fn doubled<P: Potential>(potential: &P, distance: f64) -> f64 {
    potential.energy(distance) + potential.energy(2.0 * distance)
}

#[grad]
fn through_a_bound(x: &[f64]) -> f64 {
    let (spring, well) = (Spring { stiffness: x[0] }, Well { depth: x[1] });
    doubled(&spring, x[2]) * doubled(&well, x[3])
}

/// Generic code does not see its own `energy`.
#[derive(Clone, Copy, Differentiable)]
struct Ramp {
    slope: f64,
}

#[grad]
impl Ramp {
    fn energy(&self, distance: f64) -> f64 {
        self.slope + distance
    }
}

#[grad]
impl Potential for Ramp {
    fn energy(&self, distance: f64) -> f64 {
        self.slope * distance.sin()
    }
}

#[grad]
fn with_a_namesake(x: &[f64]) -> f64 {
    let ramp = Ramp { slope: x[0] };
    doubled(&ramp, x[1]) * ramp.energy(x[2])
}

#[grad]
fn through_an_object(x: &[f64]) -> f64 {
    let potentials: [&dyn Potential; 2] = [&Spring { stiffness: 2.0 }, &Well { depth: 3.0 }];
    potentials.iter().map(|it| it.total(x)).sum()
}

mod geometry {
    #[tangent::grad]
    pub trait Dot {
        type Product;

        fn dot(&self, other: &Self) -> Self::Product;
    }

    #[tangent::grad]
    impl Dot for [f64; 2] {
        type Product = f64;

        fn dot(&self, other: &Self) -> Self::Product {
            self[0] * other[0] + self[1] * other[1]
        }
    }

    #[tangent::grad]
    pub fn length(vector: [f64; 2]) -> f64 {
        vector.dot(&vector).sqrt()
    }
}

/// The trait whose method `length` calls is not in scope here.
#[grad]
fn without_the_import(x: &[f64]) -> f64 {
    geometry::length([x[0], x[1]]) * x[2]
}

mod importing {
    use super::geometry::{Dot, length};

    #[tangent::grad]
    fn on_an_array(x: &[f64]) -> f64 {
        let (first, second) = ([x[0], x[1]], [x[2], x[3]]);
        first.dot(&second) * length(second)
    }

    check!("sweep" applies: ; stays_out: on_an_array;);
}

#[derive(Clone, Copy, Differentiable)]
struct Point {
    x: f64,
    y: f64,
}

#[grad]
impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Point {
        Point { x, y }
    }
}

#[grad]
impl From<f64> for Point {
    fn from(angle: f64) -> Point {
        Point { x: angle.cos(), y: angle.sin() }
    }
}

#[grad]
impl Add for Point {
    type Output = Point;
    fn add(self, other: Point) -> Point {
        Point { x: self.x + other.x, y: self.y + other.y }
    }
}

#[grad]
impl Sum for Point {
    fn sum<I: Iterator<Item = Point>>(points: I) -> Point {
        points.fold(Point { x: 0.0, y: 0.0 }, |a, b| a + b)
    }
}

#[grad]
fn with_conversions_and_a_sum(x: &[f64]) -> f64 {
    let total: Point = x.windows(2).map(|it| Point::from((it[0] * it[1], it[1])) + Point::from(it[0])).sum();
    total.x * total.y
}

#[grad]
fn squares(values: impl Iterator<Item = f64>) -> f64 {
    values.map(|it| it * it).sum()
}

#[grad]
fn with_an_iterator(x: &[f64]) -> f64 {
    squares(x.windows(2).map(|it| it[0] - it[1].sin())) * squares(x.iter().copied().skip(2))
}

check!("sweep" applies: with_a_namesake through_an_object;
    stays_out: with_two_impls with_a_default_and_its_replacement through_a_bound with_conversions_and_a_sum with_an_iterator
        without_the_import;);
