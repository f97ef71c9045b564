//! What the reverse transformation must know about the user's function before it starts.

mod draws;
mod fusion;
mod influence;
mod opaque;
mod owned;
mod repeatable;
mod scratch;
mod stable;

pub use draws::{Draws, calls_out};
pub use fusion::{Fusion, fusions};
pub use influence::influences;
pub use owned::handed_over;
pub use repeatable::is_repeatable;
pub use scratch::carries_nothing;
pub use stable::Stability;
