//! Jacobians with so few columns that one sweep carries them all. They need no driver and no plain call.

use crate::forward::{DIRECTIONS, Directions, Wide, Widen, per_direction, splat};
use crate::support::pool::Pooled;
use crate::values::differentiable::Differentiable;
use crate::values::entry::Input;
use crate::values::scalar::Scalar;

#[inline(always)]
pub fn fits_one_sweep(cols: usize) -> bool {
    cols <= DIRECTIONS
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

#[inline(always)]
pub fn frame_each<T: Input<A>, A>(values: &[T]) -> Pooled<T::Gradient> {
    values.iter().map(T::zeroed).collect()
}

/// The directions that are still free. Each scalar of the arguments gets the next one.
#[derive(Default)]
pub struct Units(usize);

impl Units {
    #[inline(always)]
    pub fn of<G: Differentiable>(&mut self, mut frame: G) -> Directions<G::Adjoint> {
        let first = self.0;
        self.0 += frame.scalar_count();
        per_direction(
            #[inline(always)]
            |nth| {
                let mut cols = first..;
                frame.update_scalars(&mut |_| f64::from(cols.next() == Some(nth)));
                frame.to_adjoint()
            },
        )
    }

    #[inline(always)]
    pub fn of_floats<T: Scalar>(&mut self, len: usize) -> Directions<[T; DIRECTIONS]> {
        let first = self.0;
        self.0 += len;
        per_direction(
            #[inline(always)]
            |nth| {
                per_direction(
                    #[inline(always)]
                    |at| if first + at == nth { T::one() } else { T::zero() },
                )
                .0
            },
        )
    }
}

/// The tangents of a slice of floats that is only an output. A short one needs no heap.
pub struct Room<T> {
    short: Directions<[T; 2 * DIRECTIONS]>,
    long: Pooled<T>,
}

#[inline(always)]
pub fn room<T: Scalar>(len: usize) -> Room<T> {
    let long = Pooled::repeated(T::zero(), if len > 2 * DIRECTIONS { DIRECTIONS * len } else { 0 });
    Room { short: Directions([[T::zero(); 2 * DIRECTIONS]; DIRECTIONS]), long }
}

/// Where the tangents of a slice of floats are kept.
pub trait Floats<T> {
    fn slices(&mut self, len: usize) -> Directions<&mut [T]>;
}

impl<T, const N: usize> Floats<T> for Directions<[T; N]> {
    #[inline(always)]
    fn slices(&mut self, len: usize) -> Directions<&mut [T]> {
        self.each_mut().map(
            #[inline(always)]
            |nth| &mut nth[..len],
        )
    }
}

impl<T> Floats<T> for Room<T> {
    #[inline(always)]
    fn slices(&mut self, len: usize) -> Directions<&mut [T]> {
        if len <= 2 * DIRECTIONS {
            return self.short.slices(len);
        }
        let mut directions = self.long.chunks_mut(len);
        per_direction(|_| directions.next().unwrap_or_default())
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
    pub fn write<G: Differentiable>(&mut self, mut frame: G, tangents: Directions<G::Adjoint>) {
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
    pub fn write_floats<U: Scalar>(&mut self, tangents: Directions<&mut [U]>) {
        for at in 0..tangents.0[0].len() {
            self.write_row(per_direction(
                #[inline(always)]
                |nth| tangents.0[nth][at].to_f64().unwrap_or(f64::NAN),
            ));
        }
    }
}

/// The same for tangents whose floats have directions.
impl Units {
    #[inline(always)]
    pub fn wide<G: Differentiable<Adjoint: Widen>>(&mut self, frame: G) -> Wide<G::Adjoint> {
        frame.to_adjoint().widen(&mut || {
            self.0 += 1;
            UNITS.get(self.0 - 1).copied().unwrap_or(splat(0.0))
        })
    }

    #[inline(always)]
    pub fn wide_floats<T: Scalar>(&mut self, len: usize) -> [Directions<T>; DIRECTIONS] {
        let first = self.0;
        self.0 += len;
        per_direction(
            #[inline(always)]
            |at| UNITS.get(first + at).copied().unwrap_or(splat(0.0)).map(T::literal),
        )
        .0
    }
}

const UNITS: [Directions<f64>; DIRECTIONS] = {
    let (mut units, mut at) = ([Directions([0.0; DIRECTIONS]); DIRECTIONS], 0);
    while at < DIRECTIONS {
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
    pub fn write_wide_floats<U: Scalar>(&mut self, tangents: &mut [Directions<U>]) {
        tangents.iter_mut().for_each(|tangent| U::zero().narrow(tangent, &mut |row| self.write_row(row)));
    }

    #[inline(always)]
    fn write_row(&mut self, row: Directions<f64>) {
        let (entries, row) = (self.next(1), row.map(T::literal).0);
        // A copy of a known length needs no call.
        match <&mut [T; DIRECTIONS]>::try_from(&mut *entries) {
            Ok(entries) => *entries = row,
            Err(_) => entries.iter_mut().zip(row).for_each(|(entry, found)| *entry = found),
        }
    }
}
