//! Functions that come out of `macro_rules!`, with its invisible groups and its hygiene.

use tangent::grad;

#[test]
fn type_fragments() {
    macro_rules! square {
        ($name:ident, $float:ty) => {
            #[grad]
            fn $name(x: &[$float]) -> $float {
                x[0] * x[0]
            }
        };
    }
    square!(double, f64);
    square!(single, f32);
    assert_eq!(double::grad(&[3.0]), [6.0_f64]);
    assert_eq!(single::grad(&[3.0]), [6.0_f32]);
}

#[test]
fn an_expression_fragment_keeps_its_precedence() {
    macro_rules! times {
        ($name:ident, $x:ident, $factor:expr) => {
            #[grad]
            fn $name($x: f64) -> f64 {
                $x * $factor
            }
        };
    }
    times!(varying, x, x + 1.0);
    times!(fixed, x, 3.0 - 1.0);
    assert_eq!(varying::value_and_grad(3.0), (12.0, 7.0));
    assert_eq!(fixed::value_and_grad(3.0), (6.0, 2.0));
}

#[test]
fn a_block_fragment_is_the_body() {
    macro_rules! function {
        ($name:ident($x:ident) $body:block) => {
            #[grad]
            fn $name($x: f64) -> f64 $body
        };
    }
    function!(cube(x) { x * x * x });
    assert_eq!(cube::grad(2.0), 12.0);
}

#[test]
fn two_variables_of_one_name_stay_apart() {
    macro_rules! with_local {
        ($name:ident, $parameter:ident) => {
            #[grad]
            fn $name($parameter: f64) -> f64 {
                let x = 2.0 * $parameter;
                x * $parameter
            }
        };
    }
    with_local!(twice_square, x);
    assert_eq!(twice_square::value_and_grad(3.0), (18.0, 12.0));
}
