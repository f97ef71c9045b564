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

#[test]
fn an_element_of_nested_vecs_is_an_argument() {
    #[grad]
    fn square(x: f64) -> f64 {
        x * x
    }
    #[grad]
    fn f(x: f64, at: usize) -> f64 {
        let mut rows = vec![vec![x; 2]; 2];
        rows[0][0] = 1.0;
        square(rows[at][at])
    }
    assert_eq!(f::jvp(3.0, 1, 1.0), (9.0, 6.0));
}

#[test]
fn a_callee_of_second_order_returns_a_struct() {
    #[derive(tangent::Differentiable)]
    struct Point(f64);
    #[grad(order = 2)]
    fn point(x: f64) -> Point {
        Point(x * x)
    }
    #[grad(order = 2)]
    fn f(x: f64) -> Option<f64> {
        Some(point(x).0 * x)
    }
    assert_eq!(f::hessian(2.0).unwrap().as_slice(), [12.0]);
}
