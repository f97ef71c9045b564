//! A user's library under the strictest settings, with a broad range of constructs.
#![no_std]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unreachable_pub, unused_qualifications, rust_2018_idioms)]
#![deny(clippy::all, clippy::pedantic)]

extern crate alloc;

use alloc::{boxed::Box, collections::BTreeMap, vec, vec::Vec};
use core::ops::{Add, Mul};
use num_traits::Float;
use tangent::{Differentiable, adjoint, grad};

// This is a duplicate if any dependency links std.
#[cfg(feature = "bare")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {
        core::hint::spin_loop();
    }
}

/// A pair of numbers.
#[derive(Clone, Copy, Debug, Differentiable)]
pub struct Pair(pub f64, pub f64);

#[grad]
impl Add for Pair {
    type Output = Pair;

    fn add(self, other: Pair) -> Pair {
        Pair(self.0 + other.0, self.1 + other.1)
    }
}

#[grad]
impl Mul<f64> for Pair {
    type Output = Pair;

    fn mul(self, factor: f64) -> Pair {
        Pair(self.0 * factor, self.1 * factor)
    }
}

/// A tree of sums.
#[derive(Debug, Differentiable)]
pub enum Tree {
    /// A number.
    Leaf(f64),
    /// A weighted sum.
    Branch {
        /// The weight.
        weight: f64,
        /// The terms.
        children: Vec<Tree>,
    },
}

/// Has a cost.
#[grad]
pub trait Cost {
    /// The cost at `x`.
    fn cost(&self, x: f64) -> f64;
}

#[grad]
impl Cost for Tree {
    fn cost(&self, x: f64) -> f64 {
        match self {
            Tree::Leaf(value) => value * x,
            Tree::Branch { weight, children } => {
                weight * children.iter().map(|child| child.cost(x)).sum::<f64>()
            }
        }
    }
}

/// A generic type with a constant field.
#[derive(Debug, Differentiable)]
pub struct Polynomial<T> {
    /// From the highest power down.
    pub coefficients: Vec<T>,
    /// What it is called.
    #[constant]
    pub name: &'static str,
}

#[grad(order = 2)]
impl<T: Float> Polynomial<T> {
    /// By Horner's rule.
    pub fn at(&self, x: T) -> T {
        self.coefficients.iter().fold(T::zero(), |sum, &coefficient| sum * x + coefficient)
    }
}

fn cube(x: f64) -> f64 {
    x * x * x
}

#[adjoint(cube)]
fn cube_adjoint(y: f64, x: f64) {
    d[x] = d[y] * 3.0 * x * x;
}

/// The number and its square.
#[must_use]
pub fn powers(x: f64) -> [f64; 2] {
    [x, x * x]
}

/// The reverse rule.
#[adjoint(powers)]
pub fn powers_adjoint(y: [f64; 2], x: f64) {
    d[x] = d[y][0] + d[y][1] * 2.0 * x;
}

/// The forward rule.
#[tangent::tangent(powers)]
pub fn powers_tangent(y: [f64; 2], x: f64) {
    d[y] = [d[x], d[x] * 2.0 * x];
}

/// Has every order.
#[grad(order = 3)]
#[must_use]
pub fn quartic(x: f64) -> f64 {
    cube(x) * x
}

#[grad]
fn private_twice(step: impl Fn(f64) -> f64, x: f64) -> f64 {
    step(step(x))
}

#[grad]
fn private_squares(x: &[f64]) -> impl Iterator<Item = f64> {
    x.iter().map(|x| x * x)
}

/// Writes its results.
#[grad(out(sums))]
pub fn running_sums(x: &[f64], sums: &mut [f64]) {
    let mut total = 0.0;
    for (sum, x) in sums.iter_mut().zip(x) {
        total += x;
        *sum = total;
    }
}

/// Has extras.
#[grad(aux)]
#[must_use]
pub fn largest(x: &[f64]) -> (f64, usize) {
    (x.iter().copied().fold(f64::MIN, f64::max), x.len())
}

/// Is fallible.
#[grad]
#[must_use]
pub fn mixture(x: &[f64]) -> Option<f64> {
    fn nested(x: f64) -> f64 {
        x.sin()
    }

    let [first, .., last] = *x else { return None };
    let mut state = Pair(first, last) * 0.5 + Pair(nested(first), powers(last)[1]);
    #[checkpoint]
    for _ in 0..10 {
        state = Pair(state.1.cos(), state.0 * last);
    }
    let mut sums = vec![0.0; x.len()];
    running_sums(x, &mut sums);
    sums.sort_by(f64::total_cmp);
    let mut total = tangent::on_gradient(state.0, |d| d) + private_twice(|y| y * first, *sums.first()?);
    while total.abs() > 1.0 {
        total /= 2.0;
    }
    for square in private_squares(x) {
        total += square;
    }
    let tree: Box<dyn Cost> = Box::new(Tree::Branch { weight: first, children: vec![Tree::Leaf(last)] });
    let table = BTreeMap::from([(1, total), (2, tree.cost(total))]);
    Some(table[&1] * table[&2] + x.windows(2).map(|pair| pair[0].hypot(pair[1])).product::<f64>())
}

/// Holds one factor constant.
#[grad]
#[must_use]
pub fn half_frozen(x: f64) -> f64 {
    x * tangent::constant(x)
}
