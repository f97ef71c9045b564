//! A vector and a matrix as users write them, with methods whose names and shapes mislead.

use crate::mixing::{digest, stir};
use std::ops::{Add, Div, Index, IndexMut, Mul, Neg, Sub};
use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Debug, Default, PartialEq, Differentiable)]
struct Vector {
    x: f64,
    y: f64,
}

#[grad]
impl Vector {
    fn new(x: f64, y: f64) -> Self {
        Vector { x, y }
    }

    fn len(&self) -> f64 {
        (self.x * self.x + self.y * self.y).sqrt()
    }

    fn dot(&self, o: &Vector) -> f64 {
        self.x * o.x + self.y * o.y
    }

    fn unit(&self) -> Vector {
        *self / self.len()
    }

    fn step(&mut self, h: f64) -> bool {
        self.x += h * self.y;
        self.y *= 0.9;
        self.x > 1.0
    }

    fn scale(&mut self, k: f64) -> &mut Self {
        self.x *= k;
        self
    }

    fn parts(&self) -> [f64; 2] {
        [self.x, self.y]
    }

    fn is_up(&self) -> bool {
        self.y > 0.0
    }
}

#[grad]
impl Add for Vector {
    type Output = Vector;
    fn add(self, o: Vector) -> Vector {
        Vector::new(self.x + o.x, self.y + o.y)
    }
}

#[grad]
impl Sub for Vector {
    type Output = Vector;
    fn sub(self, o: Vector) -> Vector {
        Vector::new(self.x - o.x, self.y - o.y)
    }
}

#[grad]
impl Div<f64> for Vector {
    type Output = Vector;
    fn div(self, k: f64) -> Vector {
        Vector::new(self.x / k, self.y / k)
    }
}

#[grad]
impl Mul<f64> for Vector {
    type Output = Vector;
    fn mul(self, k: f64) -> Vector {
        Vector::new(self.x * k, self.y * k)
    }
}

#[grad]
impl Mul for Vector {
    type Output = f64;
    fn mul(self, o: Vector) -> f64 {
        self.dot(&o)
    }
}

#[grad]
impl Index<usize> for Vector {
    type Output = f64;
    fn index(&self, i: usize) -> &f64 {
        match i {
            0 => &self.x,
            1 => &self.y,
            _ => panic!("no"),
        }
    }
}

#[grad]
impl IndexMut<usize> for Vector {
    fn index_mut(&mut self, i: usize) -> &mut f64 {
        match i {
            0 => &mut self.x,
            _ => &mut self.y,
        }
    }
}

#[derive(Clone, Differentiable)]
struct Matrix {
    n: usize,
    data: Vec<f64>,
}

#[grad]
impl Matrix {
    fn zeros(n: usize) -> Matrix {
        Matrix { n, data: vec![0.0; n * n] }
    }

    fn row(&self, i: usize) -> &[f64] {
        &self.data[i * self.n..(i + 1) * self.n]
    }

    fn row_mut(&mut self, i: usize) -> &mut [f64] {
        &mut self.data[i * self.n..(i + 1) * self.n]
    }

    fn get(&self, i: usize, j: usize) -> f64 {
        self.data[i * self.n + j]
    }

    fn set(&mut self, i: usize, j: usize, v: f64) {
        self.data[i * self.n + j] = v;
    }

    fn at(&mut self, i: usize, j: usize) -> &mut f64 {
        &mut self.data[i * self.n + j]
    }

    fn rows(&self) -> usize {
        self.n
    }

    fn trace(&self) -> f64 {
        (0..self.n).map(|i| self.get(i, i)).sum()
    }

    fn max(&self) -> f64 {
        self.data.iter().cloned().fold(f64::MIN, f64::max)
    }

    fn map(&self, f: impl Fn(f64) -> f64) -> Matrix {
        Matrix { n: self.n, data: self.data.iter().map(|&v| f(v)).collect() }
    }

    fn sum(&self) -> f64 {
        self.data.iter().sum()
    }

    fn squares(&self) -> impl Iterator<Item = f64> + '_ {
        self.data.iter().map(|v| v * v)
    }
}

#[grad]
impl Index<[usize; 2]> for Matrix {
    type Output = f64;
    fn index(&self, [i, j]: [usize; 2]) -> &f64 {
        &self.data[i * self.n + j]
    }
}

#[grad]
impl IndexMut<[usize; 2]> for Matrix {
    fn index_mut(&mut self, [i, j]: [usize; 2]) -> &mut f64 {
        &mut self.data[i * self.n + j]
    }
}

#[grad]
fn user_len(x: &[f64]) -> f64 {
    let a = Vector::new(x[0], x[1]);
    let l = a.len();
    (a / l).x + a.unit().y
}

#[grad]
fn dot_operator(x: &[f64]) -> f64 {
    let a = Vector::new(x[0], x[1]);
    let b = a - Vector::new(x[2], 1.0);
    a * b + 0.5 * (b * b) + (a + b) * a
}

