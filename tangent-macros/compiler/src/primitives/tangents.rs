//! The primitives that only a tangent's formula holds, for when it is differentiated again. This file is read as
//! text, like `templates.rs`. Their values are in the runtime's `forward/`.

// `guarded` is `term` after `rt::along`, which drops the term of an infinite operand.
#[adjoint(f64::guarded_term)]
fn guarded_term(y: f64, term: f64, guarded: f64, direction: f64) {
    // A direction of 0 may be a computed one, with a slope of its own.
    d[term] = if guarded == 0.0 && term != 0.0 && direction != 0.0 { 0.0 } else { d[y] };
}

// A direction on its way into a formula whose slope may be infinite.
#[adjoint(f64::onto_pole)]
fn onto_pole(y: f64, direction: f64, is_pole: bool) {
    d[direction] = d[y];
    pole[direction] = is_pole;
}

// A zero. On a kink it makes the next derivative NaN, unless `x` has none.
#[adjoint(f64::unsmooth)]
fn unsmooth(y: f64, x: f64, is_on_kink: bool) {
    d[x] = if is_on_kink { d[y] * NAN } else { 0.0 };
    pole[x] = is_on_kink;
}

// A direction times a partial derivative from a user's template. It is 0 for a direction of 0, and for that of an
// infinite argument.
#[adjoint(f64::along_)]
fn along_(y: f64, term: f64, direction: f64, argument: f64) {
    let is_dropped = y == 0.0 && term.is_nan();
    d[term] = if is_dropped { 0.0 } else { d[y] };
    d[direction] = if is_dropped && direction == 0.0 { d[y] * NAN } else { 0.0 };
    pole[direction] = is_dropped && direction == 0.0;
}
