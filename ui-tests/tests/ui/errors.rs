//! Numbers that would lose their derivatives in an `Err`.

use tangent::{Differentiable, grad};

#[test]
fn conversion_without_grad() {
    #[derive(Differentiable)]
    struct Doubled(f64);

    #[grad]
    impl From<f64> for Doubled {
        fn from(value: f64) -> Doubled {
            Doubled(2.0 * value)
        }
    }

    #[grad]
    fn converted(outcome: Result<f64, f64>) -> Result<f64, Doubled> {
        Ok(outcome?)
    }

    #[grad]
    fn f(x: f64) -> f64 {
        converted(Err(x)).unwrap_or_else(|error| error.0)
    }
    assert_eq!(f::grad(3.0), 2.0);
}

#[test]
fn error_made_by_a_plain_function() {
    #[derive(Differentiable)]
    struct Negative(f64);

    #[grad]
    fn validate(x: f64) -> Result<(), Negative> {
        if x < 0.0 { Err(Negative(x)) } else { Ok(()) }
    }

    #[grad]
    fn f(x: f64) -> f64 {
        if let Err(Negative(value)) = validate(x) { value * value } else { x }
    }
    assert_eq!(f::grad(-3.0), -6.0);
}

#[test]
fn number_read_from_an_error_without_the_derive() {
    #[derive(Differentiable)]
    struct Stalled {
        best: f64,
    }

    #[grad]
    fn solve(x: f64) -> Result<f64, Stalled> {
        Err(Stalled { best: x * x })
    }

    #[grad]
    fn f(x: f64) -> f64 {
        solve(x).unwrap_or_else(|error| error.best)
    }
    assert_eq!(f::grad(3.0), 6.0);
}
