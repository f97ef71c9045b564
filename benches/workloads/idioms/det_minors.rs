//! Determinants of 7 x 7 matrices by expansion in minors: many small recursive calls.

use crate::random::Lcg;
use tangent::grad;

/// The determinant of these columns of `rows`, expanded along the first row. Leaves `columns` as it found them.
#[grad(wrt(rows))]
pub fn minor(rows: &[f64], n: usize, columns: &mut [usize]) -> f64 {
    let (row, below) = rows.split_at(n);
    if let [only] = columns {
        return row[*only];
    }
    let (mut total, mut sign) = (0.0, 1.0);
    for j in 0..columns.len() {
        columns.swap(0, j);
        total += sign * row[columns[0]] * minor(below, n, &mut columns[1..]);
        sign = -sign;
    }
    for j in 1..columns.len() {
        columns.swap(j - 1, j);
    }
    total
}

#[grad(wrt(a))]
pub fn det(a: &[f64], n: usize) -> f64 {
    let mut columns: Vec<usize> = (0..n).collect();
    minor(a, n, &mut columns)
}

pub struct Data {
    pub n: usize,
}

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    (Lcg(3).vector(49 * scale, -1.0, 1.0), Data { n: 7 })
}

#[grad(wrt(x))]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    x.chunks_exact(data.n * data.n).map(|a| det(a, data.n)).sum()
}

/// The same recursion. A minor's adjoint is known before the call, so nothing is stored.
pub fn by_hand(x: &[f64], data: &Data, grad: &mut [f64]) -> f64 {
    fn expand(rows: &[f64], n: usize, columns: &mut [usize], seed: f64, grad: &mut [f64]) -> f64 {
        if let [only] = *columns {
            grad[only] += seed;
            return rows[only];
        }
        let (mut total, mut sign) = (0.0, 1.0);
        for j in 0..columns.len() {
            columns.swap(0, j);
            let entry = sign * rows[columns[0]];
            let minor = expand(&rows[n..], n, &mut columns[1..], seed * entry, &mut grad[n..]);
            grad[columns[0]] += seed * sign * minor;
            total += entry * minor;
            sign = -sign;
        }
        for j in 1..columns.len() {
            columns.swap(j - 1, j);
        }
        total
    }
    grad.fill(0.0);
    let (n, mut columns) = (data.n, Vec::from_iter(0..data.n));
    x.chunks_exact(n * n)
        .zip(grad.chunks_exact_mut(n * n))
        .map(|(a, g)| expand(a, n, &mut columns, 1.0, g))
        .sum()
}
