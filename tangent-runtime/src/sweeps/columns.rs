//! What a loop calls that runs in stages.

use super::kernels::sum_in_lanes;
use super::vector_math::Kernel;
use crate::support::ranges::Integer;
use crate::support::wide::LANES;
use crate::values::scalar::Scalar;
use core::any::Any;
use num_traits::ToPrimitive;

/// The iterations in a batch.
const ROWS: usize = 64;

/// What a column holds of one iteration: a float, or one for each lane.
pub trait Row: Copy + 'static {
    type Float: Scalar;

    fn blank() -> Self;
    fn floats(rows: &mut [Self]) -> &mut [Self::Float];
}

impl<T: Scalar> Row for T {
    type Float = T;

    #[inline(always)]
    fn blank() -> T {
        T::zero()
    }

    #[inline(always)]
    fn floats(rows: &mut [T]) -> &mut [T] {
        rows
    }
}

impl<T: Scalar> Row for [T; LANES] {
    type Float = T;

    #[inline(always)]
    fn blank() -> Self {
        [T::zero(); LANES]
    }

    #[inline(always)]
    fn floats(rows: &mut [Self]) -> &mut [T] {
        rows.as_flattened_mut()
    }
}

#[inline(always)]
pub fn column<R: Row>() -> [R; ROWS] {
    [R::blank(); ROWS]
}

/// The length of the next batch.
#[inline(always)]
pub fn column_len<T: Integer>(start: T, end: T) -> usize {
    start.distance(end).min(ROWS)
}

#[inline(always)]
pub fn sum_column<T: Scalar>(column: &[T; ROWS], count: usize) -> T {
    let terms = &column[..count];
    sum_in_lanes(terms.len(), |at| terms[at])
}

/// Replaces each argument by its result.
#[inline(always)]
pub fn map_column_exactly<R: Row>(
    column: &mut [R; ROWS],
    count: usize,
    function: impl Fn(R::Float) -> R::Float,
) {
    R::floats(&mut column[..count]).iter_mut().for_each(|float| *float = function(*float));
}

/// The same by a vector function. The result for an `f32` is rounded from that for an `f64`.
#[inline(always)]
pub fn map_column<R: Row>(column: &mut [R; ROWS], count: usize, kernel: Kernel) {
    let any: &mut dyn Any = column;
    if let Some(floats) = any.downcast_mut::<[f64; ROWS]>() {
        return kernel(floats, count);
    }
    if let Some(rows) = any.downcast_mut::<[[f64; LANES]; ROWS]>() {
        return kernel(rows.as_flattened_mut(), LANES * count);
    }
    for floats in R::floats(&mut column[..count]).chunks_mut(ROWS) {
        let mut widened = [0.0; ROWS];
        widened.iter_mut().zip(&*floats).for_each(|(wide, float)| *wide = float.to_f64().unwrap_or(f64::NAN));
        kernel(&mut widened, floats.len());
        floats.iter_mut().zip(widened).for_each(|(float, wide)| *float = Scalar::literal(wide));
    }
}
