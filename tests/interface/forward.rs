//! `jvp`: how directions are passed, and what the tangent looks like.

use num_traits::Float;
use tangent::{Differentiable, grad};

#[derive(Clone, Debug, PartialEq, Differentiable)]
struct Body {
    mass: f64,
    speeds: Vec<f64>,
    id: u32,
    #[constant]
    drag: f64,
}

fn body(mass: f64, speeds: &[f64]) -> Body {
    Body { mass, speeds: speeds.to_vec(), id: 7, drag: 0.5 }
}

#[grad]
impl Body {
    fn momentum(&self) -> f64 {
        self.mass * self.speeds.iter().sum::<f64>() * self.drag
    }

    fn apply(&self, f: impl Fn(f64) -> f64) -> f64 {
        f(self.mass)
    }

    fn kick(&mut self, by: f64) {
        self.speeds.push(by * self.mass);
    }
}

#[test]
fn each_direction_is_passed_like_its_parameter() {
    #[grad]
    fn f(a: f64, b: &f64, count: usize, xs: &[f64], owned: Vec<f64>, pair: (f64, f64)) -> f64 {
        a * b + xs[count] * owned[0] + pair.1
    }
    let found = f::jvp(
        2.0,
        &3.0,
        1,
        &[0.0, 5.0],
        vec![7.0],
        (0.0, 1.0),
        1.0,
        &0.5,
        &[9.0, 2.0],
        vec![0.25],
        (9.0, 4.0),
    );
    assert_eq!(found, (42.0, 3.0 + 1.0 + 14.0 + 1.25 + 4.0));
}

#[test]
fn a_constant_field_of_a_direction_is_ignored() {
    assert_eq!(body(2.0, &[1.0, 3.0]).momentum_jvp(&body(1.0, &[0.5, 0.0])), (4.0, 2.5));
}

#[test]
fn a_tangent_has_the_shape_of_the_value() {
    #[grad]
    fn f(x: f64) -> (Body, Vec<f64>) {
        (Body { mass: x * x, speeds: vec![1.0, x], id: 7, drag: 0.5 }, vec![0.0; 2])
    }
    assert_eq!(f::jvp(3.0, 1.0).1, (body(6.0, &[0.0, 1.0]), vec![0.0; 2]));
}

#[test]
fn a_failure_has_no_tangent() {
    #[grad]
    fn root(x: f64) -> Result<f64, String> {
        if x < 0.0 { Err("negative".to_owned()) } else { Ok(x.sqrt()) }
    }
    assert_eq!(root::jvp(4.0, 1.0), Ok((2.0, 0.25)));
    assert_eq!(root::jvp(-4.0, 1.0), Err("negative".to_owned()));
}

#[test]
fn written_arguments_follow_the_result() {
    #[grad(out(squares))]
    fn f(x: &mut [f64], squares: &mut [f64]) -> f64 {
        squares[0] = x[0] * x[0];
        x[0] *= x[1];
        x[1]
    }
    let (mut x, mut squares) = ([2.0, 3.0], [0.0, 9.0]);
    let found = f::jvp(&mut x, &mut squares, &[1.0, 0.5]);
    assert_eq!(found, (3.0, (0.5, vec![4.0, 0.5], vec![4.0, 0.0])));
    assert_eq!((x, squares), ([6.0, 3.0], [4.0, 9.0]));
}

#[test]
fn a_receiver_that_grows() {
    let mut moving = body(2.0, &[1.0]);
    assert_eq!(moving.kick_jvp(3.0, &body(1.0, &[0.5]), 4.0), ((), body(1.0, &[0.5, 11.0])));
    assert_eq!(moving, body(2.0, &[1.0, 6.0]));
}

#[test]
fn extras_have_no_tangent() {
    #[derive(Debug, PartialEq)]
    struct Report(f64);
    #[grad(aux)]
    fn f(x: f64) -> (f64, Report) {
        if x > 0.0 { (x * x, Report(x)) } else { (-x, Report(0.0)) }
    }
    assert_eq!(f::jvp(3.0, 1.0), ((9.0, Report(3.0)), 6.0));
}

#[test]
fn a_generic_float() {
    #[grad]
    fn cube<T: Float>(x: &[T]) -> T {
        x[0].powi(3)
    }
    assert_eq!(cube::jvp(&[2.0_f32], &[0.5]), (8.0, 6.0));
}

#[test]
fn an_input_that_does_not_move_adds_exactly_nothing() {
    #[grad]
    fn f(x: f64, y: f64) -> f64 {
        x.sqrt() + y + 1.0 / (1.0 + (x + 1000.0) * (x + 1000.0).exp())
    }
    assert_eq!(f::jvp(0.0, 2.0, 0.0, 3.0), (2.0, 3.0));
}

#[test]
fn effects_happen_once() {
    #[grad(wrt(x))]
    fn f(x: f64, calls: &mut u32) -> f64 {
        *calls += 1;
        x * f64::from(*calls)
    }
    let mut calls = 1;
    assert_eq!((f::jvp(3.0, &mut calls, 1.0), calls), ((6.0, 2.0), 2));
}

#[test]
fn an_argument_that_might_be_written_can_still_be_read() {
    #[grad]
    fn product(a: &Body, b: &Body) -> f64 {
        a.mass * b.mass
    }
    #[grad]
    fn visit(body: &Body, f: impl Fn(&Body) -> f64) -> f64 {
        f(body)
    }
    #[grad]
    fn f(mut body: Body) -> f64 {
        body.mass += 1.0;
        body.apply(|mass| mass * body.mass) + visit(&body, |it| product(it, it))
    }
    assert_eq!(f::jvp(body(2.0, &[]), body(1.0, &[])), (18.0, 12.0));
}

#[test]
fn closures_and_getters_may_return_borrows() {
    #[grad]
    fn tail(x: &[f64], start: usize) -> &[f64] {
        &x[start..]
    }
    #[grad]
    fn through(x: &[f64], pick: impl Fn(&[f64]) -> &f64) -> f64 {
        pick(x) * 2.0
    }
    #[grad]
    fn f(x: &[f64]) -> f64 {
        tail(x, 1)[0] * through(x, |x| &x[0])
    }
    assert_eq!(f::jvp(&[2.0, 3.0], &[1.0, 0.5]), (12.0, 8.0));
}

#[test]
#[should_panic(expected = "the direction for `x` has length 1, but `x` has length 2")]
fn a_short_direction_panics() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        x[1]
    }
    f::jvp(&[1.0, 2.0], &[1.0]);
}

#[test]
#[should_panic(expected = "the direction for `self` has a length or variant 1 where `self` has 2")]
fn a_direction_of_another_shape_panics() {
    body(2.0, &[1.0, 3.0]).momentum_jvp(&body(1.0, &[0.5]));
}

#[test]
fn the_source_has_the_formulas_and_no_tape() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let mut product = 1.0;
        for item in x {
            product = (product * item).sin();
        }
        product
    }
    assert!(f::JVP_SOURCE.contains(".cos()") && !f::JVP_SOURCE.contains("push"), "{}", f::JVP_SOURCE);
    assert!(Body::MOMENTUM_JVP_SOURCE.contains("d_self"));
}
