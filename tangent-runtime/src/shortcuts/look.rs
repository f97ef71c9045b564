//! Asks about a value whose type the macro cannot see: `(&&&&Look(&value)).plain_number_()`.
//!
//! Method lookup takes the impl with the most references whose bounds hold, so every question compiles for every type.

use super::{Contents, Number, Primitive};
use crate::adjoint::{Adjoint, Inert};
use crate::support::rounding::Size;
use crate::support::sequence::Sequence;
use crate::values::differentiable::shape_of;
use crate::values::differentiable::{Differentiable, Parameter};
use crate::values::entry::filled;

pub struct Look<'a, T: ?Sized>(pub &'a T);

/// The traits that generated code must have in scope.
pub mod questions {
    pub use super::super::{Doubt as _, HasVersion as _, Head as _};
    pub use super::{
        AsContents as _, AsNumber as _, Copied as _, Floats as _, Length as _, Like as _, Vacant as _,
    };
}

pub trait AsNumber {
    /// The number behind at most two references.
    #[inline]
    fn plain_number_(&self) -> Option<Number> {
        None
    }
}

impl<T: Primitive> AsNumber for &&&Look<'_, T> {
    #[inline]
    fn plain_number_(&self) -> Option<Number> {
        self.0.to_number()
    }
}

impl<T: Primitive> AsNumber for &&Look<'_, &T> {
    #[inline]
    fn plain_number_(&self) -> Option<Number> {
        self.0.to_number()
    }
}

impl<T: Primitive> AsNumber for &Look<'_, &&T> {
    #[inline]
    fn plain_number_(&self) -> Option<Number> {
        self.0.to_number()
    }
}

impl<T: ?Sized> AsNumber for Look<'_, T> {}

pub trait Like<T> {
    /// The number in the value's type.
    #[inline]
    fn number_like_(&self, _: Number) -> Option<T> {
        None
    }
}

impl<T: Primitive> Like<T> for &Look<'_, T> {
    #[inline]
    fn number_like_(&self, number: Number) -> Option<T> {
        T::from_number(number)
    }
}

impl<T> Like<T> for Look<'_, T> {}

pub trait Length {
    /// The length of a sequence.
    #[inline]
    fn plain_length_(&self) -> Option<usize> {
        None
    }
}

impl<T: Sequence + ?Sized> Length for &Look<'_, T> {
    #[inline]
    fn plain_length_(&self) -> Option<usize> {
        Some(self.0.sequence_len())
    }
}

impl<T: ?Sized> Length for Look<'_, T> {}

pub trait Copied<T> {
    /// A copy, if the value is plain data.
    #[inline]
    fn plain_copy_(&self) -> Option<T> {
        None
    }

    /// Whether the value is plain data, which can be dropped with no effect.
    #[inline]
    fn is_plain_data_(&self) -> bool {
        true
    }
}

impl<T: Copy> Copied<T> for &&Look<'_, T> {
    #[inline]
    fn plain_copy_(&self) -> Option<T> {
        Some(*self.0)
    }
}

impl<T: Differentiable> Copied<T> for &Look<'_, T> {
    fn plain_copy_(&self) -> Option<T> {
        Some(filled(self.0.zero_gradient(), self.0.to_adjoint()))
    }
}

impl<T> Copied<T> for Look<'_, T> {
    fn is_plain_data_(&self) -> bool {
        !core::mem::needs_drop::<T>()
    }
}

pub trait AsContents {
    #[inline]
    fn contents_(&self) -> Option<Contents> {
        None
    }
}

impl<T: Primitive> AsContents for &&Look<'_, T> {
    #[inline]
    fn contents_(&self) -> Option<Contents> {
        self.0.to_number().map(Contents::Number)
    }
}

impl<T: Parameter> AsContents for &Look<'_, T> {
    fn contents_(&self) -> Option<Contents> {
        let (adjoint, mut size) = (self.0.to_adjoint(), Size::default());
        adjoint.measure(&mut size);
        let floats = filled(self.0.zero_gradient(), adjoint).to_scalars();
        Some(Contents::Floats { lengths: shape_of(self.0).lengths, floats, epsilon: size.epsilon })
    }
}

impl<T> AsContents for Look<'_, T> {}

pub trait Vacant {
    /// Whether the value is `None`, an `Err` or an empty `Vec`.
    #[inline]
    fn is_vacant_(&self) -> bool {
        false
    }
}

macro_rules! vacant {
    ($([$($generics:tt)*] $Type:ty => $test:ident;)*) => {$(
        impl<$($generics)*> Vacant for &Look<'_, $Type> {
            #[inline]
            fn is_vacant_(&self) -> bool {
                self.0.$test()
            }
        }
    )*};
}

vacant! {
    [T] Option<T> => is_none;
    [T, E] Result<T, E> => is_err;
    [T] alloc::vec::Vec<T> => is_empty;
}

impl<T> Vacant for Look<'_, T> {}

pub trait Floats {
    type Adjoint: Adjoint;

    /// Whether the value has floats, and no infinity among them.
    fn has_finite_floats_(&self) -> bool;

    /// The size of its largest float, or 0.
    #[inline]
    fn largest_float_(&self) -> f64 {
        0.0
    }

    /// An adjoint with a NaN for each of the value's floats.
    fn unknown_adjoint_(&self) -> Self::Adjoint;

    #[inline]
    fn no_adjoint_(&self) -> Self::Adjoint {
        Adjoint::nothing()
    }
}

impl<T: Parameter + ?Sized> Floats for &Look<'_, T> {
    type Adjoint = T::Adjoint;

    #[inline]
    fn has_finite_floats_(&self) -> bool {
        size_of::<T::Adjoint>() > 0 && self.0.to_adjoint().all_finite()
    }

    fn largest_float_(&self) -> f64 {
        let mut size = Size::default();
        self.0.to_adjoint().measure(&mut size);
        size.largest
    }

    fn unknown_adjoint_(&self) -> T::Adjoint {
        let mut unknown = self.0.zero_gradient();
        unknown.update_scalars(&mut |_| f64::NAN);
        unknown.to_adjoint()
    }
}

impl<T: ?Sized> Floats for Look<'_, T> {
    type Adjoint = Inert;

    #[inline]
    fn has_finite_floats_(&self) -> bool {
        false
    }

    fn unknown_adjoint_(&self) -> Inert {
        Inert
    }
}
