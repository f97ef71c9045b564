//! The compiler behind `tangent-rs`. Depend on that crate, not on this one.

#[allow(dead_code, unused_imports)]
mod ir;

use proc_macro::TokenStream;

/// Lets a struct or enum carry derivatives.
#[proc_macro_derive(Differentiable, attributes(constant))]
pub fn derive_differentiable(_input: TokenStream) -> TokenStream {
    TokenStream::new()
}
