//! `wrt`, `#[constant]`, `tangent::constant`, `name` and `optimize`.

use tangent::grad;

#[test]
fn every_float_parameter_by_default() {
    #[grad]
    fn affine(a: f64, x: &[f64], b: f64) -> f64 {
        a * x[0] + b
    }
    assert_eq!(affine::grad(2.0, &[3.0], 4.0), (3.0, vec![2.0], 1.0));
}

#[test]
fn wrt_picks_one() {
    #[grad(wrt(y))]
    fn product(x: f64, y: f64) -> f64 {
        x * y
    }
    assert_eq!(product::grad(2.0, 3.0), 2.0);
}

#[test]
fn wrt_picks_several() {
    #[grad(wrt(a, c))]
    fn product(a: f64, b: f64, c: &[f64]) -> f64 {
        a * b * c[0]
    }
    assert_eq!(product::value_and_grad(2.0, 3.0, &[4.0]), (24.0, (12.0, vec![6.0])));
}

#[test]
fn a_constant_parameter_needs_no_trait() {
    struct Table(Vec<f64>);

    impl Table {
        fn sum(&self) -> f64 {
            self.0.iter().sum()
        }
    }

    #[grad]
    fn scaled(#[constant] table: &Table, x: f64) -> f64 {
        table.sum() * x
    }
    assert_eq!(scaled::grad(&Table(vec![2.0, 3.0]), 4.0), 5.0);
}

#[test]
fn constant_stops_the_derivative() {
    #[grad]
    fn half_square(x: f64) -> f64 {
        x * tangent::constant(x)
    }
    assert_eq!(half_square::value_and_grad(3.0), (9.0, 3.0));
}

#[test]
fn constant_admits_code_without_a_derivative() {
    fn through_text(x: f64) -> f64 {
        x.to_string().parse().unwrap()
    }

    #[grad]
    fn scaled(x: f64) -> f64 {
        x * tangent::constant(through_text(x) + f64::from_bits(x.to_bits()))
    }
    assert_eq!(scaled::value_and_grad(3.0), (18.0, 6.0));
}

/// A module and a function share this name, so the companion cannot have it.
mod gamma {
    #[tangent::grad(name = gamma_rule)]
    pub fn gamma(x: f64) -> f64 {
        x * x
    }
}
use gamma::{gamma, gamma_rule};

#[test]
fn name_moves_the_companion() {
    #[grad]
    fn caller(x: f64) -> f64 {
        x * gamma_rule(x)
    }
    assert_eq!(gamma(3.0), 9.0);
    assert_eq!(gamma_rule::grad(3.0), 6.0);
    assert_eq!(caller::value_and_grad(3.0), (27.0, 27.0));
}

#[test]
fn the_optimizer_can_be_left_out() {
    #[grad(wrt(x), optimize = false)]
    fn horner(x: f64, coefficients: &[f64]) -> f64 {
        let mut total = 0.0;
        for c in coefficients {
            total = total * x + c;
        }
        total
    }
    assert_eq!(horner::value_and_grad(2.0, &[1.0, 3.0, 5.0]), (15.0, 7.0));
}

#[test]
fn a_const_fn_stays_const() {
    #[grad]
    const fn square(x: f64) -> f64 {
        x * x
    }
    const NINE: f64 = square(3.0);
    assert_eq!(square::value_and_grad(3.0), (NINE, 6.0));
}
