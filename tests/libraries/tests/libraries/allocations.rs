//! The rules take their scratch space from the pool, so a function without allocations has derivatives without.

use nalgebra::{Matrix3, Vector3};
use ndarray::{ArrayView2, s};
use tangent::grad;

#[grad]
fn solves(x: &[f64]) -> f64 {
    let (a, v) = (Matrix3::from_column_slice(x), Vector3::new(x[0], x[1], x[2]));
    let gram = a * a.transpose() + Matrix3::identity();
    gram.cholesky().unwrap().solve(&v).sum() + gram.lu().solve(&v).unwrap().x + gram.determinant()
}

#[grad]
fn decomposes(x: &[f64]) -> f64 {
    let a = Matrix3::from_column_slice(x);
    let first = (a * a.transpose()).symmetric_eigen().eigenvectors[(0, 0)];
    first * first + a.svd(true, true).singular_values[0] + a.qr().r()[(0, 0)]
}

#[grad]
fn measures(x: &[f64]) -> f64 {
    let a = Matrix3::from_column_slice(x);
    a.amax() + a.lp_norm(3) + a.variance() + a.column(0).angle(&a.column(1))
}

#[grad]
fn views(x: &[f64]) -> f64 {
    let a = ArrayView2::from_shape((3, 3), x).unwrap();
    a.row(1).dot(&a.column(2)) + a.slice(s![1.., ..2]).sum()
}

macro_rules! allocate_only_at_first {
    ($($name:ident)*) => {$({
        let (x, mut gradient) = (crate::point(9), [0.0; 9]);
        let mut both = || $name::grad_into(&x, &mut gradient) + $name::jvp(&x, &x).1;
        both();
        assert_eq!(crate::heap::added(both), 0.0, stringify!($name));
    })*};
}

#[test]
fn rules_allocate_only_at_first() {
    allocate_only_at_first!(solves decomposes measures views);
}
