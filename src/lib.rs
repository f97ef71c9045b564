//! Derivatives of ordinary Rust functions, generated at compile time.
//!
//! [`#[grad]`](macro@grad) leaves a function as it is, and hangs its derivatives from a type of the same name.
//!
//! ```
//! use tangent::grad;
//!
//! #[grad(wrt(w))]
//! fn loss(w: &[f64], xs: &[f64], ys: &[f64]) -> f64 {
//!     xs.iter().zip(ys).map(|(x, y)| (w[0] * x + w[1] - y).powi(2)).sum()
//! }
//!
//! let (value, d_w) = loss::value_and_grad(&[1.0, 0.0], &[1.0, 2.0], &[3.0, 5.0]);
//! assert_eq!((value, d_w), (13.0, vec![-16.0, -10.0]));
//! ```
//!
//! # Your own types
//!
//! A gradient has its parameter's owned type. On an `impl` block the attribute covers every method, and the
//! derivatives of a method `m` are `m_grad` and so on.
//!
//! ```
//! use tangent::{Differentiable, grad};
//!
//! #[derive(Differentiable)]
//! struct Spring {
//!     stiffness: f64,
//!     rest: f64,
//! }
//!
//! #[grad]
//! impl Spring {
//!     fn energy(&self, #[constant] length: f64) -> f64 {
//!         0.5 * self.stiffness * (length - self.rest).powi(2)
//!     }
//! }
//!
//! let mut spring = Spring { stiffness: 2.0, rest: 1.0 };
//! let gradient: Spring = spring.energy_grad(4.0);
//! assert_eq!((gradient.stiffness, gradient.rest), (4.5, -6.0));
//!
//! // One step of gradient descent.
//! spring.add_scaled_gradient(-0.25, &gradient);
//! assert_eq!(spring.rest, 2.5);
//! ```
//!
//! # What varies
//!
//! A value *varies* if it depends on a parameter in `wrt(..)`, which by default has all that can carry a
//! derivative. Code that touches no varying value may be any Rust. Every function that a varying value passes
//! through needs `#[grad]`, and whatever would lose a derivative is a compile error. [`constant`] drops one on
//! purpose.
//!
//! ```
//! # use tangent::grad;
//! fn noise(x: f64) -> f64 {
//!     (x.to_bits() % 7) as f64
//! }
//!
//! #[grad]
//! fn f(x: f64) -> f64 {
//!     x * x + tangent::constant(noise(x))
//! }
//!
//! assert_eq!(f::grad(3.0), 6.0);
//! ```
//!
//! # Features
//!
//! | Feature | Effect |
//! |---|---|
//! | `std` (default) | Float methods from std, `HashMap`, and the module `tape`. |
//! | `dispatch` (default) | On x86-64, vector loops use AVX2 where the processor has it. The results are the same. |
//! | `libm` | Float methods without std, and rules for the functions of `libm`. |
//! | `nalgebra`, `ndarray`, `glam`, `num-complex` | Those crates' types as parameters, fields and locals. |
//! | `nalgebra-0_34`, `nalgebra-0_33`, `ndarray-0_16` | The same for older versions. |
//! | `statrs`, `rand_distr` | Those crates' distributions, by their arguments and parameters. |
//! | `special` | The module `special`: `erf`, `ln_gamma`, `log_sum_exp` and others. |
//! | `rules` | The module `rules`: derivatives for a library of your own. |
//! | `rayon` | Derivatives of loops over rayon's iterators run in parallel. |
//! | `implicit` | The module `implicit`: derivatives of roots, fixed points, minima and linear systems. |
//! | `ode` | The module `ode`: differential equations, with a continuous adjoint. |
//! | `faer`, `nalgebra-sparse` | A [`SparseMatrix`] converts to those crates' matrices. |
//! | `argmin` | `argmin_problem!`, which hands a function to `argmin`'s solvers. |
#![no_std]

#[cfg(any(feature = "implicit", feature = "ode", feature = "special"))]
extern crate std;
// Generated code names this crate.
#[cfg(any(feature = "implicit", feature = "ode", feature = "special", feature = "libm"))]
extern crate self as tangent;

#[cfg(feature = "implicit")]
pub mod implicit;
mod macros;
#[cfg(feature = "ode")]
pub mod ode;
#[cfg(feature = "rules")]
pub mod rules;
#[cfg(feature = "argmin")]
mod solver;
#[cfg(any(feature = "special", feature = "libm"))]
pub mod special;
#[cfg(any(feature = "nalgebra", feature = "nalgebra-0_33", feature = "nalgebra-0_34"))]
pub mod spectral;

/// What the stand-ins for other crates' special functions call.
#[cfg(any(feature = "special", feature = "libm"))]
#[doc(hidden)]
pub mod __special {
    pub use crate::special::{slopes::*, *};
}

#[cfg(feature = "implicit")]
#[doc(hidden)]
pub use implicit::generated as __implicit;
pub use macros::{Differentiable, adjoint, check, differentiable, differentiate, grad, tangent};
#[cfg(feature = "argmin")]
#[doc(hidden)]
pub use solver::Problem as __Problem;
#[doc(hidden)]
pub use tangent_runtime::__private;
pub use tangent_runtime::{
    Differentiable, Matrix, Pattern, Scalar, SparseMatrix, SplitTape, constant, on_gradient,
};
#[cfg(feature = "std")]
pub use tangent_runtime::{tape, taped};

/// Runs the manual's snippets. `library-tests` runs those that need features.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../docs/architecture.md")]
    struct Architecture;
    #[doc = include_str!("../docs/checkpoints.md")]
    struct Checkpoints;
    #[doc = include_str!("../docs/compile-time.md")]
    struct CompileTime;
    #[doc = include_str!("../docs/correctness.md")]
    struct Correctness;
    #[doc = include_str!("../docs/covered.md")]
    struct Covered;
    #[doc = include_str!("../docs/edges.md")]
    struct Edges;
    #[doc = include_str!("../docs/extending.md")]
    struct Extending;
    #[doc = include_str!("../docs/gallery.md")]
    struct Gallery;
    #[doc = include_str!("../docs/generated-programs.md")]
    struct GeneratedPrograms;
    #[doc = include_str!("../docs/higher-order.md")]
    struct HigherOrder;
    #[doc = include_str!("../docs/language.md")]
    struct Language;
    #[doc = include_str!("../docs/modes.md")]
    struct Modes;
    #[doc = include_str!("../docs/optimiser.md")]
    struct Optimiser;
    #[doc = include_str!("../docs/packaging.md")]
    struct Packaging;
    #[doc = include_str!("../docs/performance.md")]
    struct Performance;
    #[doc = include_str!("../docs/sparsity.md")]
    struct Sparsity;
    #[doc = include_str!("../docs/tape.md")]
    struct Tape;
    #[doc = include_str!("../docs/templates.md")]
    struct Templates;
    #[doc = include_str!("../docs/whole-files.md")]
    struct WholeFiles;
    #[doc = include_str!("../docs/threads.md")]
    struct Threads;
}