#[derive(Clone, Copy, Differentiable)]
struct Length(f64);

#[grad]
impl Div for Length {
    type Output = f64;
    fn div(self, other: Length) -> f64 {
        self.0 / other.0
    }
}

#[grad]
fn ratio_of_constructors(x: &[f64]) -> f64 {
    Length(x[0] * x[1]) / Length(3.0 + x[2] * x[2])
}

#[grad]
fn mutating_condition(x: &[f64]) -> f64 {
    let mut a = Vector::new(x[0], x[1]);
    let mut n = 0;
    while n < 3 && !a.step(x[2]) {
        n += 1;
    }
    a.x * a.y
}

#[grad]
fn reading_condition(x: &[f64]) -> f64 {
    let mut a = Vector::new(x[0], x[1]);
    a.x *= 2.0;
    if a.is_up() && a.len() > 0.1 { a.x } else { a.y * a.x }
}

#[grad]
fn user_usize_index(x: &[f64]) -> f64 {
    let mut a = Vector::new(x[0], x[1]);
    for i in 0..2 {
        a[i] *= a[1 - i];
    }
    a[0] + a[1].sin()
}

#[grad]
fn operator_methods(x: &[f64]) -> f64 {
    Vector::new(x[0], x[1]).add(Vector::new(x[2], x[3])).mul(x[4]).x * x[0].mul(x[1]).neg()
}

#[grad]
fn matrix(x: &[f64]) -> f64 {
    let mut m = Matrix::zeros(2);
    for i in 0..m.rows() {
        for j in 0..2 {
            m[[i, j]] = x[i] * x[j + 2];
        }
    }
    m.set(0, 1, m.get(1, 0) * x[5]);
    m.row_mut(1)[0] *= x[0];
    digest(m.row(0)) * m.trace() + m.max() + m.map(|v| v * x[1]).sum()
}

#[grad]
fn getter_not_named_mut(x: &[f64]) -> f64 {
    let mut m = Matrix::zeros(2);
    *m.at(0, 0) = x[0];
    *m.at(1, 1) += x[1] * x[0];
    m.trace()
}

#[grad]
fn row_mut_loop(x: &[f64]) -> f64 {
    let mut m = Matrix::zeros(2);
    for (v, w) in m.row_mut(1).iter_mut().zip(x) {
        *v = w * w;
    }
    m.sum()
}

#[grad]
fn ints_from_fields(x: &[f64]) -> f64 {
    let m = Matrix { n: 2, data: x.to_vec() };
    let k = m.n.min(m.data.len());
    let h = m.n / 2;
    let q = m.rows().saturating_sub(1);
    let z = m.n * m.n;
    m.data[k] * m.data[h] * m.data[q] / z as f64
}

#[grad]
fn parts_iter(x: &[f64]) -> f64 {
    let a = Vector::new(x[0], x[1]);
    a.parts().iter().map(|p| p * p).sum::<f64>() + a.parts().into_iter().product::<f64>()
}

#[grad]
fn chained_mutation(x: &[f64]) -> f64 {
    let mut a = Vector::new(x[0], x[1]);
    a.scale(x[2]).scale(x[3]);
    a.x
}

#[grad]
fn returned_iterator(x: &[f64]) -> f64 {
    let m = Matrix { n: 2, data: x.to_vec() };
    let mut a = m.squares().map(|v| v.sin()).sum::<f64>();
    for v in m.squares() {
        a = stir(a, v);
    }
    a + m.squares().sum::<f64>() + m.squares().zip(x).map(|(a, b)| a * b).fold(0.5, stir)
}

check! {
    user_len,
    dot_operator,
    ratio_of_constructors,
    mutating_condition,
    reading_condition,
    user_usize_index,
    operator_methods,
    matrix,
    getter_not_named_mut,
    row_mut_loop,
    ints_from_fields,
    parts_iter,
    chained_mutation,
    returned_iterator,
}

#[test]
fn an_operator_on_user_types_may_give_a_number() {
    #[derive(Clone, Copy, tangent::Differentiable)]
    struct Length(f64);
    #[derive(Clone, Copy, tangent::Differentiable)]
    struct Sides {
        long: Length,
        short: Length,
    }
    #[grad]
    impl std::ops::Div for Length {
        type Output = f64;
        fn div(self, other: Length) -> f64 {
            self.0 / other.0
        }
    }
    #[derive(Clone, Copy)]
    struct Position(usize);
    impl std::ops::Add for Position {
        type Output = usize;
        fn add(self, other: Position) -> usize {
            self.0 + other.0
        }
    }
    #[grad(tune = false)]
    fn scaled_ratio(x: &[f64]) -> f64 {
        let (sides, step) = (Sides { long: Length(x[0]), short: Length(x[1]) }, Position(1));
        sides.long / sides.short * x[step + step]
    }
    assert_eq!(scaled_ratio::grad(&[6.0, 2.0, 4.0]), [2.0, -6.0, 3.0]);
}
