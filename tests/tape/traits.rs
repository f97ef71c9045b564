//! What generic code asks of `Var` beside `Float`.

use crate::support::assert_same_bits;
use num_traits::{Float, FloatConst, FromPrimitive, NumAssignRef, NumCast, Signed, ToPrimitive};
use std::iter::{Product, Sum};
use tangent::tape::{Var, grad, value_and_grad};

#[test]
fn assigning_operators_sums_and_products_have_derivatives() {
    fn f<T>(x: &[T]) -> T
    where
        T: Float + NumAssignRef + Signed + Sum + for<'a> Product<&'a T> + Default + Send + Sync + 'static,
    {
        let mut y = T::default();
        y += x.iter().product::<T>();
        y -= &x[0];
        y *= x.iter().copied().sum::<T>();
        y /= Signed::abs(&x[1]);
        y %= T::from(1000).unwrap();
        y
    }
    // (ab - a)(a + b) / b
    assert_eq!(value_and_grad(f, &[3.0, 2.0]), (7.5, vec![4.0, 5.25]));
}

#[test]
fn an_f64_may_stand_on_either_side() {
    let f = |x: &[Var]| {
        let mut y: Var = x.iter().zip(&[3.0, 4.0]).map(|(x, c)| c / x + x * c).sum();
        y -= 1.0;
        (1.0 - y) * 2.0
    };
    assert_eq!(value_and_grad(f, &[1.0, 2.0]), (-28.0, vec![0.0, -6.0]));
}

#[test]
fn constants_are_those_of_f64_and_need_no_recording() {
    fn constants<T: Float + FloatConst + FromPrimitive + Sum>() -> [T; 8] {
        let (converted, cast) = (T::from_f32(0.1).unwrap(), NumCast::from(u128::MAX).unwrap());
        let empty = std::iter::empty().sum();
        [T::epsilon(), T::min_value(), T::TAU(), T::LOG10_2(), converted, cast, empty, T::PI().sin()]
    }
    for (found, expected) in constants::<Var>().into_iter().zip(constants::<f64>()) {
        assert_same_bits("the constant", found.to_f64().unwrap(), expected);
    }
}

#[test]
fn tests_and_comparisons_answer_as_for_f64() {
    fn answers<T: Float>(a: T, b: T) -> impl PartialEq + std::fmt::Debug {
        let tests =
            [a.is_nan(), a.is_finite(), a.is_infinite(), a.is_normal(), a.is_subnormal(), a.is_zero()];
        let signs = [a.is_sign_positive(), a.is_sign_negative()];
        let order = [a < b, a <= b, a > b, a >= b, a == b, a != b];
        (tests, signs, order, a.partial_cmp(&b), a.classify(), a.to_i32(), a.to_usize())
    }
    let numbers = [-1.5, -0.5, -0.0, 0.0, 1e-310, 2.7, 1e30, f64::INFINITY, f64::NAN];
    for (a, b) in numbers.into_iter().flat_map(|a| numbers.map(|b| (a, b))) {
        let mut found = String::new();
        crate::tester::record(
            |x| {
                found = format!("{:?}", answers(x[0], x[1]));
                []
            },
            &[a, b],
        );
        assert_eq!(found, format!("{:?}", answers(a, b)));
    }
}

#[test]
fn value_and_casts_to_integers_carry_no_derivative() {
    assert_eq!(grad(|x| x[0] * x[0].value(), &[3.0]), [3.0]);
    assert_eq!(grad(|x| x[0] * x[0].to_i32().unwrap() as f64, &[3.5]), [3.0]);
}

#[test]
fn a_var_prints_as_its_number() {
    let x = Var::constant(1.25);
    assert_eq!(format!("{x} {x:?} {x:6.1} {x:e}"), "1.25 1.25    1.2 1.25e0");
}
