//! Analytic functions of a square matrix, such as its exponential.
//!
//! The function of `[A E; 0 A]` has the derivative along `E` in its upper right block. Nested, that gives every order from
//! the library's own routine.

use super::dense::add;
use super::factors::transpose;
use crate::interface::forms::Pooled;
use crate::interface::{At, Dual, Map, Reads, Real, Skips};
use alloc::boxed::Box;
use alloc::vec::Vec;

/// It takes the order of a matrix and its entries by columns.
pub struct Analytic(pub Box<dyn Fn(usize, Vec<f64>) -> Vec<f64>>);

impl Analytic {
    fn along<S: Real>(&self, matrix: &[S], direction: &[S]) -> Pooled<S> {
        if direction.iter().all(|entry| entry.vanishes()) {
            return Pooled::copied(direction);
        }
        let duals: Pooled<_> =
            matrix.iter().zip(direction).map(|(&value, &slope)| Dual::new(value, slope)).collect();
        if !duals.iter().all(|entry| entry.is_bounded()) {
            return Pooled::repeated(S::from_parts(&|_| f64::NAN), matrix.len());
        }
        let (n, blocks) = (matrix.len().isqrt(), 2_usize << S::DEPTH);
        // The routine picks its steps by the norm of the whole, so each direction is scaled to 1.
        let size = |bit: usize| duals.iter().map(|entry| entry.part(1 << bit).abs()).fold(0.0, f64::max);
        let sizes: Pooled<f64> =
            (0..=S::DEPTH).map(size).map(|it| if it.is_normal() { it } else { 1.0 }).collect();
        let scale = |bits: usize| {
            (0..=S::DEPTH).filter(|bit| bits >> bit & 1 == 1).map(|bit| sizes[bit]).product::<f64>()
        };
        let entry = |k: usize| {
            let (i, j) = (k % (n * blocks), k / (n * blocks));
            let (from, to) = (i / n, j / n);
            if from & !to == 0 { duals[i % n + j % n * n].part(to - from) / scale(to - from) } else { 0.0 }
        };
        let whole = self.0(n * blocks, (0..(n * blocks).pow(2)).map(entry).collect());
        let result = |k: usize| {
            Dual::<S>::from_parts(&|bits| whole[k % n + (bits * n + k / n) * n * blocks] * scale(bits))
        };
        (0..n * n).map(|k| result(k).slope() + S::of(0.0)).collect()
    }
}

impl Map for Analytic {
    type Operands = Reads;
    type Result = Skips;

    fn push<S: Real>(&self, _: usize, at: At<S>, direction: &[S], tangent: &mut [S]) {
        add(tangent, &self.along(at.x[0], direction));
    }

    fn pull<S: Real>(&self, _: usize, at: At<S>, seed: &[S], adjoint: &mut [S]) {
        add(adjoint, &self.along(&transpose(seed.len().isqrt(), at.x[0]), seed));
    }
}
