//! The storages of ndarray that own or share their elements, for any of its versions.

/// The storage of any array but a mutable view, which has no adjoint of its own.
pub trait Unshared {}
