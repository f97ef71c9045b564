//! Products of pairs, walking along the slice by reseating it. The work is linear, and the gradient's should be.

use tangent::grad;

pub struct Data;

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    ((0..4000 * scale).map(|i| (i as f64).sin()).collect(), Data)
}

#[grad(wrt(x))]
pub fn objective(x: &[f64], _data: &Data) -> f64 {
    let (mut rest, mut total) = (x, 0.0);
    while let [a, b, later @ ..] = rest {
        total += a * b;
        rest = later;
    }
    total
}

pub fn by_hand(x: &[f64], _data: &Data, grad: &mut [f64]) -> f64 {
    let mut total = 0.0;
    for (pair, g) in x.chunks_exact(2).zip(grad.chunks_exact_mut(2)) {
        total += pair[0] * pair[1];
        (g[0], g[1]) = (pair[1], pair[0]);
    }
    total
}
