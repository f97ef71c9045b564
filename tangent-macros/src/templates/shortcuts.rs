//! The primitives by which an exact test marks a slope as unknown. This file is read as text, like `primitives.rs`.

#[adjoint(f64::doubt_)]
fn doubt_(y: f64, x: f64) {
    // It mentions `x`, so that a mixed derivative by `x` is unknown too.
    d[x] = d[y].unknown_(x);
}

#[adjoint(f64::unknown_)]
fn unknown_(y: f64, a: f64, b: f64) {
    d[a] = d[y].unknown_(a);
    d[b] = d[y].unknown_(b);
}
