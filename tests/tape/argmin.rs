//! Another crate's generic functions, unmodified: `argmin_testfunctions`.
//!
//! `cross_in_tray` and the derivatives of `rastrigin` are missing. They ask for `Into<f64>` and compute in
//! `f64`.

use crate::tester::{check, hessian, record};
use num_traits::Float;
use tangent::tape::Var;

const PAIRS: [[f64; 2]; 4] = [[0.7, 1.3], [-1.4, 0.6], [2.3, -1.9], [-0.8, -2.6]];
const TRIPLES: [[f64; 3]; 3] = [[0.7, 1.3, -0.4], [-1.4, 0.6, 2.2], [2.3, -1.9, -0.3]];

/// A scalar, a vector or a matrix, row by row.
trait Entries<T> {
    fn entries(self) -> Vec<T>;
}

macro_rules! entries {
    ($($scalar:ty),*) => {$(
        impl Entries<$scalar> for $scalar {
            fn entries(self) -> Vec<$scalar> {
                vec![self]
            }
        }
    )*};
}
entries!(f64, Var);

impl<T, E: Entries<T>> Entries<T> for Vec<E> {
    fn entries(self) -> Vec<T> {
        self.into_iter().flat_map(E::entries).collect()
    }
}

impl<T, E: Entries<T>, const N: usize> Entries<T> for [E; N] {
    fn entries(self) -> Vec<T> {
        Vec::from(self).entries()
    }
}

fn agrees(found: &[f64], expected: &[f64]) -> bool {
    let largest = expected.iter().map(|entry| entry.abs()).fold(0.0, f64::max);
    found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-9 * largest)
}

fn number<T: Float>(value: f64) -> T {
    T::from(value).unwrap()
}

/// Each function is checked against differences, and so are the crate's gradients and Hessians of it, which
/// are generic too. Then the tape's derivatives are compared with those.
macro_rules! functions {
    ($(
        $f:ident $extra:tt at $points:ident, [$($gradient:ident),*], [$($hessian:ident),*]
        $(, in_f64 [$($plain_gradient:ident),*], [$($plain_hessian:ident),*])? $(, differs $differs:expr)?;
    )*) => {$(
        #[test]
        fn $f() {
            let mut differing = std::collections::BTreeSet::new();
            for x in $points {
                let tape = functions!(@check $f $extra x);
                $(functions!(@check $gradient $extra x);)*
                $(functions!(@check $hessian $extra x);)*
                let (first, second) = (tape.vjp(&[1.0]), hessian(&tape, x.len()));
                $(functions!(@compare $gradient $extra x first differing);)*
                $(functions!(@compare $hessian $extra x second differing);)*
                $(
                    $(functions!(@compare $plain_gradient $extra x first differing);)*
                    $(functions!(@compare $plain_hessian $extra x second differing);)*
                )?
            }
            let expected: &[&[&str]] = &[$(&$differs)?];
            assert_eq!(Vec::from_iter(differing), expected.concat());
        }
    )*};
    (@call $f:ident ($($extra:expr),*) $x:expr) => {
        argmin_testfunctions::$f($x $(, number($extra))*).entries()
    };
    (@check $f:ident $extra:tt $x:ident) => {{
        let recorded = |x: &[Var]| -> Vec<Var> { functions!(@call $f $extra &like(&$x, x)) };
        let tape = record(recorded, &$x);
        check(stringify!($f), &tape, |x| functions!(@call $f $extra &like(&$x, x)), &$x);
        tape
    }};
    (@compare $f:ident $extra:tt $x:ident $found:ident $differing:ident) => {
        if !agrees(&$found, &functions!(@call $f $extra &$x)) {
            $differing.insert(stringify!($f));
        }
    };
}

fn like<T: Copy, const N: usize>(_: &[f64; N], x: &[T]) -> [T; N] {
    x.try_into().unwrap()
}

functions! {
    ackley() at TRIPLES, [ackley_derivative, ackley_derivative_const], [ackley_hessian, ackley_hessian_const];
    ackley_abc(15.0, 0.3, 4.0) at TRIPLES,
        [ackley_abc_derivative, ackley_abc_derivative_const], [ackley_abc_hessian, ackley_abc_hessian_const];
    beale() at PAIRS, [beale_derivative], [beale_hessian];
    booth() at PAIRS, [booth_derivative], [booth_hessian];
    bukin_n6() at PAIRS, [bukin_n6_derivative], [bukin_n6_hessian];
    easom() at PAIRS, [easom_derivative], [easom_hessian];
    eggholder() at PAIRS, [eggholder_derivative], [eggholder_hessian];
    goldsteinprice() at PAIRS, [goldsteinprice_derivative], [goldsteinprice_hessian];
    himmelblau() at PAIRS, [himmelblau_derivative], [himmelblau_hessian];
    holder_table() at PAIRS, [holder_table_derivative], [holder_table_hessian];
    levy() at TRIPLES, [levy_derivative, levy_derivative_const], [levy_hessian, levy_hessian_const];
    levy_n13() at PAIRS, [levy_n13_derivative], [levy_n13_hessian];
    matyas() at PAIRS, [matyas_derivative], [matyas_hessian];
    mccormick() at PAIRS, [mccormick_derivative], [mccormick_hessian];
    picheny() at PAIRS, [picheny_derivative], [picheny_hessian];
    rastrigin() at TRIPLES, [], [],
        in_f64 [rastrigin_derivative, rastrigin_derivative_const],
        [rastrigin_hessian, rastrigin_hessian_const];
    rastrigin_a(7.0) at TRIPLES, [], [],
        in_f64 [rastrigin_a_derivative, rastrigin_a_derivative_const], [rastrigin_a_hessian];
    rosenbrock() at TRIPLES,
        [rosenbrock_derivative, rosenbrock_derivative_const], [rosenbrock_hessian, rosenbrock_hessian_const];
    rosenbrock_ab(2.0, 50.0) at TRIPLES, [rosenbrock_ab_derivative, rosenbrock_ab_derivative_const],
        [rosenbrock_ab_hessian, rosenbrock_ab_hessian_const],
        // Their diagonal has `2 * a` where the second derivative of `(a - x)²` is 2.
        differs ["rosenbrock_ab_hessian", "rosenbrock_ab_hessian_const"];
    schaffer_n2() at PAIRS, [schaffer_n2_derivative], [schaffer_n2_hessian];
    schaffer_n4() at PAIRS, [schaffer_n4_derivative], [schaffer_n4_hessian];
    sphere() at TRIPLES, [sphere_derivative, sphere_derivative_const], [sphere_hessian, sphere_hessian_const];
    styblinski_tang() at TRIPLES, [styblinski_tang_derivative, styblinski_tang_derivative_const],
        [styblinski_tang_hessian, styblinski_tang_hessian_const];
    threehumpcamel() at PAIRS, [threehumpcamel_derivative], [threehumpcamel_hessian];
    zero() at TRIPLES, [zero_derivative, zero_derivative_const], [zero_hessian, zero_hessian_const];
}

/// Its length cannot be inferred, so it does not fit the table.
#[test]
fn rastrigin_a_hessian_const() {
    for x in TRIPLES {
        let tape = record(|x| [argmin_testfunctions::rastrigin_a(x, Var::constant(7.0))], &x);
        let expected: [[f64; 3]; 3] = argmin_testfunctions::rastrigin_a_hessian_const(&x, 7.0);
        assert!(agrees(&hessian(&tape, 3), expected.as_flattened()));
    }
}
