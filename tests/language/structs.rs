//! Structs, their fields, and their methods.

use crate::mixing::stir;
use std::ops::{Index, IndexMut, Mul, MulAssign, Sub};
use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Default)]
#[derive(Differentiable)]
struct Point {
    x: f64,
    y: f64,
}

#[grad]
impl Point {
    fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    fn abs(self) -> f64 {
        self.x.hypot(self.y)
    }

    fn swap(&mut self) {
        (self.x, self.y) = (self.y * self.x, self.x);
    }

    fn farther(&self) -> &f64 {
        if self.x.abs() > self.y.abs() { &self.x } else { &self.y }
    }

    #[grad(skip)]
    fn quadrant(&self) -> usize {
        (self.x.to_bits() >> 63) as usize + 2 * (self.y.to_bits() >> 63) as usize
    }
}

#[grad]
impl Sub for &Point {
    type Output = Point;

    fn sub(self, other: Self) -> Point {
        Point::new(self.x - other.x, self.y - other.y)
    }
}

#[grad]
impl Mul<Point> for f64 {
    type Output = Point;

    fn mul(self, point: Point) -> Point {
        Point::new(self * point.x, self * point.y)
    }
}

#[grad]
impl MulAssign for Point {
    fn mul_assign(&mut self, other: Self) {
        *self = Self::new(self.x * other.x - self.y * other.y, self.x * other.y + self.y * other.x);
    }
}

#[grad]
impl From<f64> for Point {
    fn from(angle: f64) -> Self {
        Self::new(angle.cos(), angle.sin())
    }
}

#[derive(Clone)]
#[derive(Differentiable)]
struct Metres(f64);

#[derive(Clone)]
#[derive(Differentiable)]
struct Path {
    points: Vec<Point>,
    width: Metres,
    laps: usize,
    #[constant]
    friction: f64,
}

#[derive(Clone)]
#[derive(Differentiable)]
struct Matrix {
    columns: usize,
    entries: Vec<f64>,
}

#[grad]
impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.entries[row * self.columns + column]
    }
}

#[grad]
impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.entries[row * self.columns + column]
    }
}

#[grad]
fn path(x: &[f64]) -> Path {
    Path {
        points: vec![Point::new(x[0], x[1]), Point::new(x[2], x[3])],
        width: Metres(x[4]),
        laps: 2,
        friction: 0.3,
    }
}

fn nearest_to_zero(values: &[f64]) -> usize {
    (0..values.len()).min_by(|&i, &j| values[i].abs().total_cmp(&values[j].abs())).unwrap()
}

#[grad]
fn field_overwritten_after_use(x: &[f64]) -> f64 {
    let mut p = Point { x: x[0], y: x[1] };
    p.y *= p.x;
    p.x = p.y.sin();
    p.x * p.y
}

#[grad]
fn fields_evaluate_in_written_order(x: &[f64]) -> f64 {
    let mut a = x[0];
    let p = Point {
        y: {
            a *= x[1];
            a
        },
        x: {
            a = a.sin();
            a
        },
    };
    p.x + 2.0 * p.y
}

#[grad]
fn copy_is_independent(x: &[f64]) -> f64 {
    let mut p = Point::new(x[0], x[1]);
    let q = p;
    p.x *= q.y;
    p.x * q.x
}

#[grad]
fn update_syntax(x: &[f64]) -> f64 {
    let p = Point::new(x[0], x[1]);
    let q = Point { x: x[2] * p.x, ..p };
    let r = Point { y: q.x, ..Default::default() };
    q.y * r.y + r.x
}

#[grad]
fn tuple_struct(x: &[f64]) -> f64 {
    let mut length = Metres(x[0]);
    length.0 *= x[1];
    let Metres(inner) = length;
    inner * inner
}

#[grad]
fn nested_fields(x: &[f64]) -> f64 {
    let mut p = path(x);
    p.points[1].x *= p.points[0].y;
    p.width.0 *= p.points[1].x;
    p.width.0 * p.friction * p.laps as f64
}

#[grad]
fn integer_field_changes_after_use(x: &[f64]) -> f64 {
    let mut p = path(x);
    p.laps = 0;
    let first = p.points[p.laps].x * p.points[p.laps].y;
    p.laps += 1;
    first * p.points[p.laps].y
}

#[grad]
fn destructuring(x: &[f64]) -> f64 {
    let Path { points, width: Metres(width), .. } = path(x);
    let mut a = width;
    for Point { x, y } in &points {
        a = stir(a, x * y);
    }
    a
}

#[grad]
fn methods_named_like_builtins(x: &[f64]) -> f64 {
    let mut p = Point::new(x[0], x[1]);
    p.swap();
    p.swap();
    p.abs() * p.x.abs()
}

#[grad]
fn methods_by_path(x: &[f64]) -> f64 {
    let mut p = Point::new(x[0], x[1]);
    Point::swap(&mut p);
    Point::abs(p)
}

#[grad]
fn method_on_each_element(x: &[f64]) -> f64 {
    let mut p = path(x);
    for point in &mut p.points {
        point.swap();
    }
    p.points.iter().map(|point| point.abs()).product()
}

#[grad]
fn getter_then_overwrite(x: &[f64]) -> f64 {
    let mut p = Point::new(x[0], x[1]);
    let before = p.farther().sin();
    p.x = 5.0 * x[2];
    before * p.farther()
}

#[grad]
fn operators_on_references_and_floats(x: &[f64]) -> f64 {
    let (p, q) = (Point::new(x[0], x[1]), Point::new(x[2], x[0]));
    (x[3] * (&p - &q)).abs()
}

#[grad]
fn assigning_operator_with_itself(x: &[f64]) -> f64 {
    let mut p = Point::new(x[0], x[1]);
    p *= p;
    p *= Point::new(x[2], 0.5);
    p.x + 2.0 * p.y
}

#[grad]
fn user_conversions(x: &[f64]) -> f64 {
    let p: Point = x[0].into();
    p.x * Point::from(x[1]).y
}

#[grad]
fn user_indexing(x: &[f64]) -> f64 {
    let mut m = Matrix { columns: 3, entries: x.to_vec() };
    for i in 0..2 {
        m[(i, 1)] *= m[(1, i)];
    }
    m[(0, 1)] * m[(1, 1)]
}

#[grad]
fn discrete_helpers_need_no_derivative(x: &[f64]) -> f64 {
    let p = Point::new(x[0], x[1]);
    x[p.quadrant()] * x[nearest_to_zero(x)]
}

check! {
    field_overwritten_after_use,
    fields_evaluate_in_written_order,
    copy_is_independent,
    update_syntax,
    tuple_struct,
    nested_fields,
    integer_field_changes_after_use,
    destructuring,
    methods_named_like_builtins,
    methods_by_path,
    method_on_each_element,
    getter_then_overwrite,
    operators_on_references_and_floats,
    assigning_operator_with_itself,
    user_conversions,
    user_indexing,
    discrete_helpers_need_no_derivative,
}
