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

/// Each function must compile as it is, and must not with `#[grad]`.
/// `trybuild` would also compare the messages, but would build the libraries once more to do so.
macro_rules! refused {
    ($(fn $name:ident $parameters:tt $body:block)*) => {$(
        #[doc = concat!("```no_run\nfn f", stringify!($parameters -> f64 $body), "\n```")]
        #[doc = "```compile_fail\n#[tangent::grad]"]
        #[doc = concat!("fn f", stringify!($parameters -> f64 $body), "\n```")]
        mod $name {}
    )*};
}

/// A pointwise formula would take the derivative of a second list by its first scalar alone.
macro_rules! pointwise {
    ($($name:ident $outcome:literal $mark:literal;)*) => {$(
        #[doc = concat!("```", $outcome)]
        /// trait Shift { fn shifted(&self, by: &[f64]) -> Vec<f64>; }
        /// impl Shift for Vec<f64> { fn shifted(&self, by: &[f64]) -> Vec<f64> { vec![self[0] + by[1]] } }
        /// #[tangent::rules::rules(ShiftRules)]
        #[doc = concat!("impl Vec<f64> { ", $mark, " fn shifted(&self, by: &[f64]) -> Vec<f64> { self[0] + by[1] } }")]
        /// ```
        mod $name {}
    )*};
}
pointwise!(formula_of_two_lists "no_run" "#[formula]"; pointwise_of_two_lists "compile_fail" "#[pointwise]";);

refused! {
    fn method_without_a_rule(a: nalgebra::Matrix3<f64>) { a.schur().unpack().1[0] }
    fn mutable_view_that_is_replaced(mut a: ndarray::Array2<f64>, x: f64) {
        let (mut top, bottom) = a.view_mut().split_at(ndarray::Axis(0), 1);
        top[(0, 0)] = x;
        top = bottom;
        top.sum()
    }
}
