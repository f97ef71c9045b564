//! Log-determinants of 40 x 40 matrices through in-place LU with partial pivoting.

use crate::random::Lcg;
use tangent::grad;

/// `x` holds row-major matrices of order `n`, whose ln |det| are summed.
pub struct Data {
    pub n: usize,
}

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    let n = 40;
    let mut x = Lcg(12).vector(2 * scale * n * n, -1.0, 1.0);
    // One large entry in each row and column, mostly off the diagonal: well conditioned, but rows swap.
    for (i, row) in x.chunks_mut(n).enumerate() {
        row[(7 * i + 3 + i / n) % n] += 8.0;
    }
    (x, Data { n })
}

/// Overwrites `a` with its LU factors and returns ln |det a|.
#[grad(order = 2)]
fn factorise(a: &mut [f64], n: usize) -> f64 {
    let mut log_det = 0.0;
    for k in 0..n {
        let mut best = k;
        for i in k + 1..n {
            if a[i * n + k].abs() > a[best * n + k].abs() {
                best = i;
            }
        }
        if best != k {
            for j in 0..n {
                a.swap(k * n + j, best * n + j);
            }
        }
        let pivot = a[k * n + k];
        log_det += pivot.abs().ln();
        for i in k + 1..n {
            let factor = a[i * n + k] / pivot;
            a[i * n + k] = factor;
            for j in k + 1..n {
                a[i * n + j] -= factor * a[k * n + j];
            }
        }
    }
    log_det
}

#[grad(wrt(x), order = 2)]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    let size = data.n * data.n;
    let mut total = 0.0;
    for m in 0..x.len() / size {
        let mut a = x[m * size..(m + 1) * size].to_vec();
        total += factorise(&mut a, data.n);
    }
    total
}

/// The gradient is the transposed inverse. Gauss-Jordan elimination finds it in place, in the same
/// number of operations as LU and its adjoint, and its pivots give the determinant.
pub fn by_hand(x: &[f64], data: &Data, grad: &mut [f64]) -> f64 {
    let n = data.n;
    let mut a = vec![0.0; n * n];
    let mut pivot_row = vec![0.0; n];
    let mut order = vec![0; n];
    let mut total = 0.0;
    for (matrix, out) in x.chunks_exact(n * n).zip(grad.chunks_exact_mut(n * n)) {
        a.copy_from_slice(matrix);
        for (i, o) in order.iter_mut().enumerate() {
            *o = i;
        }
        for k in 0..n {
            let (mut best, mut largest) = (k, 0.0);
            for (i, row) in a.chunks_exact(n).enumerate().skip(k) {
                if row[k].abs() > largest {
                    (best, largest) = (i, row[k].abs());
                }
            }
            total += largest.ln();
            order.swap(k, best);
            let inverse = 1.0 / a[best * n + k];
            for (p, v) in pivot_row.iter_mut().zip(&a[best * n..]) {
                *p = v * inverse;
            }
            pivot_row[k] = inverse;
            a.copy_within(k * n..(k + 1) * n, best * n);
            for row in a.chunks_exact_mut(n) {
                let factor = row[k];
                for (v, p) in row.iter_mut().zip(&pivot_row) {
                    *v -= factor * p;
                }
                row[k] = -factor * inverse;
            }
            a[k * n..(k + 1) * n].copy_from_slice(&pivot_row);
        }
        for (j, &o) in order.iter().enumerate() {
            for (g, row) in out[o * n..(o + 1) * n].iter_mut().zip(a.chunks_exact(n)) {
                *g = row[j];
            }
        }
    }
    total
}
