//! Every operator and `Float` method, with each operand varying and constant.

use crate::tester::{check, record};
use num_traits::Float;
use tangent::tape::Var;

/// `plain` and `recorded` are one generic function.
fn check_each_mix(name: &str, plain: fn(&[f64]) -> f64, recorded: fn(&[Var]) -> Var, x: &[f64]) {
    fn mixed<T: Copy + From<f64>>(varying: &[T], fixed: &[f64], constants: usize) -> Vec<T> {
        (0..fixed.len()).map(|i| if constants >> i & 1 == 1 { fixed[i].into() } else { varying[i] }).collect()
    }
    for constants in 0..1 << x.len() {
        let tape = record(|inputs| [recorded(&mixed(inputs, x, constants))], x);
        check(name, &tape, |inputs| vec![plain(&mixed(inputs, x, constants))], x);
    }
}

macro_rules! methods {
    ($($name:ident |$($operand:ident),*| $body:expr => $($point:expr),*;)*) => {$(
        #[test]
        fn $name() {
            fn f<T: Float>(operands: &[T]) -> T {
                let &[$($operand),*] = operands else { unreachable!() };
                $body
            }
            $(check_each_mix(stringify!($name), f, f, &$point);)*
        }
    )*};
}

methods! {
    add |a, b| a + b => [0.7, 1.3];
    sub |a, b| a - b => [0.7, 1.3];
    mul |a, b| a * b => [0.7, -1.3];
    div |a, b| a / b => [0.7, -1.3];
    rem |a, b| a % b => [4.7, 1.3], [-4.7, 1.3];
    neg |x| -x => [0.7];
    same_operand_twice |x| x * x / (x + x) - x * x => [0.7];
    mul_add |a, b, c| a.mul_add(b, c) => [0.7, 1.3, -0.4];
    recip |x| x.recip() => [-0.7];
    to_degrees |x| x.to_degrees() => [0.7];
    to_radians |x| x.to_radians() => [0.7];
    floor |x| x.floor() => [1.7], [-1.3];
    ceil |x| x.ceil() => [1.7], [-1.3];
    round |x| x.round() => [1.7], [-1.3];
    trunc |x| x.trunc() => [1.7], [-1.3];
    signum |x| x.signum() => [1.7], [-1.3];
    fract |x| x.fract() => [1.7], [-1.3];
    abs |x| x.abs() => [1.7], [-1.3];
    copysign |a, b| a.copysign(b) => [0.7, 1.3], [0.7, -1.3];
    abs_sub |a, b| a.abs_sub(b) => [0.7, 1.3], [1.7, 1.3];
    max |a, b| a.max(b) => [0.7, 1.3], [1.7, 1.3];
    min |a, b| a.min(b) => [0.7, 1.3], [1.7, 1.3];
    clamp |x, low, high| x.clamp(low, high) => [0.7, 1.0, 2.0], [1.7, 1.0, 2.0], [2.7, 1.0, 2.0];
    powi_0 |x| x.powi(0) => [-0.7];
    powi_2 |x| x.powi(2) => [-0.7];
    powi_3 |x| x.powi(3) => [-0.7];
    powi_minus_2 |x| x.powi(-2) => [-0.7];
    powf |x, p| x.powf(p) => [0.7, 1.3], [1.7, 0.0], [1.7, 2.0];
    sqrt |x| x.sqrt() => [0.7];
    cbrt |x| x.cbrt() => [-0.7];
    hypot |a, b| a.hypot(b) => [0.7, -1.3];
    exp |x| x.exp() => [0.7];
    exp2 |x| x.exp2() => [0.7];
    exp_m1 |x| x.exp_m1() => [0.7];
    ln |x| x.ln() => [0.7];
    ln_1p |x| x.ln_1p() => [0.7];
    log2 |x| x.log2() => [0.7];
    log10 |x| x.log10() => [0.7];
    log |x, base| x.log(base) => [0.7, 2.3];
    sin |x| x.sin() => [0.7];
    cos |x| x.cos() => [0.7];
    sin_cos |x| x.sin_cos().0 / x.sin_cos().1 => [0.7];
    tan |x| x.tan() => [0.7];
    asin |x| x.asin() => [0.3], [0.7];
    acos |x| x.acos() => [0.3], [0.7];
    atan |x| x.atan() => [0.7];
    atan2 |a, b| a.atan2(b) => [0.7, -1.3];
    sinh |x| x.sinh() => [0.7];
    cosh |x| x.cosh() => [0.7];
    tanh |x| x.tanh() => [0.7], [-4.0];
    asinh |x| x.asinh() => [0.7];
    acosh |x| x.acosh() => [1.7];
    atanh |x| x.atanh() => [0.3], [0.7];
}
