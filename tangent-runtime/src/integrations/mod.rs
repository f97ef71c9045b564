//! The rules for other crates.
//!
//! They use only `interface`, as any other crate would, and `tests/layers.rs` checks that. The files named `lowered.rs` are
//! the exception: they serve the forms that the compiler rewrites by name.
#![allow(refining_impl_trait, clippy::type_complexity)]

#[cfg(feature = "any-nalgebra")]
mod algebra;
#[cfg(any(feature = "any-nalgebra", feature = "any-ndarray"))]
mod axes;
#[cfg(feature = "num-complex")]
mod complex;
#[cfg(any(feature = "num-complex", feature = "any-nalgebra"))]
mod complex_type;
#[cfg(feature = "any-nalgebra")]
mod extents;
#[cfg(any(feature = "glam", feature = "any-nalgebra"))]
mod geometry;
#[cfg(feature = "glam")]
mod glam;
#[cfg(any(feature = "glam", feature = "any-nalgebra"))]
mod inverses;
#[cfg(feature = "any-nalgebra")]
mod motion;
#[cfg(feature = "rand_distr")]
mod rand_distr;
#[cfg(feature = "any-nalgebra")]
mod rigid;
#[cfg(feature = "special")]
pub mod special;
#[cfg(feature = "statrs")]
mod statrs;
#[cfg(feature = "any-ndarray")]
mod storage;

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

/// What generated code and the main crate name.
pub mod exports {
    #[cfg(feature = "special")]
    pub use super::special;
    #[cfg(feature = "any-ndarray")]
    pub use super::storage::Unshared;
    #[cfg(feature = "any-nalgebra")]
    pub use super::{
        algebra::{Jet, MapEigenvalues},
        extents::Extent,
    };
}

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
    #[cfg(feature = "statrs")]
    pub use super::statrs::*;
}
