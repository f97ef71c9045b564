//! Where ties go, for each kind of element that std sorts by another algorithm.

use super::{observe, tick};
use tangent::{Differentiable, grad};

/// As small as a float, but not `Copy`.
#[derive(Differentiable)]
struct Owned(f64);

macro_rules! sorts {
    ($($name:ident: $Element:ty = |$v:ident| $element:expr, |$it:ident| $value:expr;)*) => {$(
        #[test]
        fn $name() {
            #[grad]
            fn ranked(x: &[f64]) -> f64 {
                let mut items: Vec<$Element> = x.iter().map(|&$v| $element).collect();
                items.sort_unstable_by_key(|$it| (tick(1) * 0, $value as i64 % 3));
                items.sort_by_key(|$it| (tick(2) * 0, $value as i64 % 2));
                items.iter().enumerate().map(|(rank, $it)| rank as f64 * $value).sum()
            }
            check(|x| ranked(x), |x| ranked::value_and_grad(x), |x| ranked::jvp(x, x));
        }
    )*};
}

sorts! {
    floats: f64 = |v| v, |it| *it;
    floats_that_are_not_copy: Owned = |v| Owned(v), |it| it.0;
    pairs: (f64, usize) = |v| (v, 0), |it| it.0;
    triples: [f64; 3] = |v| [v; 3], |it| it[0];
    rows_of_88_bytes: [f64; 11] = |v| [v; 11], |it| it[0];
    rows_of_104_bytes: [f64; 13] = |v| [v; 13], |it| it[0];
}

fn check(
    plain: fn(&[f64]) -> f64,
    reverse: fn(&[f64]) -> (f64, Vec<f64>),
    forward: fn(&[f64]) -> (f64, f64),
) {
    for len in [5, 21, 33, 100, 300] {
        let x: Vec<f64> = (0..len).map(|at| f64::from(at * at % 1009)).collect();
        let (value, log) = observe(|| plain(&x));
        // No key changes, and the function is otherwise linear.
        let slope = |at: usize| {
            let mut moved = x.clone();
            moved[at] += 0.5;
            2.0 * (plain(&moved) - value)
        };
        let gradient = (0..x.len()).map(slope).collect();
        assert!(observe(|| reverse(&x)) == ((value, gradient), log.clone()), "reverse mode, {len} elements");
        assert!(observe(|| forward(&x)) == ((value, value), log), "forward mode, {len} elements");
    }
}

#[test]
fn min_keeps_the_first_of_equals_and_max_the_last() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let by_sign = |a: &&f64, b: &&f64| a.is_sign_positive().cmp(&b.is_sign_positive());
        let (least, greatest) = (x.iter().min_by(by_sign).unwrap(), x.iter().max_by(by_sign).unwrap());
        let (first, last) = (x.iter().min_by_key(|_| 0).unwrap(), x.iter().max_by_key(|_| 0).unwrap());
        least + 2.0 * greatest + 4.0 * first + 8.0 * last
    }
    let x = [1.0, -1.0, 2.0, -2.0];
    assert_eq!(f::value_and_grad(&x), (f(&x), vec![4.0, 1.0, 2.0, 8.0]));
}
