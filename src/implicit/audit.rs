//! Tests that a solution is a root and a Jacobian the equation's, from values of the equation alone.
//!
//! A solver stops at a tolerance that is not known here. So a solution that is close is first refined, and the Jacobian
//! must hold at the refined root, where the derivatives are then taken.

use super::column::Column;
use super::error::{Cause, Singular};
use super::inverse::{Dense, largest, times};
use super::reach::{RELATIVE_REACH, check_reach};
use crate::Matrix;
use std::{vec, vec::Vec};

const HIGHEST_ORDER: usize = 3;
/// The most steps with the given Jacobian in which an error must fall to [`NEGLIGIBLE`].
const MOST_STEPS: usize = 6;
const NEGLIGIBLE: f64 = 1e-12;

pub struct Verified {
    pub root: Vec<f64>,
    pub inverse: Vec<Vec<f64>>,
    /// How many Newton steps make every order exact.
    pub steps: usize,
}

pub struct Audit {
    /// The rows of the leading square.
    jacobian: Vec<Vec<f64>>,
    inverse: Vec<Vec<f64>>,
    shift: f64,
    solution: Vec<f64>,
    root: Vec<f64>,
    /// The equation's values at `root`, and the size of the terms in each.
    values: Vec<f64>,
    sizes: Vec<f64>,
    /// The length of each step that has refined the root.
    strides: Vec<f64>,
    /// What is being tested, once the root is refined.
    column: Option<Column>,
    /// A row, a column, and by how much the equation's slope exceeds the entry.
    errors: Vec<(usize, usize, f64)>,
}

fn absolute(vector: &[f64]) -> Vec<f64> {
    vector.iter().map(|part| part.abs()).collect()
}

impl Audit {
    pub fn new(solution: &[f64], jacobian: &Matrix, shift: f64) -> Result<Audit, Singular> {
        let n = solution.len();
        let (rows, columns) = (jacobian.rows(), jacobian.cols());
        assert!(
            rows == n && columns >= n,
            "the solution has {n} unknowns, but the Jacobian is {rows} by {columns}"
        );
        let inverse = Dense::of(n, |i, j| jacobian[(i, j)], shift, f64::EPSILON);
        Ok(Audit {
            inverse: inverse.ok_or(Cause::SingularOrNotFinite.error())?.0,
            jacobian: (0..n).map(|i| (0..n).map(|j| jacobian[(i, j)]).collect()).collect(),
            shift,
            solution: solution.to_vec(),
            root: solution.to_vec(),
            values: Vec::new(),
            sizes: Vec::new(),
            strides: Vec::new(),
            column: None,
            errors: Vec::new(),
        })
    }

    /// Where it needs the equation's values next.
    pub fn next_point(&self) -> Option<Vec<f64>> {
        let mut point = self.root.clone();
        if let Some(column) = &self.column {
            *point.get_mut(column.at)? += column.step()?;
        }
        Some(point)
    }

    pub fn take(&mut self, values: Vec<f64>) -> Result<(), Singular> {
        let n = self.root.len();
        assert!(
            values.len() == n,
            "the solution has {n} unknowns, but the equation has {} values",
            values.len()
        );
        let Some(column) = &mut self.column else { return self.refine(values) };
        column.take(values.iter().zip(&self.values).map(|(moved, value)| moved - value), &self.sizes);
        if column.step().is_none() {
            let at = column.at;
            self.errors.extend(column.errors().map(|(row, error)| (row, at, error)));
            self.start_column(at + 1);
        }
        Ok(())
    }

    fn start_column(&mut self, at: usize) {
        let entries = self.jacobian.iter().filter_map(|row| row.get(at).copied()).collect();
        self.column = Some(Column::new(at, self.root.get(at).copied().unwrap_or(0.0), entries, &self.sizes));
    }

