//! An equation at one point, as maps between lists of scalars.

use crate::Differentiable;
use std::{vec, vec::Vec};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Root,
    FixedPoint,
    Minimum,
    Linear,
}

pub enum Request<'a, X, R> {
    Value,
    Tangent(&'a X),
    Adjoint(R),
}

pub enum Answer<X, R> {
    Values(R),
    Unknowns(X),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    Jacobian,
    Transposed,
    /// The user's function at the vector. If that is linear, it is the cheapest product with the Jacobian.
    Plain,
}

pub trait Products {
    fn kind(&self) -> Kind;
    fn point(&self) -> Vec<f64>;
    fn move_to(&mut self, point: &[f64]);
    /// The precision of the unknowns and the values.
    fn epsilon(&self) -> f64;
    /// What is 0 at a solution.
    fn residual(&self) -> Vec<f64>;
    /// With the user's function, which has no [`Self::shift`].
    fn multiply(&self, product: Product, vector: &[f64], out: &mut [f64]);

    /// The residual is the user's function less this multiple of the unknowns.
    fn shift(&self) -> f64 {
        f64::from(self.kind() == Kind::FixedPoint)
    }

    /// With the residual.
    fn times(&self, product: Product, vector: &[f64]) -> Vec<f64> {
        let mut out = vec![0.0; vector.len()];
        self.multiply(product, vector, &mut out);
        if self.kind() == Kind::FixedPoint {
            out.iter_mut().zip(vector).for_each(|(out, part)| *out -= part);
        }
        out
    }
}

pub struct Typed<X, R, F> {
    kind: Kind,
    answers: F,
    point: X,
    /// They give a seed its shape.
    values: R,
    right: Option<Vec<f64>>,
}

fn with_scalars<G: Differentiable>(frame: &G, scalars: &[f64]) -> G {
    let mut copy = frame.zero_gradient();
    copy.copy_scalars_from(scalars);
    copy
}

fn has_single_precision(frame: &impl Differentiable) -> bool {
    with_scalars(frame, &vec![0.1; frame.scalar_count()]).to_scalars().iter().any(|it| *it != 0.1)
}

impl<X: Differentiable, R: Differentiable, F: Fn(&X, Request<'_, X, R>) -> Answer<X, R>> Typed<X, R, F> {
    #[track_caller]
    pub fn new(kind: Kind, answers: F, point: X, right: Option<Vec<f64>>) -> Self {
        let Answer::Values(values) = answers(&point, Request::Value) else { unreachable!() };
        let (n, count) = (point.scalar_count(), values.scalar_count());
        assert!(n == count, "the solution has {n} unknowns, but the equation has {count} values");
        let count = right.as_ref().map_or(n, Vec::len);
        assert!(n == count, "the solution has {n} unknowns, but the right-hand side has {count} values");
        Typed { kind, answers, point, values, right }
    }
}

impl<X: Differentiable, R: Differentiable, F: Fn(&X, Request<'_, X, R>) -> Answer<X, R>> Products
    for Typed<X, R, F>
{
    fn kind(&self) -> Kind {
        self.kind
    }

    fn point(&self) -> Vec<f64> {
        self.point.to_scalars()
    }

    fn move_to(&mut self, point: &[f64]) {
        self.point.copy_scalars_from(point);
    }

    fn epsilon(&self) -> f64 {
        let is_single = has_single_precision(&self.point) || has_single_precision(&self.values);
        if is_single { f32::EPSILON.into() } else { f64::EPSILON }
    }

    fn residual(&self) -> Vec<f64> {
        let mut residual = self.values.to_scalars();
        let subtracted = self.right.clone().or_else(|| (self.kind == Kind::FixedPoint).then(|| self.point()));
        residual.iter_mut().zip(subtracted.unwrap_or_default()).for_each(|(value, part)| *value -= part);
        residual
    }

    fn multiply(&self, product: Product, vector: &[f64], out: &mut [f64]) {
        let Typed { answers, point, values, .. } = self;
        let answer = match product {
            Product::Jacobian => answers(point, Request::Tangent(&with_scalars(point, vector))),
            Product::Transposed => answers(point, Request::Adjoint(with_scalars(values, vector))),
            Product::Plain => answers(&with_scalars(point, vector), Request::Value),
        };
        match answer {
            Answer::Values(values) => values.copy_scalars_to(out),
            Answer::Unknowns(unknowns) => unknowns.copy_scalars_to(out),
        }
    }
}
