//! Rules for the types of other crates.
//!
//! Every value of theirs is seen as a list of scalars, its [`Form`], and the derivative of every function as a
//! linear [`Map`] between such lists, with its transpose. The library itself always computes the value. A rule
//! is then one entry in a `#[rules]` table, which names the function's map.
#![allow(refining_impl_trait, clippy::type_complexity)]

mod arithmetic;
mod calls;
#[cfg(feature = "num-complex")]
mod complex;
#[cfg(any(feature = "num-complex", feature = "any-nalgebra"))]
mod complex_type;
mod dual;
mod extents;
mod fixed;
mod form;
#[cfg(any(feature = "glam", feature = "any-nalgebra"))]
mod geometry;
#[cfg(feature = "glam")]
mod glam;
mod infinities;
mod kernel;
pub mod maps;
#[cfg(feature = "any-nalgebra")]
mod motion;
mod number;
mod orders;
mod parts;
#[cfg(feature = "rand_distr")]
mod rand_distr;
mod reading;
#[cfg(feature = "any-nalgebra")]
mod real_fields;
mod record;
#[cfg(feature = "special")]
pub mod special;
mod stacks;
#[cfg(feature = "statrs")]
mod statrs;
mod tally;
mod values;
mod windows;
mod zip;

/// Compiles one source against each version of its crate.
macro_rules! versions {
    ($($feature:literal $module:ident $path:literal { $($items:item)* })*) => {$(
        #[cfg(feature = $feature)]
        #[path = "."]
        mod $module {
            $($items)*
            #[path = $path]
            #[allow(clippy::duplicate_mod)]
            pub mod rules;
        }
    )*};
}

versions! {
    "nalgebra" nalgebra_0_35 "nalgebra/mod.rs" { use nalgebra as version; }
    "nalgebra-0_34" nalgebra_0_34 "nalgebra/mod.rs" { use nalgebra_0_34 as version; }
    "nalgebra-0_33" nalgebra_0_33 "nalgebra/mod.rs" { use nalgebra_0_33 as version; }
    "ndarray" ndarray_0_17 "ndarray/mod.rs" {
        use ndarray as version;
        use tangent_macros::__with_array_ref as array_refs;
    }
    "ndarray-0_16" ndarray_0_16 "ndarray/mod.rs" {
        use ndarray_0_16 as version;
        use tangent_macros::__without_array_ref as array_refs;
    }
}

pub use calls::{Calls, Order};
pub use dual::Dual;
pub use extents::{Extent, Shape};
pub use fixed::Fixed;
pub use form::*;
pub use maps::{Formula, Map, Outputs, Results, Scalars, Traced};
pub use number::{Number, Real, Sweep};
pub use parts::*;
pub use reading::*;
pub use record::*;
pub use stacks::Stacks;
pub use windows::*;
pub use zip::*;

/// The traits that generated code imports.
pub mod rules {
    #[cfg(feature = "num-complex")]
    pub use super::complex::ComplexRules;
    #[cfg(feature = "glam")]
    pub use super::glam::*;
    #[cfg(feature = "nalgebra-0_33")]
    pub use super::nalgebra_0_33::rules::*;
    #[cfg(feature = "nalgebra-0_34")]
    pub use super::nalgebra_0_34::rules::*;
    #[cfg(feature = "nalgebra")]
    pub use super::nalgebra_0_35::rules::*;
    #[cfg(feature = "ndarray-0_16")]
    pub use super::ndarray_0_16::rules::*;
    #[cfg(feature = "ndarray")]
    pub use super::ndarray_0_17::rules::*;
    #[cfg(feature = "rand_distr")]
    pub use super::rand_distr::*;
    #[cfg(feature = "any-nalgebra")]
    pub use super::real_fields::*;
    #[cfg(feature = "statrs")]
    pub use super::statrs::*;
    pub use super::{Ordered as _, Zipping as _};
}
