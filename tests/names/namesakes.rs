//! The crate's own items, under names that suggest something of std's.

use crate::support::entry_points;
use std::sync::Arc;
use tangent::{Differentiable, grad};

const X: [f64; 2] = [2.0, 3.0];

#[test]
fn a_trait_gives_floats_a_method_named_like_an_operator() {
    #[grad(order = 2)]
    trait Tropical: Sized {
        fn mul(self, other: Self) -> Self;
        fn neg(&self) -> Self;
    }

    #[grad(order = 2)]
    impl Tropical for f64 {
        fn mul(self, other: f64) -> f64 {
            self + other
        }

        fn neg(&self) -> f64 {
            self * self
        }
    }

    #[grad(order = 2)]
    fn f(x: &[f64]) -> f64 {
        x[0].neg().mul(x[1])
    }
    entry_points!(f).check(&X, &[4.0, 1.0], 0.0);
}

#[test]
fn an_inherent_method_wins_over_the_operator_of_its_name() {
    #[derive(Clone, Copy, Differentiable)]
    struct Side(f64);

    #[grad]
    impl std::ops::Add for Side {
        type Output = Side;

        fn add(self, other: Side) -> Side {
            Side(self.0 + other.0)
        }
    }

    #[grad(tune = false)]
    impl Side {
        fn add(&self, other: Side) -> Side {
            Side(self.0 * other.0)
        }
    }

    #[grad(tune = false)]
    fn f(x: &[f64]) -> f64 {
        let (a, b) = (Side(x[0]), Side(x[1]));
        a.add(b).0 + (a + b).0
    }
    entry_points!(f).check(&X, &[4.0, 3.0], 0.0);
}

#[test]
fn functions_and_modules_named_like_those_of_std() {
    #[grad]
    fn drop(height: f64) -> f64 {
        height * height
    }

    mod mem {
        #[tangent::grad]
        pub fn take(share: &mut f64) -> f64 {
            *share *= 0.5;
            *share
        }
    }

    #[grad]
    fn f(x: &[f64]) -> f64 {
        let mut stock = x[1];
        drop(x[0]) + mem::take(&mut stock) * stock
    }
    entry_points!(f).check(&X, &[4.0, 1.5], 0.0);
}

#[test]
fn an_extension_method_named_like_a_query() {
    #[grad]
    trait Length {
        fn len(self) -> f64;
    }

    #[grad]
    impl Length for [f64; 2] {
        fn len(self) -> f64 {
            self[0] * self[0] + self[1]
        }
    }

    #[grad]
    fn f(x: &[f64]) -> f64 {
        [x[0], x[1]].len() * x.len() as f64
    }
    entry_points!(f).check(&X, &[8.0, 2.0], 0.0);
}

#[test]
#[allow(non_snake_case)]
fn a_capitalised_function_that_is_defined_later() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        Kinetic(x[0]) * x[1]
    }

    #[grad]
    fn Kinetic(speed: f64) -> f64 {
        0.5 * speed * speed
    }
    entry_points!(f).check(&X, &[6.0, 2.0], 0.0);
}

#[test]
fn a_function_named_grad_in_a_module() {
    mod slope {
        #[tangent::grad]
        pub fn grad(rise: f64) -> f64 {
            rise * rise
        }
    }

    #[grad]
    fn f(x: &[f64]) -> f64 {
        slope::grad(x[0]) + x[1]
    }
    entry_points!(f).check(&X, &[4.0, 1.0], 0.0);
}

#[test]
fn variants_that_an_import_swaps() {
    #[derive(Differentiable)]
    enum Leg {
        Pay(f64),
        Receive(f64),
    }

    #[grad]
    fn f(x: &[f64]) -> f64 {
        use Leg::{Pay as Receive, Receive as Pay};
        let worth = |leg: Leg| match leg {
            Leg::Pay(amount) => -amount,
            Leg::Receive(amount) => amount * amount,
        };
        worth(Pay(x[0])) + worth(Receive(x[1]))
    }
    entry_points!(f).check(&X, &[4.0, -1.0], 0.0);
}

#[test]
fn conversions_and_copies_that_compute() {
    #[derive(Differentiable)]
    struct Area(f64);

    #[grad]
    impl TryFrom<f64> for Area {
        type Error = ();

        fn try_from(side: f64) -> Result<Area, ()> {
            if side < 0.0 { Err(()) } else { Ok(Area(side * side)) }
        }
    }

    #[grad]
    impl Clone for Area {
        fn clone(&self) -> Area {
            Area(0.5 * self.0)
        }
    }

    #[grad]
    fn f(x: &[f64]) -> f64 {
        let area: Area = x[0].try_into().unwrap();
        area.clone().0 * x[1] + area.0
    }
    entry_points!(f).check(&X, &[10.0, 2.0], 0.0);
}

#[test]
fn a_field_behind_deref_is_not_the_wrappers() {
    #[derive(Differentiable)]
    struct Inner {
        mass: f64,
    }

    #[derive(Differentiable)]
    struct Outer {
        inner: Inner,
        scale: f64,
    }

    impl std::ops::Deref for Outer {
        type Target = Inner;

        fn deref(&self) -> &Inner {
            &self.inner
        }
    }

    #[grad]
    fn f(x: &[f64]) -> f64 {
        let body = Outer { inner: Inner { mass: x[0] }, scale: x[1] };
        body.mass * body.scale
    }
    entry_points!(f).check(&X, &[3.0, 2.0], 0.0);
}

#[test]
fn a_pointer_becomes_an_object_at_an_argument() {
    #[grad]
    trait Gain {
        fn of(&self, signal: f64) -> f64;
    }

    #[derive(Differentiable)]
    struct Linear(f64);

    #[grad]
    impl Gain for Linear {
        fn of(&self, signal: f64) -> f64 {
            self.0 * signal
        }
    }

    #[derive(Default, Differentiable)]
    struct Chain(Vec<Arc<dyn Gain>>);

    #[grad]
    impl Chain {
        fn then(mut self, stage: Arc<dyn Gain>) -> Self {
            self.0.push(stage);
            self
        }
    }

    #[grad]
    fn f(x: &[f64]) -> f64 {
        let chain = Chain::default().then(Arc::new(Linear(x[0]))).then(Arc::new(Linear(x[0])));
        chain.0.iter().fold(x[1], |signal, stage| stage.of(signal))
    }
    entry_points!(f).check(&X, &[12.0, 4.0], 0.0);
}

#[test]
fn a_closure_parameter_is_called_inside_the_map_of_an_array() {
    #[derive(Clone, Copy, Differentiable)]
    struct Sample {
        at: f64,
        value: f64,
    }

    #[grad(order = 2)]
    fn trapezium(f: &mut impl FnMut(f64) -> f64, from: f64, to: f64) -> f64 {
        let [left, right] = [from, to].map(|at| Sample { at, value: f(at) });
        0.5 * (left.value + right.value) * (right.at - left.at)
    }

    #[grad(order = 2)]
    fn f(x: &[f64]) -> f64 {
        trapezium(&mut |at| x[1] * at, 0.0, x[0])
    }
    entry_points!(f).check(&X, &[6.0, 2.0], 0.0);
}
