//! Patterns, and the constructs that bind them.

use crate::mixing::{digest, stir};
use tangent::{Differentiable, grad};

#[derive(Clone, Copy)]
#[derive(Differentiable)]
enum Shape {
    Point,
    Circle(f64),
    Rectangle { width: f64, height: f64 },
}

#[grad]
fn shape(a: f64, b: f64) -> Shape {
    if a > 1.0 {
        Shape::Point
    } else if a > 0.0 {
        Shape::Circle(a * b)
    } else {
        Shape::Rectangle { width: a, height: b }
    }
}

#[grad]
fn cross((a, b): (f64, f64), &[c, d]: &[f64; 2]) -> f64 {
    a * d - b * c
}

#[grad]
fn variants(x: &[f64]) -> f64 {
    match shape(x[0], x[1]) {
        Shape::Point => x[2],
        Shape::Circle(radius) => radius * radius,
        Shape::Rectangle { width, height } => width * height,
    }
}

#[grad]
fn guards_fall_through(x: &[f64]) -> f64 {
    match shape(x[0], x[1]) {
        Shape::Circle(radius) if radius > 0.0 => radius,
        Shape::Rectangle { width, .. } if width < x[1] => width * x[2],
        Shape::Circle(radius) => radius.sin(),
        _ => x[3],
    }
}

#[grad]
fn alternatives_bind_different_fields(x: &[f64]) -> f64 {
    match shape(x[0], x[1]) {
        Shape::Circle(size) | Shape::Rectangle { height: size, .. } => size * size,
        Shape::Point => x[2],
    }
}

#[grad]
fn binds_mutably(x: &[f64]) -> f64 {
    let mut s = shape(x[0], x[1]);
    match &mut s {
        Shape::Circle(radius) => *radius *= *radius,
        Shape::Rectangle { width, height } => *width *= *height,
        Shape::Point => {}
    }
    match s {
        Shape::Circle(size) | Shape::Rectangle { width: size, .. } => size.sin(),
        Shape::Point => x[0],
    }
}

#[grad]
fn scrutinee_overwritten_in_its_arm(x: &[f64]) -> f64 {
    let mut s = Shape::Circle(x[0]);
    let mut total = 0.0;
    for &v in x {
        match s {
            Shape::Circle(radius) => {
                s = Shape::Rectangle { width: radius, height: v };
                total += radius * v;
            }
            Shape::Rectangle { width, height } => s = Shape::Circle(width * height),
            Shape::Point => {}
        }
    }
    total
}

#[grad]
fn if_let(x: &[f64]) -> f64 {
    if let Shape::Circle(radius) = shape(x[0], x[1]) { radius * x[2] } else { x[3] * x[4] }
}

#[grad]
fn if_let_chain(x: &[f64]) -> f64 {
    if let Shape::Circle(radius) = shape(x[0], x[1])
        && radius < 0.0
        && let Some(v) = x.get(2)
    {
        radius * v
    } else {
        x[3] * x[4]
    }
}

#[grad]
fn let_else_returns(x: &[f64]) -> f64 {
    let Shape::Rectangle { width, height } = shape(x[0], x[1]) else { return x[2] * x[3] };
    width / height
}

#[grad]
fn let_else_continues(x: &[f64]) -> f64 {
    let mut a = 0.5;
    for &v in x {
        let Shape::Circle(radius) = shape(v, a) else { continue };
        a = stir(a, radius);
    }
    a
}

#[grad]
fn while_let_on_a_shrinking_slice(x: &[f64]) -> f64 {
    let mut rest = x;
    let mut a = 0.5;
    while let [first, second, tail @ ..] = rest {
        a = stir(a, first * second);
        rest = tail;
    }
    a
}

#[grad]
fn slice_ends(x: &[f64]) -> f64 {
    match x {
        [] => 0.0,
        [only] => *only,
        [first, middle @ .., last] => first * last * digest(middle),
    }
}

#[grad]
fn mutable_slice_pattern(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    if let [first, .., last] = &mut v[..] {
        *first *= *last;
        *last *= *first;
    }
    digest(&v)
}

#[grad]
fn array_pattern(x: &[f64]) -> f64 {
    let [a, _, mut b] = [x[0], x[1].sqrt(), x[2]];
    b *= a;
    a * b
}

#[grad]
fn ref_bindings(x: &[f64]) -> f64 {
    let mut pair = (x[0], x[1]);
    let (ref a, ref mut b) = pair;
    *b *= a;
    pair.0 * pair.1
}

#[grad]
fn at_binding(x: &[f64]) -> f64 {
    let whole @ (a, _) = (x[0] * x[1], x[2]);
    a * whole.0 * whole.1
}

#[grad]
fn tuple_of_conditions(x: &[f64]) -> f64 {
    match (x[0] > 0.0, x[1] > 0.0) {
        (true, true) => x[0] * x[1],
        (true, false) => x[0] / x[1],
        (false, _) => x[2].exp(),
    }
}

#[grad]
fn matches_macro(x: &[f64]) -> f64 {
    if matches!(shape(x[0], x[1]), Shape::Circle(radius) if radius < 0.0) { x[0] * x[1] } else { x[2] * x[3] }
}

#[grad]
fn parameter_patterns(x: &[f64]) -> f64 {
    cross((x[0], x[1]), &[x[2], x[0]])
}

check! {
    variants,
    guards_fall_through,
    alternatives_bind_different_fields,
    binds_mutably,
    scrutinee_overwritten_in_its_arm,
    if_let,
    if_let_chain,
    let_else_returns,
    let_else_continues,
    while_let_on_a_shrinking_slice,
    slice_ends,
    mutable_slice_pattern,
    array_pattern,
    ref_bindings,
    at_binding,
    tuple_of_conditions,
    matches_macro,
    parameter_patterns,
}
