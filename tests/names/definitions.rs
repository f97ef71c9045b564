//! What a function needs of a definition may stand after it, around it or in another module.

use tangent::{Differentiable, grad};

#[test]
fn one_method_of_a_generic_impl() {
    #[derive(Differentiable)]
    struct Spring<T>(T);

    impl<T: num_traits::Float> Spring<T> {
        #[grad]
        fn energy(&self) -> T {
            self.0 * self.0
        }
    }
    assert_eq!(Spring(3.0).energy_grad().0, 6.0);
}

#[test]
fn a_receiver_is_copied_before_an_argument_changes_it() {
    #[grad]
    fn f(x: f64) -> f64 {
        let mut level = Level(x);
        level.times(level.raise())
    }

    #[derive(Clone, Copy, Differentiable)]
    struct Level(f64);

    #[grad]
    impl Level {
        fn times(self, factor: f64) -> f64 {
            self.0 * factor
        }

        fn raise(&mut self) -> f64 {
            self.0 += 1.0;
            self.0
        }
    }
    assert_eq!(f::value_and_grad(2.0), (6.0, 5.0));
    assert_eq!(f::jvp(2.0, 1.0), (6.0, 5.0));
}

#[test]
fn a_later_len_gives_a_float() {
    #[derive(Differentiable)]
    struct Segment(f64);

    #[grad]
    fn f(segment: &Segment) -> f64 {
        let size = segment.len();
        size.sqrt()
    }

    #[grad]
    impl Segment {
        fn len(&self) -> f64 {
            self.0.abs()
        }
    }
    assert_eq!(f::grad(&Segment(4.0)).0, 0.25);
}

#[test]
fn a_later_error_type_carries_a_number() {
    #[grad]
    fn square(x: f64) -> f64 {
        x * x
    }

    #[grad]
    fn solve(x: f64) -> Result<f64, Stalled> {
        Err(Stalled { best: square(x) })
    }

    #[derive(Differentiable)]
    struct Stalled {
        best: f64,
    }

    #[grad]
    fn f(x: f64) -> f64 {
        solve(x).unwrap_or_else(|error| error.best)
    }
    assert_eq!(f::grad(3.0), 6.0);
}

mod library {
    pub const HALF: f64 = 0.5;

    pub fn square(x: f64) -> f64 {
        x.powi(2)
    }
}

mod model {
    use super::library::*;

    #[tangent::grad]
    fn square(x: f64) -> f64 {
        x * x * HALF
    }

    #[tangent::grad]
    pub fn f(x: f64) -> f64 {
        square(x)
    }
}

#[test]
fn a_function_hides_a_glob_import() {
    assert_eq!((model::f::grad(3.0), library::square(3.0)), (3.0, 9.0));
}

mod borrowed_objects {
    use tangent::{Differentiable, grad};

    #[grad]
    trait Term {
        fn value(&self) -> f64;
    }

    #[derive(Differentiable)]
    struct Named<'a>(#[constant] &'a str, f64);

    #[grad]
    impl Term for Named<'_> {
        fn value(&self) -> f64 {
            self.1 * self.1
        }
    }

    #[derive(Differentiable)]
    struct Sum<'a>(Box<dyn Term + 'a>);

    #[grad]
    fn total(sum: &Sum<'_>) -> f64 {
        sum.0.value()
    }

    #[test]
    fn a_gradient_holds_an_object_that_borrows() {
        let name = String::from("square");
        assert_eq!(total::grad(&Sum(Box::new(Named(&name, 3.0)))).to_scalars(), [6.0]);
    }
}
