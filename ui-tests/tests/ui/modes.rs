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

/// The library tests have the other rewrite, which needs a feature.
#[test]
fn bisection() {
    #[grad]
    #[deny(deprecated)]
    fn whole_part(p: f64) -> f64 {
        let (mut low, mut high) = (0.0, 16.0);
        for _ in 0..4 {
            let middle = 0.5 * (low + high);
            if tangent::constant(middle <= p) { low = middle } else { high = middle }
        }
        low
    }
    assert_eq!(whole_part::value_and_grad(5.5), (5.0, 0.0));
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

#[test]
fn operator_of_lower_order() {
    #[derive(Clone, Copy, tangent::Differentiable)]
    struct Length(f64);

    #[grad(order = 2)]
    impl std::ops::Mul for Length {
        type Output = f64;

        fn mul(self, other: Length) -> f64 {
            self.0 * other.0
        }
    }

    #[grad(order = 2)]
    fn f(side: Length) -> f64 {
        side * side
    }
    assert_eq!(f::hvp(Length(3.0), Length(1.0)).0, 2.0);
}

#[test]
fn jacobian_of_an_argument_without_clone() {
    #[derive(Clone)]
    struct Counter(usize);

    #[grad(wrt(x))]
    fn f(x: f64, counter: &mut Counter) -> f64 {
        counter.0 += 1;
        x * x
    }
    assert_eq!(f::jacobian(3.0, &mut Counter(0)).as_slice(), [6.0]);
}

#[test]
fn inner_gradient_that_counts() {
    use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
    static CALLS: AtomicI32 = AtomicI32::new(0);

    #[grad(order = 2)]
    fn energy(x: f64, power: i32) -> f64 {
        CALLS.fetch_add(1, Relaxed);
        x.powi(power)
    }

    #[grad]
    fn force(x: f64) -> f64 {
        -energy::grad(x, 3 + CALLS.load(Relaxed))
    }
    assert_eq!((force::grad(1.0), CALLS.load(Relaxed)), (-6.0, 1));
}

#[test]
fn inner_gradient_of_first_order() {
    #[grad(order = 2)]
    fn energy(x: f64) -> f64 {
        x * x * x
    }
    #[grad]
    fn force(x: f64) -> f64 {
        -energy::grad(x)
    }
    assert_eq!(force::grad(2.0), -12.0);
}
