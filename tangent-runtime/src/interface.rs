//! All that a writer of rules may use. `tangent::rules` is this module.

#[doc(inline)]
pub use crate::{
    __gradient as gradient, __parameter as parameter, __sequence as sequence, __sparse as sparse,
    __value as value, __varying as varying,
};

pub use crate::libraries::maps::{At, AtZero, Map, Quotient, Sizes};
pub use crate::libraries::{Calls, Dual, Number, Operand, Reads, Real, Scalars, Skips, Sweep};
pub use crate::libraries::{Formula, Outputs, Results, Traced};
pub use crate::libraries::{Frame, Memory, Strided};
pub use crate::sweeps::{fallback::Discrete, locate::Locate};
/// Gives the methods or the operators of a type their derivatives, in every mode and order.
pub use tangent_macros::rules;

/// How an [`Operand`] stores its derivatives.
pub mod forms {
    pub use crate::libraries::{Fixed, Form, Grid, Listed, Run, Single, Span};
    pub use crate::support::pool::Pooled;
}

/// Ready derivatives, which an entry of a table may name in place of a formula.
pub mod maps {
    pub use crate::libraries::maps::{
        Aligned, AngleBetween, Direction, Distance, Each, Elementary, Extreme, FloatLeft, FloatRight, Inner,
        Magnitudes, Minus, Moves, Negated, Norm, Over, Picks, Plus, PowerNorm, Product, Same, Spread,
        SquaredNorm, Sums, Times, Total, Unrelated, Walk, strides,
    };
}

/// Products of matrices inside a [`Map`].
pub mod products {
    pub use crate::libraries::maps::{Factors, Kernel, Layout, Layouts, Loops, multiply, premultiply};
}
