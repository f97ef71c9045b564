//! Generic floats, and number types of the user's.

use num_traits::{Float, FloatConst, FromPrimitive};
use std::ops::{Add, AddAssign, Mul};
use tangent::{Differentiable, grad};

trait Real: Float + FromPrimitive + std::iter::Sum + std::fmt::Debug + AddAssign + 'static {}

impl Real for f64 {}

#[grad]
fn deviation<T: Real>(v: &[T]) -> T {
    let n = T::from_usize(v.len()).unwrap();
    let mean = v.iter().copied().sum::<T>() / n;
    let mut s = T::zero();
    for &a in v {
        s += (a - mean).powi(2);
    }
    (s / n).sqrt()
}

#[grad]
fn real_alias(x: &[f64]) -> f64 {
    deviation(x)
}

#[grad]
fn wave<F>(x: F, k: i32) -> F
where
    F: Float + FloatConst,
{
    let two = F::from(2.0).unwrap();
    let c: F = F::from(k).unwrap();
    (two * F::PI() * x).cos().max(F::zero()) + c * x.abs().ln_1p() - F::from(0.5).unwrap() * x.powf(two)
}

#[grad]
fn float_const(x: &[f64]) -> f64 {
    wave(x[0], 2)
}

#[grad]
fn valley<T: Float>(v: &[T]) -> T {
    v.iter().zip(v.iter().skip(1)).map(|(a, b)| (*b - *a * *a).powi(2)).fold(T::zero(), |a, b| a + b)
}

#[grad]
fn generic_refs(x: &[f64]) -> f64 {
    valley(x)
}

#[grad]
fn widened<T: Float>(x: T) -> f64 {
    x.to_f64().unwrap() * 2.0
}

#[grad]
fn narrowed<T: Float>(x: f64) -> T {
    T::from(x * x).unwrap()
}

#[grad]
fn generic_casts(x: &[f64]) -> f64 {
    widened(x[0]) * narrowed::<f64>(x[1])
}

#[derive(Clone, Copy, Differentiable)]
struct Point<T, const N: usize>([T; N]);

#[grad]
impl<T: Float, const N: usize> Point<T, N> {
    fn dot(&self, o: &Self) -> T {
        let mut s = T::zero();
        for i in 0..N {
            s = s + self.0[i] * o.0[i];
        }
        s
    }
    fn norm(&self) -> T {
        self.dot(self).sqrt()
    }
}

#[grad]
impl<T: Float, const N: usize> Add for Point<T, N> {
    type Output = Self;
    fn add(self, o: Self) -> Self {
        Point(std::array::from_fn(|i| self.0[i] + o.0[i]))
    }
}

#[grad]
impl<T: Float, const N: usize> Mul<T> for Point<T, N> {
    type Output = Self;
    fn mul(self, k: T) -> Self {
        Self(self.0.map(|v| v * k))
    }
}

#[grad]
fn generic_vector(x: &[f64]) -> f64 {
    let a = Point([x[0], x[1]]);
    (a + Point([x[2], 1.0]) * x[3]).norm()
}

#[derive(Clone, Copy, Default, Differentiable)]
struct Complex {
    re: f64,
    im: f64,
}

#[grad]
impl Complex {
    fn new(re: f64, im: f64) -> Complex {
        Complex { re, im }
    }
    fn exp(self) -> Complex {
        let r = self.re.exp();
        Complex::new(r * self.im.cos(), r * self.im.sin())
    }
    fn abs(self) -> f64 {
        self.re.hypot(self.im)
    }
    fn sqrt(self) -> Complex {
        self
    }
}

#[grad]
impl Mul for Complex {
    type Output = Complex;
    fn mul(self, o: Complex) -> Complex {
        Complex::new(self.re * o.re - self.im * o.im, self.re * o.im + self.im * o.re)
    }
}

#[grad]
impl Add for Complex {
    type Output = Complex;
    fn add(self, o: Complex) -> Complex {
        Complex::new(self.re + o.re, self.im + o.im)
    }
}

#[grad]
impl Add<f64> for Complex {
    type Output = Complex;
    fn add(self, o: f64) -> Complex {
        Complex::new(self.re + o, self.im)
    }
}

#[grad]
impl AddAssign<f64> for Complex {
    fn add_assign(&mut self, o: f64) {
        self.re += 2.0 * o;
    }
}

#[grad]
impl std::iter::Sum for Complex {
    fn sum<I: Iterator<Item = Complex>>(iter: I) -> Complex {
        iter.fold(Complex::default(), |a, b| a + b)
    }
}

#[grad]
impl<'a> std::iter::Sum<&'a Complex> for Complex {
    fn sum<I: Iterator<Item = &'a Complex>>(iter: I) -> Complex {
        iter.fold(Complex::default(), |a, b| a + *b)
    }
}

#[derive(Clone, Differentiable)]
struct Pair {
    a: Complex,
    b: Complex,
}

#[grad]
fn complex_fields(x: &[f64]) -> f64 {
    let w = Pair { a: Complex::new(x[0], x[1]), b: Complex::new(x[2], x[3]) };
    ((w.a * w.b).exp() + 1.0).abs() + (w.a * w.b).re
}

#[grad]
fn sum_of_structs(x: &[f64]) -> f64 {
    let all: Vec<Complex> = x.chunks(2).map(|c| Complex::new(c[0], c[1])).collect();
    let s: Complex = all.iter().map(|&c| c * c).sum();
    s.re * all.iter().sum::<Complex>().im
}

check! {
    real_alias,
    float_const,
    generic_refs,
    generic_casts,
    generic_vector,
    complex_fields,
    sum_of_structs,
}
