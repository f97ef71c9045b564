//! What users' own rules run on: templates, and `on_gradient`. They see derivatives in their values' types.
#![allow(clippy::type_complexity, reason = "the type of a pullback")]

use crate::__private as rt;
use crate::adjoint::Adjoint;
use crate::replay::count_hook;
use crate::support::pool::Pooled;
use crate::sweeps::slot::{Reread, Slot};
use crate::values::differentiable::{Differentiable, Parameter, shape_of};
use crate::values::entry::filled;
use crate::values::kept_shape::keep_shape;
use crate::values::shape::Difference;
use alloc::{borrow::ToOwned, boxed::Box, vec::Vec};
use core::borrow::Borrow;

/// The value of `expr`. Inside a `#[grad]` function, `hook` sees the derivative that passes through this point
/// and returns the one to pass on: it can log it, scale it or clip it.
///
/// Reverse mode hands it the derivative of the result by `expr`, and forward mode that of `expr` along the
/// direction. The closure takes what it captures by `move`, and may capture no borrow.
///
/// ```standalone_crate
/// # extern crate tangent_runtime as tangent;
/// # use tangent_macros::grad;
/// #[grad]
/// fn clipped(x: f64) -> f64 {
///     100.0 * tangent::on_gradient(x, |d: f64| d.clamp(-1.0, 1.0))
/// }
///
/// assert_eq!(clipped::value_and_grad(2.0), (200.0, 1.0));
/// ```
#[inline(always)]
pub fn on_gradient<T: Differentiable>(expr: T, hook: impl Fn(T) -> T) -> T {
    let _ = hook;
    expr
}

/// It has something to drop, so a pullback that holds it is never copied.
struct Unique<F>(F);

impl<F> Drop for Unique<F> {
    fn drop(&mut self) {}
}

#[inline(always)]
#[allow(clippy::type_complexity)]
pub fn on_gradient_sweep<T: Differentiable + 'static, F: Fn(T) -> T + 'static>(
    _: [bool; 2],
    value: T,
    hook: F,
) -> (
    T,
    impl FnOnce(Reread<'_>, Reread<'_>, Slot<'_, T::Adjoint>, Slot<'_, crate::sweeps::slot::Ignored>, T::Adjoint)
    + use<T, F>,
) {
    let (frame, hook) = (value.zero_gradient(), Unique(hook));
    (value, move |_: Reread<'_>, _: Reread<'_>, slot: Slot<'_, T::Adjoint>, _: Slot<'_, _>, seed| {
        slot.add(hooked(&hook.0, filled(frame, seed)).to_adjoint())
    })
}

#[inline(always)]
pub fn on_gradient_tangent<T: Differentiable + 'static, F: Fn(T) -> T + 'static>(
    value: T,
    hook: F,
    slot: Slot<'_, T::Adjoint>,
    _: Slot<'_, crate::sweeps::slot::Ignored>,
    out: &mut T::Adjoint,
) -> T {
    *out = hooked(&hook, filled(value.zero_gradient(), slot.value())).to_adjoint();
    value
}

/// Only what passes along the first direction is hooked, so that `hvp` is the derivative of the hooked gradient.
#[allow(clippy::type_complexity)]
fn on_gradient_components<T: Differentiable, F: Fn(T) -> T>(
    value: T,
    hook: F,
    tangents: Vec<T::Adjoint>,
) -> (T, Vec<T::Adjoint>, impl FnOnce(Vec<T::Adjoint>) -> Vec<T::Adjoint> + use<T, F>) {
    let frame = value.zero_gradient();
    let pass = move |first: usize, mut components: Vec<T::Adjoint>| {
        for derivative in components.iter_mut().skip(first).step_by(2) {
            *derivative = hooked(&hook, filled(frame.zero_gradient(), rt::take(derivative))).to_adjoint();
        }
        components
    };
    (value, pass(0, tangents), move |seeds| pass(1, seeds))
}

tangent_macros::__component_rules! {
    higher fn on_gradient<T: Differentiable + 'static, F: Fn(T) -> T + 'static>(expr: T, hook: F) -> T
}

