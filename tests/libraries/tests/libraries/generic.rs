//! Code that is generic over a library's floats, dimensions and storage.

use nalgebra::allocator::Allocator;
use nalgebra::{DVector, DefaultAllocator, Dim, OVector, RealField, Storage, Vector, Vector3};
use ndarray::{Array1, ArrayBase, Data, Dimension, s};
use tangent::grad;

#[grad]
fn spring<T: RealField + Copy>(a: &Vector3<T>, b: &Vector3<T>, rest: T) -> T {
    let half: T = nalgebra::convert(0.5);
    half * ((a - b).norm() - rest.abs()).powi(2) + a.dot(b).sin().max(half.sqrt() - T::one())
}

#[grad]
fn damped<T: RealField, D: Dim, S: Storage<T, D>>(v: &Vector<T, D, S>, rate: T) -> OVector<T, D>
where
    DefaultAllocator: Allocator<D>,
{
    v * (-rate.clone() * v.norm()).exp()
}

#[grad]
fn energy<S: Data<Elem = f64>, D: Dimension>(field: &ArrayBase<S, D>) -> f64 {
    field.mapv(f64::cos).sum() * field.iter().map(|it| it * it).sum::<f64>()
}

crate::differentiated! {
    order = 1;

    fn over_the_float(x: 7) {
        spring(&Vector3::from_column_slice(x), &Vector3::from_column_slice(&x[3..]), x[6])
    }

    fn over_dimensions_and_storage(x: 4) {
        let (v, field) = (DVector::from_column_slice(x), Array1::from(x.to_vec()));
        damped(&v, x[0])[1] * damped(&v.fixed_rows::<2>(1), x[3]).y + energy(&field) * energy(&field.slice(s![1..]))
    }
}

#[test]
fn a_generic_function_takes_f32() {
    let (a, b) = (Vector3::new(3.0_f32, 0.0, 0.0), Vector3::zeros());
    assert_eq!(spring::grad(&a, &b, 1.0).2, -2.0);
}
