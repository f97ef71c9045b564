//! Derivatives for a library whose source `#[grad]` does not see. Tangent's own integrations are written with these.
//!
#![doc = include_str!("../docs/rules.md")]

#[doc(inline)]
pub use tangent_runtime::__private::interface::*;
// rustdoc shows a hidden macro only where it is named.
#[doc(inline)]
pub use tangent_runtime::{
    __gradient as gradient, __parameter as parameter, __sequence as sequence, __sparse as sparse,
    __value as value, __varying as varying,
};

/// Checks rules against differences of the plain function: both modes, at first and second order.
///
/// It takes a closure with types, and the point. It panics at the first derivative that is off, and names it.
///
/// ```
/// tangent::rules::check_rule!(|x: f64, y: f64| -> f64 { x.hypot(y) }, at (3.0, 4.0));
/// ```
#[doc(inline)]
pub use crate::__check_rule as check_rule;

#[doc(hidden)]
#[macro_export]
macro_rules! __check_rule {
    (|$($name:ident: $Type:ty),+ $(,)?| -> $Result:ty $body:block, at ($($value:expr),+ $(,)?) $(,)?) => {{
        #[$crate::grad(order = 2)]
        fn rule($($name: $Type),+) -> $Result $body

        rule::check($($value),+)
    }};
}
