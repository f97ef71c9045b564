//! The option `fast_math`: loops in stages around vector functions, and regrouped sums.

use tangent::grad;

/// `$name` has the option, and is compared with a twin that does not. `EMITTED` has each mark so many times.
macro_rules! twins {
    ($($name:ident [$($mark:literal: $count:literal),*] |$x:ident| $body:block)*) => {$(
        mod $name {
            #[tangent::grad(fast_math, order = 2)]
            fn fast($x: &[f64]) -> f64 $body

            #[tangent::grad(order = 2)]
            fn exact($x: &[f64]) -> f64 $body

            #[test]
            fn agrees() {
                $(assert_eq!(fast::EMITTED.matches($mark).count(), $count, "{}", fast::EMITTED);)*
                assert!(!exact::EMITTED.contains("vector_") && !exact::EMITTED.contains("sum_column"));
                for x in super::inputs() {
                    let all = |(value, gradient), product| [vec![value], gradient, product].concat();
                    let found = all(fast::value_and_grad(&x), fast::hvp(&x, &x));
                    let expected = all(exact::value_and_grad(&x), exact::hvp(&x, &x));
                    crate::support::assert_close(&format!("length {}", x.len()), &found, &expected, 1e-13);
                }
            }
        }
    )*};
}

/// Shorter than a vector, with a part of one, and with more than two batches.
fn inputs() -> impl Iterator<Item = Vec<f64>> {
    [0, 3, 13, 64, 139].into_iter().map(|len| (0..len).map(|i| (1.7 * f64::from(i + len)).sin()).collect())
}

twins! {
    softplus ["vector_exp": 1, "vector_ln_1p": 1, "sum_column": 1] |x| {
        x.iter().map(|v| (3.0 * v).exp().ln_1p()).sum()
    }
    gates ["vector_exp": 1, "vector_tanh": 1] |x| {
        let mut state = vec![0.5; x.len()];
        for _ in 0..2 {
            for j in 0..x.len() {
                let gate = 1.0 / (1.0 + (-x[j] * state[j]).exp());
                state[j] = gate * state[j] + x[j];
                state[j] = gate * state[j].tanh();
            }
        }
        state.iter().sum()
    }
    rows ["vector_ln": 1, "each_lane": 0] |x| {
        let mut total = 0.0;
        for row in x.windows(5) {
            let mut square = 1.0;
            for j in 0..row.len() {
                square += row[j] * row[j];
            }
            total += square.ln();
        }
        total
    }
    waves ["vector_sin": 1, "vector_cos": 1] |x| {
        x.iter().map(|v| (7.0 * v).sin() * v).sum()
    }
    recurrence ["vector_tanh": 0, "vector_exp": 1] |x| {
        let mut state = 0.0;
        for v in x {
            let input = v.exp();
            state = (0.5 * state + 0.1 * input).tanh();
        }
        state
    }
    neighbours ["column": 0] |x| {
        let mut y = x.to_vec();
        for j in 1..y.len() {
            y[j] = (y[j] + y[j - 1]).tanh();
        }
        y.iter().map(|v| v * v).product::<f64>() + 1.0
    }
    early_exit ["column": 0] |x| {
        let mut total = 0.0;
        for &v in x {
            if total > 20.0 {
                break;
            }
            total += v.exp();
        }
        total
    }
}

#[test]
fn the_edges_are_those_of_std() {
    #[grad(fast_math)]
    fn logistic<T: num_traits::Float>(x: &[T]) -> T {
        let mut total = T::zero();
        for &v in x {
            total = total + T::one() / (T::one() + v.exp());
        }
        total
    }
    assert!(logistic::EMITTED.contains("vector_exp"));
    let x = [800.0, -800.0, f64::INFINITY, f64::NEG_INFINITY, 0.0, 0.0, 0.0, 0.0];
    let slopes = [0.0, 0.0, 0.0, 0.0, -0.25, -0.25, -0.25, -0.25];
    assert_eq!(logistic::value_and_grad(&x), (4.0, slopes.to_vec()));
    assert_eq!(logistic::value_and_grad(&x.map(|it| it as f32)), (4.0, slopes.map(|it| it as f32).to_vec()));
    assert!(logistic::value_and_grad(&[f64::NAN; 8]).0.is_nan());
}

#[test]
fn side_effects_keep_their_order() {
    #[grad(fast_math, wrt(x))]
    fn logged(x: &[f64], log: &mut dyn FnMut(bool)) -> f64 {
        let mut total = 0.0;
        for v in x {
            log(false);
            total += v.exp();
            log(true);
        }
        total
    }
    let mut log = Vec::new();
    logged::grad(&[1.0; 8], &mut |it| log.push(it));
    assert_eq!(log, [false, true].repeat(8));
}

#[test]
fn a_caller_without_the_option_keeps_every_bit() {
    #[grad(fast_math)]
    #[inline(never)]
    fn callee(x: &[f64]) -> f64 {
        x.iter().map(|v| v.exp()).sum()
    }
    #[grad]
    fn caller(x: &[f64]) -> f64 {
        callee(x)
    }
    assert!(callee::EMITTED.contains("vector_exp"));
    for x in inputs() {
        assert_eq!(caller::value_and_grad(&x).0.to_bits(), caller(&x).to_bits());
    }
}
