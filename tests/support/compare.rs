//! Assertions on floats.

use approx::abs_diff_eq;

#[track_caller]
pub fn assert_same_bits(what: &str, found: f64, expected: f64) {
    assert!(found.to_bits() == expected.to_bits(), "{what} is {found:?}, expected exactly {expected:?}");
}

/// `tolerance` is relative to the largest finite entry expected.
#[track_caller]
pub fn assert_close(what: &str, found: &[f64], expected: &[f64], tolerance: f64) {
    let largest =
        expected.iter().map(|entry| entry.abs()).filter(|size| size.is_finite()).fold(0.0, f64::max);
    let is_close = |(a, b): (&f64, &f64)| a == b || abs_diff_eq!(a, b, epsilon = tolerance * largest);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_close),
        "{what} is {found:?}, expected {expected:?}"
    );
}
