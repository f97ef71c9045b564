//! The macros. They are documented here, since their examples need this crate.

/// Generates the derivatives of a function, or of every function in an `impl` block, a trait or an inline `mod`.
///
/// A free function `f` gets `f::grad`, `f::value_and_grad`, `f::grad_into`, `f::vjp`, `f::jvp`, `f::jacobian`,
/// `f::forward` and `f::backward`. `f::SOURCE` is its gradient as text, and `f::explain()` a report on each statement and
/// loop. A method `m` gets `m_grad` and so on, `M_SOURCE` and `m_explain`. They have the function's visibility.
///
/// | Option | Meaning |
/// |---|---|
/// | `wrt(a, b)` | The parameters to differentiate by. The default is all that can carry a derivative and are not marked `#[constant]`. |
/// | `out(r)` | `&mut` parameters that are outputs only. |
/// | `aux` | The function returns `(scalar, extras)`. The entry points differentiate the scalar, and hand the extras back with the value. |
/// | `order = 2`, `order = 3` | Adds `hvp`, `grad_and_hvp` and `hessian`, and then `third`. Callees need the same order. |
/// | `name = other` | The name of the derivatives, for when the function's own is taken. |
/// | `optimize = false` | Leaves the optimiser out. |
/// | `tune = false` | Do not inline helpers or run loops in vector lanes. The derivatives compile sooner and run slower. |
/// | `fast_math` | The entry points of reverse mode may regroup the function's sums and use vector `exp`, `ln`, `ln_1p` and `tanh`. The value's last bits may change. |
/// | `check_finite` | Panics at the first derivative that is infinite or NaN, with the line, the operation and its operands. Slow. |
/// | `stages` | Also generates `STAGES`, the result of each stage of the compiler, and `GRAPH`, the normal form for Graphviz. |
/// | `skip` | Leaves one item of a block out. |
/// | `foreign` | On the impl of a trait that has no `#[grad]`: makes the derivatives inherent methods. |
/// | `dyn` | On a trait with supertraits that the macro does not know: lets its objects carry derivatives. |
/// | `boxed` | For recursion that the macro does not see, which rustc reports as a recursive opaque type. |
///
/// ```
/// #[tangent::grad(wrt(x), order = 2)]
/// fn f(x: f64, scale: f64) -> f64 {
///     scale * x.powi(3)
/// }
///
/// assert_eq!(f::value_and_grad(2.0, 10.0), (80.0, 120.0));
/// assert_eq!(f::hessian(2.0, 10.0)[(0, 0)], 120.0);
/// ```
pub use tangent_macros::grad;

/// Gives a function or a method its derivative, from a template: for code that `#[grad]` cannot see, or in place
/// of what it would generate.
///
/// The template's first parameter is the result and the others are the arguments. `d[x]` is the derivative that
/// belongs to `x`, and an assignment adds to it. An argument with no `d[..]` is a constant.
///
/// `#[adjoint(f)]` serves the calls that name `f` through this module. `#[adjoint(Type::method)]` serves those
/// that have the template's own name in scope. `#[adjoint(path::to::f, name = g)]` leaves `f` as it is, and
/// declares a function `g` that calls it and has the rule.
///
/// For a scalar result the template serves forward mode and higher orders too. If it calls another function on a
/// varying value, higher orders need `order = 2` or `order = 3`, and a derivative of that function.
///
/// ```
/// use libm::erf;
///
/// #[tangent::adjoint(erf)]
/// fn erf_adjoint(y: f64, x: f64) {
///     d[x] = d[y] * std::f64::consts::FRAC_2_SQRT_PI * (-x * x).exp();
/// }
///
/// #[tangent::grad]
/// fn f(x: f64) -> f64 {
///     x * erf(x)
/// }
///
/// fn main() {
///     tangent::check!(f(0.5));
/// }
/// ```
pub use tangent_macros::adjoint;

