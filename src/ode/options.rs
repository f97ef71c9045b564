//! How closely the equation is solved.

/// The tolerances of each step, which hold for the derivatives too.
///
/// ```
/// let rough = tangent::ode::Options { relative: 1e-4, ..Default::default() };
/// assert_eq!(rough.absolute, 1e-10);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// The error that a step may make, relative to each part of the state. The default is 1e-8.
    pub relative: f64,
    /// What it may make beyond that, which matters where a part is near 0. The default is 1e-10.
    pub absolute: f64,
    /// The default is ten million.
    pub max_steps: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options { relative: 1e-8, absolute: 1e-10, max_steps: 10_000_000 }
    }
}
