//! `as` passes the derivative between float types, and ends it at an integer.

use crate::rule::{Double, Single};
use tangent::grad;

#[test]
fn narrowing_passes_the_derivative() {
    #[grad]
    fn square(x: f64) -> f32 {
        x as f32 * x as f32
    }
    assert_eq!(square::value_and_grad(1.5), (2.25_f32, 3.0_f64));
}

#[test]
fn widening_passes_the_derivative() {
    #[grad]
    fn product(x: f32, y: f32) -> f64 {
        x as f64 * f64::from(y)
    }
    assert_eq!(product::value_and_grad(1.5, -2.0), (-3.0_f64, (-2.0_f32, 1.5_f32)));
}

#[test]
fn a_round_trip_rounds_the_value_only() {
    #[grad]
    fn rounded(x: f64) -> f64 {
        x as f32 as f64
    }
    assert_eq!(rounded::value_and_grad(0.1), (f64::from(0.1_f32), 1.0));
}

#[test]
fn fields_are_cast_too() {
    #[grad]
    fn product(x: Double, y: Single) -> f64 {
        (x.value as f32 * y.value) as f64 + y.value as f64
    }
    let (d_x, d_y) = product::grad(Double { value: 1.5 }, Single { value: -2.0 });
    assert_eq!((d_x.value, d_y.value), (-2.0, 2.5));
}

#[test]
fn an_integer_field_becomes_a_constant() {
    #[derive(Clone)]
    #[derive(tangent::Differentiable)]
    struct Batch {
        count: usize,
        each: f64,
    }

    #[grad]
    fn total(batch: &Batch) -> f64 {
        batch.count as f64 * batch.each
    }
    assert_eq!(total::grad(&Batch { count: 3, each: 0.5 }).each, 3.0);
}

macro_rules! to_integers {
    ($($integer:ident)*) => {
        mod ends_the_derivative {
            use super::*;

            $(#[test]
            fn $integer() {
                #[grad]
                fn stepped(x: f64, y: f32, z: Double) -> f64 {
                    x * (x as $integer + y as $integer + z.value as $integer) as f64
                }
                let (d_x, d_y, d_z) = stepped::grad(2.5, 3.0, Double { value: 1.25 });
                assert_eq!((d_x, d_y, d_z.value), (6.0, 0.0, 0.0));
            })*
        }
    };
}
to_integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);
