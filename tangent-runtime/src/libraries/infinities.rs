//! An infinity from a constant or an overflow passes no derivative on to a finite result.
//!
//! Its tangent is finite or the infinite value itself, so that the tangents of a sum cannot cancel where its terms do
//! not. Any other tangent that is not finite comes from a singularity, and is never dropped.

use super::number::Real;
use crate::support::pool::Pooled;

fn is_singular<S: Real>(tangent: S, value: S) -> bool {
    !tangent.all(|part| part.is_finite() || part == value.primal())
}

/// Without directions if it is infinite, since they would turn partial derivatives of 0 into NaN.
pub fn stilled<S: Real>(x: S) -> S {
    if x.primal().is_infinite() && !is_singular(x, x) { S::of(x.primal()) } else { x }
}

/// Corrects the entries of `tangent` that are not finite. `push` is that of the map which gave `y` at `x`.
#[cold]
pub fn settle<S: Real>(
    push: &dyn Fn(usize, &[S], &mut [S]),
    has_poles: bool,
    (x, y): ([&[S]; 6], &[S]),
    directions: &[(usize, Pooled<S>)],
    tangent: &mut [S],
) {
    let zero = S::of(0.0);
    let (mut finite, mut spoiled) = (Pooled::repeated(zero, y.len()), Pooled::repeated(zero, y.len()));
    for (operand, direction) in directions {
        let Some(x) = x.get(*operand).filter(|x| x.len() == direction.len()) else { return };
        let pushed = |choose: fn(S, S) -> S| {
            let chosen: Pooled<S> = direction.iter().zip(*x).map(|(&d, &x)| choose(d, x)).collect();
            let mut part = Pooled::repeated(zero, y.len());
            push(*operand, &chosen, &mut part);
            part
        };
        let part = pushed(|d, x| if x.primal().is_infinite() && !is_singular(d, x) { S::of(0.0) } else { d });
        let singular = pushed(|d, x| S::of(if is_singular(d, x) { f64::NAN } else { 0.0 }));
        super::number::add(&mut finite, &part);
        // A map with poles adds nothing up. In any other, a NaN may be what is left of infinite terms.
        for k in (0..y.len()).filter(|&k| singular[k].has_nan() || has_poles && part[k].has_nan()) {
            spoiled[k] = S::without_known_slope(f64::NAN);
        }
    }
    for (k, tangent) in tangent.iter_mut().enumerate().filter(|(_, tangent)| !tangent.is_bounded()) {
        *tangent = if y[k].primal().is_infinite() { S::of(y[k].primal()) + spoiled[k] } else { finite[k] };
    }
}
