//! Generic helpers and structs, which are written out for the floats and constants of each call.

use num_traits::{Float, FloatConst, FromPrimitive};
use std::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg, Sub};
use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Differentiable)]
struct Pair<T = f64> {
    x: T,
    y: T,
}

type Point = Pair<f64>;

#[grad]
impl<T: Float> Add for Pair<T> {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Pair { x: self.x + other.x, y: self.y + other.y }
    }
}

#[grad]
impl<T: Float> Sub for &Pair<T> {
    type Output = Pair<T>;
    fn sub(self, other: Self) -> Pair<T> {
        Pair { x: self.x - other.x, y: self.y - other.y }
    }
}

#[grad]
impl<T> Mul<T> for Pair<T>
where
    T: Float,
{
    type Output = Self;
    fn mul(self, factor: T) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

#[grad]
impl<T: Float> Neg for Pair<T> {
    type Output = Self;
    fn neg(self) -> Self {
        self * -T::one()
    }
}

#[grad]
impl<T: Float + AddAssign> AddAssign for Pair<T> {
    fn add_assign(&mut self, other: Self) {
        self.x += other.x;
        self.y += other.y;
    }
}

#[grad]
impl<T: Float> Pair<T> {
    fn new(x: T, y: T) -> Self {
        Self { x, y }
    }

    fn norm(&self) -> T {
        T::sqrt(self.x * self.x + self.y * self.y + T::epsilon())
    }
}

#[grad]
fn with_operators(x: &[f64]) -> f64 {
    let points: Vec<Point> = x.windows(2).map(|it| Pair::new(it[0], it[1])).collect();
    let mut centre = Pair { x: 0.0, y: 1.0 };
    for point in &points {
        centre += -(point - &points[0]) * point.norm() + Point { x: x[2], y: 0.5 };
    }
    centre.norm()
}

trait Real: Float + FloatConst + FromPrimitive + std::iter::Sum {}
impl<T: Float + FloatConst + FromPrimitive + std::iter::Sum> Real for T {}

#[grad]
fn mean<T: Real>(x: &[T]) -> T {
    x.iter().copied().sum::<T>() / T::from_usize(x.len()).expect("a count")
}

#[grad]
fn wave<T: Real>(x: &[T], order: usize) -> T {
    let mut highest = T::neg_infinity();
    for &it in x {
        highest = highest.max((T::PI() * T::from(order).unwrap() * it * T::from(-0.1).unwrap()).sin());
    }
    highest + mean(x)
}

#[grad]
fn with_constants(x: &[f64]) -> f64 {
    wave(x, 2) * wave::<f64>(&x[1..], 3)
}

/// Its own generic has the name of the helpers'.
#[grad]
fn spread<T: Real>(x: &[T]) -> T {
    let first = Pair::new(x[0], mean(x));
    x.windows(2).fold(T::zero(), |sum, it| sum + (&Pair { x: it[0], y: it[1] } - &first).norm())
}

#[test]
fn a_generic_caller_inlines_too() {
    assert!(!spread::EMITTED.contains("sweep"), "{}", spread::EMITTED);
    for x in crate::points() {
        crate::support::assert_close(
            "gradient",
            &spread::grad(&x),
            &crate::support::differences(spread, &x),
            1e-7,
        );
    }
}

#[grad]
fn in_two_precisions(x: &[f64]) -> f64 {
    let single: Vec<f32> = x.iter().map(|&it| it as f32).collect();
    f64::from(wave(&single, 1) * (Pair::new(single[0], single[1]) * 0.3).norm())
        + wave(x, 1) * (Pair::new(x[0], x[1]) * 0.3).norm()
}

#[test]
fn each_precision_keeps_its_bits() {
    for x in crate::points() {
        let (value, gradient) = in_two_precisions::value_and_grad(&x);
        assert_eq!(value, in_two_precisions(&x));
        let double = |x: &[f64]| 2.0 * wave(x, 1) * (Pair::new(x[0], x[1]) * 0.3).norm();
        crate::support::assert_close("gradient", &gradient, &crate::support::differences(double, &x), 1e-4);
    }
}

const STATES: usize = 3;

#[derive(Clone, Copy, Differentiable)]
struct Matrix<const R: usize, const C: usize>([[f64; C]; R]);

#[grad]
impl<const R: usize, const C: usize> Matrix<R, C> {
    fn transposed(&self) -> Matrix<C, R> {
        Matrix(std::array::from_fn(|i| std::array::from_fn(|j| self.0[j][i])))
    }

    /// For a small matrix, the branch that is not taken would be out of range.
    fn corner(&self) -> f64 {
        if R > 2 && C > 2 { self.0[2][C - 3] } else { self.0[R - 1][0] }
    }
}

#[grad]
impl<const R: usize, const C: usize, const K: usize> Mul<Matrix<C, K>> for Matrix<R, C> {
    type Output = Matrix<R, K>;
    fn mul(self, other: Matrix<C, K>) -> Matrix<R, K> {
        let mut product = Matrix([[0.0; K]; R]);
        for i in 0..R {
            for j in 0..K {
                product[(i, j)] = (0..C).map(|k| self[(i, k)] * other[(k, j)]).sum();
            }
        }
        product
    }
}

#[grad]
impl<const R: usize, const C: usize> Index<(usize, usize)> for Matrix<R, C> {
    type Output = f64;
    fn index(&self, (i, j): (usize, usize)) -> &f64 {
        &self.0[i][j]
    }
}

impl<const R: usize, const C: usize> IndexMut<(usize, usize)> for Matrix<R, C> {
    fn index_mut(&mut self, (i, j): (usize, usize)) -> &mut f64 {
        &mut self.0[i][j]
    }
}

#[grad]
fn with_sizes(x: &[f64]) -> f64 {
    let wide: Matrix<2, STATES> = Matrix([[x[0], x[1], x[2]], [x[3], x[4], x[5]]]);
    let (mut state, tall) = (wide.transposed() * wide, wide.transposed());
    for _ in 0..3 {
        state = tall * (wide * state);
    }
    0.01 * state.corner() * (wide * tall).corner()
}

/// The helper's generics are the caller's, the other way round.
#[grad]
fn flipped<const C: usize, const R: usize>(matrix: &Matrix<C, R>) -> f64 {
    (*matrix * matrix.transposed()).corner()
}

#[grad]
fn with_swapped_names(x: &[f64]) -> f64 {
    flipped(&Matrix([[x[0], x[1]], [x[2], x[3]], [x[4], x[5]]]))
}

#[grad]
fn midpoint<const N: usize>(rate: impl Fn(&[f64; N]) -> [f64; N], state: [f64; N]) -> [f64; N] {
    let first = rate(&state);
    let second = rate(&std::array::from_fn(|i| state[i] + 0.05 * first[i]));
    std::array::from_fn(|i| state[i] + 0.1 * second[i])
}

#[grad]
fn with_a_closure(x: &[f64]) -> f64 {
    (0..5).fold([x[0], x[1]], |state, _| midpoint(|y| [x[2] * y[1], -y[0].sin()], state))[1]
}

#[grad]
fn integral(f: &impl Fn(f64) -> f64, end: f64) -> f64 {
    (0..4).map(|i| f(end * (f64::from(i) + 0.5) / 4.0)).sum::<f64>() * end / 4.0
}

#[grad]
fn inside_its_own_closure(x: &[f64]) -> f64 {
    integral(&|s| s * integral(&|t| (x[0] * s + x[1] * t).cos(), s), x[2])
}

/// Its `exp` is not the one that `f64` would pick.
#[grad]
trait Damped: Copy {
    fn exp(self) -> Self;
}

#[grad]
impl Damped for f64 {
    fn exp(self) -> f64 {
        f64::exp(-self * self)
    }
}

#[grad]
fn damped<T: Damped>(x: T) -> T {
    x.exp()
}

#[grad]
fn with_a_trait_of_its_own(x: &[f64]) -> f64 {
    damped(x[0]) * x[1]
}

#[grad]
fn clipped<T: num_traits::Float>(x: T) -> T {
    if x.to_i32().unwrap() > 5 { T::one() } else { x * x }
}

#[grad]
fn with_a_method_of_a_bound(x: &[f64]) -> f64 {
    clipped(x[0]) * x[1]
}

check!("sweep" applies: with_a_trait_of_its_own with_a_method_of_a_bound;
    stays_out: with_operators with_constants with_sizes with_swapped_names with_a_closure inside_its_own_closure;);
