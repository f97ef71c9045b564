//! A callee that returns no float may still keep one. Its signature and its body say whether it can.

use tangent::grad;

tangent::differentiable!();

fn each(values: &[f64], mut visitor: impl FnMut(f64)) -> usize {
    values.iter().for_each(|value| visitor(*value));
    values.len()
}

fn hand_on(values: &[f64], visitor: impl FnMut(f64)) -> usize {
    each(values, visitor)
}

fn wrap(values: &[f64], mut visitor: impl FnMut(f64)) -> usize {
    each(values, |value| visitor(2.0 * value))
}

#[test]
fn through_a_closure_at_any_depth() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let (mut ones, mut tens, mut hundreds) = (0.0, 0.0, 0.0);
        let add = |value: f64| ones += value;
        let count = each(x, add) + hand_on(x, |value| tens += 10.0 * value);
        if wrap(x, |value| hundreds += 100.0 * value) > 0 {
            ones + tens + hundreds + count as f64
        } else {
            0.0
        }
    }
    assert_eq!(f::grad(&[1.0, 2.0]), [211.0, 211.0]);
    assert_eq!(f::jvp(&[1.0, 2.0], &[1.0, 0.0]).1, 211.0);
}

mod plain {
    pub fn argmin(x: &[f64], key: impl Fn(f64) -> f64) -> usize {
        (0..x.len()).min_by(|a, b| key(x[*a]).total_cmp(&key(x[*b]))).unwrap()
    }
}

#[test]
fn a_closure_that_keeps_nothing_needs_no_derivative() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        3.0 * x[plain::argmin(x, |value| (value - x[0] - 1.0).abs())] + x[plain::argmin(x, f64::abs)]
    }
    assert_eq!(f::grad(&[1.0, 2.0]), [1.0, 3.0]);
}

fn has_any(values: &[f64], test: &mut dyn FnMut(f64) -> bool) -> bool {
    let renamed = test;
    values.iter().copied().any(renamed)
}

#[test]
fn through_a_predicate_that_std_calls() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let mut seen = 0.0;
        let is_full = has_any(x, &mut |value| {
            seen += value;
            seen > 2.0
        });
        if is_full { seen } else { 0.0 }
    }
    assert_eq!(f::grad(&[1.0, 2.0, 4.0]), [1.0, 1.0, 0.0]);
}

#[test]
fn a_constant_closure_takes_constant_arguments() {
    #[grad]
    fn step(x: f64, #[constant] mut report: impl FnMut(f64)) -> f64 {
        report(tangent::constant(x));
        x * x
    }

    let mut reported = Vec::new();
    assert_eq!(step::grad(3.0, |value| reported.push(value)), 6.0);
    assert_eq!(reported, [3.0]);
}
