//! The primitives by which an exact test marks a slope as unknown. This file is read as text, like `templates.rs`.
//!
//! No formula is a product with NaN, which along a direction of 0 would hide that a mixed derivative is unknown too.

#[adjoint(f64::doubt_)]
fn doubt_(y: f64, x: f64) {
    d[x] = d[y].unknown_(x);
}

#[adjoint(f64::unknown_)]
fn unknown_(y: f64, a: f64, b: f64) {
    d[a] = d[y].unknown_(a);
    d[b] = d[y].unknown_(b);
}
