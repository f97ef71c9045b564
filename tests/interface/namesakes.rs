//! Functions whose names suggest something else.

use tangent::{Differentiable, grad};

mod hidden {
    #[tangent::grad]
    pub fn shape(x: f64) -> f64 {
        x
    }
}

#[test]
fn another_crates_function_that_hides_an_imported_one_does_not_get_its_derivative() {
    use hidden::shape;

    #[grad]
    fn f(x: f64) -> f64 {
        use libm::fabs as shape;
        shape(x)
    }

    assert_eq!((shape(-3.0), f(-3.0)), (-3.0, 3.0));
    for run in [|| _ = f::grad(1.0), || _ = f::jvp(1.0, 1.0)] {
        crate::support::assert_panics("would differentiate `interface::namesakes::hidden::shape`", run);
    }
}

#[test]
#[allow(non_snake_case)]
fn a_capitalised_function_is_no_constructor() {
    #[derive(Clone, Differentiable)]
    struct Area(f64);

    #[grad]
    fn Square(side: f64) -> Area {
        Area(side * side)
    }

    #[grad]
    fn f(x: f64) -> f64 {
        Square(x).0
    }
    assert_eq!((f::grad(3.0), f::jvp(3.0, 1.0).1), (6.0, 6.0));
}

#[test]
fn a_variant_named_err_carries_its_derivative() {
    #[derive(Clone, Differentiable)]
    enum Reading {
        Exact(f64),
        Err(f64),
    }

    #[grad]
    fn f(x: f64) -> f64 {
        match if x > 5.0 { Reading::Exact(x) } else { Reading::Err(x * x) } {
            Reading::Exact(value) => value,
            Reading::Err(value) => 2.0 * value,
        }
    }
    assert_eq!((f::grad(3.0), f::jvp(3.0, 1.0).1), (12.0, 12.0));
}

#[test]
fn bits_and_text_may_be_compared_beside_numbers_that_are_parsed() {
    #[grad]
    fn f(x: f64, factor: &str) -> f64 {
        let bits: u64 = x.to_bits();
        let label = format!("{x}");
        let factor: f64 = factor.parse().unwrap();
        if bits != 0 && label.len() == 1 { x * factor * f64::from_bits(1 << 62) } else { x }
    }
    assert_eq!(f::grad(3.0, "4"), 8.0);
}

#[test]
fn a_parameter_may_be_named_like_a_function_of_the_runtime() {
    #[tangent::grad]
    fn f(runs: &[f64], interned: f64) -> f64 {
        runs[0] * interned
    }
    assert_eq!(f::grad(&[2.0], 3.0), (vec![3.0], 2.0));
}
