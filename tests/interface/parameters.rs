//! A gradient has its parameter's owned type.

use tangent::{Differentiable, grad};

#[test]
fn scalar() {
    #[grad]
    fn cube(x: f64) -> f64 {
        x * x * x
    }
    assert_eq!(cube(2.0), 8.0);
    assert_eq!(cube::grad(2.0), 12.0);
    assert_eq!(cube::value_and_grad(2.0), (8.0, 12.0));
    assert_eq!(cube::vjp(2.0, 0.5), (8.0, 6.0));
    let mut d_x = f64::NAN;
    assert_eq!(cube::grad_into(2.0, &mut d_x), 8.0);
    assert_eq!(d_x, 12.0);
}

#[test]
fn single_precision() {
    #[grad]
    fn product(x: &[f32]) -> f32 {
        x[0] * x[1]
    }
    assert_eq!(product::value_and_grad(&[2.0, 3.0]), (6.0_f32, vec![3.0_f32, 2.0]));
}

#[test]
fn borrowed_and_mutable_bindings() {
    #[grad]
    fn product(x: &f64, mut y: f64) -> f64 {
        y *= x;
        y * x
    }
    assert_eq!(product::grad(&2.0, 3.0), (12.0, 4.0));
}

#[test]
fn slice() {
    #[grad]
    fn squares(x: &[f64]) -> f64 {
        let mut total = 0.0;
        for v in x {
            total += v * v;
        }
        total
    }
    assert_eq!(squares::value_and_grad(&[1.0, -2.0]), (5.0, vec![2.0, -4.0]));
    assert_eq!(squares::value_and_grad(&[]), (0.0, vec![]));
}

#[test]
fn vec_by_value() {
    #[grad]
    fn consume(mut x: Vec<f64>) -> f64 {
        x.push(x[0] * x[1]);
        x[0] = 4.0;
        x[0] * x[2]
    }
    assert_eq!(consume::value_and_grad(vec![2.0, 3.0]), (24.0, vec![12.0, 8.0]));
}

#[test]
fn array() {
    #[grad]
    fn mixed(x: [f64; 2], m: &[[f64; 2]; 2]) -> f64 {
        x[0] * m[0][1] + x[1] * m[1][0]
    }
    assert_eq!(mixed::grad([2.0, 3.0], &[[4.0, 5.0], [6.0, 7.0]]), ([5.0, 6.0], [[0.0, 2.0], [3.0, 0.0]]));
}

#[test]
fn ragged_rows() {
    #[grad]
    fn corners(rows: &[Vec<f64>]) -> f64 {
        rows[0][0] * rows[2][1]
    }
    assert_eq!(corners::grad(&[vec![2.0], vec![], vec![3.0, 4.0]]), [vec![4.0], vec![], vec![0.0, 2.0]]);
}

#[test]
fn tuple() {
    #[grad]
    fn nested(t: (f64, (f64, usize))) -> f64 {
        t.0 * t.1.0 * t.1.1 as f64
    }
    assert_eq!(nested::grad((2.0, (3.0, 4))), (12.0, (8.0, 4)));
}

#[test]
fn option_keeps_its_variant() {
    #[grad]
    fn scaled(x: f64, scale: Option<f64>) -> f64 {
        match scale {
            Some(scale) => scale * x,
            None => x,
        }
    }
    assert_eq!(scaled::grad(2.0, Some(3.0)), (3.0, Some(2.0)));
    assert_eq!(scaled::grad(2.0, None), (1.0, None));
}

#[test]
fn result_keeps_its_error() {
    #[grad]
    fn square(x: Result<f64, char>) -> f64 {
        match x {
            Ok(x) => x * x,
            Err(_) => 0.0,
        }
    }
    assert_eq!(square::grad(Ok(3.0)), Ok(6.0));
    assert_eq!(square::grad(Err('?')), Err('?'));
}

#[derive(Clone, Debug, PartialEq)]
#[derive(Differentiable)]
struct Body {
    mass: f64,
    speeds: Vec<f64>,
    copies: usize,
    #[constant]
    factor: f64,
}

#[grad]
fn energy(body: &Body) -> f64 {
    body.factor * body.mass * body.speeds[1] * body.speeds[1] * body.copies as f64
}

#[test]
fn struct_gradient_copies_what_is_constant() {
    let body = Body { mass: 3.0, speeds: vec![1.0, 2.0], copies: 4, factor: 0.5 };
    let expected = Body { mass: 8.0, speeds: vec![0.0, 24.0], copies: 4, factor: 0.5 };
    assert_eq!(energy::value_and_grad(&body), (24.0, expected.clone()));

    let mut buffer = body.clone();
    assert_eq!(energy::grad_into(&body, &mut buffer), 24.0);
    assert_eq!(buffer, expected);
}

#[test]
fn unused_parameter_has_zeros_of_its_shape() {
    #[grad]
    fn first(x: f64, _others: &[f64]) -> f64 {
        x
    }
    assert_eq!(first::grad(2.0, &[3.0, 4.0]), (1.0, vec![0.0, 0.0]));
}

#[test]
fn discrete_parameters_are_left_out() {
    #[grad]
    fn pick(name: &str, x: &[f64], indices: &[usize], negate: bool, power: i32) -> f64 {
        let picked = x[indices[name.len()]].powi(power);
        if negate { -picked } else { picked }
    }
    assert_eq!(pick::grad("a", &[2.0, 3.0], &[1, 0], true, 2), [-4.0, 0.0]);
}
