//! `jacobian` carries several directions through each sweep.

use crate::support::{assert_close, unit};
use std::cell::Cell;
use tangent::{Differentiable, grad};

thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });

fn count() {
    CALLS.set(CALLS.get() + 1);
}

#[grad]
fn residuals(x: &[f64]) -> Vec<f64> {
    count();
    let mut sums = vec![0.0_f64; x.len()];
    for i in 1..x.len() {
        let previous = sums[i - 1];
        sums[i] += previous.tanh() / x[i].max(0.5) - x[i - 1].powi(2).abs();
    }
    sums.iter().zip(x).map(|(sum, x)| if *x > 0.0 { sum * x.ln() } else { 2.0 }).collect()
}

#[test]
fn the_columns_are_those_of_single_directions() {
    // A full sweep with one direction left over, and with a part of a sweep.
    for (len, sweeps) in [(9, 2), (12, 2), (16, 2)] {
        let x: Vec<f64> = (0..len).map(|i| (1.3 * i as f64).sin() + 0.4).collect();
        CALLS.set(0);
        let jacobian = residuals::jacobian(&x);
        assert_eq!(CALLS.get(), 1 + sweeps);
        for col in 0..len {
            let column: Vec<f64> = (0..len).map(|row| jacobian[(row, col)]).collect();
            assert_close("a column", &column, &residuals::jvp(&x, &unit(len, col)).1, 1e-15);
        }
    }
}

#[test]
fn a_pole_stays_in_its_own_column() {
    #[grad]
    fn f(x: [f32; 3]) -> (f32, [f32; 2]) {
        (x[0].sqrt() + x[1], [x[2] * f32::INFINITY, x[1] * x[2]])
    }
    let inf = f32::INFINITY;
    assert_eq!(f::jacobian([0.0, 2.0, 3.0]).as_slice(), [inf, 1.0, 0.0, 0.0, 0.0, inf, 0.0, 3.0, 2.0]);
}

#[test]
fn written_arguments_have_rows() {
    #[grad(out(product))]
    fn f<T: num_traits::Float>(scale: T, x: &mut [T], product: &mut [T]) {
        product[0] = x[0] * x[1];
        x[0] = x[0] * scale;
    }
    let jacobian = f::jacobian(2.0, &mut [3.0, 5.0], &mut [0.0]);
    assert_eq!(jacobian.as_slice(), [3.0, 2.0, 0.0, 0.0, 0.0, 1.0, 0.0, 5.0, 3.0]);
}

#[derive(Clone, Copy, Differentiable)]
struct Pair {
    a: f64,
    b: f64,
}

#[grad(tune = true)]
impl std::ops::Mul for Pair {
    type Output = Pair;

    fn mul(self, other: Pair) -> Pair {
        count();
        Pair { a: self.a * other.a - self.b * other.b, b: self.a * other.b + self.b * other.a }
    }
}

#[grad(tune = true)]
impl Pair {
    fn new(a: f64, b: f64) -> Pair {
        Pair { a, b }
    }

    fn shift(&mut self, by: &[f64]) {
        count();
        self.a += by[0].tanh() * self.b.exp();
    }
}

#[grad(tune = true)]
fn turned(v: [f64; 2], angle: f64, scales: &[f64]) -> [f64; 2] {
    count();
    [v[0] * angle.cos() * scales[0], v[1] / angle.exp()]
}

fn cube(x: f64) -> f64 {
    count();
    x.powi(3)
}

#[tangent::adjoint(cube)]
fn cube_adjoint(y: f64, x: f64) {
    d[x] = 3.0 * x * x * d[y];
}

/// How often `jacobian` counts, once it is seen to agree with `jvp`.
fn calls(len: usize, jacobian: fn(&[f64]) -> tangent::Matrix, jvp: fn(&[f64], &[f64]) -> Vec<f64>) -> usize {
    let x: Vec<f64> = (0..len).map(|i| (1.3 * i as f64).sin() + 0.4).collect();
    CALLS.set(0);
    let (jacobian, calls) = (jacobian(&x), CALLS.get());
    for col in 0..len {
        let column: Vec<f64> = (0..jacobian.rows()).map(|row| jacobian[(row, col)]).collect();
        assert_close("a column", &column, &jvp(&x, &unit(len, col)), 1e-14);
    }
    calls
}

