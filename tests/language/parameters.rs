//! Parameters that a function converts, generators, optional state, and a float trait of the crate's own.

use std::ops::{Add, Mul, Range, RangeInclusive};
use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Differentiable)]
struct Point {
    x: f64,
    y: f64,
}

#[grad]
impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Point {
        Point { x, y: 2.0 * y }
    }
}

#[derive(Differentiable)]
struct Line {
    name: String,
    ends: [Point; 2],
}

#[grad]
impl Line {
    fn new<P: Into<Point>>(name: impl Into<String>, from: P, to: impl Into<Point>) -> Line {
        Line { name: name.into(), ends: [from.into(), to.into()] }
    }

    fn length(&self) -> f64 {
        let [from, to] = self.ends;
        (to.x - from.x).hypot(to.y - from.y) * self.name.len() as f64
    }
}

#[grad]
fn into_a_struct(x: &[f64]) -> f64 {
    Line::new("ab", (x[0], x[1]), Point { x: x[2], y: x[3] }).length()
        * Line::new(String::from("c"), Point { x: x[4], y: 1.0 }, (0.5, x[5])).length()
}

#[grad]
fn scaled(value: impl Into<f64>, by: f64) -> f64 {
    (value.into() * by).sin()
}

#[grad]
fn into_a_float(x: &[f64]) -> f64 {
    scaled(x[0], x[1]) + scaled(3_i32, x[2]) + scaled(0.5_f32, x[3])
}

#[grad]
fn norm(values: impl AsRef<[f64]>) -> f64 {
    values.as_ref().iter().map(|v| v * v).sum::<f64>().sqrt()
}

#[grad]
fn as_a_slice(x: &[f64]) -> f64 {
    norm(x) * norm([x[0], 1.0]) + norm(vec![x[1] * x[2], x[3]]) + norm(&x[2..])
}

trait Generator {
    fn draw(&mut self) -> f64;
}

struct Counter(u32);

impl Generator for Counter {
    fn draw(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        f64::from(self.0) / f64::from(u32::MAX)
    }
}

#[grad]
fn walk<R: Generator + ?Sized>(#[constant] generator: &mut R, start: f64, size: f64) -> f64 {
    let mut position = start;
    for _ in 0..4 {
        position *= 1.0 + size * generator.draw();
    }
    position
}

#[grad]
fn generic_generator(x: &[f64]) -> f64 {
    let mut generator = Counter(7);
    walk(&mut generator, x[0], x[1]) * walk(&mut generator, x[2], x[3])
}

#[grad]
fn step(value: f64, total: Option<&mut f64>) -> f64 {
    if let Some(total) = total {
        *total = *total * value + 1.0;
    }
    value.sin()
}

#[grad]
fn optional_state(x: &[f64]) -> f64 {
    let mut total = x[0];
    let sum = step(x[1], Some(&mut total)) + step(x[2], None) + step(x[3], Some(&mut total));
    sum * total
}

#[grad]
fn middle(range: Range<f64>, closed: &RangeInclusive<f64>) -> f64 {
    (range.start + 2.0 * range.end).sin() * closed.start() + closed.end().powi(2)
}

#[grad]
fn float_ranges(x: &[f64]) -> f64 {
    middle(x[0]..x[1], &(x[2]..=x[3])) + middle(0.0..x[4], &(x[5]..=1.0))
}

#[grad]
trait Real: Copy + Add<Output = Self> + Mul<Output = Self> {
    fn two() -> Self;
    fn root(self) -> Self;

    fn doubled(self) -> Self {
        self * Self::two()
    }
}

#[grad]
impl Real for f64 {
    fn two() -> f64 {
        2.0
    }

    fn root(self) -> f64 {
        self.sqrt()
    }
}

#[grad]
fn diagonal<T: Real>(a: T, b: T) -> T {
    (a * a + b.doubled() * b).root()
}

#[grad]
fn own_float_trait(x: &[f64]) -> f64 {
    diagonal(x[0], x[1]) * diagonal(x[2], 1.0)
}

#[grad]
fn record(value: f64, mut history: Option<&mut Vec<f64>>) -> f64 {
    if let Some(history) = history.as_mut() {
        history.push(value * value);
    }
    value.cos()
}

#[grad]
fn optional_history(x: &[f64]) -> f64 {
    let mut history = Vec::new();
    record(x[0], None) * record(x[1], Some(&mut history)) * history[0]
}

check! {
    into_a_struct,
    into_a_float,
    as_a_slice,
    generic_generator,
    optional_state,
    float_ranges,
    own_float_trait,
    optional_history,
}
