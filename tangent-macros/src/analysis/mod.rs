//! What the reverse transformation must know about the user's function before it starts.

mod reach;
mod stable;

pub use reach::sure_to_reach;
pub use stable::Stability;
