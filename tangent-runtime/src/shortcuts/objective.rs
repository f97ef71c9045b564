//! Where the slope along a direction is unknown, so is each of its derivatives. The joint function of `hvp` or `third`
//! says so by a NaN in place of the objective's value, which those entry points do not return.

use super::Look;
use crate::values::differentiable::Differentiable;
use crate::values::scalar::Scalar;

/// An objective's value or slope.
pub trait Headed {
    fn has_nan_head(&self) -> bool;
    fn set_nan_head(&mut self);
}

impl<T: Scalar> Headed for T {
    #[inline(always)]
    fn has_nan_head(&self) -> bool {
        self.is_nan()
    }

    fn set_nan_head(&mut self) {
        *self = T::nan();
    }
}

macro_rules! headed {
    ($([$($Other:ident)?] $Type:ty, $pattern:pat => $head:ident;)*) => {$(
        #[allow(irrefutable_let_patterns)]
        impl<H: Headed, $($Other)?> Headed for $Type {
            #[inline(always)]
            fn has_nan_head(&self) -> bool {
                matches!(self, $pattern if $head.has_nan_head())
            }

            fn set_nan_head(&mut self) {
                if let $pattern = self {
                    $head.set_nan_head();
                }
            }
        }
    )*};
}

headed! {
    [] Option<H>, Some(head) => head;
    [E] Result<H, E>, Ok(head) => head;
    [Extras] (H, Extras), (head, _) => head;
}

pub trait Head<T> {
    #[inline(always)]
    fn has_nan_head_(&self) -> bool {
        false
    }

    /// What makes the head NaN. It is a function, so that the value is no longer borrowed when it runs.
    #[inline(always)]
    fn head_setter_(&self) -> fn(&mut T) {
        |_| {}
    }
}

impl<T: Headed> Head<T> for &Look<'_, T> {
    #[inline(always)]
    fn has_nan_head_(&self) -> bool {
        self.0.has_nan_head()
    }

    #[inline(always)]
    fn head_setter_(&self) -> fn(&mut T) {
        T::set_nan_head
    }
}

impl<T> Head<T> for Look<'_, T> {}

#[inline(always)]
pub fn marked<T>(is_unknown: bool, mark: fn(&mut T), mut value: T) -> T {
    if is_unknown {
        mark(&mut value);
    }
    value
}

#[inline(always)]
pub fn unknown_if<G: Differentiable>(is_unknown: bool, gradient: G) -> G {
    marked(is_unknown, |gradient| gradient.update_scalars(&mut |_| f64::NAN), gradient)
}

#[inline(always)]
pub fn has_nan(gradient: &impl Differentiable) -> bool {
    let mut found = false;
    gradient.visit_scalars(&mut |scalar| found |= scalar.is_nan());
    found
}
