//! Derivatives for a library whose source `#[grad]` does not see. Tangent's own integrations are written with these.
//!
#![doc = include_str!("../docs/rules.md")]

/// Gives the methods or the operators of a type their derivatives, in every mode and order. See [the module](self).
pub use tangent_macros::rules;
pub use tangent_runtime::__private::libraries::maps::{At, Map};
pub use tangent_runtime::__private::libraries::{Dual, Number, Operand, Reads, Real, Scalars, Skips, Sweep};
#[doc(inline)]
pub use tangent_runtime::__value as value;

/// Ready derivatives, which an entry of a table may name in place of a formula.
pub mod maps {
    pub use tangent_runtime::__private::libraries::maps::{
        Aligned, Direction, Distance, FloatLeft, FloatRight, Inner, Minus, Moves, Negated, Norm, Over, Picks,
        Plus, Same, SquaredNorm, Times, Total, Unrelated,
    };
}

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
