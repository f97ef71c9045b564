//! The maps of linear algebra, which the versions of nalgebra share.

mod analytic;
mod dense;
mod factors;
mod orthogonal;
mod patterns;
mod singular;
mod spectral;
mod spectrum;
mod update;

pub use analytic::*;
pub use factors::*;
pub use orthogonal::*;
pub use patterns::*;
pub use singular::*;
pub use spectral::*;
pub use spectrum::*;
pub use update::*;