/// Confirms that a function named `on_gradient` takes a value and a closure, as this crate's does.
#[inline(always)]
pub fn same_as_on_gradient(_: fn(f32, fn(f32) -> f32) -> f32) {}

#[inline(always)]
pub(crate) fn hooked<T: Differentiable>(hook: &impl Fn(T) -> T, derivative: T) -> T {
    let shape = keep_shape(shape_of(&derivative), || derivative.zero_gradient());
    count_hook();
    let changed = hook(derivative);
    let difference = shape.difference(&shape_of(&changed), || changed.zero_gradient());
    refuse("the closure of `on_gradient` returns", difference);
    changed
}

#[inline(always)]
#[track_caller]
fn refuse(source: &str, difference: Option<Difference>) {
    if let Some(difference) = difference {
        panic!("{source} a derivative with {}", difference.from("its value"));
    }
}

/// `d[x] = value` in a template.
#[inline(always)]
#[track_caller]
pub fn contribute<T: Differentiable>(value: T, target: &mut T) {
    refuse("the template assigns", shape_of(&value).difference(&shape_of(target)));
    let mut sum = target.to_adjoint();
    sum.merge(value.to_adjoint());
    target.assign(sum);
}

/// Gives a template's `return` something to leave.
#[inline(always)]
pub fn run(template: impl FnOnce()) {
    template()
}

/// A copy of a result or an argument, for a template to read.
#[inline(always)]
pub fn keep_owned<T: Clone>(value: &T) -> T {
    value.clone()
}

/// A constant argument that a template reads. It is copied if its type allows.
pub struct Consulted<'a, T: ?Sized>(pub &'a T);

pub trait Copied<Copy> {
    fn copied_(&self, is_reread: bool) -> Option<Copy>;
}

impl<T: ToOwned + ?Sized> Copied<T::Owned> for &Consulted<'_, T> {
    #[inline(always)]
    fn copied_(&self, is_reread: bool) -> Option<T::Owned> {
        rt::keep(is_reread, self.0)
    }
}

pub trait Uncopied<T: ?Sized> {
    #[inline(always)]
    fn copied_(&self, _is_reread: bool) -> Option<Box<T>> {
        None
    }
}

impl<T: ?Sized> Uncopied<T> for Consulted<'_, T> {}

#[inline(always)]
pub fn recall_copy<'a, T: ?Sized>(reread: Option<&'a T>, kept: &'a Option<impl Borrow<T>>) -> &'a T {
    kept.as_ref()
        .map(Borrow::borrow)
        .or(reread)
        .expect("tangent: an argument was neither kept nor handed back")
}

pub fn concatenated<const N: usize>(lists: [Vec<f64>; N]) -> Vec<f64> {
    lists.concat()
}

/// What `row` gives for each unit seed of a result.
fn each_row<T: Parameter>(
    result: &T,
    mut row: impl FnMut(T::Gradient) -> Vec<f64>,
) -> impl Iterator<Item = Vec<f64>> {
    (0..result.zero_gradient().scalar_count()).map(move |at| {
        let mut seed = result.zero_gradient();
        read_scalars(&mut seed, &mut (0..).map(|other| f64::from(other == at)));
        row(seed)
    })
}

/// The Jacobian.
pub fn all_rows<T: Parameter>(result: &T, row: impl FnMut(T::Gradient) -> Vec<f64>) -> Vec<Vec<f64>> {
    each_row(result, row).collect()
}

/// The tangent of a result. An input whose direction is 0 contributes exactly 0.
pub fn along_rows<T: Parameter>(
    result: &T,
    direction: &[f64],
    row: impl FnMut(T::Gradient) -> Vec<f64>,
) -> T::Adjoint {
    let mut tangent = result.zero_gradient();
    if direction.iter().any(|&part| part != 0.0) {
        let inner = |row: Vec<f64>| {
            direction
                .iter()
                .zip(row)
                .filter(|(part, _)| **part != 0.0)
                .map(|(part, slope)| part * slope)
                .sum()
        };
        read_scalars(&mut tangent, &mut each_row(result, row).map(inner));
    }
    tangent.to_adjoint()
}

