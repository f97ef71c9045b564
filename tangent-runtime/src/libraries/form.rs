//! Values and their adjoints as lists of scalars.

use super::{Fixed, ScalarList};
use crate::adjoint::{Adjoint, Elements, Inert, ResultAdjoint, Seq};
use crate::support::pool::Pooled;
use crate::sweeps::slot::{Constant, Loan, Slot};
use crate::values::scalar::Scalar;
use alloc::vec::Vec;

/// An argument or the result of a rule.
pub trait Operand<T> {
    /// How many scalars it has, and how their derivatives are stored.
    type Form: Form<T>;

    /// The form of this value.
    fn form(&self) -> Self::Form;
    /// A copy of its floats, always in the same order.
    fn scalars(&self) -> <Self::Form as Form<T>>::Scalars;
}

/// What is left of a value without its scalars: how many there are, and where its adjoint keeps them.
///
/// Pick one of the given forms, or a tuple of them. Other crates cannot implement this.
#[allow(clippy::len_without_is_empty, reason = "nothing asks")]
pub trait Form<T>: 'static {
    /// The type of the value's derivative.
    type Adjoint: Adjoint;
    /// What a caller lends of the adjoint, or of the tangent.
    type Lent: ?Sized;
    /// The list that holds the scalars.
    type Scalars: ScalarList<T>;

    /// The number of scalars.
    fn len(&self) -> usize;
    /// That many zeros.
    #[inline(always)]
    fn zeros(&self) -> Self::Scalars {
        ScalarList::zeros(self.len())
    }
    #[doc(hidden)]
    fn flatten(&self, adjoint: Self::Adjoint) -> Self::Scalars;
    #[doc(hidden)]
    fn assemble(&self, scalars: Self::Scalars) -> Self::Adjoint;
    /// Runs `edit` on the scalars of the adjoint, if the caller has one.
    #[doc(hidden)]
    fn edit<Access>(&self, slot: Slot<'_, Self::Lent, Access>, edit: impl FnOnce(&mut [T]));

    #[doc(hidden)]
    #[inline(always)]
    fn add(&self, slot: Slot<'_, Self::Lent>, scalars: Self::Scalars)
    where
        T: Scalar,
    {
        self.edit(slot, |adjoint| super::number::add(adjoint, scalars.as_ref()));
    }

    /// Like `edit`, for a tangent, which may be shared.
    #[doc(hidden)]
    #[inline(always)]
    fn read<Access>(&self, slot: Slot<'_, Self::Lent, Access>, read: impl FnOnce(&[T])) {
        self.edit(
            slot,
            #[inline(always)]
            |scalars| read(scalars),
        );
    }

    /// False for a `None` or an `Err`, of which only `len` may be asked.
    #[doc(hidden)]
    #[inline(always)]
    fn exists(&self) -> bool {
        true
    }
}

pub type LentOf<T, X> = <<X as Operand<T>>::Form as Form<T>>::Lent;
pub type SeedOf<T, X> = <<X as Operand<T>>::Form as Form<T>>::Adjoint;

/// Implements [`Form`], with `this` matched against `self`. The types are the adjoint, the loan and the scalars.
macro_rules! form {
    (
        [$($generics:tt)*] $Form:ty, $Adjoint:ty, $Lent:ty, $Scalars:ty, |$this:pat_param|
        len $len:expr,
        flatten |$adjoint:pat_param| $flatten:expr, assemble |$scalars:pat_param| $assemble:expr,
        edit |$slot:pat_param, $edit:pat_param| $body:expr $(, $($more:tt)+)?
    ) => {
        #[allow(unused_variables, reason = "not every method needs the form")]
        impl<T: Scalar, $($generics)*> Form<T> for $Form {
            type Adjoint = $Adjoint;
            type Lent = $Lent;
            type Scalars = $Scalars;

            #[inline(always)]
            fn len(&self) -> usize {
                let $this = self;
                $len
            }

            #[inline(always)]
            fn flatten(&self, $adjoint: $Adjoint) -> $Scalars {
                let $this = self;
                $flatten
            }

            #[inline(always)]
            fn assemble(&self, $scalars: $Scalars) -> $Adjoint {
                let $this = self;
                $assemble
            }

            #[inline(always)]
            fn edit<Access>(&self, $slot: Slot<'_, $Lent, Access>, $edit: impl FnOnce(&mut [T])) {
                let $this = self;
                $body
            }

            $($($more)+)?
        }
    };
}
pub(super) use form;

/// Of a constant argument.
pub struct Nothing;

form! {
    [] Nothing, Inert, Constant, [T; 0], |_|
    len 0, flatten |_| [], assemble |_| Inert, edit |_, _| {}
}

/// Of a float.
pub struct Single;

form! {
    [] Single, T, T, [T; 1], |_|
    len 1, flatten |adjoint| [adjoint], assemble |[scalar]| scalar,
    edit |slot, edit| slot.if_lent(#[inline(always)] |adjoint| edit(core::slice::from_mut(adjoint)))
}

/// Of a value with `R` rows and `C` columns, whose scalars are a [`Fixed`].
///
/// Differentiated code may use some of its fields, which must then mean these scalars: `x`, `y`, `z`, `w`, `a` and `b` the
/// first six; `i`, `j` and `k` the first three; `re` and `im` the first two; `m11` to `m44` a row and a column; `coords` and
/// `vector` all of them.
#[derive(Clone)]
pub struct Grid<const R: usize, const C: usize>;

form! {
    [const R: usize, const C: usize] Grid<R, C>, Fixed<T, R, C>, Fixed<T, R, C>, Fixed<T, R, C>, |_|
    len R * C, flatten |adjoint| adjoint, assemble |scalars| scalars,
    edit |slot, edit| slot.if_lent(#[inline(always)] |adjoint| edit(adjoint.as_mut()))
}

/// Of an array of floats.
pub struct Listed<const N: usize>;

form! {
    [const N: usize] Listed<N>, [T; N], [T], [T; N], |_|
    len N, flatten |adjoint| adjoint, assemble |scalars| scalars,
    edit |slot, edit| Span(N).edit(slot, edit),
    fn read<Access>(&self, slot: Slot<'_, [T], Access>, read: impl FnOnce(&[T])) {
        Span(N).read(slot, read);
    }
}

#[inline(always)]
fn padded<T: Scalar>(Seq(mut scalars): Seq<T>, len: usize) -> Pooled<T> {
    scalars.truncate(len);
    scalars.pad(len, T::nothing);
    scalars
}

/// Of a value with this many scalars, whose adjoint is lent as a whole.
#[derive(Clone)]
pub struct Run(pub usize);

form! {
    [] Run, Seq<T>, Seq<T>, Pooled<T>, |&Run(len)|
    len len, flatten |adjoint| padded(adjoint, len), assemble |scalars| Seq(scalars),
    edit |slot, edit| slot.if_lent(#[inline(always)] |adjoint| edit(adjoint.fit(len)))
}

/// Like [`Run`], but the adjoint is lent as a slice, so that it may be part of a larger one.
#[derive(Clone)]
pub struct Span(pub usize);

form! {
    [] Span, Seq<T>, [T], Pooled<T>, |&Span(len)|
    len len, flatten |adjoint| padded(adjoint, len), assemble |scalars| Seq(scalars),
    edit |slot, edit| match slot.open_slice(len) {
        [] => {}
        lent => edit(lent),
    },
    #[inline(always)]
    fn add(&self, slot: Slot<'_, [T]>, scalars: Pooled<T>) {
        match slot.0 {
            Loan::Growing(adjoint) => adjoint.absorb(&mut Seq(scalars)),
            _ => super::number::add(slot.open_slice(self.0), &scalars),
        }
    }
    fn read<Access>(&self, slot: Slot<'_, [T], Access>, read: impl FnOnce(&[T])) {
        match slot.view(self.0) {
            [] => {}
            short if short.len() < self.0 => read(&padded(Seq::copied(short), self.0)),
            lent => read(&lent[..self.0]),
        }
    }
}

/// Of a list of values, whose scalars follow one another.
pub struct List<F>(pub Pooled<F>);

form! {
    [F: Form<T>] List<F>, Seq<F::Adjoint>, [F::Adjoint], Pooled<T>, |list|
    len list.0.iter().map(F::len).sum(),
    flatten |adjoint| {
        let (mut parts, mut scalars) = (adjoint.into_elements(), Pooled::new());
        for form in list.0.iter() {
            scalars.extend(form.flatten(parts.next().unwrap_or_else(Adjoint::nothing)).as_ref().iter().copied());
        }
        scalars
    },
    assemble |scalars| {
        let mut rest = scalars.iter().copied();
        let part = |form: &F| {
            let mut part = form.zeros();
            part.as_mut().iter_mut().zip(&mut rest).for_each(|(place, scalar)| *place = scalar);
            form.assemble(part)
        };
        Seq(list.0.iter().map(part).collect())
    },
    edit |slot, edit| {
        let lent = slot.open_slice(list.0.len());
        if !lent.is_empty() {
            let mut scalars = list.flatten(Seq(lent.iter_mut().map(crate::adjoint::take).collect()));
            edit(&mut scalars);
            lent.iter_mut().zip(list.assemble(scalars).into_elements()).for_each(|(place, part)| *place = part);
        }
    },
    fn read<Access>(&self, slot: Slot<'_, [F::Adjoint], Access>, read: impl FnOnce(&[T])) {
        read(&self.flatten(Seq::copied(slot.view(self.0.len()))));
    }
}

/// What a slice or a `Vec` in a rule may hold. Another crate could not implement `Operand` for a list of its own type.
#[diagnostic::on_unimplemented(message = "a rule cannot take or give a list of `{Self}`")]
pub trait Element<T>: Operand<T> + Sized {
    type List: Form<T, Scalars = Pooled<T>>;

    fn list_form(all: &[Self]) -> Self::List;

    fn list_scalars(all: &[Self]) -> Pooled<T>
    where
        T: Copy,
    {
        let mut scalars = Pooled::new();
        all.iter().for_each(|part| scalars.extend(part.scalars().as_ref().iter().copied()));
        scalars
    }
}

impl<T: Scalar> Element<T> for T {
    type List = Span;

    #[inline(always)]
    fn list_form(all: &[T]) -> Span {
        Span(all.len())
    }

    #[inline(always)]
    fn list_scalars(all: &[T]) -> Pooled<T> {
        Pooled::copied(all)
    }
}

/// Of a result that may be missing.
pub struct Maybe<F>(Option<F>);

const MISSING: &str = "tangent: a missing result has no scalars";

form! {
    [F: Form<T>] Maybe<F>, F::Adjoint, F::Lent, F::Scalars, |Maybe(form)|
    len form.as_ref().map_or(0, F::len),
    flatten |adjoint| form.as_ref().expect(MISSING).flatten(adjoint),
    assemble |scalars| form.as_ref().expect(MISSING).assemble(scalars),
    edit |slot, edit| form.as_ref().expect(MISSING).edit(slot, edit),
    fn exists(&self) -> bool {
        self.0.is_some()
    }
}

/// Of a `Result`, whose error has no scalars.
pub struct Checked<F>(Maybe<F>);

form! {
    [F: Form<T>] Checked<F>, ResultAdjoint<F::Adjoint>, F::Lent, F::Scalars, |Checked(form)|
    len form.len(),
    flatten |adjoint| form.flatten(adjoint.ok),
    assemble |scalars| ResultAdjoint::from_ok(form.assemble(scalars)),
    edit |slot, edit| form.edit(slot, edit),
    fn exists(&self) -> bool {
        self.0.exists()
    }
}

/// Implements [`Operand`], given the form and the scalars of `this`.
macro_rules! operand {
    ($(
        [$($generics:tt)*] $Type:ty, $Form:ty, |$this:pat_param| $form:expr, $scalars:expr;
    )*) => {$(
        #[allow(unused_variables, reason = "a form may not depend on the value")]
        impl<$($generics)*> $crate::libraries::Operand<T> for $Type {
            type Form = $Form;

            #[inline(always)]
            fn form(&self) -> $Form {
                let $this = self;
                $form
            }

            #[inline(always)]
            fn scalars(&self) -> <$Form as $crate::libraries::Form<T>>::Scalars {
                let $this = self;
                $scalars
            }
        }
    )*};
}
pub(super) use operand;

operand! {
    [T: Scalar] (), Nothing, |_| Nothing, [];
    [T: Scalar] T, Single, |x| Single, [*x];
    [T: Scalar, X: Element<T>] [X], X::List, |x| X::list_form(x), X::list_scalars(x);
    [T: Scalar, X: Element<T>] &[X], X::List, |x| X::list_form(x), X::list_scalars(x);
    [T: Scalar, X: Element<T>] Vec<X>, X::List, |x| X::list_form(x), X::list_scalars(x);
    [T: Scalar, const N: usize] [T; N], Listed<N>, |x| Listed, *x;
    [T: Scalar, X: Operand<T>] Option<X>, Maybe<X::Form>, |x| Maybe(x.as_ref().map(X::form)),
        x.as_ref().expect(MISSING).scalars();
    [T: Scalar, X: Operand<T>, E] Result<X, E>, Checked<X::Form>, |x| Checked(Maybe(x.as_ref().ok().map(X::form))),
        x.as_ref().ok().expect(MISSING).scalars();
}
