//! One function for each kind of rule, to the third order. `coverage` has all the rules, to the second.

use nalgebra::{Matrix2, UnitQuaternion, Vector3};
use ndarray::{Array1, s};
use tangent::special::{beta_i, gamma_p, ln_normal_cdf};

crate::differentiated! {
    order = 3;

    fn products_and_formulas(x: 3) {
        let v = Vector3::from_column_slice(x);
        (UnitQuaternion::from_scaled_axis(v) * v.yzx()).x * v.norm()
    }

    fn decompositions(x: 4) {
        let a = Matrix2::from_column_slice(x);
        a.symmetric_eigen().eigenvectors[0].powi(2) * a.exp()[1] + a.svd(true, false).u.unwrap()[1].powi(2) * a.qr().r()[2]
    }

    fn mutable_views(x: 3) {
        let mut a = Array1::from(x.to_vec());
        a.slice_mut(s![..;2]).mapv_inplace(f64::sin);
        a.product()
    }

    fn special_functions(x: 3) {
        gamma_p(2.0, x[0]) * beta_i(x[0], x[2], 0.4) + ln_normal_cdf(4.0 * x[1]) + gamma_p(x[2], 5.0)
    }
}