/// The scalars of the arguments' derivatives.
pub fn through_rows(rows: &[Vec<f64>], seed: &impl Differentiable) -> impl Iterator<Item = f64> {
    let seed = seed.to_scalars();
    let column = move |at: usize| seed.iter().zip(rows).map(|(&seed, row)| rt::times(seed, row[at])).sum();
    (0..rows.first().map_or(0, Vec::len)).map(column)
}

pub fn read_scalars(value: &mut impl Differentiable, scalars: &mut impl Iterator<Item = f64>) {
    value.update_scalars(&mut |old| scalars.next().unwrap_or(old));
}

/// `d[y]`, or `None` if the result is unreached: the template must then contribute exactly 0, whatever it would compute.
/// The flag says that all of the result is reached.
#[inline(always)]
pub fn received<T: Parameter>(result: &T, seed: T::Adjoint) -> Option<(T::Gradient, bool)> {
    let (derivative, mut any, mut all) = (filled(result.zero_gradient(), seed), false, true);
    derivative.visit_scalars(&mut |scalar| {
        (any, all) = (any | rt::is_reached(scalar), all & rt::is_reached(scalar))
    });
    any.then(|| (rt::shown(derivative), all))
}

/// What a template has left in `d[x]`. Its zeros were computed, unless they may come from an unreached part of `d[y]`.
#[inline(always)]
pub fn returned<G: Differentiable>(derivative: G, is_all_reached: bool) -> G {
    if is_all_reached { rt::shown(derivative) } else { rt::seed(derivative) }
}

#[inline(always)]
pub fn moves(derivative: &impl Differentiable) -> bool {
    let mut moves = false;
    derivative.visit_scalars(&mut |scalar| moves |= scalar != 0.0);
    moves
}

/// What a tangent template has left in `d[y]`.
#[inline(always)]
#[track_caller]
pub fn assigned<T: Parameter>(derivative: &T::Gradient, result: &T) -> T::Adjoint {
    refuse("the template assigns", shape_of(derivative).difference(&shape_of(result)));
    derivative.to_adjoint()
}

/// Like [`assigned`], where lowering follows the value through.
#[inline(always)]
pub fn as_tangent<T: Parameter>(derivative: T) -> T::Adjoint {
    derivative.to_adjoint()
}

/// The tangent of a template's result. A template does not say where its poles are, so an infinity that comes from
/// it must not pass for an overflow's.
#[inline(always)]
pub fn contracted<T: rt::Scalar>(sum: f64, result: &T) -> T {
    let tangent = T::literal(sum);
    if tangent.is_infinite() && tangent == *result { T::nan() } else { tangent }
}

/// `d[x]` for a slice. Its memory is from the pool, and goes back there in [`deliver_each`].
#[inline]
pub fn zero_each<T: Parameter>(values: &[T]) -> Vec<T::Gradient> {
    values.iter().map(T::zero_gradient).collect::<Pooled<_>>().into_vec()
}

/// Adds `d[x]` to the adjoint of a slice of `len` elements.
#[inline]
#[track_caller]
pub fn deliver_each<T: Parameter>(
    slot: Slot<'_, [T::Adjoint]>,
    derivative: Vec<T>,
    subject: &str,
    len: usize,
) {
    crate::values::shape::check_len("template's derivative", derivative.len(), subject, len);
    for (adjoint, derivative) in slot.open_slice(len).iter_mut().zip(Pooled::from(derivative).iter()) {
        adjoint.merge(derivative.to_adjoint());
    }
}

#[diagnostic::on_unimplemented(
    message = "this method already has a derivative, which calls would use in place of the template",
    note = "put `#[grad(skip)]` on the method, or add `name = ..` to the template and call that function"
)]
pub trait Unshadowed {}

#[diagnostic::do_not_recommend]
impl<Sweep> Unshadowed for (Sweep, Sweep) {}

/// Takes the sweep that a call finds, and the template's.
pub fn require_unshadowed(_: impl Unshadowed) {}

/// Answers for the functions that lack the inherent constant, which a tangent template adds.
pub trait NoTangentGiven {
    const IS_TANGENT_GIVEN: bool = false;
}

impl<Holder> NoTangentGiven for Holder {}