    /// Takes a Newton step, unless that gains nothing.
    fn refine(&mut self, values: Vec<f64>) -> Result<(), Singular> {
        if !values.iter().chain(&self.root).all(|value| value.is_finite()) {
            return Err(if self.strides.is_empty() {
                Cause::SingularOrNotFinite.error()
            } else {
                self.no_root()
            });
        }
        let residual: Vec<f64> =
            values.iter().zip(&self.root).map(|(value, x)| value - self.shift * x).collect();
        let (step, x) = (times(&self.inverse, &residual), absolute(&self.root));
        let terms = |row: &[f64], sizes: &[f64]| row.iter().zip(sizes).map(|(a, b)| a.abs() * b).sum::<f64>();
        self.sizes =
            self.jacobian.iter().zip(&values).map(|(row, value)| terms(row, &x) + value.abs()).collect();
        self.values = values;

        // What the rounding of the equation's values leaves open.
        let blurs: Vec<f64> =
            self.inverse.iter().map(|row| 4.0 * f64::EPSILON * terms(row, &self.sizes)).collect();
        if self.strides.is_empty() {
            check_reach(&x, &step, |at| blurs[at])?;
        }
        let beyond: Vec<f64> =
            step.iter().zip(blurs).map(|(step, blur)| (step.abs() - blur).max(0.0)).collect();
        let stride = largest(&beyond);
        let gains = stride > 0.0 && self.strides.last().is_none_or(|last| stride < 0.9 * last);
        if gains && self.strides.len() < MOST_STEPS {
            self.strides.push(stride);
            self.root.iter_mut().zip(step).for_each(|(x, step)| *x -= step);
        } else {
            self.start_column(0);
        }
        Ok(())
    }

    /// The unknown that refining has moved furthest for its size, and that share.
    fn most_moved(&self) -> (usize, f64) {
        let shares = self.solution.iter().zip(&self.root).map(|(given, root)| ((given - root) / given).abs());
        shares.enumerate().fold((0, 0.0), |most, this| if this.1 > most.1 { this } else { most })
    }

    fn no_root(&self) -> Singular {
        Cause::NoRoot { unknown: self.most_moved().0 }.error()
    }

    /// What a step with the given Jacobian leaves of an error in the unknowns.
    fn left_of(&self, error: &[f64]) -> Vec<f64> {
        let mut residual = vec![0.0; error.len()];
        self.errors.iter().for_each(|&(row, col, excess)| residual[row] += excess * error[col]);
        times(&self.inverse, &residual)
    }

    /// How many steps with the given Jacobian do as much as one with the true one, if it is close.
    fn steps_for_one(&self) -> Option<usize> {
        if largest(&self.left_of(&absolute(&self.root))) > 0.1 * largest(&self.root) {
            return None;
        }
        // Irregular, so that the errors of a row do not cancel.
        let mut error: Vec<f64> = (0..self.root.len()).map(|at| 2.0 + (at as f64).sin()).collect();
        let mut peaks = error.clone();
        (1..=MOST_STEPS).find(|_| {
            error = self.left_of(&error);
            peaks.iter_mut().zip(&error).for_each(|(peak, error)| *peak = error.abs().max(*peak));
            error.iter().zip(&peaks).all(|(error, peak)| error.abs() <= NEGLIGIBLE * peak)
        })
    }

    pub fn finish(self) -> Result<Verified, Singular> {
        if let Some(steps) = self.steps_for_one() {
            // One more squares the errors that are too small for finite differences to show.
            return Ok(Verified { root: self.root, inverse: self.inverse, steps: HIGHEST_ORDER * steps + 1 });
        }
        let share = |&(row, col, error): &(usize, usize, f64)| (error / self.jacobian[row][col]).abs();
        let worst = self.errors.iter().max_by(|a, b| share(a).total_cmp(&share(b)));
        Err(match worst {
            Some(&(row, col, _)) if self.most_moved().1 <= RELATIVE_REACH => {
                Cause::WrongJacobian { row, col }.error()
            }
            _ => self.no_root(),
        })
    }
}
