//! Mistakes in users' templates.

use tangent::{adjoint, grad};

#[test]
fn no_function_named() {
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[adjoint(cube)]
    fn rule(y: f64, x: f64) {
        d[x] = d[y] * 3.0 * x * x;
    }
    #[grad]
    fn f(x: f64) -> f64 {
        cube(x)
    }
    assert_eq!(f::grad(2.0), 12.0);
}

#[test]
fn unknown_option() {
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[adjoint(cube)]
    fn rule(y: f64, x: f64) {
        d[x] = d[y] * 3.0 * x * x;
    }
    #[grad]
    fn f(x: f64) -> f64 {
        cube(x)
    }
    assert_eq!(f::grad(2.0), 12.0);
}

#[test]
fn result_left_out() {
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[adjoint(cube)]
    fn rule(y: f64, x: f64) {
        d[x] = d[y] * 3.0 * x * x;
    }
    #[grad]
    fn f(x: f64) -> f64 {
        cube(x)
    }
    assert_eq!(f::grad(2.0), 12.0);
}

#[test]
fn argument_too_many() {
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[adjoint(cube)]
    fn rule(y: f64, x: f64) {
        d[x] = d[y] * 3.0 * x * x;
    }
    #[grad]
    fn f(x: f64) -> f64 {
        cube(x)
    }
    assert_eq!(f::grad(2.0), 12.0);
}

#[test]
fn result_of_another_type() {
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[adjoint(cube)]
    fn rule(y: f64, x: f64) {
        d[x] = d[y] * 3.0 * x * x;
    }
    #[grad]
    fn f(x: f64) -> f64 {
        cube(x)
    }
    assert_eq!(f::grad(2.0), 12.0);
}

#[test]
fn result_with_no_derivative() {
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[adjoint(cube)]
    fn rule(y: f64, x: f64) {
        d[x] = d[y] * 3.0 * x * x;
    }
    #[grad]
    fn f(x: f64) -> f64 {
        cube(x)
    }
    assert_eq!(f::grad(2.0), 12.0);
}

#[test]
fn parameter_is_a_pattern() {
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[adjoint(cube)]
    fn rule(y: f64, x: f64) {
        d[x] = d[y] * 3.0 * x * x;
    }
    #[grad]
    fn f(x: f64) -> f64 {
        cube(x)
    }
    assert_eq!(f::grad(2.0), 12.0);
}

#[test]
fn returns_the_derivative() {
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[adjoint(cube)]
    fn rule(y: f64, x: f64) {
        d[x] = d[y] * 3.0 * x * x;
    }
    #[grad]
    fn f(x: f64) -> f64 {
        cube(x)
    }
    assert_eq!(f::grad(2.0), 12.0);
}

#[test]
fn assigns_to_the_result() {
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[adjoint(cube)]
    fn rule(y: f64, x: f64) {
        d[x] = d[y] * 3.0 * x * x;
    }
    #[grad]
    fn f(x: f64) -> f64 {
        cube(x)
    }
    assert_eq!(f::grad(2.0), 12.0);
}

#[test]
fn derivative_of_a_local() {
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[adjoint(cube)]
    fn rule(y: f64, x: f64) {
        d[x] = d[y] * 3.0 * x * x;
    }
    #[grad]
    fn f(x: f64) -> f64 {
        cube(x)
    }
    assert_eq!(f::grad(2.0), 12.0);
}

#[test]
fn not_a_function() {
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[adjoint(cube)]
    fn rule(y: f64, x: f64) {
        d[x] = d[y] * 3.0 * x * x;
    }
    #[grad]
    fn f(x: f64) -> f64 {
        cube(x)
    }
    assert_eq!(f::grad(2.0), 12.0);
}

#[test]
fn derivative_of_an_integer() {
    fn scale(x: f64, n: i32) -> f64 {
        x * f64::from(n)
    }
    #[adjoint(scale)]
    fn rule(y: f64, x: f64, n: i32) {
        d[x] = d[y] * f64::from(n);
    }
    #[grad]
    fn f(x: f64) -> f64 {
        scale(x, 3)
    }
    assert_eq!(f::grad(2.0), 3.0);
}

#[test]
fn varying_argument_without_derivative() {
    fn scale(x: f64, factor: f64) -> f64 {
        x * factor
    }
    #[adjoint(scale)]
    fn rule(y: f64, x: f64, factor: f64) {
        d[x] = d[y] * factor;
        d[factor] = d[y] * x;
    }
    #[grad]
    fn f(x: f64) -> f64 {
        scale(x, x)
    }
    assert_eq!(f::grad(2.0), 4.0);
}

