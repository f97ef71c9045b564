//! What the macros of this module generate calls to. No part of it is stable.

use super::error::Singular;
use super::products::{Products, Typed};
use super::{large, small};
use crate::Differentiable;
use std::borrow::{Borrow, ToOwned};
use std::{boxed::Box, rc::Rc};
use tangent_runtime::__private::{Inverse, NewtonStep, copy_of};

pub use super::products::{Answer, Kind, Request};

/// Up to this many unknowns, the Jacobian is formed and factorised.
const MOST_FACTORISED: usize = 128;

type Answers<'a, X, R> = Box<dyn Fn(&X, Request<'_, X, R>) -> Answer<X, R> + 'a>;

/// An equation in the unknowns `X`, with the values `R`.
pub struct Equation<'a, X, R> {
    kind: Kind,
    answers: Answers<'a, X, R>,
    /// Gives the same with copies of what it captures, for the backward sweep.
    keep: Box<dyn FnOnce() -> Option<Answers<'static, X, R>> + 'a>,
}

impl<'a, X, R> Equation<'a, X, R> {
    pub fn new(
        kind: Kind,
        answers: impl Fn(&X, Request<'_, X, R>) -> Answer<X, R> + 'a,
        keep: impl FnOnce() -> Option<Answers<'static, X, R>> + 'a,
    ) -> Self {
        Equation { kind, answers: Box::new(answers), keep: Box::new(keep) }
    }
}

pub fn kept<X, R>(
    answers: impl Fn(&X, Request<'_, X, R>) -> Answer<X, R> + 'static,
) -> Option<Answers<'static, X, R>> {
    Some(Box::new(answers))
}

/// A solution that has passed its tests.
#[derive(Clone)]
pub struct System<X> {
    given: X,
    /// Where the derivatives are taken.
    root: X,
    inverse: Rc<dyn Inverse>,
}

impl<X: Clone> System<X> {
    pub fn given(&self) -> X {
        self.given.clone()
    }

    pub fn root(&self) -> X {
        self.root.clone()
    }

    pub fn step(&self, order: u32, is_last: bool) -> NewtonStep<X> {
        NewtonStep {
            inverse: self.inverse.clone(),
            order,
            value: if is_last { self.given() } else { self.root() },
        }
    }
}

#[track_caller]
pub fn linearised<U, R>(
    solution: &U,
    right: Option<&U>,
    equation: Equation<'_, U::Owned, R>,
) -> Result<System<U::Owned>, Singular>
where
    U: ToOwned<Owned: Differentiable + Clone + 'static> + ?Sized,
    R: Differentiable + 'static,
{
    let (given, Equation { kind, answers, keep }) = (solution.to_owned(), equation);
    let (right, mut root) = (right.map(|it| it.to_owned().to_scalars()), given.clone());
    let copies = (given.scalar_count() > MOST_FACTORISED).then(keep).flatten();
    let inverse: Rc<dyn Inverse> = match copies {
        Some(answers) => large::inverse(Box::new(Typed::new(kind, answers, given.clone(), right)))?,
        None => {
            let mut products = Typed::new(kind, answers, given.clone(), right);
            let inverse = small::inverse(&mut products)?;
            root.copy_scalars_from(&products.point());
            Rc::new(inverse)
        }
    };
    Ok(System { given, root, inverse })
}

/// The macro's value where nothing varies. Differentiated code calls the last argument.
#[track_caller]
pub fn solved<U, R, F>(
    solution: &U,
    right: Option<&U>,
    equation: Equation<'_, U::Owned, R>,
    _: F,
) -> Result<U::Owned, Singular>
where
    U: ToOwned<Owned: Differentiable + Clone + 'static> + ?Sized,
    R: Differentiable + 'static,
{
    Ok(linearised(solution, right, equation)?.given)
}

/// Method lookup picks the first of three ways to copy it.
pub struct Captured<'a, T: ?Sized>(pub &'a T);

type Copied<T> = Option<Box<dyn Borrow<T>>>;

pub trait ByClone<T: ?Sized> {
    fn copy(self) -> Copied<T>;
}

impl<T: ToOwned<Owned: 'static> + ?Sized> ByClone<T> for &&Captured<'_, T> {
    fn copy(self) -> Copied<T> {
        Some(Box::new(self.0.to_owned()))
    }
}

pub trait ByDerive<T> {
    fn copy(self) -> Copied<T>;
}

impl<T: Differentiable + 'static> ByDerive<T> for &&&Captured<'_, T> {
    fn copy(self) -> Copied<T> {
        Some(Box::new(copy_of(self.0)))
    }
}

pub trait NoCopy<T: ?Sized>: Sized {
    fn copy(self) -> Copied<T> {
        None
    }
}

impl<T: ?Sized> NoCopy<T> for &Captured<'_, T> {}
