//! A function of plain numbers carries several directions through each sweep.

use crate::support::{assert_close, unit};
use std::cell::Cell;
use tangent::grad;

thread_local!(static CALLS: Cell<usize> = const { Cell::new(0) });

fn count() {
    CALLS.set(CALLS.get() + 1);
}

#[grad]
fn residuals(x: &[f64]) -> Vec<f64> {
    count();
    let mut sums = vec![0.0_f64; x.len()];
    for i in 1..x.len() {
        let previous = sums[i - 1];
        sums[i] += previous.tanh() / x[i].max(0.5) - x[i - 1].powi(2).abs();
    }
    sums.iter().zip(x).map(|(sum, x)| if *x > 0.0 { sum * x.ln() } else { 2.0 }).collect()
}

#[test]
fn the_columns_are_those_of_single_directions() {
    // A full sweep with one direction left over, and with a part of a sweep.
    for (len, sweeps) in [(9, 2), (12, 2), (16, 2)] {
        let x: Vec<f64> = (0..len).map(|i| (1.3 * i as f64).sin() + 0.4).collect();
        CALLS.set(0);
        let jacobian = residuals::jacobian(&x);
        assert_eq!(CALLS.get(), 1 + sweeps);
        for col in 0..len {
            let column: Vec<f64> = (0..len).map(|row| jacobian[(row, col)]).collect();
            assert_close("a column", &column, &residuals::jvp(&x, &unit(len, col)).1, 0.0);
        }
    }
}

#[test]
fn a_pole_stays_in_its_own_column() {
    #[grad]
    fn f(x: [f32; 3]) -> (f32, [f32; 2]) {
        (x[0].sqrt() + x[1], [x[2] * f32::INFINITY, x[1] * x[2]])
    }
    let inf = f32::INFINITY;
    assert_eq!(f::jacobian([0.0, 2.0, 3.0]).as_slice(), [inf, 1.0, 0.0, 0.0, 0.0, inf, 0.0, 3.0, 2.0]);
}

#[test]
fn written_arguments_have_rows() {
    #[grad(out(product))]
    fn f<T: num_traits::Float>(scale: T, x: &mut [T], product: &mut [T]) {
        product[0] = x[0] * x[1];
        x[0] = x[0] * scale;
    }
    let jacobian = f::jacobian(2.0, &mut [3.0, 5.0], &mut [0.0]);
    assert_eq!(jacobian.as_slice(), [3.0, 2.0, 0.0, 0.0, 0.0, 1.0, 0.0, 5.0, 3.0]);
}
