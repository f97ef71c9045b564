//! Programs on which `random-programs` found a fault.

use tangent::grad;

#[grad]
fn twice(start: f64, mut step: impl FnMut(f64) -> f64) -> f64 {
    let middle = step(start);
    step(middle) + middle
}

#[test]
fn a_closure_argument_captures_the_sum_that_the_call_adds_to() {
    #[grad]
    fn f(x: f64, n: usize) -> f64 {
        let mut total = x;
        for _ in 0..n {
            total += twice(x, |_| total);
        }
        total
    }
    assert_eq!(f::grad(1.0, 2), 9.0);
}
