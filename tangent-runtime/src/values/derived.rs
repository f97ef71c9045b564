//! What the code from `#[derive(Differentiable)]` is built of.

use crate::adjoint::{Adjoint, Erased, Inert, Varying};
use crate::support::pool::{PooledBox, boxed};
use crate::support::rounding::Size;
use crate::values::differentiable::Differentiable;
use crate::values::shape::Shape;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;

/// An adjoint that is allocated when it is first touched. It gives a recursive type a finite zero.
#[derive(Clone)]
pub struct Lazy<A>(ManuallyDrop<Option<PooledBox<A>>>);

// Only the work on an allocated adjoint recurses. With that out of line, the code for the others is inlined and folds away.
impl<A> Drop for Lazy<A> {
    #[inline(always)]
    fn drop(&mut self) {
        #[inline(never)]
        fn free<A>(_: PooledBox<A>) {}
        if let Some(allocated) = self.0.take() {
            free(allocated);
        }
    }
}

impl<A: Adjoint> Lazy<A> {
    #[inline(always)]
    pub fn force(&mut self) -> &mut A {
        self.0.get_or_insert_with(|| PooledBox::new(boxed(A::nothing())))
    }
}

impl<A: Adjoint> Adjoint for Lazy<A> {
    #[inline(always)]
    fn nothing() -> Self {
        Lazy(ManuallyDrop::new(None))
    }

    #[inline(always)]
    fn merge(&mut self, mut other: Self) {
        #[inline(never)]
        fn merge_allocated<A: Adjoint>(ours: &mut A, mut theirs: PooledBox<A>) {
            ours.merge(crate::adjoint::take(&mut *theirs));
        }
        match (&mut *self.0, other.0.take()) {
            (Some(ours), Some(theirs)) => merge_allocated(&mut **ours, theirs),
            (ours @ None, theirs) => *ours = theirs,
            (Some(_), None) => {}
        }
    }

    #[inline]
    fn scale(&mut self, factor: f64) {
        self.0.iter_mut().for_each(|adjoint| adjoint.scale(factor));
    }

    fn all_finite(&self) -> bool {
        self.0.iter().all(|adjoint| adjoint.all_finite())
    }

    fn measure(&self, size: &mut Size) {
        self.0.iter().for_each(|adjoint| adjoint.measure(size));
    }
}

/// [`Differentiable`] without its supertraits, which as bounds would hide a field's adjoint type.
#[diagnostic::on_unimplemented(
    message = "a gradient cannot hold a `{Self}`",
    note = "a type with a trait object or a borrow that is not `#[constant]` cannot be a `wrt` parameter"
)]
pub trait Owned {}

impl<T: Differentiable> Owned for T {}

/// The operations on a field of type `T`: the inherent ones if `T` has a gradient, or else [`NoGradient`]'s.
///
/// The derive cannot make its impls conditional on every field, since such bounds overflow on mutually
/// recursive types. Yet a type that has a trait object somewhere deep inside must still compile.
pub struct Field<T>(PhantomData<T>);

impl<T: Differentiable> Field<T> {
    #[inline(always)]
    pub fn zero_gradient(field: &T) -> T {
        field.zero_gradient()
    }

    #[inline(always)]
    pub fn to_adjoint(field: &T) -> T::Adjoint {
        field.to_adjoint()
    }

    #[inline(always)]
    pub fn add_shape<'a>(field: &'a T, shape: &mut Shape<'a>) {
        field.add_shape(shape);
    }

    #[inline(always)]
    pub fn assign(field: &mut T, adjoint: T::Adjoint) {
        field.assign(adjoint);
    }

    #[inline(always)]
    pub fn visit_scalars(field: &T, visit: &mut impl FnMut(f64)) {
        field.visit_scalars(visit);
    }

    #[inline(always)]
    pub fn update_scalars(field: &mut T, update: &mut impl FnMut(f64) -> f64) {
        field.update_scalars(update);
    }
}

pub trait NoGradient<T> {
    fn zero_gradient(_: &T) -> T {
        no_gradient::<T>()
    }

    fn to_adjoint(_: &T) -> T::Adjoint
    where
        T: Varying,
    {
        no_gradient::<T>()
    }

    fn add_shape(_: &T, _: &mut Shape) {
        no_gradient::<T>()
    }

    fn assign<A>(_: &mut T, _: A) {
        no_gradient::<T>()
    }

    fn visit_scalars(_: &T, _: &mut impl FnMut(f64)) {
        no_gradient::<T>()
    }

    fn update_scalars(_: &mut T, _: &mut impl FnMut(f64) -> f64) {
        no_gradient::<T>()
    }
}

impl<T> NoGradient<T> for Field<T> {}

#[cold]
fn no_gradient<T>() -> ! {
    panic!(
        "a gradient cannot hold a `{}`, which has a trait object, a borrow or an uncloneable constant inside; \
         mark the field of that type `#[constant]`",
        core::any::type_name::<T>()
    )
}

/// The operations on a field whose adjoint is [`Erased`], so that it need not be known to have one.
pub struct ErasedField<T>(PhantomData<T>);

impl<T: Differentiable> ErasedField<T> {
    pub fn zero_gradient(field: &T) -> T {
        field.zero_gradient()
    }

    pub fn to_adjoint(field: &T) -> Erased {
        Erased::new(field.to_adjoint())
    }

    pub fn add_shape<'a>(field: &'a T, shape: &mut Shape<'a>) {
        field.add_shape(shape);
    }

    pub fn assign(field: &mut T, adjoint: Erased) {
        field.assign(adjoint.into_concrete());
    }

    pub fn visit_scalars(field: &T, visit: &mut impl FnMut(f64)) {
        field.visit_scalars(visit);
    }

    pub fn update_scalars(field: &mut T, update: &mut impl FnMut(f64) -> f64) {
        field.update_scalars(update);
    }
}

/// The operations on a field that carries no derivative.
pub struct ConstantField<T>(PhantomData<T>);

impl<T> ConstantField<T> {
    pub fn zero_gradient(field: &T) -> T
    where
        T: Clone,
    {
        field.clone()
    }

    pub fn to_adjoint(_: &T) -> Inert {
        Inert
    }

    pub fn add_shape(_: &T, _: &mut Shape) {}

    pub fn assign(_: &mut T, _: Inert) {}

    pub fn visit_scalars(_: &T, _: &mut impl FnMut(f64)) {}

    pub fn update_scalars(_: &mut T, _: &mut impl FnMut(f64) -> f64) {}
}

pub trait ChooseField<const IS_VARYING: bool> {
    type Field;
}

impl<T> ChooseField<true> for T {
    type Field = Field<T>;
}

impl<T> ChooseField<false> for T {
    type Field = ConstantField<T>;
}

/// [`Field`] if the type carries a derivative, and otherwise [`ConstantField`]. It cannot mention a generic parameter.
#[doc(hidden)]
#[macro_export]
macro_rules! __field_of {
    ($type:ty) => {
        <$type as $crate::__private::ChooseField<
            {
                #[allow(unused_imports)]
                use $crate::__private::NotVarying as _;
                <$crate::__private::Probe<$type>>::IS_VARYING
            },
        >>::Field
    };
}
