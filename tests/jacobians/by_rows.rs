//! A small function without loops runs once for all the rows of its Jacobian.

use crate::support::{assert_close, assert_panics};
use std::cell::Cell;
use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Differentiable)]
struct Pose {
    angle: f64,
    shift: [f64; 2],
}

#[grad(wrt(pose, point))]
fn seen_from(pose: &Pose, point: [f64; 2], calls: &Cell<usize>) -> Option<[f64; 3]> {
    calls.set(calls.get() + 1);
    let (x, y) = (point[0] - pose.shift[0], point[1] - pose.shift[1]);
    if x > 100.0 {
        return None;
    }
    Some([pose.angle.cos() * x + pose.angle.sin() * y, x * y, x.sqrt()])
}

const POSE: Pose = Pose { angle: 0.0, shift: [1.0, 2.0] };

#[test]
fn one_run_gives_every_row() {
    let calls = Cell::new(0);
    let jacobian = seen_from::jacobian(&POSE, [5.0, 5.0], &calls).unwrap();
    let expected = [[3.0, -1.0, 0.0, 1.0, 0.0], [0.0, -3.0, -4.0, 3.0, 4.0], [0.0, -0.25, 0.0, 0.25, 0.0]];
    assert_close("the Jacobian", jacobian.as_slice(), expected.as_flattened(), 1e-15);
    assert_eq!(calls.get(), 1);
    assert!(seen_from::jacobian(&POSE, [500.0, 5.0], &calls).is_none());
}

#[test]
fn an_infinite_slope_stays_in_its_row() {
    let jacobian = seen_from::jacobian(&POSE, [1.0, 5.0], &Cell::new(0)).unwrap();
    assert_eq!(jacobian.as_slice()[..10], [3.0, -1.0, 0.0, 1.0, 0.0, 0.0, -3.0, 0.0, 3.0, 0.0]);
    assert_eq!(jacobian[(2, 3)], f64::INFINITY);
}

#[test]
fn a_buffer_of_another_length_is_refused() {
    assert_panics("the buffer has length 4, but the Jacobian is 3 by 5", || {
        seen_from::jacobian_into(&POSE, [5.0, 5.0], &Cell::new(0), &mut [0.0; 4])
    });
}
