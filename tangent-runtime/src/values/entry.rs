//! What the entry points need of parameters and results.
//!
//! An entry point bounds concrete types by these traits under `for<..>`, which puts a false bound off until
//! the call. They have no supertraits, since a bound that implied `Varying` would hide the type's adjoint.

use crate::adjoint::{Adjoint, AdjointOf, Seq};
use crate::values::differentiable::{Differentiable, Parameter};
use crate::values::outcome::{Around, Found, Outcome};
use crate::values::scalar::{Scalar, UnitSeed};
use crate::values::shape::Shape;
use alloc::{vec, vec::Vec};

/// A parameter whose adjoint is `A`.
pub trait Input<A> {
    type Gradient: Differentiable<Adjoint = A>;

    fn zeroed(&self) -> Self::Gradient;
    /// This value's floats, read as a direction.
    fn tangent(&self) -> A;
    fn push_shape<'a>(&'a self, shape: &mut Shape<'a>);
}

impl<T: Parameter + ?Sized> Input<T::Adjoint> for T {
    type Gradient = T::Gradient;

    #[inline(always)]
    fn zeroed(&self) -> T::Gradient {
        self.zero_gradient()
    }

    #[inline(always)]
    fn tangent(&self) -> T::Adjoint {
        self.to_adjoint()
    }

    #[inline(always)]
    fn push_shape<'a>(&'a self, shape: &mut Shape<'a>) {
        self.add_shape(shape);
    }
}

/// A result whose adjoint is `A`, seen as a value inside an optional `Option` or `Result`.
pub trait Output<A> {
    type Value: Input<Self::ValueAdjoint, Gradient = Self::Seed>;
    type ValueAdjoint: Adjoint;
    type Seed: Differentiable<Adjoint = Self::ValueAdjoint>;
    type With<G>: Found<G>;

    fn with<G>(self, f: impl FnOnce(Self::Value) -> G) -> Self::With<G>;
    fn around(of_value: Self::ValueAdjoint) -> A;
    fn inner(adjoint: A) -> Self::ValueAdjoint;
}

impl<R: Outcome<Value: Parameter, Adjoint: Around<AdjointOf<R::Value>>>> Output<R::Adjoint> for R {
    type Value = R::Value;
    type ValueAdjoint = AdjointOf<R::Value>;
    type Seed = <R::Value as Parameter>::Gradient;
    type With<G> = R::With<G>;

    #[inline(always)]
    fn with<G>(self, f: impl FnOnce(R::Value) -> G) -> R::With<G> {
        self.map_value(f)
    }

    #[inline(always)]
    fn around(of_value: Self::ValueAdjoint) -> R::Adjoint {
        Around::around(of_value)
    }

    #[inline(always)]
    fn inner(adjoint: R::Adjoint) -> Self::ValueAdjoint {
        Around::inner(adjoint)
    }
}

/// Like [`Output`], for a value that is a scalar.
#[diagnostic::on_unimplemented(
    message = "a gradient needs a scalar result, and this function returns `{Self}`",
    note = "call `vjp` with a seed"
)]
pub trait Objective<A> {
    type Value;
    type With<G>: Found<G>;

    fn one() -> A;
    fn with<G>(self, f: impl FnOnce(Self::Value) -> G) -> Self::With<G>;
}

#[diagnostic::do_not_recommend]
impl<R: Outcome<Value: UnitSeed, Adjoint = A>, A: Around<R::Value>> Objective<A> for R {
    type Value = R::Value;
    type With<G> = R::With<G>;

    #[inline(always)]
    fn one() -> A {
        A::around(R::Value::UNIT_SEED)
    }

    #[inline(always)]
    fn with<G>(self, f: impl FnOnce(R::Value) -> G) -> R::With<G> {
        self.map_value(f)
    }
}

/// The result of a function with `aux`. Unlike [`Output`], it asks nothing of the pair's types.
pub trait Paired {
    type Value;
    type With<G>;

    fn with<G>(self, f: impl FnOnce(Self::Value) -> G) -> Self::With<G>;
}

macro_rules! paired {
    ($([$($E:ident)?] $Result:ty => $With:ty, |$result:ident, $f:ident| $with:expr;)*) => {$(
        impl<S, X, $($E)?> Paired for $Result {
            type Value = (S, X);
            type With<G> = $With;

            #[inline(always)]
            fn with<G>(self, $f: impl FnOnce((S, X)) -> G) -> $With {
                let $result = self;
                $with
            }
        }
    )*};
}

paired! {
    [] (S, X) => G, |pair, f| f(pair);
    [] Option<(S, X)> => Option<G>, |pair, f| pair.map(f);
    [E] Result<(S, X), E> => Result<G, E>, |pair, f| pair.map(f);
}

#[inline(always)]
pub fn zeros<T: Scalar>(len: usize) -> Vec<T> {
    vec![T::zero(); len]
}

#[inline]
pub fn zeroed_each<T: Input<A>, A>(values: &[T]) -> Vec<T::Gradient> {
    values.iter().map(T::zeroed).collect()
}

#[inline]
pub fn adjoint_each<A: Adjoint>(len: usize) -> Seq<A> {
    (0..len).map(|_| A::nothing()).collect()
}

/// `gradient`, with the derivatives in `adjoint`.
#[inline(always)]
pub fn filled<G: Differentiable>(mut gradient: G, adjoint: G::Adjoint) -> G {
    gradient.assign(adjoint);
    gradient
}

#[inline]
pub fn overwrite<G>(buffer: &mut [G], gradient: Vec<G>) {
    buffer.iter_mut().zip(gradient).for_each(|(old, new)| *old = new);
}

#[inline]
pub fn shape<T: Input<A> + ?Sized, A>(value: &T) -> Shape<'_> {
    let mut shape = Shape::default();
    value.push_shape(&mut shape);
    shape
}

#[inline]
pub fn shape_each<T: Input<A>, A>(values: &[T]) -> Shape<'_> {
    let mut shape = Shape { lengths: vec![values.len()], ..Shape::default() };
    values.iter().for_each(|value| value.push_shape(&mut shape));
    shape
}
