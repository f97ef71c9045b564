//! Tells by its values which of the formulas that a field may hold it does hold.

/// Lowering takes the other branch wherever a value varies.
#[inline(always)]
pub const fn is_plain() -> bool {
    true
}

/// Stands in a branch that only constant code keeps, and never takes.
pub fn refused<T>(problem: &str, _rewrite: &str) -> T {
    panic!("tangent: {problem}")
}

/// The value of a closure's body, which an error says where to find.
#[inline(always)]
pub fn written<T>(_whereabouts: &str, value: T) -> T {
    value
}

/// The relative and absolute steps from the point. The short ones find a kink beside it.
const STEPS: [f64; 6] = [1.0 / 65536.0, -1.0 / 65536.0, 0.1, -0.1, 1.7, -1.7];

/// `values` gives, at any point, the value of the closure and those of the formulas that it may be.
///
/// Formulas that agree to the last bit all around the point have one derivative there, so any of them will do.
#[inline]
pub fn which<const N: usize, const M: usize>(
    point: [f64; N],
    values: impl Fn([f64; N]) -> (f64, [f64; M]),
) -> usize {
    let mut fits = [true; M];
    let mut narrow = |point: [f64; N]| {
        let (actual, listed) = values(point);
        let is_same = |value: f64| value == actual || value.is_nan() && actual.is_nan();
        fits = core::array::from_fn(|at| fits[at] && is_same(listed[at]));
        fits.iter().filter(|it| **it).count() <= 1
    };
    // Each step moves one input, or all of them by different amounts.
    let moved = |step: f64, input: usize, at: usize| {
        let share = if input == N { 1.0 / (at + 1) as f64 } else { f64::from(u8::from(at == input)) };
        point[at] + share * step * point[at].abs().max(1.0)
    };
    let mut others = STEPS
        .into_iter()
        .flat_map(|step| (0..=N).map(move |input| core::array::from_fn(|at| moved(step, input, at))));
    let _ = narrow(point) || others.any(&mut narrow);
    fits.iter()
        .position(|it| *it)
        .expect("tangent: a stored closure gives a value that none of the crate's closures gives")
}
