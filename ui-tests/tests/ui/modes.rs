//! Mistakes with the entry points beyond `grad`.

use tangent::grad;

#[test]
fn aux_without_a_pair() {
    #[grad(aux)]
    fn f(x: f64) -> (f64, bool) {
        (x * x, x > 0.0)
    }
    assert_eq!(f::value_and_grad(3.0), ((9.0, true), 6.0));
}

#[test]
fn unreached_parameter() {
    #[grad(wrt(x))]
    fn f(x: f64, limit: f64) -> f64 {
        let excess = x - limit;
        if excess > 0.0 { x * tangent::constant(limit) } else { x }
    }
    assert_eq!(f::grad(3.0, 2.0), 2.0);
}

#[test]
fn tape_of_another_function() {
    #[grad]
    fn f(x: f64) -> f64 {
        x * x
    }
    #[grad]
    fn g(x: f64) -> f64 {
        x.exp()
    }
    assert_eq!(f::backward(f::forward(3.0).1, 3.0, 1.0), 6.0);
    assert_eq!(g::backward(g::forward(0.0).1, 0.0, 1.0), 1.0);
}

#[test]
fn callee_of_lower_order() {
    #[grad(order = 2)]
    fn square(x: f64) -> f64 {
        x * x
    }

    #[grad(order = 2)]
    fn f(x: f64) -> f64 {
        square(x)
    }
    assert_eq!(f::hvp(3.0, 1.0), 2.0);
}

#[test]
fn fourth_order() {
    #[grad(order = 3)]
    fn f(x: f64) -> f64 {
        x * x * x
    }
    assert_eq!(f::third(3.0, 1.0, 1.0), 6.0);
}

#[test]
fn impl_of_lower_order() {
    #[grad(order = 2)]
    trait Curve {
        fn at(&self, x: f64) -> f64 {
            x
        }
    }

    #[derive(tangent::Differentiable)]
    struct Parabola;

    #[grad(order = 2)]
    impl Curve for Parabola {
        fn at(&self, x: f64) -> f64 {
            x * x
        }
    }
    #[grad(order = 2)]
    fn f(x: f64) -> f64 {
        Parabola.at(x)
    }
    assert_eq!(f::hvp(3.0, 1.0), 2.0);
}

#[test]
fn order_on_one_method_of_a_trait() {
    #[grad(order = 2)]
    trait Curve {
        fn at(&self, x: f64) -> f64 {
            x
        }
    }

    #[derive(tangent::Differentiable)]
    struct Parabola;

    #[grad(order = 2)]
    impl Curve for Parabola {
        fn at(&self, x: f64) -> f64 {
            x * x
        }
    }
    #[grad(order = 2)]
    fn f(x: f64) -> f64 {
        Parabola.at(x)
    }
    assert_eq!(f::hvp(3.0, 1.0), 2.0);
}

#[test]
fn taped_arithmetic() {
    fn square<T: num_traits::Float>(x: T) -> T {
        x * x
    }
    #[grad]
    fn f(x: f64) -> f64 {
        tangent::taped(square(x)) + x
    }
    assert_eq!(f::grad(3.0), 7.0);
}

#[test]
fn taped_single_precision() {
    fn square<T: num_traits::Float>(x: T) -> T {
        x * x
    }
    #[grad]
    fn f(x: f32) -> f32 {
        tangent::taped(square(x as f64)) as f32
    }
    assert_eq!(f::grad(3.0), 6.0);
}

#[test]
fn check_without_a_call() {
    #[grad]
    fn f(x: f64) -> f64 {
        x * x
    }
    tangent::check!(f(3.0));
}

#[test]
fn check_of_nested_borrows() {
    #[grad]
    fn f(rows: &[&[f64]]) -> f64 {
        rows[0][0] * rows[0][0]
    }
    #[grad]
    fn one_row(row: &[f64]) -> f64 {
        f(&[row])
    }
    tangent::check!(one_row(&[3.0]));
}
