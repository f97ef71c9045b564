//! Tests the solution of a large system, and solves with its Jacobian from products alone.

use super::error::{Cause, Singular};
use super::inverse::{Dense, largest};
use super::krylov::{Goal, bicgstab, conjugate_gradients, norm};
use super::products::{Kind, Product, Products};
use super::reach::check_reach;
use super::small::{MOST_FORMED, inverse_here};
use core::cell::OnceCell;
use std::{boxed::Box, rc::Rc, vec, vec::Vec};
use tangent_runtime::__private::{Inverse, weight};

/// A residual below this share of the equation's terms needs no Newton step to test it.
const SMALL_RESIDUAL: f64 = 1e-5;
/// Nor does it if no row alone asks for a change of this share of the unknowns.
const STRAY: f64 = 1e-3;
/// Rows or columns whose sizes differ by more are scaled. The estimates are too rough to help below it.
const MOST_SPREAD: f64 = 1e4;
const PROBES: usize = 6;

struct Iterative {
    products: Box<dyn Products>,
    goal: Goal,
    /// The plain function never asks for it.
    method: OnceCell<Method>,
    /// For where the iterations fail.
    dense: OnceCell<Option<Dense>>,
}

struct Method {
    forward: Product,
    is_symmetric: bool,
    /// The factors of the rows and of the columns.
    scales: Option<[Vec<f64>; 2]>,
}

pub fn inverse(products: Box<dyn Products>) -> Result<Rc<dyn Inverse>, Singular> {
    let (x, residual, epsilon) = (products.point(), products.residual(), products.epsilon());
    let terms = products.times(Product::Jacobian, &x);
    if !x.iter().chain(&residual).chain(&terms).all(|it| it.is_finite()) {
        return Err(Cause::SingularOrNotFinite.error());
    }
    let share = if norm(&residual) == 0.0 { 0.0 } else { norm(&residual) / norm(&terms) };
    // The derivative cannot be much better than the solution.
    let goal = Goal { aim: share.clamp(epsilon.powf(0.75), epsilon.sqrt()), least: epsilon.cbrt() };
    // Rows of a smaller scale would not show in the norm.
    let ([a, b], stray) =
        ([0, 1].map(|nth| products.times(Product::Jacobian, &irregular(nth, x.len()))), STRAY * largest(&x));
    let has_stray_row = (0..x.len()).any(|at| residual[at].abs() > stray * (a[at].abs() + b[at].abs()));
    let inverse = Iterative { products, goal, method: OnceCell::new(), dense: OnceCell::new() };
    if share > SMALL_RESIDUAL || has_stray_row {
        let step = inverse.solve(&residual, false).ok_or(Cause::SingularOrNotFinite.error())?;
        check_reach(&x, &step, |_| 0.0)?;
    }
    Ok(Rc::new(inverse))
}

/// The `nth` of a list of vectors with entries between -0.5 and 0.5.
fn irregular(nth: usize, n: usize) -> Vec<f64> {
    (0..n).map(|at| weight(nth * n + at) - 1.5).collect()
}

fn scaled(vector: &[f64], factors: &[f64]) -> Vec<f64> {
    vector.iter().zip(factors).map(|(part, factor)| part * factor).collect()
}

/// The factors that bring a matrix's rows to one size, if they are far from it.
fn row_scales(n: usize, times: impl Fn(&[f64]) -> Vec<f64>) -> Option<Vec<f64>> {
    let mut sizes = vec![0.0_f64; n];
    for nth in 0..PROBES {
        sizes.iter_mut().zip(times(&irregular(nth, n))).for_each(|(size, it)| *size = size.max(it.abs()));
    }
    let (least, most) = (sizes.iter().copied().fold(f64::INFINITY, f64::min), largest(&sizes));
    (least > 0.0 && most > MOST_SPREAD * least).then(|| sizes.iter().map(|size| size.recip()).collect())
}

