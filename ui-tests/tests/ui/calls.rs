//! Calls that have no derivative, or would lose one.

use tangent::{Differentiable, grad};

#[test]
fn function_without_grad() {
    #[grad]
    fn square(x: f64) -> f64 {
        x * x
    }
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    #[grad]
    fn f(x: f64) -> f64 {
        square(x) + tangent::constant(cube(x))
    }
    assert_eq!(f::grad(3.0), 6.0);
}

#[test]
fn mutating_function_without_grad() {
    #[grad]
    fn double(x: &mut f64) {
        *x *= 2.0;
    }
    #[grad]
    fn f(mut x: f64) -> f64 {
        double(&mut x);
        x
    }
    assert_eq!(f::grad(3.0), 2.0);
}

#[test]
fn method_without_grad() {
    #[derive(Differentiable)]
    struct Spring(f64);
    #[grad]
    impl Spring {
        fn energy(&self) -> f64 {
            self.0 * self.0
        }
    }
    #[grad]
    fn f(spring: &Spring) -> f64 {
        spring.energy()
    }
    assert_eq!(f::grad(&Spring(3.0)).0, 6.0);
}

#[test]
fn trait_impl_without_grad() {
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
    #[grad]
    fn f(spring: &Spring) -> f64 {
        spring.energy()
    }
    assert_eq!(f::grad(&Spring(3.0)).0, 6.0);
}

#[test]
fn varying_argument_for_constant_parameter() {
    #[grad(wrt(x))]
    fn scaled(x: f64, scale: f64) -> f64 {
        x * scale
    }
    #[grad(wrt(x, scale))]
    fn product(x: f64, scale: f64) -> f64 {
        x * scale
    }
    #[grad]
    fn f(x: f64) -> f64 {
        product(x, x) + scaled(x, tangent::constant(x))
    }
    assert_eq!(f::grad(3.0), 9.0);
}

#[test]
fn callee_writes_constant_argument() {
    #[grad]
    fn store(x: f64, slot: &mut f64) {
        *slot = x;
    }
    #[grad(wrt(x), out(slot))]
    fn f(x: f64, slot: &mut f64) -> f64 {
        store(x, slot);
        *slot
    }
    assert_eq!(f::vjp(3.0, &mut 0.0, (1.0, 0.0)).1, 1.0);
}

#[test]
fn write_to_constant_field() {
    #[derive(Differentiable)]
    struct Spring {
        length: f64,
        #[constant]
        stiffness: f64,
    }
    #[grad]
    fn f(x: f64) -> f64 {
        let spring = Spring { length: x, stiffness: tangent::constant(x) };
        spring.length * spring.stiffness
    }
    assert_eq!(f::grad(3.0), 3.0);
}

#[test]
fn own_unwrap() {
    #[derive(tangent::Differentiable)]
    struct Phase(f64);
    #[grad]
    impl Phase {
        fn unwrap(self) -> Phase {
            Phase(2.0 * self.0)
        }
    }
    #[grad]
    fn f(phase: Phase) -> f64 {
        Phase::unwrap(phase).0
    }
    assert_eq!(f::grad(Phase(3.0)).0, 2.0);
}

#[test]
fn query_that_stores() {
    #[derive(Clone, tangent::Differentiable)]
    struct Best(f64);

    #[grad]
    impl Best {
        fn is_beaten_by(&mut self, value: f64) -> bool {
            std::mem::replace(&mut self.0, value) < value
        }
    }

    #[grad]
    fn f(x: f64) -> f64 {
        let mut best = Best(0.0);
        if best.is_beaten_by(x) { best.0 } else { 0.0 }
    }
    assert_eq!(f::grad(2.0), 1.0);
}

#[test]
fn inherent_method_hides_a_traits() {
    #[derive(Clone, tangent::Differentiable)]
    struct Spring(f64);

    #[grad]
    impl Spring {
        fn energy(&self) -> f64 {
            self.0 * self.0
        }
    }

    #[grad]
    trait Energy {
        fn energy(&self) -> f64;
    }

    #[grad]
    impl Energy for Spring {
        fn energy(&self) -> f64 {
            2.0 * self.energy()
        }
    }
    #[grad]
    fn f(x: f64) -> f64 {
        Energy::energy(&Spring(x))
    }
    assert_eq!(f::grad(3.0), 12.0);
}

#[test]
fn extension_of_an_integer() {
    #[grad]
    trait Times {
        fn times(self, x: f64) -> f64;
    }

    #[grad]
    impl Times for usize {
        fn times(self, x: f64) -> f64 {
            self as f64 * x
        }
    }

    #[grad]
    fn f(x: f64, n: usize) -> f64 {
        n.times(x)
    }
    assert_eq!(f::grad(2.0, 3), 3.0);
}

#[test]
fn extension_named_like_an_integers() {
    #[grad]
    trait Angle {
        fn wrapping_angle(self) -> f64;
    }

    #[grad]
    impl Angle for f64 {
        fn wrapping_angle(self) -> f64 {
            self % 360.0
        }
    }

    #[grad]
    fn f(x: f64) -> f64 {
        let angle: f64 = x.wrapping_angle();
        [angle].iter().sum()
    }
    assert_eq!(f::grad(400.0), 1.0);
}

#[test]
fn offered_function_without_a_derivative() {
    #[grad]
    fn round_trip(y: f64) -> f64 {
        tangent::constant(f64::from_bits(y.to_bits()))
    }
    #[grad]
    fn loss(rate: f64) -> f64 {
        rate * round_trip(rate)
    }
    assert_eq!(loss::grad(3.0), 3.0);
}

#[test]
fn impl_without_a_derivative() {
    #[grad]
    trait Curve {
        fn at(&self, time: f64) -> f64;
    }
    #[derive(tangent::Differentiable)]
    struct Garbled;
    #[grad]
    impl Curve for Garbled {
        fn at(&self, time: f64) -> f64 {
            f64::from_bits(tangent::constant(time).to_bits() ^ 1)
        }
    }
    #[grad]
    fn f(time: f64) -> f64 {
        time + Garbled.at(time)
    }
    assert_eq!(f::grad(1.0), 1.0);
}
