//! Functions of a symmetric matrix of nalgebra, with derivatives at repeated eigenvalues too.
//!
//! `use tangent::spectral::*;` brings the method and the functions of a [`Jet`].

#[doc(inline)]
pub use tangent_runtime::__private::libraries::{Jet, MapEigenvalues};
pub use tangent_runtime::__private::libraries::{Number as _, Real as _};
