//! Jacobians with so few columns that one sweep carries them all. They need no driver and no plain call.

use crate::api::differentiable::Differentiable;
use crate::api::scalar::Scalar;
use crate::forward::{LANES, Lanes, Wide, Widen, per_lane, splat};
use crate::support::entry::Input;
use alloc::{vec, vec::Vec};

#[inline(always)]
pub fn fits_one_sweep(cols: usize) -> bool {
    cols <= LANES
}

#[inline(always)]
pub fn count_of<T: Input<A> + ?Sized, A>(value: &T) -> usize {
    value.zeroed().scalar_count()
}

/// It does not copy a long slice to count it.
#[inline(always)]
pub fn count_each<T: Input<A>, A>(values: &[T]) -> usize {
    values.iter().map(count_of).sum()
}

/// The lanes that are still free. Each scalar of the arguments gets the next one.
#[derive(Default)]
pub struct Units(usize);

impl Units {
    #[inline(always)]
    pub fn of<G: Differentiable>(&mut self, mut frame: G) -> Lanes<G::Adjoint> {
        let first = self.0;
        self.0 += frame.scalar_count();
        per_lane(
            #[inline(always)]
            |lane| {
                let mut cols = first..;
                frame.update_scalars(&mut |_| f64::from(cols.next() == Some(lane)));
                frame.to_adjoint()
            },
        )
    }

    #[inline(always)]
    pub fn of_floats<T: Scalar>(&mut self, len: usize) -> Lanes<[T; LANES]> {
        let first = self.0;
        self.0 += len;
        per_lane(
            #[inline(always)]
            |lane| {
                per_lane(
                    #[inline(always)]
                    |at| if first + at == lane { T::one() } else { T::zero() },
                )
                .0
            },
        )
    }
}

/// The tangents of a slice of floats that is only an output. A short one needs no heap.
pub struct Room<T> {
    short: Lanes<[T; 2 * LANES]>,
    long: Vec<T>,
}

#[inline(always)]
pub fn room<T: Scalar>(len: usize) -> Room<T> {
    let long = if len > 2 * LANES { vec![T::zero(); LANES * len] } else { Vec::new() };
    Room { short: Lanes([[T::zero(); 2 * LANES]; LANES]), long }
}

/// Where the tangents of a slice of floats are kept.
pub trait Floats<T> {
    fn slices(&mut self, len: usize) -> Lanes<&mut [T]>;
}

impl<T, const N: usize> Floats<T> for Lanes<[T; N]> {
    #[inline(always)]
    fn slices(&mut self, len: usize) -> Lanes<&mut [T]> {
        self.each_mut().map(
            #[inline(always)]
            |lane| &mut lane[..len],
        )
    }
}

impl<T> Floats<T> for Room<T> {
    #[inline(always)]
    fn slices(&mut self, len: usize) -> Lanes<&mut [T]> {
        if len <= 2 * LANES {
            return self.short.slices(len);
        }
        let mut lanes = self.long.chunks_mut(len);
        per_lane(|_| lanes.next().unwrap_or_default())
    }
}

/// The rows of a Jacobian that are yet to be written.
pub struct Rows<'a, T> {
    entries: &'a mut [T],
    cols: usize,
}

#[inline(always)]
pub fn rows<T>(entries: &mut [T], cols: usize) -> Rows<'_, T> {
    Rows { entries, cols }
}

impl<'a, T: Scalar> Rows<'a, T> {
    #[inline(always)]
    fn next(&mut self, count: usize) -> &'a mut [T] {
        let rows;
        (rows, self.entries) = core::mem::take(&mut self.entries).split_at_mut(count * self.cols);
        rows
    }

    /// `frame` has the shape of the output.
    #[inline(always)]
    pub fn write<G: Differentiable>(&mut self, mut frame: G, tangents: Lanes<G::Adjoint>) {
        let (entries, cols, mut col) = (self.next(frame.scalar_count()), self.cols, 0);
        tangents.map(
            #[inline(always)]
            |tangent| {
                if col < cols {
                    let mut at = col;
                    frame.assign(tangent);
                    frame.visit_scalars(&mut |scalar| {
                        entries[at] = T::literal(scalar);
                        at += cols;
                    });
                }
                col += 1;
            },
        );
    }

    #[inline(always)]
    pub fn write_floats<U: Scalar>(&mut self, tangents: Lanes<&mut [U]>) {
        for at in 0..tangents.0[0].len() {
            self.write_row(per_lane(
                #[inline(always)]
                |lane| tangents.0[lane][at].to_f64().unwrap_or(f64::NAN),
            ));
        }
    }
}

/// The same for tangents whose floats have lanes.
impl Units {
    #[inline(always)]
    pub fn wide<G: Differentiable<Adjoint: Widen>>(&mut self, frame: G) -> Wide<G::Adjoint> {
        frame.to_adjoint().widen(&mut || {
            self.0 += 1;
            UNITS.get(self.0 - 1).copied().unwrap_or(splat(0.0))
        })
    }

    #[inline(always)]
    pub fn wide_floats<T: Scalar>(&mut self, len: usize) -> [Lanes<T>; LANES] {
        let first = self.0;
        self.0 += len;
        per_lane(
            #[inline(always)]
            |at| UNITS.get(first + at).copied().unwrap_or(splat(0.0)).map(T::literal),
        )
        .0
    }
}

const UNITS: [Lanes<f64>; LANES] = {
    let (mut units, mut at) = ([Lanes([0.0; LANES]); LANES], 0);
    while at < LANES {
        units[at].0[at] = 1.0;
        at += 1;
    }
    units
};

#[inline(always)]
pub fn wide_zeros<G: Differentiable<Adjoint: Widen>>(frame: G) -> Wide<G::Adjoint> {
    frame.to_adjoint().widen(&mut || splat(0.0))
}

impl<T: Scalar> Rows<'_, T> {
    #[inline(always)]
    pub fn write_wide<G: Differentiable<Adjoint: Widen>>(
        &mut self,
        frame: G,
        tangent: &mut Wide<G::Adjoint>,
    ) {
        frame.to_adjoint().narrow(tangent, &mut |row| self.write_row(row));
    }

    #[inline(always)]
    pub fn write_wide_floats<U: Scalar>(&mut self, tangents: &mut [Lanes<U>]) {
        tangents.iter_mut().for_each(|tangent| U::zero().narrow(tangent, &mut |row| self.write_row(row)));
    }

    #[inline(always)]
    fn write_row(&mut self, row: Lanes<f64>) {
        let (entries, row) = (self.next(1), row.map(T::literal).0);
        // A copy of a known length needs no call.
        match <&mut [T; LANES]>::try_from(&mut *entries) {
            Ok(entries) => *entries = row,
            Err(_) => entries.iter_mut().zip(row).for_each(|(entry, found)| *entry = found),
        }
    }
}
