//! What the reverse transformation must know about the user's function before it starts.

mod fusion;
mod influence;
mod owned;
mod reach;
mod scratch;
mod stable;

pub use fusion::{Fusion, fusions};
pub use influence::influences;
pub use owned::handed_over;
pub use reach::sure_to_reach;
pub use stable::Stability;
