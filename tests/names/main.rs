//! What the crate's index gives: names that mean what they do to rustc, `differentiable!` and `differentiate!`.

mod closures;
mod definitions;
mod layout;
mod namesakes;
mod offered;
mod partial;
mod stores;
#[path = "../support/mod.rs"]
mod support;
mod traits;
