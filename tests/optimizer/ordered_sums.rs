//! The function's own sums compute their terms in lanes, and keep every bit.

use tangent::grad;

#[grad]
fn by_index(x: &[f64]) -> f64 {
    let mut total = 0.3;
    for i in 1..x.len() {
        total += 3.0 * (x[i] - x[i - 1] * x[i - 1]).powi(2) + 0.1 * x[i];
    }
    total
}

#[grad]
fn by_windows(x: &[f64]) -> f64 {
    x.windows(3).map(|w| (w[0] - 2.0 * w[1] + w[2]).powi(2) * w[1]).sum()
}

#[grad]
fn one_product(x: &[f64]) -> f64 {
    x.iter().map(|v| v * v).sum()
}

#[grad]
fn short_of_its_window(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len().saturating_sub(1) {
        let w = &x[i..i + 3];
        total += 3.0 * (w[1] - w[0] * w[0]).powi(2) + 0.1 * w[1];
    }
    total
}

check! {
    "rt::sum_in_order("
    applies: by_index by_windows;
    stays_out: one_product;
}

#[test]
fn the_value_keeps_its_bits_at_the_edges_of_blocks() {
    for len in [63, 64, 65, 66, 67, 129, 130, 200] {
        let x: Vec<f64> = (0..len).map(|i| f64::from(i).sin() * 10_f64.powi(i % 5)).collect();
        assert_eq!(by_index::value_and_grad(&x).0.to_bits(), by_index(&x).to_bits());
        assert_eq!(by_windows::value_and_grad(&x).0.to_bits(), by_windows(&x).to_bits());
    }
}

#[test]
#[should_panic(expected = "out of range")]
fn a_window_past_the_end_still_panics() {
    short_of_its_window::grad(&[1.0; 100]);
}

#[test]
fn fast_math_regroups_a_sum_over_windows() {
    #[grad(fast_math)]
    fn bending(x: &[f64]) -> f64 {
        x.windows(3).map(|w| (w[0] - 2.0 * w[1] + w[2]).powi(2) * w[1]).sum()
    }
    assert!(bending::EMITTED.contains("total += rt::sum_in_lanes("), "{}", bending::EMITTED);
    let x: Vec<f64> = (0..41).map(|i| f64::from(i * i % 7)).collect();
    assert_eq!(bending::value_and_grad(&x), by_windows::value_and_grad(&x));
}
