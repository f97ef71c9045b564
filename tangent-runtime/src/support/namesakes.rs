//! A derivative is found by its function's name. These checks notice when the name leads to another function.

use core::any::type_name;

/// What the path of an inherent method leads to if there is none.
pub struct NoMethod;

/// Stands for any method that exists.
pub struct HasMethod;

impl NoMethod {
    pub fn presence(self) -> NoMethod {
        self
    }
}

pub trait Presence: Sized {
    fn presence(self) -> HasMethod {
        HasMethod
    }
}

impl<Method> Presence for Method {}

/// Carries a type into a module that cannot name it.
pub trait Subject {
    type Type: ?Sized;
}

/// Whether a type has an inherent method, and whether that has a sweep.
#[diagnostic::on_unimplemented(
    message = "`{T}` has an inherent method of this name, which hides this one and has no derivative",
    label = "a call would run the other method, and differentiate this one",
    note = "put `#[grad]` on the inherent method too, or rename it"
)]
pub trait Unhidden<T: ?Sized> {}

#[diagnostic::do_not_recommend]
impl<T: ?Sized, Sweep> Unhidden<T> for (NoMethod, Sweep) {}
#[diagnostic::do_not_recommend]
impl<T: ?Sized> Unhidden<T> for (HasMethod, HasMethod) {}

pub fn unhidden<T: ?Sized>(_: impl Unhidden<T>) {}

/// The answer of a template's companion and of a stand-in, which may lie anywhere.
pub trait Placement {
    const IS_BESIDE_FUNCTION: bool = false;
}

impl<T> Placement for T {}

/// A function can hide one that a glob imports, and the hidden one's companion stays in view. An optimised build
/// compares the two paths at compile time.
#[inline(always)]
#[track_caller]
pub fn confirm_callee<Companion, Function>(is_beside_function: bool, _: &Function) {
    let (companion, function) = (type_name::<Companion>(), type_name::<Function>());
    if is_beside_function
        && !matches!(function.as_bytes().strip_prefix(companion.as_bytes()), Some([] | [b'<', ..]))
    {
        wrong_callee(function, companion);
    }
}

#[cold]
#[track_caller]
fn wrong_callee(function: &str, companion: &str) -> ! {
    panic!(
        "tangent: this calls `{function}`, which has no derivative, and would differentiate `{companion}`; \
         put `#[grad]` on the first, or rename it"
    )
}
