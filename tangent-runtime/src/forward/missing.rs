//! The bounds by which a mode that lacks a rule is a type error.

/// The highest derivative of an operator or a conversion.
pub enum Order<const N: usize> {}

#[diagnostic::on_unimplemented(
    message = "derivatives of order {N} reach an operator or a conversion that has a lower order",
    label = "in a function of order {N}",
    note = "put `#[grad(order = {N})]` on its `impl` block"
)]
pub trait Reaches<const N: usize> {}

#[diagnostic::do_not_recommend]
impl Reaches<2> for Order<2> {}
#[diagnostic::do_not_recommend]
impl<const N: usize> Reaches<N> for Order<3> {}

/// A condition that a `where` clause can ask for, whatever types it is about.
pub enum Holds<const CONDITION: bool> {}

macro_rules! conditions {
    ($($(#[$attribute:meta])* $Name:ident,)*) => {$(
        $(#[$attribute])*
        pub trait $Name {}

        #[diagnostic::do_not_recommend]
        impl $Name for Holds<true> {}
    )*};
}

conditions! {
    #[diagnostic::on_unimplemented(
        message = "a Jacobian or a Hessian runs the function more than once, and cannot repeat one of its arguments",
        label = "an argument that is consumed or written is not `Clone`",
        note = "derive `Clone` for its type, or call `jvp`, `vjp` or `hvp` once for each column or row"
    )]
    HasRepeatableArguments,
    #[diagnostic::on_unimplemented(
        message = "reverse mode would repeat the side effects of the function whose gradient is taken here",
        label = "its backward sweep runs that function again",
        note = "print or count in statements of their own and with the feature `std`, or call its `jvp`"
    )]
    HasNoEffects,
}
