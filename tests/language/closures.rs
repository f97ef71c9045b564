//! Closures, function names as values, and nested functions.

use crate::mixing::{digest, stir};
use tangent::grad;

#[grad]
fn captures_by_reference(x: &[f64]) -> f64 {
    let scale = x[0] * x[1];
    let scaled = |v: f64| (scale * v).sin();
    scaled(x[2]) * scaled(scaled(scale))
}

#[grad]
fn move_captures_the_value_of_the_moment(x: &[f64]) -> f64 {
    let mut scale = x[0];
    let scaled = move |v: f64| scale * v;
    scale *= x[1];
    scaled(x[2]) * scale
}

#[grad]
fn captured_name_is_shadowed(x: &[f64]) -> f64 {
    let scale = x[0];
    let scaled = |v: f64| scale * v;
    let scale = x[1].sin();
    scaled(scale)
}

#[grad]
fn mutates_its_capture(x: &[f64]) -> f64 {
    let mut a = x[0];
    let mut step = |v: f64| {
        a = stir(a, v);
        a
    };
    let first = step(x[1]);
    let second = step(first);
    a * first + second
}

#[grad]
fn mutates_its_own_copy(x: &[f64]) -> f64 {
    let mut a = x[0];
    let mut step = move |v: f64| {
        a *= v;
        a
    };
    step(x[1]) * step(x[2]) + a
}

#[grad]
fn pushes_to_a_captured_vec(x: &[f64]) -> f64 {
    let mut v = Vec::new();
    let mut record = |item: f64| v.push(item * x[0]);
    for &item in x {
        record(item);
    }
    digest(&v)
}

#[grad]
fn consumes_its_capture(x: &[f64]) -> f64 {
    let v = x.to_vec();
    let finish = move || {
        let mut owned = v;
        owned[0] *= owned[1];
        owned
    };
    digest(&finish())
}

#[grad]
fn returns_early(x: &[f64]) -> f64 {
    let folded = |v: f64| {
        if v < 0.0 {
            return v * x[0];
        }
        v.sqrt()
    };
    folded(x[1]) * folded(x[2])
}

#[grad]
fn calls_another_closure(x: &[f64]) -> f64 {
    let inner = |v: f64| v * x[0];
    let outer = |(a, b): (f64, f64)| inner(a) * inner(b).sin();
    outer((x[1], x[2]))
}

#[grad]
fn takes_a_mutable_reference(x: &[f64]) -> f64 {
    let scale = |slot: &mut f64| *slot *= x[0];
    let mut v = x.to_vec();
    scale(&mut v[0]);
    scale(&mut v[0]);
    scale(&mut v[3]);
    digest(&v)
}

#[grad]
fn never_called(x: &[f64]) -> f64 {
    let _singular = |v: f64| (v * x[0] * 0.0).sqrt();
    x[0] * x[1]
}

#[grad]
fn euler<F: Fn(f64) -> f64>(slope: F, mut y: f64) -> f64 {
    for _ in 0..3 {
        y += 0.25 * slope(y);
    }
    y
}

#[grad]
fn euler_twice(slope: &impl Fn(f64) -> f64, y: f64) -> f64 {
    euler(slope, euler(slope, y))
}

#[grad]
fn visit(values: &[f64], mut visitor: impl FnMut(f64)) {
    for &v in values {
        visitor(v);
    }
}

#[grad]
fn sum_of_slopes<F>(slopes: F, state: &[f64]) -> f64
where
    F: Fn(&[f64], &mut [f64]),
{
    let mut out = vec![0.0; state.len()];
    slopes(state, &mut out);
    out.iter().sum()
}

#[grad]
fn passed_to_a_callee(x: &[f64]) -> f64 {
    euler(|y| (x[0] * y).sin() - x[1], x[2])
}

#[grad]
fn passed_with_a_constant_start(x: &[f64]) -> f64 {
    euler(|y| x[0] * y, 1.0)
}

#[grad]
fn passed_without_captures(x: &[f64]) -> f64 {
    euler(|y| y.cos(), x[0])
}

#[grad]
fn passed_on_by_reference(x: &[f64]) -> f64 {
    let slope = |y: f64| (x[0] * y).cos();
    euler_twice(&slope, x[1])
}

#[grad]
fn passed_inside_a_passed_closure(x: &[f64]) -> f64 {
    euler(|y| euler(|z| (y * z).sin(), x[0]), x[1])
}

#[grad]
fn passed_and_mutating(x: &[f64]) -> f64 {
    let mut a = x[0];
    visit(x, |v| a = stir(a, v));
    a
}

#[grad]
fn passed_with_an_output_slice(x: &[f64]) -> f64 {
    sum_of_slopes(
        |state, out| {
            out[0] = state[1] * x[4];
            out[1] = out[0] * state[0];
        },
        &x[..2],
    )
}

#[grad]
fn softplus(v: f64) -> f64 {
    v.exp().ln_1p()
}

#[grad]
fn function_names_in_a_chain(x: &[f64]) -> f64 {
    x.iter().copied().map(f64::exp).map(softplus).fold(0.5, stir)
}

#[grad]
fn function_names_passed_to_a_callee(x: &[f64]) -> f64 {
    euler(softplus, x[0]) * euler(f64::sin, x[1])
}

#[grad]
fn nested_function(x: &[f64]) -> f64 {
    fn cube(v: f64) -> f64 {
        v * v * v
    }
    cube(x[0] * x[1]) + cube(x[2])
}

#[grad]
fn product_of_both(first: impl Fn(f64) -> f64, second: impl Fn(f64) -> f64, at: f64) -> f64 {
    first(at) * second(at)
}

#[grad]
fn through_two_closures(shared: &[f64], own: &[f64]) -> f64 {
    product_of_both(|t| shared[0] * t, |t| shared[1] * own[0] + t, 1.5)
}

#[grad]
fn two_closures_over_slices_that_may_be_constant(x: &[f64]) -> f64 {
    through_two_closures(x, &[0.3, 0.4]) + through_two_closures(&[0.5, 0.6], x)
}

check! {
    two_closures_over_slices_that_may_be_constant,
    captures_by_reference,
    move_captures_the_value_of_the_moment,
    captured_name_is_shadowed,
    mutates_its_capture,
    mutates_its_own_copy,
    pushes_to_a_captured_vec,
    consumes_its_capture,
    returns_early,
    calls_another_closure,
    takes_a_mutable_reference,
    never_called,
    passed_to_a_callee,
    passed_with_a_constant_start,
    passed_without_captures,
    passed_on_by_reference,
    passed_inside_a_passed_closure,
    passed_and_mutating,
    passed_with_an_output_slice,
    function_names_in_a_chain,
    function_names_passed_to_a_callee,
    nested_function,
}
