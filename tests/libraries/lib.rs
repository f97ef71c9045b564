//! Runs the examples of the manual's page on other crates, and shows what is refused.
#![cfg(doctest)]
#![doc = include_str!("../../docs/libraries.md")]

#[doc = include_str!("../../docs/debugging.md")]
mod debugging {}
#[doc = include_str!("../../docs/tutorial.md")]
mod tutorial {}
#[doc = include_str!("../../docs/model-derivatives.md")]
mod model_derivatives {}
#[doc = include_str!("../../docs/solvers.md")]
mod solvers {}

/// Each function must compile as it is, and must not with `#[grad]`. The tests in `refusals` have the rewrites.
/// `trybuild` would also compare the messages, but would build the libraries once more to do so.
macro_rules! refused {
    ($(order = $order:literal; fn $name:ident $parameters:tt $body:block)*) => {$(
        #[doc = concat!("```no_run\nfn f", stringify!($parameters -> f64 $body), "\n```")]
        #[doc = concat!("```compile_fail\n#[tangent::grad(order = ", $order, ")]")]
        #[doc = concat!("fn f", stringify!($parameters -> f64 $body), "\n```")]
        mod $name {}
    )*};
}

refused! {
    order = 1; fn method_without_a_rule(a: &ndarray::Array1<f64>) { a.product() }
    order = 1; fn iteration_over_two_dimensions(a: &ndarray::Array2<f64>) { a.iter().sum() }
    order = 1; fn mutable_view_as_a_parameter(a: ndarray::ArrayViewMut1<f64>) { a[0] }
    order = 1; fn mutable_view_in_a_variable(mut a: ndarray::Array2<f64>, x: f64) {
        let mut row = a.row_mut(0);
        row.fill(x);
        a.sum()
    }
    order = 1; fn sum_of_vectors(all: &[nalgebra::Vector3<f64>]) { all.iter().sum::<nalgebra::Vector3<f64>>().x }
    order = 3; fn method_at_order_3(a: nalgebra::Vector3<f64>) { a.norm() }
    order = 3; fn operator_at_order_3(z: num_complex::Complex64) { (z * z).re }
}
