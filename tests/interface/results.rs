//! Results other than a scalar: a seed has the result's type, and a failure passes through.

use tangent::{Differentiable, grad};

#[test]
fn vec() {
    #[grad]
    fn products(x: &[f64]) -> Vec<f64> {
        vec![x[0] * x[1], x[1], 7.0]
    }
    assert_eq!(products::vjp(&[2.0, 3.0], vec![1.0, 10.0, 100.0]), (vec![6.0, 3.0, 7.0], vec![3.0, 12.0]));
}

#[test]
fn array() {
    #[grad]
    fn powers(x: f64) -> [f64; 2] {
        [x * x, x * x * x]
    }
    assert_eq!(powers::vjp(2.0, [1.0, 10.0]), ([4.0, 8.0], 124.0));
}

#[test]
fn tuple() {
    #[grad]
    fn both(x: f64, y: f64) -> (f64, f64) {
        (x * y, x - y)
    }
    assert_eq!(both::vjp(2.0, 3.0, (1.0, 10.0)), ((6.0, -1.0), (13.0, -8.0)));
}

#[test]
fn one_value_returned_twice() {
    #[grad]
    fn twice(x: f64) -> (f64, f64) {
        let square = x * x;
        (square, square)
    }
    assert_eq!(twice::vjp(2.0, (1.0, 10.0)), ((4.0, 4.0), 44.0));
}

#[test]
fn structure() {
    #[derive(Clone, Debug, PartialEq)]
    #[derive(Differentiable)]
    struct Rectangle {
        area: f64,
        perimeter: f64,
    }

    #[grad]
    fn measure(width: f64, height: f64) -> Rectangle {
        Rectangle { area: width * height, perimeter: 2.0 * (width + height) }
    }
    let (value, gradient) = measure::vjp(2.0, 3.0, Rectangle { area: 1.0, perimeter: 10.0 });
    assert_eq!(value, Rectangle { area: 6.0, perimeter: 10.0 });
    assert_eq!(gradient, (23.0, 22.0));
}

#[test]
fn constant() {
    #[grad]
    fn seven(_x: f64) -> f64 {
        7.0
    }
    assert_eq!(seven::value_and_grad(2.0), (7.0, 0.0));
}

#[test]
fn option() {
    #[grad]
    fn root(x: f64) -> Option<f64> {
        if x < 0.0 { None } else { Some(x.sqrt()) }
    }
    assert_eq!(root::grad(4.0), Some(0.25));
    assert_eq!(root::value_and_grad(4.0), Some((2.0, 0.25)));
    assert_eq!(root::grad(-4.0), None);
    assert_eq!(root::value_and_grad(-4.0), None);
}

#[test]
fn result() {
    #[grad]
    fn ratio(x: &[f64]) -> Result<f64, String> {
        if x[1] == 0.0 {
            return Err("division by zero".to_string());
        }
        Ok(x[0] / x[1])
    }
    assert_eq!(ratio::grad(&[3.0, 2.0]), Ok(vec![0.5, -0.75]));
    assert_eq!(ratio::value_and_grad(&[3.0, 2.0]), Ok((1.5, vec![0.5, -0.75])));
    assert_eq!(ratio::grad(&[3.0, 0.0]), Err("division by zero".to_string()));

    let mut buffer = [f64::NAN; 2];
    assert_eq!(ratio::grad_into(&[3.0, 2.0], &mut buffer), Ok(1.5));
    assert_eq!(buffer, [0.5, -0.75]);
    assert!(ratio::grad_into(&[3.0, 0.0], &mut buffer).is_err());
}

#[test]
fn an_immutable_local_is_returned_whole() {
    #[grad]
    fn squares(x: &[f64]) -> Vec<f64> {
        let squares: Vec<f64> = x.iter().map(|x| x * x).collect();
        assert!(!squares.is_empty());
        squares
    }
    assert_eq!(squares::vjp(&[2.0, 3.0], vec![1.0, 10.0]).1, [4.0, 60.0]);
}