#[test]
fn mutable_argument() {
    fn double(x: &mut f64) -> f64 {
        *x *= 2.0;
        *x
    }
    fn doubled(mut x: f64) -> f64 {
        double(&mut x)
    }
    #[adjoint(doubled)]
    fn rule(y: f64, x: f64) {
        d[x] = 2.0 * d[y];
    }
    #[grad]
    fn f(x: f64) -> f64 {
        doubled(x)
    }
    assert_eq!(f::grad(1.0), 2.0);
}

#[test]
fn built_in_method() {
    #[adjoint(f64::round, name = my_round)]
    fn rule(y: f64, x: f64) {
        d[x] = d[y];
    }
    #[grad]
    fn f(x: f64) -> f64 {
        my_round(x)
    }
    assert_eq!(f::grad(1.25), 1.0);
}

#[test]
fn method_that_has_a_derivative() {
    #[derive(Clone)]
    struct Step;
    #[grad]
    impl Step {
        #[grad(skip)]
        fn apply(&self, x: f64) -> f64 {
            x.signum()
        }
    }
    #[adjoint(Step::apply)]
    fn rule(y: f64, step: &Step, x: f64) {
        d[x] = d[y];
    }
    #[grad]
    fn f(x: f64) -> f64 {
        Step.apply(x)
    }
    assert_eq!(f::grad(1.25), 1.0);
}

#[test]
fn tangent_assigns_to_an_argument() {
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[adjoint(cube)]
    fn rule(y: f64, x: f64) {
        d[x] = d[y] * 3.0 * x * x;
    }
    #[tangent::tangent(cube)]
    fn forward_rule(y: f64, x: f64) {
        d[y] = d[x] * 3.0 * x * x;
    }
    #[grad(order = 2)]
    fn f(x: f64) -> f64 {
        cube(x)
    }
    assert_eq!(f::hvp(2.0, 1.0), 12.0);
}

#[test]
fn order_on_the_tangent_of_a_scalar() {
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[adjoint(cube)]
    fn rule(y: f64, x: f64) {
        d[x] = d[y] * 3.0 * x * x;
    }
    #[tangent::tangent(cube)]
    fn forward_rule(y: f64, x: f64) {
        d[y] = d[x] * 3.0 * x * x;
    }
    #[grad(order = 2)]
    fn f(x: f64) -> f64 {
        cube(x)
    }
    assert_eq!(f::hvp(2.0, 1.0), 12.0);
}

#[test]
fn fourth_order() {
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[adjoint(cube, order = 3)]
    fn rule(y: f64, x: f64) {
        d[x] = d[y] * 3.0 * x * x;
    }
    #[grad(order = 2)]
    fn f(x: f64) -> f64 {
        cube(x)
    }
    assert_eq!(f::hvp(2.0, 1.0), 12.0);
}

#[test]
fn return_at_second_order() {
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[adjoint(cube, order = 2)]
    fn rule(y: f64, x: f64) {
        if !x.is_nan() {
            d[x] = d[y] * 3.0 * x * x;
        }
    }
    #[grad(order = 2)]
    fn f(x: f64) -> f64 {
        cube(x)
    }
    assert_eq!(f::hvp(2.0, 1.0), 12.0);
}

#[test]
fn whole_tuple_at_second_order() {
    fn area(sides: (f64, f64)) -> f64 {
        sides.0 * sides.1
    }
    #[adjoint(area, order = 2)]
    fn rule(y: f64, sides: (f64, f64)) {
        d[sides].0 = d[y] * sides.1;
        d[sides].1 = d[y] * sides.0;
    }
    #[grad(order = 2)]
    fn f(x: f64) -> f64 {
        area((x, x))
    }
    assert_eq!(f::hvp(3.0, 1.0), 2.0);
}

#[test]
fn function_that_has_a_derivative() {
    mod activations {
        pub fn softplus(x: f64) -> f64 {
            x.exp().ln_1p()
        }
    }

    #[tangent::adjoint(activations::softplus)]
    fn softplus_adjoint(y: f64, x: f64) {
        d[x] = d[y] / (1.0 + (-x).exp());
    }

    #[tangent::grad]
    fn f(x: f64) -> f64 {
        activations::softplus(x)
    }
    assert_eq!(f::grad(0.0), 0.5);
}
