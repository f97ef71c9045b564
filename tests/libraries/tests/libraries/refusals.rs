//! The functions that `lib.rs` shows to be refused, rewritten as the manual says.

use nalgebra::Vector3;
use ndarray::{Array1, Array2};
use tangent::grad;

#[grad]
fn square_first(a: &mut Array1<f64>) {
    a[0] *= a[0];
}

crate::differentiated! {
    order = 1;

    fn method_without_a_rule(x: 3) {
        Array1::from(x.to_vec()).iter().product()
    }

    fn iteration_over_two_dimensions(x: 4) {
        Array2::from_shape_vec((2, 2), x.to_vec()).unwrap().flatten().iter().sum()
    }

    fn mutable_view_as_a_parameter(x: 2) {
        let mut a = Array1::from(x.to_vec());
        square_first(&mut a);
        a.sum()
    }

    fn mutable_view_in_a_variable(x: 2) {
        let mut a = Array2::from_elem((2, 2), x[0]);
        a.row_mut(0).assign(&Array1::from_elem(2, x[1]));
        a.sum()
    }

    fn sum_of_vectors(x: 6) {
        (0..2).map(|i| Vector3::from_column_slice(&x[3 * i..3 * i + 3])).fold(Vector3::zeros(), |total, item| total + item).norm()
    }
}
