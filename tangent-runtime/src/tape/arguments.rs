//! Turns the arguments of a `taped` call into what the function takes when its float type is `Var`.

use super::recording::Inputs;
use super::var::Var;
use alloc::{string::String, vec::Vec};

/// An argument that may vary. Its floats become inputs, in the order of its scalars.
#[diagnostic::on_unimplemented(
    message = "`taped` cannot record a varying `{Self}`",
    note = "pass `f64`s, or slices, arrays or `Vec`s of them"
)]
pub trait Watch {
    type Watched;
    fn watch(&self, inputs: &mut Inputs) -> Self::Watched;
}

/// What a reference becomes. It lives until the end of the call.
pub struct Borrowed<T>(T);

impl<T> Borrowed<T> {
    #[inline(always)]
    pub fn passed(&self) -> &T {
        &self.0
    }
}

/// [`Borrowed::passed`], for what is passed by value.
pub trait Passed: Sized {
    #[inline(always)]
    fn passed(self) -> Self {
        self
    }
}

macro_rules! watched {
    ($([$($generics:tt)*] $Type:ty => $Watched:ty, |$this:ident, $inputs:pat_param| $watched:expr;)*) => {$(
        impl<$($generics)*> Watch for $Type {
            type Watched = $Watched;

            #[inline]
            fn watch(&self, $inputs: &mut Inputs) -> $Watched {
                let $this = self;
                $watched
            }
        }
    )*};
}

watched! {
    [] f64 => Var, |value, inputs| inputs.watch(*value);
    [T: Watch + ?Sized] &T => Borrowed<T::Watched>, |to, inputs| Borrowed(T::watch(to, inputs));
    [T: Watch] [T] => Vec<T::Watched>, |all, inputs| all.iter().map(|it| it.watch(inputs)).collect();
    [T: Watch] Vec<T> => Vec<T::Watched>, |all, inputs| all[..].watch(inputs);
    [T: Watch, const N: usize] [T; N] => [T::Watched; N], |all, inputs| all.each_ref().map(|it| it.watch(inputs));
}

impl Passed for Var {}
impl<T> Passed for Vec<T> {}
impl<T, const N: usize> Passed for [T; N] {}

/// A field of a varying struct may turn out to be one of these.
macro_rules! discrete {
    ($($Type:ty),*) => {$(
        watched!([] $Type => $Type, |value, _| *value;);
        impl Passed for $Type {}
    )*};
}
discrete!(bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

/// A constant argument. Only the function's signature says whether its floats are to become `Var`s.
pub trait Lift<'a, Target> {
    fn lift(self, storage: &'a mut Vec<Var>) -> Target;
}

fn stored<'a>(values: &[f64], storage: &'a mut Vec<Var>) -> &'a [Var] {
    storage.extend(values.iter().copied().map(Var::constant));
    storage
}

macro_rules! lifts {
    ($([$($generics:tt)*] $From:ty => $To:ty, |$this:ident, $storage:pat_param| $lifted:expr;)*) => {$(
        impl<'a, $($generics)*> Lift<'a, $To> for $From {
            #[inline]
            fn lift(self, $storage: &'a mut Vec<Var>) -> $To {
                let $this = self;
                $lifted
            }
        }
    )*};
}

lifts! {
    [T] T => T, |same, _| same;
    ['b, T] &'b Vec<T> => &'b [T], |all, _| all;
    ['b, T, const N: usize] &'b [T; N] => &'b [T], |all, _| all;
    ['b] &'b String => &'b str, |text, _| text;
    [] f64 => Var, |value, _| Var::constant(value);
    [] Vec<f64> => Vec<Var>, |all, _| all.into_iter().map(Var::constant).collect();
    [const N: usize] [f64; N] => [Var; N], |all, _| all.map(Var::constant);
    [] &[f64] => &'a [Var], |all, storage| stored(all, storage);
    [] &Vec<f64> => &'a [Var], |all, storage| stored(all, storage);
    [const N: usize] &[f64; N] => &'a [Var], |all, storage| stored(all, storage);
    [const N: usize] &[f64; N] => &'a [Var; N], |all, storage| &stored(all, storage).as_chunks().0[0];
}