impl Method {
    fn of(products: &dyn Products, n: usize) -> Method {
        let (probe, noise) = (irregular(0, n), 1024.0 * products.epsilon());
        let (wanted, other) =
            (products.times(Product::Jacobian, &probe), products.times(Product::Jacobian, &irregular(1, n)));
        let gives_the_same = |product: Product| {
            let found = products.times(product, &probe);
            (0..n).all(|at| {
                (found[at] - wanted[at]).abs() <= noise * 1024.0 * (wanted[at].abs() + other[at].abs())
            })
        };
        let is_linear = products.kind() == Kind::Linear && gives_the_same(Product::Plain);
        let (forward, is_symmetric) =
            (if is_linear { Product::Plain } else { Product::Jacobian }, gives_the_same(Product::Transposed));
        let rows = row_scales(n, |vector| products.times(forward, vector));
        let scales = match (rows, is_symmetric) {
            (rows, true) => rows.map(|rows| [(); 2].map(|()| rows.iter().map(|it| it.sqrt()).collect())),
            (rows, false) => {
                let ones = || vec![1.0; n];
                let left = rows.clone().unwrap_or_else(ones);
                let columns =
                    row_scales(n, |vector| products.times(Product::Transposed, &scaled(vector, &left)));
                (rows.is_some() || columns.is_some()).then(|| [left, columns.unwrap_or_else(ones)])
            }
        };
        Method { forward, is_symmetric, scales }
    }
}

impl Iterative {
    /// With the scaled matrix.
    fn times(&self, method: &Method, is_transposed: bool, vector: &[f64]) -> Vec<f64> {
        let product =
            if is_transposed && !method.is_symmetric { Product::Transposed } else { method.forward };
        let Some(scales) = &method.scales else { return self.products.times(product, vector) };
        let (left, right) = (&scales[usize::from(is_transposed)], &scales[usize::from(!is_transposed)]);
        scaled(&self.products.times(product, &scaled(vector, right)), left)
    }

    fn iterate(&self, right: &[f64], is_transposed: bool) -> Option<Vec<f64>> {
        let method = self.method.get_or_init(|| Method::of(&*self.products, right.len()));
        let scale = |vector: &[f64], side: bool| {
            method
                .scales
                .as_ref()
                .map_or_else(|| vector.to_vec(), |it| scaled(vector, &it[usize::from(side)]))
        };
        let right = scale(right, is_transposed);
        // Products of tiny or huge entries would leave the range.
        let size = largest(&right);
        let right: Vec<f64> = right.iter().map(|part| part / size).collect();
        let times = |vector: &[f64]| self.times(method, is_transposed, vector);
        let back = |vector: &[f64]| self.times(method, !is_transposed, vector);
        let found = (method.is_symmetric.then(|| conjugate_gradients(&times, &right, self.goal)).flatten())
            .or_else(|| bicgstab(&times, &right, &irregular(0, right.len()), self.goal))
            // This converges for any matrix that is not singular, if slowly.
            .or_else(|| Some(back(&conjugate_gradients(&|it| times(&back(it)), &right, self.goal)?)))?;
        Some(scale(&found, !is_transposed).iter().map(|part| part * size).collect())
    }

    fn solve(&self, right: &[f64], is_transposed: bool) -> Option<Vec<f64>> {
        if !right.iter().all(|it| it.is_finite()) {
            return Some(vec![f64::NAN; right.len()]);
        }
        let dense = || {
            let invert =
                || (right.len() <= MOST_FORMED).then(|| inverse_here(&*self.products).ok()).flatten();
            Some(self.dense.get_or_init(invert).as_ref()?.times(right, is_transposed))
        };
        self.dense.get().is_none().then(|| self.iterate(right, is_transposed)).flatten().or_else(dense)
    }
}

impl Inverse for Iterative {
    fn times(&self, vector: &[f64], is_transposed: bool) -> Vec<f64> {
        self.solve(vector, is_transposed).unwrap_or_else(|| {
            panic!(
                "the equation in {} unknowns is singular at this solution, or too close to it for its derivative to converge",
                vector.len()
            )
        })
    }
}