/// Gives forward mode a rule for a function whose result is not a scalar. It goes in the same module as the
/// function's [`macro@adjoint`] template and is written alike, but reads the arguments' derivatives and assigns the
/// result's. With `order = 2` or `order = 3` it serves higher orders too.
///
/// ```
/// fn powers(x: f64) -> [f64; 2] {
///     [x, x * x]
/// }
///
/// #[tangent::adjoint(powers)]
/// fn powers_adjoint(y: [f64; 2], x: f64) {
///     d[x] = d[y][0] + d[y][1] * 2.0 * x;
/// }
///
/// #[tangent::tangent(powers)]
/// fn powers_tangent(y: [f64; 2], x: f64) {
///     d[y] = [d[x], d[x] * 2.0 * x];
/// }
///
/// #[tangent::grad]
/// fn f(x: f64) -> f64 {
///     powers(x)[1]
/// }
///
/// fn main() {
///     assert_eq!(f::jvp(3.0, 1.0), (9.0, 6.0));
/// }
/// ```
pub use tangent_macros::tangent;

/// Tests the derivatives of one call: `check!(loss(&w, &data))`, or `check!(model.energy(x))`.
///
/// It compares the plain function's value with that of each mode, and every entry of the Jacobian in reverse
/// mode, in forward mode and by finite differences. With `order = 2` or more it also tests the second derivatives.
///
/// ```
/// #[tangent::grad]
/// fn f(x: &[f64]) -> f64 {
///     x[0].sin() * x[1]
/// }
///
/// tangent::check!(f(&[0.5, 2.0]));
/// ```
///
/// # Panics
///
/// On a mismatch, or if the point lies on a kink. The message names the parameter, the element and the values.
pub use tangent_macros::check;

/// Offers the types, functions and impls of the file that it stands in to differentiated code.
///
/// They then need no attribute and no derive. What varies, and to which order, follows from the calls. Only what a
/// [`grad`] function or a [`differentiate!`] of the crate reaches with a varying value is generated.
///
/// A doctest has no file of its own, so this one is not run. `examples/spring.rs` is the same program.
///
/// ```ignore
/// struct Spring { stiffness: f64, name: String }
///
/// impl Spring {
///     fn energy(&self, stretch: f64) -> f64 { 0.5 * self.stiffness * stretch * stretch }
/// }
///
/// #[tangent::grad]
/// fn total(spring: &Spring, stretch: f64) -> f64 { 2.0 * spring.energy(stretch) }
///
/// tangent::differentiable!();
/// ```
pub use tangent_macros::differentiable;

/// The derivatives of a closure by its parameters. What it captures is constant.
///
/// The value has the entry points of a [`grad`] function as methods. Each parameter needs its type.
///
/// ```
/// let data = vec![1.0, 3.0];
/// let misfit = tangent::differentiate!(|level: f64| data.iter().map(|y| (y - level).powi(2)).sum::<f64>());
///
/// assert_eq!(misfit.value_and_grad(0.0), (10.0, -8.0));
/// assert_eq!(misfit.hessian(0.0).as_slice(), [4.0]);
/// ```
pub use tangent_macros::differentiate;

/// Lets a struct or enum carry derivatives.
///
/// Its gradient has its own type. Integers, `bool`s, strings and `#[constant]` fields are there copies of the argument's.
///
/// ```
/// #[derive(tangent::Differentiable)]
/// struct Spring {
///     stiffness: f64,
///     #[constant]
///     rest: f64,
/// }
///
/// #[tangent::grad(wrt(spring))]
/// fn force(spring: &Spring, length: f64) -> f64 {
///     spring.stiffness * (length - spring.rest)
/// }
///
/// let gradient = force::grad(&Spring { stiffness: 2.0, rest: 1.0 }, 4.0);
/// assert_eq!((gradient.stiffness, gradient.rest), (3.0, 1.0));
/// ```
pub use tangent_macros::Differentiable;
