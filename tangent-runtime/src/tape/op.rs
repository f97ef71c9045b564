//! What a node can compute. The derivatives are spliced from the templates that `#[grad]` uses.

use num_traits::Float;

/// What a derivative is computed in: `f64`, or `Var` to record the derivative itself.
pub trait Real: Float + From<f64> {
    #[inline(always)]
    fn literal(value: f64) -> Self {
        value.into()
    }

    /// The number, of which a recording takes no note.
    fn number(self) -> f64;
    /// What a tangent of 0 contributes through an infinite slope: 0, but any derivative of that is NaN.
    fn through_pole(self) -> Self;
}

impl Real for f64 {
    #[inline(always)]
    fn number(self) -> f64 {
        self
    }

    #[inline(always)]
    fn through_pole(self) -> f64 {
        0.0
    }
}

/// What spliced templates call.
mod rt {
    use super::Real;

    #[inline(always)]
    pub fn float_like<T: Real>(_: T, n: i32) -> T {
        T::literal(n.into())
    }

    /// An `i32` operand, which a node holds as a constant float.
    #[inline(always)]
    pub fn integer<T: Real>(n: T) -> i32 {
        n.to_f64().unwrap_or_default() as i32
    }
}

macro_rules! ops {
    (
        |$a:ident, $b:ident, $c:ident|
        primitives { $($primitive:ident $template:ident => $value:expr,)* }
        decisions { $($decision:ident $name:ident => $outcome:expr,)* }
    ) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Op {
            /// An input or a constant.
            Leaf,
            /// A zero whose slope is NaN, unless its adjoint is 0.
            Undecided,
            /// A zero whose slope is NaN, even if its adjoint is a computed 0.
            Singular,
            $($primitive,)*
            $($decision,)*
        }

        $(mod $template {
            use super::*;
            tangent_macros::__partials!($template);
        })*

        // With a constant `self` these fold to one arm. Unoptimised they would not, and only bloat the
        // caller.
        impl Op {
            /// Operands that the operation lacks are ignored. A leaf keeps its value, and is not evaluated.
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn evaluate(self, [$a, $b, $c]: [f64; 3]) -> f64 {
                match self {
                    Op::Leaf => f64::NAN,
                    Op::Undecided | Op::Singular => 0.0,
                    $(Op::$primitive => $value,)*
                    $(Op::$decision => $outcome.into(),)*
                }
            }

            /// `d` times the partial derivative by one operand, or `None` where that operand has no effect.
            #[cfg_attr(not(debug_assertions), inline(always))]
            pub fn partial<T: Real>(self, operand: usize, d: T, result: T, operands: [T; 3]) -> Option<T> {
                match self {
                    $(Op::$primitive => $template::partial(operand, d, result, operands),)*
                    Op::Undecided | Op::Singular => Some(d * T::nan()),
                    _ => None,
                }
            }

            /// Whether the slope by one operand is infinite, and not by overflow.
            #[inline]
            pub fn is_pole(self, operand: usize, result: f64, operands: [f64; 3]) -> bool {
                match self {
                    $(Op::$primitive => $template::is_pole(operand, result, operands),)*
                    _ => self == Op::Singular,
                }
            }

            /// Whether the result has underflowed to 0, though the slope by one operand may not have.
            #[inline]
            pub fn underflows(self, operand: usize, result: f64, operands: [f64; 3]) -> bool {
                match self {
                    $(Op::$primitive => $template::underflows(operand, result, operands),)*
                    _ => false,
                }
            }

            /// The pairs of operands at whose tie there is a kink. `None` stands for 0.
            #[inline(always)]
            pub fn kinks(self) -> &'static [(usize, Option<usize>)] {
                match self {
                    $(Op::$primitive => $template::KINKS,)*
                    _ => &[],
                }
            }

            /// For each operand that has a partial derivative, the operands which that derivative varies
            /// with.
            pub fn reads(self) -> [Option<[bool; 3]>; 3] {
                match self {
                    $(Op::$primitive => $template::READS,)*
                    Op::Undecided | Op::Singular => [Some([true, false, false]), None, None],
                    _ => [None; 3],
                }
            }

            /// Whether the user's code saw the outcome, so that a replay must come to the same one.
            #[inline(always)]
            pub fn is_decision(self) -> bool {
                matches!(self, $(Op::$decision)|*)
            }

            pub fn name(self) -> &'static str {
                match self {
                    Op::Leaf => "constant",
                    Op::Undecided | Op::Singular => "unknown",
                    $(Op::$primitive => stringify!($template),)*
                    $(Op::$decision => stringify!($name),)*
                }
            }
        }
    };
}

ops! {
    |a, b, c|
    primitives {
        Add add => a + b,
        Sub sub => a - b,
        Mul mul => a * b,
        Div div => a / b,
        Rem rem => a % b,
        Neg neg => -a,
        MulAdd mul_add => a.mul_add(b, c),
        Recip recip => a.recip(),
        ToDegrees to_degrees => a.to_degrees(),
        ToRadians to_radians => a.to_radians(),
        Floor floor => a.floor(),
        Ceil ceil => a.ceil(),
        Round round => a.round(),
        Trunc trunc => a.trunc(),
        Signum signum => a.signum(),
        Fract fract => a.fract(),
        Abs abs => a.abs(),
        Copysign copysign => a.copysign(b),
        AbsSub abs_sub => Float::abs_sub(a, b),
        Max max => a.max(b),
        Min min => a.min(b),
        Clamp clamp => a.clamp(b, c),
        Powi powi => a.powi(b as i32),
        Powf powf => a.powf(b),
        Sqrt sqrt => a.sqrt(),
        Cbrt cbrt => a.cbrt(),
        Hypot hypot => a.hypot(b),
        Exp exp => a.exp(),
        Exp2 exp2 => a.exp2(),
        ExpM1 exp_m1 => a.exp_m1(),
        Ln ln => a.ln(),
        Ln1p ln_1p => a.ln_1p(),
        Log2 log2 => a.log2(),
        Log10 log10 => a.log10(),
        Log log => a.log(b),
        Sin sin => a.sin(),
        Cos cos => a.cos(),
        Tan tan => a.tan(),
        Asin asin => a.asin(),
        Acos acos => a.acos(),
        Atan atan => a.atan(),
        Atan2 atan2 => a.atan2(b),
        Sinh sinh => a.sinh(),
        Cosh cosh => a.cosh(),
        Tanh tanh => a.tanh(),
        Asinh asinh => a.asinh(),
        Acosh acosh => a.acosh(),
        Atanh atanh => a.atanh(),
    }
    decisions {
        Lt lt => a < b,
        Le le => a <= b,
        Gt gt => a > b,
        Ge ge => a >= b,
        Eq eq => a == b,
        IsNan is_nan => a.is_nan(),
        IsInfinite is_infinite => a.is_infinite(),
        IsFinite is_finite => a.is_finite(),
        IsNormal is_normal => a.is_normal(),
        IsSubnormal is_subnormal => a.is_subnormal(),
        IsSignPositive is_sign_positive => a.is_sign_positive(),
        IsSignNegative is_sign_negative => a.is_sign_negative(),
        Value value => a,
    }
}
