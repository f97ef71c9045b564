//! Jacobians and Hessians with every entry.

use super::trial::{Probe, failed_trials};
use super::{Linear, sameness};
use crate::drivers::matrix::{Matrix, matrix};
use crate::values::scalar::Scalar;
use alloc::vec;

/// Where a Jacobian goes: into a [`NewMatrix`], or into the caller's buffer.
pub trait Sink<T> {
    type Done;

    fn fill(self, rows: usize, cols: usize, write: impl FnOnce(&mut [T])) -> Self::Done;
}

pub struct NewMatrix;

impl<T: Scalar> Sink<T> for NewMatrix {
    type Done = Matrix<T>;

    #[inline(always)]
    fn fill(self, rows: usize, cols: usize, write: impl FnOnce(&mut [T])) -> Matrix<T> {
        let mut entries = vec![T::zero(); rows * cols];
        Sink::fill(&mut entries[..], rows, cols, write);
        matrix(rows, cols, entries)
    }
}

impl<T: Scalar> Sink<T> for &mut [T] {
    type Done = ();

    #[inline(always)]
    #[track_caller]
    fn fill(self, rows: usize, cols: usize, write: impl FnOnce(&mut [T])) {
        let len = self.len();
        assert!(len == rows * cols, "the buffer has length {len}, but the Jacobian is {rows} by {cols}");
        write(self);
        self.iter_mut().for_each(|entry| *entry = crate::sweeps::careful::shown(*entry));
    }
}

#[track_caller]
pub fn jacobian<T: Scalar, S: Sink<T>>(linear: &mut Linear, sink: S) -> S::Done {
    let (rows, cols) = linear.shape();
    sink.fill(rows, cols, |entries| {
        sweep_all(linear, entries);
        if linear.layout.may_draw && cols > 0 {
            check_sameness(linear, entries);
        }
    })
}

#[track_caller]
pub fn hessian<T: Scalar>(linear: &mut Linear) -> Matrix<T> {
    linear.is_symmetric = true;
    jacobian(linear, NewMatrix)
}

fn check_sameness<T: Scalar>(linear: &mut Linear, values: &[T]) {
    let widened = |value: &T| value.to_f64().unwrap_or(f64::NAN);
    let rows = values.chunks(linear.shape().1).enumerate();
    let entries =
        rows.flat_map(|(row, values)| (0..).zip(values).map(move |(col, it)| (row, col, widened(it))));
    sameness::check_values(linear, entries.clone());
    if linear.sweeps > 1 {
        let (cols, probe) = (linear.shape().1, Probe::new(linear));
        let trials = failed_trials(linear, probe, |col| {
            values.iter().skip(col).step_by(cols).map(widened).enumerate()
        });
        sameness::check_derivatives(linear, &trials, entries, |linear| {
            let mut again = vec![T::zero(); values.len()];
            sweep_all(linear, &mut again);
            again.iter().map(widened).collect()
        });
    }
}

fn sweep_all<T: Scalar>(linear: &mut Linear, entries: &mut [T]) {
    let (rows, cols) = linear.shape();
    // A forward run costs about two thirds of a backward one, and a direction among others a quarter.
    let [row_cost, column_cost] = if linear.layout.has_directions { [4, 1] } else { [3, 2] };
    if row_cost * rows < column_cost * cols {
        for (row, entries) in entries.chunks_mut(cols).enumerate() {
            entries
                .iter_mut()
                .zip(linear.pull(&[row]))
                .for_each(|(entry, &found)| *entry = T::literal(found));
        }
    } else {
        linear.push(cols, &|col, direction| direction[col] = 1.0, &mut |col, column| {
            let entries = entries.iter_mut().skip(col).step_by(cols);
            entries.zip(column).for_each(|(entry, &found)| *entry = T::literal(found));
        });
    }
}
