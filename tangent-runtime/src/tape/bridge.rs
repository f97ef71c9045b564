//! `taped`: one call inside a `#[grad]` function, differentiated through a recording.
//!
//! Lowering records the call as constant code. What remains is a function from the varying arguments to the
//! recorded result, whose rules are here.

use super::recording::{Inputs, Tape};
use super::var::Var;
use crate::__private as rt;
use crate::sweeps::slot::{Ignored, Slot};
use crate::values::differentiable::Differentiable;
use crate::values::entry::filled;
use alloc::vec::Vec;

/// The value of `call`. Inside a `#[grad]` function, that call needs no derivative of its own: it runs on
/// [`Var`]s, and its recording is differentiated.
///
/// The function must be generic over its float type. Varying arguments are `f64`s, or slices, arrays or `Vec`s
/// of them. The attribute recognises the call by its path, `tangent::taped` or `taped`.
///
/// ```standalone_crate
/// # extern crate tangent_runtime as tangent;
/// # use tangent_macros::grad;
/// fn foreign<T: num_traits::Float>(x: T) -> T {
///     x * x
/// }
///
/// #[grad]
/// fn f(x: f64) -> f64 {
///     x + tangent::taped(foreign(x))
/// }
///
/// assert_eq!(f::grad(3.0), 7.0);
/// ```
#[inline(always)]
pub const fn taped<T>(call: T) -> T {
    call
}

pub struct Recording<Y> {
    tape: Tape,
    value: Y,
}

/// A result that was computed in `Var`s.
#[diagnostic::on_unimplemented(
    message = "`taped` cannot follow a result of type `{Self}`",
    note = "the function must be generic over its float type, and return floats, or tuples, arrays or `Vec`s of them"
)]
pub trait Recorded {
    type Plain: Differentiable;

    /// Appends its `Var`s in the order of the plain value's scalars.
    fn plain(self, outputs: &mut Vec<Var>) -> Self::Plain;
}

macro_rules! recorded {
    ($([$($generics:tt)*] $Type:ty => $Plain:ty, |$this:pat_param, $outputs:ident| $plain:expr;)*) => {$(
        impl<$($generics)*> Recorded for $Type {
            type Plain = $Plain;

            #[inline]
            fn plain(self, $outputs: &mut Vec<Var>) -> $Plain {
                let $this = self;
                $plain
            }
        }
    )*};
}

recorded! {
    [] Var => f64, |var, outputs| {
        outputs.push(var);
        var.number()
    };
    [T: Recorded] Vec<T> => Vec<T::Plain>, |all, outputs| all.into_iter().map(|it| it.plain(outputs)).collect();
    [T: Recorded, const N: usize] [T; N] => [T::Plain; N], |all, outputs| all.map(|it| it.plain(outputs));
    [T: Recorded] Option<T> => Option<T::Plain>, |maybe, outputs| maybe.map(|it| it.plain(outputs));
    [T: Recorded, E: Clone] Result<T, E> => Result<T::Plain, E>, |maybe, outputs| maybe.map(|it| it.plain(outputs));
    [A: Recorded, B: Recorded] (A, B) => (A::Plain, B::Plain), |(a, b), outputs| (a.plain(outputs), b.plain(outputs));
    [A: Recorded, B: Recorded, C: Recorded] (A, B, C) => (A::Plain, B::Plain, C::Plain),
        |(a, b, c), outputs| (a.plain(outputs), b.plain(outputs), c.plain(outputs));
}

#[inline]
pub fn record<R: Recorded>(call: impl FnOnce(&mut Inputs) -> R) -> Recording<R::Plain> {
    let (mut tape, mut value) = (Tape::new(), None);
    tape.record(|inputs| {
        let mut outputs = Vec::new();
        value = Some(call(inputs).plain(&mut outputs));
        outputs
    });
    Recording { tape, value: value.expect("`record` calls its closure") }
}

/// The scalars of each derivative, one after another. `frame` has the shape of each.
fn flattened<G: Differentiable>(frame: &G, derivatives: Vec<G::Adjoint>) -> Vec<f64> {
    derivatives.into_iter().flat_map(|it| filled(rt::seed(frame.zero_gradient()), it).to_scalars()).collect()
}

/// The inverse of [`flattened`].
fn shaped<G: Differentiable>(mut frame: G, scalars: &[f64], count: usize) -> Vec<G::Adjoint> {
    let len = frame.scalar_count();
    let each = |at: usize| {
        frame.copy_scalars_from(&scalars[at * len..][..len]);
        frame.to_adjoint()
    };
    (0..count).map(each).collect()
}

/// The rule at any level. `tangents` are the arguments' components after the first, and the result's come back. The
/// pullback takes the adjoint of each of the result's components, and gives those of the arguments'.
#[allow(clippy::type_complexity)]
pub(crate) fn taped_components<X: Differentiable, Y: Differentiable>(
    arguments: X,
    Recording { mut tape, value }: Recording<Y>,
    tangents: Vec<X::Adjoint>,
) -> (Y, Vec<Y::Adjoint>, impl FnOnce(Vec<Y::Adjoint>) -> Vec<X::Adjoint> + use<X, Y>) {
    let (count, frame) = (tangents.len() + 1, value.zero_gradient());
    let mut directions = &flattened(&arguments, tangents)[..];
    for _ in 0..count.ilog2() {
        let (direction, rest) = directions.split_at(tape.inputs.len());
        (tape, directions) = (tape.record_jvp(direction), rest);
    }
    let tangents = shaped(frame.zero_gradient(), &tape.values()[frame.scalar_count()..], count - 1);
    crate::sweeps::meter::meter(&tape.nodes);
    (value, tangents, move |seeds| shaped(arguments, &tape.pull(&flattened(&frame, seeds)), count))
}

#[inline]
pub fn taped_tangent<X: Differentiable, Y: Differentiable>(
    arguments: X,
    Recording { tape, value }: Recording<Y>,
    slot: Slot<'_, X::Adjoint>,
    _: Slot<'_, Ignored>,
    out: &mut Y::Adjoint,
) -> Y {
    let tangent = tape.jvp(&filled(arguments, slot.value()).to_scalars());
    *out = shaped(value.zero_gradient(), &tangent, 1).remove(0);
    value
}

tangent_macros::__component_rules! {
    fn taped<X: Differentiable + 'static, Y: Differentiable + 'static>(arguments: X, recording: Recording<Y>) -> Y
}
