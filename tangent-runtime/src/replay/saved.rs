//! Copies of variables, from which a replay declares them again with the types that they had.
//!
//! A copy of a reference owns what it referred to, so that a pullback can hold it.

use crate::adjoint::probe::Probe;
use alloc::borrow::ToOwned;
use core::borrow::{Borrow, BorrowMut};

#[diagnostic::on_unimplemented(
    message = "a checkpointed loop uses this `{Self}`, which cannot be cloned",
    label = "the loop is replayed from a copy of this",
    note = "put `#[derive(Clone)]` on the type, or take what the loop needs out of it beforehand"
)]
pub trait Replayable<Owned> {
    fn to_copy(&self) -> Owned;
    fn of_copy(copy: &Owned) -> &Self;
}

#[diagnostic::do_not_recommend]
impl<T: ToOwned + ?Sized> Replayable<T::Owned> for T {
    fn to_copy(&self) -> T::Owned {
        self.to_owned()
    }

    fn of_copy(copy: &T::Owned) -> &T {
        copy.borrow()
    }
}

// They carry their functions and have no bounds, so that rustc reports a type only where it is saved.

pub struct Value<T>(Option<T>, fn(&T) -> T);

pub struct Shared<T: ?Sized, Owned>(Owned, fn(&T) -> Owned, fn(&Owned) -> &T);

pub struct Exclusive<T: ?Sized, Owned>(Shared<T, Owned>);

pub fn value<T: Replayable<T>>(value: &T) -> Value<T> {
    Value(Some(value.to_copy()), T::to_copy)
}

pub fn shared<T: Replayable<Owned> + ?Sized, Owned>(referent: &T) -> Shared<T, Owned> {
    Shared(referent.to_copy(), T::to_copy, T::of_copy)
}

pub fn exclusive<T: Replayable<Owned> + ?Sized, Owned>(referent: &T) -> Exclusive<T, Owned> {
    Exclusive(shared(referent))
}

// `open` gives a variable that the loop may write, and `view` one that every segment shares.

impl<T> Value<T> {
    pub fn open(&mut self) -> T {
        self.0.take().expect("tangent: a snapshot is opened twice; this is a bug in the generated code")
    }

    pub fn view(&mut self) -> T {
        self.open()
    }
}

impl<T: ?Sized, Owned> Shared<T, Owned> {
    pub fn open(&self) -> &T {
        self.2(&self.0)
    }

    pub fn view(&self) -> &T {
        self.open()
    }
}

impl<T: ?Sized, Owned> Exclusive<T, Owned> {
    pub fn open(&mut self) -> &mut T
    where
        Owned: BorrowMut<T>,
    {
        self.0.0.borrow_mut()
    }

    pub fn view(&self) -> &T {
        self.0.view()
    }
}

impl<T> Clone for Value<T> {
    fn clone(&self) -> Self {
        Value(self.0.as_ref().map(self.1), self.1)
    }
}

impl<T: ?Sized, Owned> Clone for Shared<T, Owned> {
    fn clone(&self) -> Self {
        Shared(self.1(self.view()), self.1, self.2)
    }
}

impl<T: ?Sized, Owned> Clone for Exclusive<T, Owned> {
    fn clone(&self) -> Self {
        Exclusive(self.0.clone())
    }
}

/// A parameter that is either handed to the pullback to `reread`, or was `kept`.
pub fn either<'a, T: ?Sized, Owned>(reread: Option<&'a T>, kept: &'a Option<Shared<T, Owned>>) -> &'a T {
    let found = kept.as_ref().map(Shared::view).or(reread);
    found
        .expect("tangent: an argument was neither kept nor handed again; this is a bug in the generated code")
}

impl<T: ?Sized> Probe<&T> {
    pub fn save_variable<Owned>(self, variable: &&T) -> Shared<T, Owned>
    where
        T: Replayable<Owned>,
    {
        shared(*variable)
    }
}

impl<T: ?Sized> Probe<&mut T> {
    pub fn save_variable<Owned>(self, variable: &&mut T) -> Exclusive<T, Owned>
    where
        T: Replayable<Owned>,
    {
        exclusive(&**variable)
    }
}

/// Answers for the types that lack the inherent method.
pub trait SaveValue<T>: Sized {
    fn save_variable(self, variable: &T) -> Value<T>
    where
        T: Replayable<T>,
    {
        value(variable)
    }
}

impl<T> SaveValue<T> for Probe<T> {}

/// Saves a borrowed variable that may or may not be a reference.
#[doc(hidden)]
#[macro_export]
macro_rules! __save {
    ($method:ident, $borrow:expr) => {{
        use $crate::__private::replay::SaveValue as _;
        $crate::__private::probe($borrow).$method($borrow)
    }};
}
