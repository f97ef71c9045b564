//! The tester for one primitive in all its spellings.

use crate::support::{assert_close, assert_same_bits, differences, unit};
use approx::relative_eq;
use tangent::Differentiable;

/// Hides an `f64` from the macro, which then has to leave the choice of rule to rustc.
#[derive(Clone, Copy)]
#[derive(Differentiable)]
pub struct Double {
    pub value: f64,
}

/// Hides an `f32` likewise.
#[derive(Clone, Copy)]
#[derive(Differentiable)]
pub struct Single {
    pub value: f32,
}

/// A parameter type of a [`Form`]. The tester itself works in `f64`.
pub trait Number {
    fn narrow(wide: f64) -> Self;
    fn widen(self) -> f64;
}

macro_rules! numbers {
    ($($float:ident $hidden:ident),*) => {$(
        impl Number for $float {
            fn narrow(wide: f64) -> Self { wide as $float }
            fn widen(self) -> f64 { self.into() }
        }

        impl Number for $hidden {
            fn narrow(wide: f64) -> Self { Self { value: wide as $float } }
            fn widen(self) -> f64 { self.value.into() }
        }
    )*};
}
numbers!(f64 Double, f32 Single);

/// One spelling of a primitive, at one precision.
pub struct Form {
    pub name: &'static str,
    pub plain: fn(&[f64]) -> f64,
    pub jvp: fn(&[f64], &[f64]) -> (f64, f64),
    pub vjp: Reverse,
    /// `forward`, then `backward`.
    pub split: Reverse,
    pub higher: Option<Higher>,
}

type Reverse = fn(&[f64], f64) -> (f64, Vec<f64>);

/// Each takes the point and then the directions.
pub struct Higher {
    pub hvp: fn([&[f64]; 2]) -> Vec<f64>,
    pub third: fn([&[f64]; 3]) -> Vec<f64>,
}

impl Form {
    /// `seed` times the gradient, by each mode. Also checks the values that come with it.
    #[track_caller]
    pub fn gradients(&self, point: &[f64], seed: f64) -> [(String, Vec<f64>); 3] {
        let along = |i| (self.jvp)(point, &unit(point.len(), i).iter().map(|d| seed * d).collect::<Vec<_>>());
        let forward = (along(0).0, (0..point.len()).map(|i| along(i).1).collect());
        let (joint, split) = ((self.vjp)(point, seed), (self.split)(point, seed));
        [("reverse", joint), ("split reverse", split), ("forward", forward)].map(
            |(mode, (value, gradient))| {
                let (subject, plain) =
                    (format!("{} at {point:?} in {mode} mode", self.name), (self.plain)(point));
                // Rust does not promise the bits of a NaN.
                if !(value.is_nan() && plain.is_nan()) {
                    assert_same_bits(&format!("the value of {subject}"), value, plain);
                }
                (format!("the gradient of {subject}"), gradient)
            },
        )
    }

    /// The gradient of the derivative by the arguments `by`, of which there are one or two.
    pub fn higher_gradient(&self, point: &[f64], by: &[usize]) -> Option<Vec<f64>> {
        let (higher, along) = (self.higher.as_ref()?, |at: usize| unit(point.len(), by[at]));
        // Not 1, which would pass a rule that ignores the direction.
        let against: Vec<f64> = along(0).iter().map(|d| -d).collect();
        let negated = match by.len() {
            1 => (higher.hvp)([point, &against]),
            _ => (higher.third)([point, &against, &along(1)]),
        };
        Some(negated.iter().map(|d| -d).collect())
    }
}

/// A line of a table of rules.
pub struct Row {
    pub name: &'static str,
    pub arity: usize,
    pub rule: fn() -> Rule,
}

pub struct Rule {
    pub double: Vec<Form>,
    pub single: Vec<Form>,
}

impl Rule {
    /// Differences in `f32` would be mostly rounding, so both precisions answer to those in `f64`.
    #[track_caller]
    pub fn check_against_differences(&self, point: &[f64]) {
        // Not 1, which would pass a rule that ignores the incoming derivative.
        let seed = -0.75;
        let expected: Vec<f64> = differences(self.double[0].plain, point).iter().map(|d| seed * d).collect();
        for (forms, tolerance) in [(&self.double, 1e-8), (&self.single, 1e-5)] {
            for (what, found) in forms.iter().flat_map(|form| form.gradients(point, seed)) {
                assert_close(&what, &found, &expected, tolerance);
            }
        }
    }

    /// In both precisions, exactly.
    #[track_caller]
    pub fn assert_gradient(&self, point: &[f64], expected: &[f64]) {
        assert_entries(&self.double, point, expected, 0.0);
        assert_entries(&self.single, point, expected, 0.0);
    }

    #[track_caller]
    pub fn assert_f64(&self, point: &[f64], expected: &[f64]) {
        assert_entries(&self.double, point, expected, 1e-12);
    }

    #[track_caller]
    pub fn assert_f32(&self, point: &[f64], expected: &[f64]) {
        assert_entries(&self.single, point, expected, 1e-5);
    }

    /// The gradient in `f64` of the derivative by the arguments `by`.
    #[track_caller]
    pub fn assert_higher(&self, point: &[f64], by: &[usize], expected: &[f64]) {
        for form in &self.double {
            let Some(found) = form.higher_gradient(point, by) else { continue };
            assert_each_close(&format!("{} by {by:?} at {point:?}", form.name), &found, expected, 1e-12);
        }
    }

    /// The gradient of every form, by each mode.
    pub fn gradients(&self, point: &[f64]) -> Vec<Vec<f64>> {
        let forms = self.double.iter().chain(&self.single);
        forms.flat_map(|form| form.gradients(point, 1.0)).map(|(_, gradient)| gradient).collect()
    }
}

#[track_caller]
fn assert_entries(forms: &[Form], point: &[f64], expected: &[f64], tolerance: f64) {
    for (what, found) in forms.iter().flat_map(|form| form.gradients(point, 1.0)) {
        assert_each_close(&what, &found, expected, tolerance);
    }
}

/// `tolerance` is relative to each entry, so that a tiny one cannot hide behind a large one.
#[track_caller]
fn assert_each_close(what: &str, found: &[f64], expected: &[f64], tolerance: f64) {
    let is_close = |(a, b): (&f64, &f64)| relative_eq!(a, b, epsilon = 0.0, max_relative = tolerance);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_close),
        "{what} is {found:?}, expected {expected:?}"
    );
}