#[test]
fn functions_operators_methods_and_templates_run_once_for_all_directions() {
    #[grad(tune = true)]
    fn f(x: &[f64]) -> Vec<f64> {
        let mut pair = Pair::new(x[0], x[1]) * Pair::new(x[2], cube(x[x.len() - 1]));
        pair.shift(&x[3..]);
        let mut all = vec![pair.a, pair.b];
        all.extend_from_slice(&x[..2]);
        let last = turned([pair.a, x[4]], all.pop().unwrap(), &[2.0]);
        all.push(last[0] * last[1]);
        all
    }
    assert_eq!(calls(8, f::jacobian, |x, d| f::jvp(x, d).1), 4);
    // The plain run, two sweeps, and one that tests them, since a callee may draw numbers.
    assert_eq!(calls(16, f::jacobian, |x, d| f::jvp(x, d).1), 4 * 4);
}

#[test]
fn a_callee_that_takes_one_direction_starts_the_sweeps_over() {
    #[grad(tune = true)]
    fn twice(step: impl Fn(f64) -> f64, x: f64) -> f64 {
        step(step(x))
    }
    #[grad(tune = true)]
    fn iterated(x: f64, rate: f64) -> f64 {
        twice(|x| (rate * x).sin(), x)
    }
    #[grad(tune = true)]
    fn step(x: &mut [f64]) {
        x[0] *= x[1];
        x[1] = iterated(x[0], x[2]);
    }
    #[grad(tune = true)]
    fn f(x: &[f64]) -> Vec<f64> {
        let mut state = x.to_vec();
        step(&mut state);
        state
    }
    for len in [5, 12] {
        calls(len, f::jacobian, |x, d| f::jvp(x, d).1);
    }
    let (mut state, mut expected) = ([0.5, 2.0, 3.0], [0.5, 2.0, 3.0]);
    step(&mut expected);
    assert_eq!((step::jacobian(&mut state), state), (f::jacobian(&[0.5, 2.0, 3.0]), expected));
}

#[test]
#[allow(clippy::needless_range_loop)]
fn a_long_output_slice_and_a_struct_argument() {
    #[grad(tune = true, out(powers))]
    fn f(pair: &Pair, powers: &mut [f64]) {
        for i in 0..powers.len() {
            powers[i] = pair.a * i as f64 + pair.b * pair.b;
        }
    }
    let expected: Vec<f64> = (0..20).flat_map(|i| [f64::from(i), 6.0]).collect();
    assert_eq!(f::jacobian(&Pair::new(2.0, 3.0), &mut [0.0; 20]).as_slice(), expected);
}

/// Tuning gives a function without calls another layout, and grows the tangents of `Vec`s ahead of a loop.
#[test]
fn a_tuned_function_has_the_same_entries() {
    #[grad(tune = true)]
    fn f(x: &[f64]) -> Vec<f64> {
        let (mut u, mut next) = (x.to_vec(), vec![0.0; x.len() + 1]);
        for _ in 0..2 {
            for i in 1..x.len() {
                next[i + 1] = u[i - 1].sin() / (2.0 + u[i] * u[i]) + next[i];
            }
            u[0] = next[x.len()];
        }
        next
    }
    for len in [1, 5, 8] {
        calls(len, f::jacobian, |x, d| f::jvp(x, d).1);
    }
    tangent::check!(f(&[0.5, -1.0, 2.0, 0.25]));

    #[grad(tune = true, out(product))]
    fn g(scale: f32, x: &mut [f32], product: &mut [(f32, f32)]) {
        product[0] = (x[0] * x[1], scale);
        x[0] *= scale;
    }
    let jacobian = g::jacobian(2.0, &mut [3.0, 5.0], &mut [(0.0, 0.0)]);
    assert_eq!(jacobian.as_slice(), [3.0, 2.0, 0.0, 0.0, 0.0, 1.0, 0.0, 5.0, 3.0, 1.0, 0.0, 0.0]);
}

#[test]
fn a_whole_row_is_replaced_in_every_lane() {
    #[grad]
    fn rows(x: &[f64]) -> Vec<f64> {
        let mut rows = vec![vec![x[0], x[1]]; x.len()];
        for i in 1..x.len() {
            rows[i] = vec![x[i] * x[0], x[i].sin()];
        }
        rows[2] = vec![1.0, 2.0];
        rows.iter().flatten().copied().collect()
    }
    let x: Vec<f64> = (0..9).map(|i| f64::from(i).cos()).collect();
    let jacobian = rows::jacobian(&x);
    for col in 0..9 {
        let column: Vec<f64> = (0..18).map(|row| jacobian[(row, col)]).collect();
        assert_close("a column", &column, &rows::jvp(&x, &unit(9, col)).1, 1e-15);
    }
}
