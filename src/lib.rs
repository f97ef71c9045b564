//! Derivatives of ordinary Rust functions, generated at compile time.
#![no_std]

pub use tangent_macros::{Differentiable, adjoint, grad};
#[doc(hidden)]
pub use tangent_runtime::__private;
#[cfg(feature = "std")]
pub use tangent_runtime::tape;
pub use tangent_runtime::{Differentiable, Matrix, Pattern, Scalar, SplitTape, constant, on_gradient};
