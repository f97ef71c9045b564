//! Values as callers see them: gradients, seeds and buffers, which have their parameter's own type.

use crate::adjoint::Varying;
use crate::values::shape::Shape;
use alloc::vec::Vec;

/// A type that an entry point can take as a `wrt` parameter or a seed. It may borrow.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no gradient",
    note = "put `#[derive(Differentiable)]` on the type, or mark this parameter `#[constant]`"
)]
pub trait Parameter: Varying {
    /// The owned form: `Vec<f64>` for `&[f64]`.
    type Gradient: Differentiable<Adjoint = Self::Adjoint>;

    /// A copy in which every float that is not `#[constant]` is zero.
    fn zero_gradient(&self) -> Self::Gradient;

    /// The floats of this value, read as derivatives.
    fn to_adjoint(&self) -> Self::Adjoint;

    /// Appends its lengths, variants and keys.
    fn add_shape<'a>(&'a self, shape: &mut Shape<'a>);
}

pub type GradientOf<T> = <T as Parameter>::Gradient;

/// An owned value that can carry derivatives.
///
/// The provided methods are what an optimiser needs. They see the value as a list of *scalars*: its floats
/// that are not `#[constant]`, in the order of their declaration, with `f32` widened to `f64`. The entries of
/// a map come in an order that depends only on their keys, so a value and its gradient always line up.
///
/// ```
/// # use tangent_runtime as tangent;
/// use tangent::Differentiable;
///
/// let mut model = (vec![1.0, 2.0], 3.0);
/// model.add_scaled_gradient(-0.5, &(vec![2.0, 2.0], 2.0));
/// assert_eq!(model.to_scalars(), [0.0, 1.0, 2.0]);
/// ```
#[diagnostic::on_unimplemented(
    message = "a gradient cannot hold a `{Self}`",
    note = "put `#[derive(Differentiable)]` on the type"
)]
pub trait Differentiable: Parameter<Gradient = Self> + Sized {
    /// Overwrites every float that is not `#[constant]` with its entry in `adjoint`.
    #[doc(hidden)]
    fn assign(&mut self, adjoint: Self::Adjoint);

    #[doc(hidden)]
    fn visit_scalars(&self, visit: &mut impl FnMut(f64));

    #[doc(hidden)]
    fn update_scalars(&mut self, update: &mut impl FnMut(f64) -> f64);

    /// The number of scalars.
    ///
    /// ```
    /// # use tangent_runtime::Differentiable;
    /// assert_eq!((vec![1.0, 2.0], 3.0_f32, "label").scalar_count(), 3);
    /// ```
    fn scalar_count(&self) -> usize {
        let mut count = 0;
        self.visit_scalars(&mut |_| count += 1);
        count
    }

    /// The scalars, flattened.
    ///
    /// ```
    /// # use tangent_runtime::Differentiable;
    /// assert_eq!(([1.0, 2.0], Some(3.0)).to_scalars(), [1.0, 2.0, 3.0]);
    /// ```
    fn to_scalars(&self) -> Vec<f64> {
        let mut scalars = Vec::with_capacity(self.scalar_count());
        self.visit_scalars(&mut |scalar| scalars.push(scalar));
        scalars
    }

    /// Flattens the scalars into `buffer`.
    ///
    /// ```
    /// # use tangent_runtime::Differentiable;
    /// let mut buffer = [0.0; 3];
    /// (1.0, [2.0, 3.0]).copy_scalars_to(&mut buffer);
    /// assert_eq!(buffer, [1.0, 2.0, 3.0]);
    /// ```
    ///
    /// # Panics
    ///
    /// Before writing, if `buffer` does not have one element for each scalar.
    #[track_caller]
    fn copy_scalars_to(&self, buffer: &mut [f64]) {
        check_count(self.scalar_count(), buffer.len());
        let mut next = 0;
        self.visit_scalars(&mut |scalar| {
            buffer[next] = scalar;
            next += 1;
        });
    }

    /// Overwrites the scalars with those in `scalars`. Everything else stays.
    ///
    /// ```
    /// # use tangent_runtime::Differentiable;
    /// let mut model = (vec![0.0, 0.0], 7_usize, 0.0);
    /// model.copy_scalars_from(&[1.0, 2.0, 3.0]);
    /// assert_eq!(model, (vec![1.0, 2.0], 7, 3.0));
    /// ```
    ///
    /// # Panics
    ///
    /// Before writing, if `scalars` does not have one element for each scalar.
    #[track_caller]
    fn copy_scalars_from(&mut self, scalars: &[f64]) {
        combine(self, scalars, |_, new| new);
    }

    /// Adds `factor` times each scalar of `gradient` to its counterpart here: one step of gradient descent.
    ///
    /// ```
    /// # use tangent_runtime::Differentiable;
    /// let mut weights = vec![1.0, 2.0];
    /// weights.add_scaled_gradient(-0.5, &vec![2.0, 8.0]);
    /// assert_eq!(weights, [0.0, -2.0]);
    /// ```
    ///
    /// # Panics
    ///
    /// Before writing, if the two differ in the length of a sequence, the variant of an enum or the keys of a map.
    #[track_caller]
    fn add_scaled_gradient(&mut self, factor: f64, gradient: &Self) {
        if let Some(difference) = shape_of(self).difference(&shape_of(gradient)) {
            panic!("the value has {}", difference.from("the gradient"));
        }
        combine(self, &gradient.to_scalars(), |old, step| old + factor * step);
    }
}

#[track_caller]
fn check_count(scalars: usize, elements: usize) {
    assert!(scalars == elements, "the value has {scalars} scalars, but the slice has {elements}");
}

#[track_caller]
fn combine(value: &mut impl Differentiable, scalars: &[f64], rule: impl Fn(f64, f64) -> f64) {
    check_count(value.scalar_count(), scalars.len());
    let mut next = 0;
    value.update_scalars(&mut |old| {
        next += 1;
        rule(old, scalars[next - 1])
    });
}

/// A clone of a value that need not be `Clone`.
pub(crate) fn deep_copy<T: Parameter + ?Sized>(value: &T) -> T::Gradient {
    let mut copy = value.zero_gradient();
    copy.assign(value.to_adjoint());
    copy
}

/// The shape of a gradient, a buffer or a seed.
#[inline]
pub fn shape_of<G: Parameter + ?Sized>(gradient: &G) -> Shape<'_> {
    let mut shape = Shape::default();
    gradient.add_shape(&mut shape);
    shape
}
