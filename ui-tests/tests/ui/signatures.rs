//! The types of parameters, results and fields.

use tangent::{Differentiable, grad};

#[test]
fn async_function() {
    #[grad]
    fn square(x: f64) -> f64 {
        x * x
    }
    async fn _f(x: f64) -> f64 {
        square(x)
    }
    assert_eq!(square::grad(3.0), 6.0);
}

#[test]
fn unsafe_function() {
    #[grad]
    fn square(x: f64) -> f64 {
        x * x
    }
    unsafe fn _f(x: f64) -> f64 {
        square(x)
    }
    assert_eq!(square::grad(3.0), 6.0);
}

#[test]
fn impl_trait_result() {
    #[grad]
    fn squares(x: &[f64]) -> Vec<f64> {
        x.iter().map(|x| x * x).collect()
    }
    #[grad]
    fn f(x: &[f64]) -> f64 {
        squares(x)[0]
    }
    assert_eq!(f::grad(&[3.0]), [6.0]);
}

#[test]
fn never_returns() {
    fn fail(x: f64) -> ! {
        panic!("{x} is negative")
    }
    #[grad]
    fn f(x: f64) -> f64 {
        if x < 0.0 {
            fail(tangent::constant(x));
        }
        x * x
    }
    assert_eq!(f::grad(3.0), 6.0);
}

#[test]
fn mutable_result() {
    fn larger(x: &[f64]) -> usize {
        usize::from(x[0] <= x[1])
    }
    #[grad]
    fn f(mut x: [f64; 2]) -> f64 {
        let at = larger(&x);
        x[at] *= 2.0;
        x[0] + x[1]
    }
    assert_eq!(f::grad([1.0, 2.0]), [1.0, 2.0]);
}

#[test]
fn derive_on_a_union() {
    #[derive(Debug, PartialEq, Differentiable)]
    enum Number {
        Float(f64),
        Bits(u64),
    }
    #[grad]
    fn f(number: &Number) -> f64 {
        match number {
            Number::Float(x) => x * x,
            Number::Bits(_) => 0.0,
        }
    }
    assert_eq!(f::grad(&Number::Float(3.0)), Number::Float(6.0));
    assert_eq!(f::grad(&Number::Bits(1)), Number::Bits(1));
}

#[test]
fn constant_on_a_variant() {
    #[derive(Debug, PartialEq, Differentiable)]
    enum Length {
        Free(f64),
        Fixed(#[constant] f64),
    }
    #[grad]
    fn f(length: &Length) -> f64 {
        match length {
            Length::Free(x) | Length::Fixed(x) => x * x,
        }
    }
    assert_eq!(f::grad(&Length::Free(3.0)), Length::Free(6.0));
    assert_eq!(f::grad(&Length::Fixed(3.0)), Length::Fixed(3.0));
}

#[test]
fn constant_with_arguments() {
    #[derive(Differentiable)]
    struct Spring {
        length: f64,
        #[constant]
        stiffness: f64,
    }
    #[grad]
    fn f(spring: &Spring) -> f64 {
        spring.stiffness * spring.length
    }
    assert_eq!(f::grad(&Spring { length: 1.0, stiffness: 2.0 }).length, 2.0);
}

#[test]
fn parameter_without_derive() {
    struct Spring {
        stiffness: f64,
    }
    #[grad]
    fn f(x: f64, #[constant] spring: &Spring) -> f64 {
        spring.stiffness * x
    }
    assert_eq!(f::grad(3.0, &Spring { stiffness: 2.0 }), 2.0);
}

#[test]
fn field_without_derive() {
    #[derive(Clone)]
    struct Label(f64);
    #[derive(Differentiable)]
    struct Spring {
        length: f64,
        #[constant]
        label: Label,
    }
    #[grad]
    fn f(spring: &Spring) -> f64 {
        spring.label.0 * spring.length
    }
    assert_eq!(f::grad(&Spring { length: 1.0, label: Label(2.0) }).length, 2.0);
}

#[test]
fn result_without_derive() {
    #[derive(Differentiable)]
    struct Energy(f64);
    #[grad]
    fn f(x: f64) -> Energy {
        Energy(x * x)
    }
    assert_eq!(f::vjp(3.0, Energy(1.0)).1, 6.0);
}

#[test]
fn grad_of_a_vector() {
    #[grad]
    fn f(x: f64) -> [f64; 2] {
        [x, x * x]
    }
    assert_eq!(f::vjp(3.0, [0.0, 1.0]).1, 6.0);
}

#[test]
fn grad_of_an_optional_vector() {
    #[grad]
    fn f(x: f64) -> Option<[f64; 2]> {
        Some([x, x * x])
    }
    assert_eq!(f::vjp(3.0, [0.0, 1.0]).unwrap().1, 6.0);
}

#[test]
fn generic_caller_without_bound() {
    #[grad]
    fn square<T: num_traits::Float>(x: T) -> T {
        x * x
    }
    fn slope<T: tangent::Scalar>(x: T) -> T {
        square::grad(x)
    }
    assert_eq!(slope(3.0), 6.0);
}

#[test]
fn gradient_by_a_trait_object() {
    #[grad]
    trait Energy {
        fn energy(&self, x: f64) -> f64;
    }
    #[derive(Differentiable)]
    struct Spring(f64);
    #[grad]
    impl Energy for Spring {
        fn energy(&self, x: f64) -> f64 {
            self.0 * x
        }
    }
    #[grad]
    fn f(#[constant] part: &dyn Energy, x: f64) -> f64 {
        part.energy(x)
    }
    assert_eq!(f::grad(&Spring(2.0), 3.0), 2.0);
}

#[test]
fn gradient_by_a_struct_with_an_object() {
    #[grad]
    trait Energy {
        fn energy(&self) -> f64;
    }
    #[derive(Differentiable)]
    struct Spring(f64);
    #[grad]
    impl Energy for Spring {
        fn energy(&self) -> f64 {
            self.0 * self.0
        }
    }
    #[derive(Differentiable)]
    struct System {
        part: Box<dyn Energy>,
    }
    #[grad]
    fn f(x: f64) -> f64 {
        let system = System { part: Box::new(Spring(x)) };
        system.part.energy()
    }
    assert_eq!(f::grad(3.0), 6.0);
}

#[test]
fn endless_iterator_result() {
    #[grad]
    fn powers(x: f64, count: i32) -> Vec<f64> {
        (0..count).map(|n| x.powi(n)).collect()
    }
    assert_eq!(powers::vjp(3.0, 3, vec![1.0; 3]).1, 7.0);
}

#[test]
fn gradient_that_would_borrow() {
    #[derive(tangent::Differentiable)]
    struct Holder<T> {
        inner: T,
    }
    #[grad]
    fn f(holder: &Holder<f64>) -> f64 {
        holder.inner
    }
    assert_eq!(f::grad(&Holder { inner: 3.0 }).inner, 1.0);
}

#[test]
fn grad_of_a_result_without_derive() {
    #[derive(tangent::Differentiable)]
    struct Energy(f64);
    #[grad]
    fn f(x: f64) -> Energy {
        Energy(x * x)
    }
    assert_eq!(f::vjp(3.0, Energy(1.0)).1, 6.0);
}
