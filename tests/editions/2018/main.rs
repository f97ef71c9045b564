//! Before edition 2021 `into_iter` on an array gives references, and before 2024 `gen` is a name.
#![allow(array_into_iter, clippy::into_iter_on_ref)]

tangent::differentiable!();

fn scaled(gen: f64) -> f64 {
    [gen, 2.0 * gen].into_iter().map(|v| *v * *v).sum()
}

#[tangent::grad]
fn squares(x: f64) -> f64 {
    scaled(x) + [x].into_iter().map(|v| *v * *v).sum::<f64>()
}

#[test]
fn arrays_lend_their_elements() {
    assert_eq!(squares::grad(1.0), 12.0);
}
