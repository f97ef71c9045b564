//! The option `aux`.

use tangent::grad;

#[grad(aux)]
fn loss(x: &[f64]) -> (f64, Vec<f64>) {
    let residuals = vec![x[0] - 1.0, x[0] * x[1]];
    (residuals[0] * residuals[1], residuals)
}

#[test]
fn the_extras_come_back_with_the_value() {
    let (x, value, mut buffer) = ([3.0, 2.0], (12.0, vec![2.0, 6.0]), [0.0; 2]);
    assert_eq!(loss::grad(&x), [10.0, 6.0]);
    assert_eq!(loss::value_and_grad(&x), (value.clone(), vec![10.0, 6.0]));
    assert_eq!((loss::grad_into(&x, &mut buffer), buffer), (value.clone(), [10.0, 6.0]));
    assert_eq!(loss::vjp(&x, 0.5), (value.clone(), vec![5.0, 3.0]));
    let (found, tape) = loss::forward(&x);
    assert_eq!((found, loss::backward(tape, &x, 0.5)), (value, vec![5.0, 3.0]));
}

#[test]
fn a_caller_differentiates_extras_that_are_numbers() {
    #[grad]
    fn second_residual(x: &[f64]) -> f64 {
        loss(x).1[1]
    }
    assert_eq!(second_residual::grad(&[3.0, 2.0]), [2.0, 3.0]);
}

#[derive(PartialEq, Debug)]
struct Metrics {
    error: f64,
    label: &'static str,
}

#[test]
fn a_struct_of_metrics_needs_no_derive() {
    #[grad(aux)]
    fn loss(x: f64) -> Result<(f64, Metrics), String> {
        let error = x - 1.0;
        if x < 0.0 {
            return Err("negative".to_owned());
        }
        if error > 4.0 {
            Ok((8.0 * error, Metrics { error, label: "far" }))
        } else {
            let metrics = Metrics { error, label: "near" };
            Ok((error * error, metrics))
        }
    }
    assert_eq!(loss::value_and_grad(4.0), Ok(((9.0, Metrics { error: 3.0, label: "near" }), 6.0)));
    assert_eq!(loss::value_and_grad(6.0), Ok(((40.0, Metrics { error: 5.0, label: "far" }), 8.0)));
    assert_eq!(loss::grad(-1.0), Err("negative".to_owned()));
}

#[test]
fn an_infinite_slope_in_the_extras_stays_out_of_the_gradient() {
    #[grad(aux)]
    fn loss(x: f64) -> (f64, (f64, usize)) {
        (2.0 * x, (x.sqrt(), 7))
    }
    assert_eq!(loss::value_and_grad(0.0), ((0.0, (0.0, 7)), 2.0));
}
