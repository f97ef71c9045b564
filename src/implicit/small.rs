//! Tests the solution of a small system, and inverts its Jacobian.

use super::error::{Cause, Singular};
use super::inverse::{Dense, largest, times};
use super::products::{Kind, Product, Products};
use super::reach::check_reach;
use nalgebra::DMatrix;
use std::{vec, vec::Vec};

/// Beyond this, a matrix takes too long to form in place of products.
pub const MOST_FORMED: usize = 2000;
/// By how much the Jacobian may change between the solution and the root. At a double root it changes by half.
const MOST_BEND: f64 = 1e-2;

/// Those of the Jacobian of the user's function.
fn columns(products: &dyn Products, n: usize) -> Vec<Vec<f64>> {
    let column = |at: usize| {
        let (mut unit, mut column) = (vec![0.0; n], vec![0.0; n]);
        unit[at] = 1.0;
        products.multiply(Product::Jacobian, &unit, &mut column);
        column
    };
    (0..n).map(column).collect()
}

fn inverted(products: &dyn Products, columns: &[Vec<f64>]) -> Result<Dense, Singular> {
    let inverse = Dense::of(columns.len(), |i, j| columns[j][i], products.shift(), products.epsilon());
    inverse.ok_or(Cause::SingularOrNotFinite.error())
}

pub fn inverse_here(products: &dyn Products) -> Result<Dense, Singular> {
    inverted(products, &columns(products, products.point().len()))
}

/// A solver stops at a tolerance. So `products` moves to the root by one Newton step, and the inverse is the one there.
#[track_caller]
pub fn inverse(products: &mut dyn Products) -> Result<Dense, Singular> {
    let (x, residual, epsilon) = (products.point(), products.residual(), products.epsilon());
    let n = x.len();
    assert!(
        n <= MOST_FORMED,
        "an equation in {n} unknowns needs copies of what it captures; derive `Clone` for those types, and capture no \
         type that holds a borrow or a type parameter"
    );
    if !x.iter().chain(&residual).all(|it| it.is_finite()) {
        return Err(Cause::SingularOrNotFinite.error());
    }
    let columns = columns(products, n);
    let inverse = inverted(products, &columns)?;
    let step = times(&inverse.0, &residual);
    let terms =
        |i: usize| (0..n).map(|j| (columns[j][i] * x[j]).abs()).sum::<f64>() + products.shift() * x[i].abs();
    let sizes: Vec<f64> = (0..n).map(terms).collect();
    let blur =
        |at: usize| 4.0 * epsilon * inverse.0[at].iter().zip(&sizes).map(|(a, b)| a.abs() * b).sum::<f64>();
    check_reach(&x, &step, blur)?;
    if products.kind() == Kind::Minimum && DMatrix::from_fn(n, n, |i, j| columns[j][i]).cholesky().is_none() {
        return Err(Cause::NoMinimum.error());
    }
    if (0..n).all(|at| step[at].abs() <= blur(at)) {
        return Ok(inverse);
    }
    products.move_to(&x.iter().zip(&step).map(|(x, step)| x - step).collect::<Vec<_>>());
    let moved = inverse_here(products)?;
    let again = times(&moved.0, &residual);
    let bend: Vec<f64> = again.iter().zip(&step).map(|(again, step)| again - step).collect();
    if largest(&bend) > MOST_BEND * largest(&step) { Err(Cause::Unsettled.error()) } else { Ok(moved) }
}
