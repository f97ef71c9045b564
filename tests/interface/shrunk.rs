//! Programs on which `random-programs` found a fault.
#![allow(clippy::needless_range_loop, clippy::useless_vec)]

use tangent::grad;

#[grad]
fn twice(start: f64, mut step: impl FnMut(f64) -> f64) -> f64 {
    let middle = step(start);
    step(middle) + middle
}

#[test]
fn a_closure_argument_captures_the_sum_that_the_call_adds_to() {
    #[grad]
    fn f(x: f64, n: usize) -> f64 {
        let mut total = x;
        for _ in 0..n {
            total += twice(x, |_| total);
        }
        total
    }
    assert_eq!(f::grad(1.0, 2), 9.0);
}

#[test]
fn an_element_of_nested_vecs_is_an_argument() {
    #[grad]
    fn square(x: f64) -> f64 {
        x * x
    }
    #[grad]
    fn f(x: f64, at: usize) -> f64 {
        let mut rows = vec![vec![x; 2]; 2];
        rows[0][0] = 1.0;
        square(rows[at][at])
    }
    assert_eq!(f::jvp(3.0, 1, 1.0), (9.0, 6.0));
}

#[test]
fn a_callee_of_second_order_returns_a_struct() {
    #[derive(tangent::Differentiable)]
    struct Point(f64);
    #[grad(order = 2)]
    fn point(x: f64) -> Point {
        Point(x * x)
    }
    #[grad(order = 2)]
    fn f(x: f64) -> Option<f64> {
        Some(point(x).0 * x)
    }
    assert_eq!(f::hessian(2.0).unwrap().as_slice(), [12.0]);
}

#[test]
fn a_column_is_written_in_rows_that_do_not_all_reach_the_result() {
    #[grad]
    fn updated(x: f64, count: usize) -> f64 {
        let (steps, mut rows) = (vec![x; 4], vec![vec![0.5; 4]; 4]);
        for row in 0..count {
            rows[row + 1][3] -= steps[count];
        }
        rows[1][3]
    }
    #[grad]
    fn assigned(x: &[f64], scale: f64) -> f64 {
        let mut rows = vec![vec![0.5; 4]; x.len()];
        for row in 0..x.len() {
            rows[row][3] = scale * x[row];
        }
        rows[1][3]
    }
    assert_eq!(updated::grad(2.0, 3), -1.0);
    assert_eq!(assigned::grad(&[1.0, 2.0, 3.0], 5.0), (vec![0.0, 5.0, 0.0], 2.0));
}

#[test]
fn a_kink_in_the_vec_macro_follows_a_test_there() {
    #[grad]
    fn f(x: f64) -> f64 {
        let both = vec![x.abs().sin().copysign(x), 2.0];
        both[0] * both[1]
    }
    assert_eq!((f::grad(0.0), f::jvp(-0.0, 1.0).1), (2.0, 2.0));
}

#[test]
fn a_parallel_sum_widens_its_terms() {
    use rayon::prelude::*;
    #[grad(tune = true)]
    fn f(x: &[f32], scale: f32) -> f64 {
        x.par_iter().map(|v| ((v * scale) as f64).sin()).sum::<f64>()
    }
    assert_eq!(f::grad(&[1.0, 2.0], 0.0), (vec![0.0, 0.0], 3.0));
}

#[test]
fn a_taped_parallel_loop_follows_a_fused_loop() {
    use rayon::prelude::*;
    #[grad(tune = true)]
    fn f(x: &[f64]) -> f64 {
        let mut total = 0.0;
        for i in 0..x.len() {
            total += x[i].sin();
        }
        let scaled: Vec<f64> = x.par_iter().map(|v| v * total).collect();
        scaled[0] * scaled[1]
    }
    let (total, x) = (1.0_f64.sin() + 2.0_f64.sin(), [1.0, 2.0]);
    let expected = x.map(|v: f64| 2.0 / v * total * total + 4.0 * total * v.cos());
    assert!(f::grad(&x).iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-12));
}

#[test]
fn a_batched_loop_adds_to_an_adjoint_of_its_iteration() {
    #[grad(order = 2, tune = true)]
    fn f(x: &[f64]) -> f64 {
        let (mut total, v) = (0.0, [x[0], 1.0]);
        for i in 0..4 {
            for j in 0..4 {
                let gap = x[i] - x[j];
                total += (-(gap * gap).sqrt()).exp() * (900.0 * (v[0] + x[3 - j])).exp().atan();
            }
        }
        total
    }
    // Far out the arctangent is constant, and each pair adds twice its exponential to the curvature.
    let found = f::hvp(&[1.0, 2.0, 3.0, 4.0], &[1.0, 0.0, 0.0, 0.0])[0];
    let expected = std::f64::consts::PI * [1.0, 2.0, 3.0].map(|gap: f64| (-gap).exp()).iter().sum::<f64>();
    assert!((found - expected).abs() < 1e-12, "{found}");
}

#[test]
fn a_jump_beside_the_cosine_of_a_huge_angle_is_no_shortcut() {
    #[grad]
    fn f(u: f64, w: f64) -> f64 {
        if u != w { (u * w).cos() } else { w - 2e8 - 3.0 }
    }
    assert_eq!(f::grad(2e8, 2e8), (0.0, 1.0));
}

#[test]
fn a_product_underflows_before_a_pole() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let mut product = 1.0;
        for factor in x {
            product *= factor;
        }
        product.sqrt() + 1.0 / (1.0 / (x[0] * x[1]) + 1.0)
    }
    let x = [1e-170; 2];
    assert_eq!((f::grad(&x), f::jvp(&x, &[1.0, 0.0]).1), (vec![0.0; 2], 0.0));
}

#[test]
fn a_huge_power_whose_slope_underflows() {
    #[grad]
    fn f(y: f32, #[constant] power: f32) -> f32 {
        ((y * power).cos() + 2.5).powf(power)
    }
    assert_eq!((f::jvp(1.0, -1e20, 1.0), f::grad(1.0, -1e20)), ((0.0, 0.0), 0.0));
}
