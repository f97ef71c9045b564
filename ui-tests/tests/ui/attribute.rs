//! Where `#[grad]` goes, and its options.

use tangent::{Differentiable, grad};

#[test]
fn on_a_struct() {
    #[derive(Differentiable)]
    struct Point {
        x: f64,
    }
    #[grad]
    fn f(point: &Point) -> f64 {
        point.x * point.x
    }
    assert_eq!(f::grad(&Point { x: 3.0 }).x, 6.0);
}

#[test]
fn unknown_option() {
    #[grad(optimize = false)]
    fn f(x: f64) -> f64 {
        x
    }
    assert_eq!(f::grad(3.0), 1.0);
}

#[test]
fn option_given_twice() {
    #[grad(wrt(x, y))]
    fn f(x: f64, y: f64) -> f64 {
        x * y
    }
    assert_eq!(f::grad(2.0, 3.0), (3.0, 2.0));
}

#[test]
fn wrt_on_a_block() {
    struct Model;
    #[grad]
    impl Model {
        #[grad(wrt(x))]
        fn f(x: f64, y: f64) -> f64 {
            x * y
        }
    }
    assert_eq!(Model::f_grad(2.0, 3.0), 3.0);
}

#[test]
fn foreign_on_a_function() {
    trait Energy {
        fn energy(&self) -> f64;
    }
    #[derive(Differentiable)]
    struct Spring(f64);
    #[grad(foreign)]
    impl Energy for Spring {
        fn energy(&self) -> f64 {
            self.0 * self.0
        }
    }
    assert_eq!((Spring(3.0).energy(), Spring(3.0).energy_grad().0), (9.0, 6.0));
}

#[test]
fn dyn_on_a_function() {
    trait Named {}
    #[grad(dyn)]
    trait Energy: Named {
        fn energy(&self) -> f64;
    }
    #[derive(Differentiable)]
    struct Spring(f64);
    impl Named for Spring {}
    #[grad]
    impl Energy for Spring {
        fn energy(&self) -> f64 {
            self.0 * self.0
        }
    }
    #[grad]
    fn f(x: f64) -> f64 {
        let spring: Box<dyn Energy> = Box::new(Spring(x));
        spring.energy()
    }
    assert_eq!(f::grad(3.0), 6.0);
}

#[test]
fn module_in_another_file() {
    #[grad]
    mod model {
        pub fn f(x: f64) -> f64 {
            x * x
        }
    }
    assert_eq!(model::f::grad(3.0), 6.0);
}

#[test]
fn wrt_unknown_parameter() {
    #[grad(wrt(w))]
    fn f(w: f64) -> f64 {
        w
    }
    assert_eq!(f::grad(3.0), 1.0);
}

#[test]
fn wrt_listed_twice() {
    #[grad(wrt(x), out(y))]
    fn f(x: f64, y: &mut f64) {
        *y = x * x;
    }
    assert_eq!(f::vjp(3.0, &mut 0.0, 1.0).1, 6.0);
}

#[test]
fn wrt_out_of_order() {
    #[grad(wrt(x, y))]
    fn f(x: f64, y: f64) -> f64 {
        x / y
    }
    assert_eq!(f::grad(4.0, 2.0), (0.5, -1.0));
}

#[test]
fn wrt_marked_constant() {
    #[grad(wrt(x))]
    fn f(x: f64, #[constant] y: f64) -> f64 {
        x * y
    }
    assert_eq!(f::grad(2.0, 3.0), 3.0);
}

#[test]
fn wrt_an_integer() {
    #[grad(wrt(x))]
    fn f(x: f64, n: i32) -> f64 {
        x.powi(n)
    }
    assert_eq!(f::grad(3.0, 2), 6.0);
}

#[test]
fn out_by_value() {
    #[grad(out(y))]
    fn f(x: f64, y: &mut [f64]) {
        y[0] = x * x;
    }
    assert_eq!(f::vjp(3.0, &mut [0.0], vec![1.0]).1, 6.0);
}

#[test]
#[deny(deprecated)]
fn wrt_reaches_no_output() {
    #[grad(wrt(x))]
    fn f(x: f64, y: f64) -> f64 {
        x * y
    }
    assert_eq!(f::grad(3.0, 2.0), 2.0);
}
