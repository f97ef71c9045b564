//! A callee that cannot be handed its argument again keeps what it reads of it, and no more.

use tangent::grad;

/// Defines each callee, and a caller that overwrites the argument between its calls.
macro_rules! callees {
    ($($name:ident($y:ident: $ty:ty, $i:ident) $body:block)*) => {$(
        mod $name {
            use super::*;

            #[grad]
            #[inline(never)]
            #[allow(clippy::ptr_arg, reason = "a `&Vec` is under test")]
            fn callee($y: $ty, $i: usize) -> f64 $body

            #[grad]
            fn changing(x: &[f64]) -> f64 {
                let mut y = x.to_vec();
                for i in 0..x.len() {
                    y[i] = (y[i] + callee(&y, i)).sin();
                }
                y.iter().sum()
            }

            #[grad]
            fn steady(x: &[f64]) -> f64 {
                let y = x.to_vec();
                (0..x.len()).map(|i| callee(&y, i).sin()).sum()
            }

            #[test]
            fn agrees_with_differences() {
                for x in crate::points() {
                    crate::support::entry_points!(changing).check_against_differences(&x);
                    crate::support::entry_points!(steady).check_against_differences(&x);
                }
            }

            #[test]
            fn has_a_tape_that_grows_as_the_function_does() {
                let [short, long] = [100, 1000].map(|len| changing::forward(&vec![0.3; len]).1.size_in_bytes());
                assert!(long < 15 * short, "{short} bytes and then {long}");
            }
        }
    )*};
}

callees! {
    recent(y: &[f64], i) {
        let mut product = 1.0;
        for j in i.saturating_sub(3)..i {
            product *= y[j];
        }
        product
    }
    of_a_vec(y: &Vec<f64>, i) {
        y[i / 2..].iter().take(3).map(|v| v * v).sum()
    }
    backward_under_a_guard(y: &[f64], i) {
        let mut total = 0.0;
        for j in 0..4 {
            if j <= i && i + 1 < y.len() {
                total += y[i - j] * y[i + 1 - j];
            }
        }
        total
    }
    two_rows(y: &[f64], i) {
        let (row, last) = (i / 3, y.len() / 3 - 1);
        let mut total = 0.0;
        for other in row.min(last)..(row + 2).min(last) {
            for k in 0..3 {
                total += y[3 * other + k] * y[k];
            }
        }
        total
    }
    column(y: &[f64], i) {
        let stride = y.len() / 3;
        (0..3).map(|row| y[row * stride + i % stride].powi(2)).sum()
    }
    gathered(y: &[f64], i) {
        (1..4).map(|k| y[(i * 7 + k * k) % y.len()].powi(3)).sum()
    }
    left_early(y: &[f64], i) {
        let mut product = 1.0;
        for (j, v) in y.iter().enumerate() {
            if j > i % 3 {
                break;
            }
            product *= v;
        }
        product
    }
    inside_a_while_loop(y: &[f64], i) {
        let (mut at, mut total) = (i, 0.0);
        while at + 3 <= y.len() && at < i + 4 {
            let start = at;
            for j in start..start + 3 {
                total += y[j] * y[j];
            }
            at += 3;
        }
        total
    }
    seldom_whole(y: &[f64], i) {
        if i == 2 { y.iter().map(|v| v * v).sum() } else { y[i] }
    }
}
