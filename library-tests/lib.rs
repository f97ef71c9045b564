//! Runs the examples of the manual's page on other crates.
#![cfg(doctest)]
#![doc = include_str!("../docs/libraries.md")]

/// An operator at order 3 is refused only when it is built, which `trybuild` does not do.
///
/// ```compile_fail,E0080
/// #[tangent::grad(order = 3)]
/// fn f(z: num_complex::Complex64) -> f64 {
///     (z * z).re
/// }
///
/// let z = num_complex::Complex64::ONE;
/// f::third(z, z, z);
/// ```
///
/// ```
/// #[tangent::grad(order = 3)]
/// fn f(z: num_complex::Complex64) -> f64 {
///     (z * z).re
/// }
///
/// let z = num_complex::Complex64::ONE;
/// assert_eq!(f::hvp(z, z), 2.0 * z);
/// ```
struct OperatorAtOrder3;
