//! The option `check_finite`.

use crate::support::panic_message;
use tangent::{Differentiable, grad};

#[track_caller]
fn assert_names(message: &str, operation: &str, line: u32, operands: &str) {
    assert!(message.contains(&format!("`{operation}` at {}:{line}:", file!())), "{message}");
    assert!(message.ends_with(&format!("with operands ({operands})")), "{message}");
}

const ROOT: u32 = line!() + 5;
#[grad(check_finite, order = 2)]
fn roots(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for x in x {
        total += 3.0 * (x - 1.0).powf(0.5);
    }
    total * total
}

#[test]
fn every_mode_names_the_line_the_operation_and_its_operands() {
    let (x, direction) = ([2.0, 1.0, 5.0], [1.0; 3]);
    for message in [
        panic_message(|| roots::grad(&x)),
        panic_message(|| roots::backward(roots::forward(&x).1, &x, 1.0)),
        panic_message(|| roots::jvp(&x, &direction)),
        panic_message(|| roots::jacobian(&x)),
        panic_message(|| roots::hvp(&x, &direction)),
    ] {
        assert_names(&message, "powf", ROOT, "0.0, 0.5");
    }
}

#[test]
fn finite_derivatives_pass() {
    assert_eq!(roots::grad(&[2.0, 5.0]), [27.0, 13.5]);
    assert_eq!(roots::jvp(&[2.0, 1.0], &[1.0, 0.0]), (9.0, 9.0));
}

#[test]
fn a_value_that_does_not_reach_the_result_passes_in_reverse_mode() {
    #[grad(check_finite)]
    fn f(x: f64) -> f64 {
        (2.0 * x.sqrt().sqrt()).max(x + 1.0)
    }
    assert_eq!(f::grad(0.0), 1.0);
}

#[test]
fn a_callee_without_the_option_is_named_at_its_call() {
    #[derive(Clone, Differentiable)]
    struct Point {
        coordinates: Vec<f32>,
    }

    #[grad]
    fn stretch(point: &mut Point, power: &f32) {
        point.coordinates[0] = point.coordinates[0].powf(*power);
    }

    const CALL: u32 = line!() + 5;
    #[grad(check_finite)]
    impl Point {
        fn first(&self, #[constant] power: f32) -> f32 {
            let mut copy = self.clone();
            stretch(&mut copy, &power);
            copy.coordinates[0]
        }
    }

    let [point, direction] = [0.0, 1.0].map(|x| Point { coordinates: vec![x] });
    assert_names(&panic_message(|| point.first_grad(0.5)), "stretch", CALL, "_, 0.5");
    assert_names(&panic_message(|| point.first_jvp(0.5, &direction)), "stretch", CALL, "_, 0.5");
}

#[test]
fn an_operator_on_types_that_the_macro_cannot_see_is_checked() {
    #[derive(Clone, Differentiable)]
    struct Ratio(f64, f64);

    const DIVISION: u32 = line!() + 3;
    #[grad(check_finite)]
    fn f(ratio: &Ratio) -> Ratio {
        Ratio(ratio.0 / ratio.1, 0.0)
    }
    let (at, ones) = (Ratio(2.0, 0.0), Ratio(1.0, 1.0));
    assert_names(&panic_message(|| f::vjp(&at, ones.clone())), "div", DIVISION, "2.0, 0.0");
    assert_names(&panic_message(|| f::jvp(&at, &ones)), "div", DIVISION, "2.0, 0.0");
}

#[test]
fn a_jacobian_of_several_rows_is_checked() {
    const LOGARITHM: u32 = line!() + 3;
    #[grad(check_finite)]
    fn f(x: &[f64]) -> [f64; 3] {
        [x[0] * x[1], x[1].ln(), x[0]]
    }
    assert_eq!(f::jacobian(&[3.0, 2.0]).as_slice(), [2.0, 3.0, 0.0, 0.5, 1.0, 0.0]);
    assert_names(&panic_message(|| f::jacobian(&[3.0, 0.0])), "ln", LOGARITHM, "0.0");
}
