//! Why an equation could not be solved.

use core::fmt;

/// The solver could not go on. The message says why, and at what time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Failure {
    pub(super) time: f64,
    pub(super) is_out_of_steps: bool,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = self.time;
        match self.is_out_of_steps {
            true => {
                write!(f, "the solver has used `max_steps` by the time {time}; the equation may be stiff")
            }
            false => write!(
                f,
                "no step from the time {time} meets the tolerance; the solution may not be finite there"
            ),
        }
    }
}

impl core::error::Error for Failure {}
