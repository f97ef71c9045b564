//! The sum of the squares of a product's entries, by both factors. Its gradient takes three products.

use crate::{entry, race};
use nalgebra::DMatrix;
use ndarray::Array2;
use std::hint::black_box;
use tangent::grad;

const SIZE: usize = 512;

#[grad]
fn on_nalgebra(a: &DMatrix<f64>, b: &DMatrix<f64>) -> f64 {
    (a * b).norm_squared()
}

#[grad]
fn on_ndarray(a: &Array2<f64>, b: &Array2<f64>) -> f64 {
    a.dot(b).mapv(|entry| entry * entry).sum()
}

fn report<G>(library: &str, loss: impl Fn() -> f64, generated: impl Fn() -> G, by_hand: impl Fn() -> G) {
    let [loss, generated, by_hand] =
        race([&mut || _ = black_box(loss()), &mut || _ = black_box(generated()), &mut || {
            _ = black_box(by_hand())
        }]);
    println!("| {library} | {loss:.2} | {generated:.2} | {:.2} | {:.2} |", generated / loss, by_hand / loss);
}

pub fn run() {
    println!("| {SIZE}×{SIZE} | Loss, ms | Gradient, ms | Ratio | Ratio by hand |\n|---|---|---|---|---|");

    let [a, b] = [0, SIZE].map(|shift| DMatrix::from_fn(SIZE, SIZE, |i, j| entry(i + shift, j)));
    let by_hand = || {
        let d_y = &a * &b * 2.0;
        (&d_y * b.transpose(), a.transpose() * &d_y)
    };
    let (found, expected) = (on_nalgebra::grad(&a, &b), by_hand());
    assert!((found.0 - expected.0).norm() + (found.1 - expected.1).norm() < 1e-6);
    report("nalgebra", || on_nalgebra(&a, &b), || on_nalgebra::grad(&a, &b), by_hand);

    let [a, b] = [0, SIZE].map(|shift| Array2::from_shape_fn((SIZE, SIZE), |(i, j)| entry(i + shift, j)));
    let by_hand = || {
        let d_y = a.dot(&b) * 2.0;
        (d_y.dot(&b.t()), a.t().dot(&d_y))
    };
    let (found, expected) = (on_ndarray::grad(&a, &b), by_hand());
    assert!(((found.0 - expected.0).pow2() + (found.1 - expected.1).pow2()).sum().sqrt() < 1e-6);
    report("ndarray", || on_ndarray(&a, &b), || on_ndarray::grad(&a, &b), by_hand);
}
