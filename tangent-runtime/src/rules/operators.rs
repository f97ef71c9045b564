//! Arithmetic on operands whose types the macro cannot see. `#[grad]` implements these for users' operators.
//!
//! Every impl narrows its pullback to `use<>`. A pullback that captured the lifetime in `&a * b` would keep
//! `a` borrowed until the backward sweep.
#![allow(refining_impl_trait, clippy::type_complexity)]

use crate::adjoint::{AdjointOf, Inert};
use crate::sweeps::careful::{at_pole, is_ordinary, opposite, over, times, unless_underflow};
use crate::sweeps::pullbacks::BinaryPullback;
use crate::sweeps::slot::{Read, Slot, Write};
use crate::values::scalar::Scalar;
use core::borrow::Borrow;
use core::ops::{Add, AddAssign, Div, DivAssign, Mul, MulAssign, Neg, Rem, RemAssign, Sub, SubAssign};

// Each of these takes the operands, and gives the function from a seed to the operands' derivatives.

#[inline(always)]
fn add<T: Scalar>(_: T, _: T) -> impl FnOnce(T) -> (T, T) {
    |d| (d, d)
}

#[inline(always)]
fn sub<T: Scalar>(_: T, _: T) -> impl FnOnce(T) -> (T, T) {
    |d| (d, opposite(d))
}

#[inline(always)]
fn mul<T: Scalar>(a: T, b: T) -> impl FnOnce(T) -> (T, T) {
    move |d| {
        if is_ordinary((d * b) * (d * a)) {
            return (d * b, d * a);
        }
        (times(unless_underflow(d, a, a * b), b), times(unless_underflow(d, b, a * b), a))
    }
}

#[inline(always)]
fn div<T: Scalar>(a: T, b: T) -> impl FnOnce(T) -> (T, T) {
    let y = a / b;
    // Not `a / (b * b)`, which overflows long before the derivative does.
    move |d| {
        if is_ordinary(d / b * -y) {
            return (d / b, d / b * -y);
        }
        (over(unless_underflow(d, a, y), b), times(over(at_pole(d, b == T::zero()), b), -y))
    }
}

#[inline(always)]
fn rem<T: Scalar>(a: T, b: T) -> impl FnOnce(T) -> (T, T) {
    // Not `(a / b).trunc()`: `1.0 / 0.1` rounds up to 10, though `%` took 0.1 away only 9 times.
    move |d| (d, times(d, -((a - a % b) / b).round()))
}

// `AdjointOf<T>` is `T`. rustc also tries this impl for a user's type that lacks a rule, and `T` would there
// cause an error at every use of the pullback.
macro_rules! float_rule {
    ($Rule:ident $sweep:ident $Op:ident $op:ident, [$($T:ident)?] $Left:ty, $Right:ty => $float:ty) => {
        #[diagnostic::do_not_recommend]
        impl<$($T: Scalar)?> $Rule<$Right> for $Left {
            type Left = AdjointOf<$float>;
            type Right = AdjointOf<$float>;
            type Seed = AdjointOf<$float>;

            #[inline(always)]
            fn $sweep(self, rhs: $Right) -> ($float, impl FnOnce(Slot<'_, AdjointOf<$float>>, Slot<'_, AdjointOf<$float>>, AdjointOf<$float>) + 'static + use<$($T)?>) {
                let (a, b): ($float, $float) = (*self.borrow(), *rhs.borrow());
                let derivatives = $op(a, b);
                ($Op::$op(a, b), move |d_a: Slot<'_, $float>, d_b: Slot<'_, $float>, seed| {
                    let (left, right) = derivatives(seed);
                    d_a.add(left);
                    d_b.add(right);
                })
            }
        }
    };
}

macro_rules! float_assign_rule {
    ($Rule:ident $sweep:ident $Assign:ident $assign:ident $op:ident, [$($T:ident)?] $float:ty, $Right:ty) => {
        #[diagnostic::do_not_recommend]
        impl<$($T: Scalar + $Assign)?> $Rule<$Right> for $float {
            type Left = AdjointOf<$float>;
            type Right = AdjointOf<$float>;

            #[inline(always)]
            fn $sweep(&mut self, rhs: $Right) -> ((), impl FnOnce(Slot<'_, AdjointOf<$float>, Write>, Slot<'_, AdjointOf<$float>>, Inert) + 'static + use<$($T)?>) {
                let derivatives = $op::<$float>(*self, *rhs.borrow());
                ($Assign::$assign(self, rhs), move |d_a: Slot<'_, $float, Write>, d_b: Slot<'_, $float>, _| {
                    let mut spare = <$float>::literal(-0.0);
                    let d_a = d_a.open(&mut spare);
                    let (left, right) = derivatives(*d_a);
                    *d_a = left;
                    d_b.add(right);
                })
            }
        }
    };
}

macro_rules! integer_rule {
    ($Rule:ident $sweep:ident $Op:ident $op:ident, $Left:ty, $Right:ty => $integer:ty) => {
        #[diagnostic::do_not_recommend]
        impl $Rule<$Right> for $Left {
            type Left = Inert;
            type Right = Inert;
            type Seed = Inert;

            #[inline(always)]
            #[track_caller]
            fn $sweep(
                self,
                rhs: $Right,
            ) -> ($integer, impl FnOnce(Slot<'_, Inert>, Slot<'_, Inert>, Inert) + 'static + use<>) {
                ($Op::$op(self, rhs), pass)
            }
        }
    };
}

macro_rules! integer_assign_rule {
    ($Rule:ident $sweep:ident $Assign:ident $assign:ident, $integer:ty, $Right:ty) => {
        #[diagnostic::do_not_recommend]
        impl $Rule<$Right> for $integer {
            type Left = Inert;
            type Right = Inert;

            #[inline(always)]
            #[track_caller]
            fn $sweep(
                &mut self,
                rhs: $Right,
            ) -> ((), impl FnOnce(Slot<'_, Inert, Write>, Slot<'_, Inert>, Inert) + 'static + use<>) {
                ($Assign::$assign(self, rhs), pass)
            }
        }
    };
}

#[inline(always)]
fn pass<Access>(_: Slot<'_, Inert, Access>, _: Slot<'_, Inert>, _: Inert) {}

macro_rules! operator {
    ($Rule:ident $sweep:ident $Op:ident $op:ident, $AssignRule:ident $assign_sweep:ident $Assign:ident $assign:ident) => {
        #[diagnostic::on_unimplemented(
            message = "this operator has no derivative for `{Self}` and `{Rhs}`",
            note = "put `#[grad]` on the operator's `impl` block, or give it a table of `#[rules]`",
            note = "if you mean to drop the derivative, wrap the expression in `tangent::constant(..)`"
        )]
        pub trait $Rule<Rhs = Self>: $Op<Rhs> {
            /// Of a user's impl, for a caller that has inlined it.
            const FINGERPRINT: u64 = 0;
            type Left: ?Sized;
            type Right: ?Sized;
            type Seed;

            fn $sweep(self, rhs: Rhs) -> (
                Self::Output,
                impl BinaryPullback<Self::Left, Read, Self::Right, Self::Seed> + 'static + use<Self, Rhs>,
            );
        }

        #[diagnostic::on_unimplemented(
            message = "this assigning operator has no derivative for `{Self}` and `{Rhs}`",
            note = "put `#[grad]` on the operator's `impl` block, or give it a table of `#[rules]`",
            note = "if you mean to drop the derivative, wrap each operand in `tangent::constant(..)`"
        )]
        pub trait $AssignRule<Rhs = Self>: $Assign<Rhs> {
            const FINGERPRINT: u64 = 0;
            type Left: ?Sized;
            type Right: ?Sized;

            fn $assign_sweep(&mut self, rhs: Rhs) -> (
                (),
                impl BinaryPullback<Self::Left, Write, Self::Right, Inert> + 'static + use<Self, Rhs>,
            );
        }

        float_rule!($Rule $sweep $Op $op, [T] T, T => T);
        float_assign_rule!($AssignRule $assign_sweep $Assign $assign $op, [T] T, T);
        borrowed_floats!($Rule $sweep $Op $op, $AssignRule $assign_sweep $Assign $assign: f64 f32);
        integers! {
            $Rule $sweep $Op $op, $AssignRule $assign_sweep $Assign $assign:
            u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize
        }
    };
}

macro_rules! borrowed_floats {
    ($Rule:ident $sweep:ident $Op:ident $op:ident,
     $AssignRule:ident $assign_sweep:ident $Assign:ident $assign:ident: $($float:ident)*) => {$(
        float_rule!($Rule $sweep $Op $op, [] &$float, $float => $float);
        float_rule!($Rule $sweep $Op $op, [] $float, &$float => $float);
        float_rule!($Rule $sweep $Op $op, [] &$float, &$float => $float);
        float_assign_rule!($AssignRule $assign_sweep $Assign $assign $op, [] $float, &$float);
    )*};
}

macro_rules! integers {
    ($Rule:ident $sweep:ident $Op:ident $op:ident,
     $AssignRule:ident $assign_sweep:ident $Assign:ident $assign:ident: $($integer:ident)*) => {$(
        integer_rule!($Rule $sweep $Op $op, $integer, $integer => $integer);
        integer_rule!($Rule $sweep $Op $op, &$integer, $integer => $integer);
        integer_rule!($Rule $sweep $Op $op, $integer, &$integer => $integer);
        integer_rule!($Rule $sweep $Op $op, &$integer, &$integer => $integer);
        integer_assign_rule!($AssignRule $assign_sweep $Assign $assign, $integer, $integer);
        integer_assign_rule!($AssignRule $assign_sweep $Assign $assign, $integer, &$integer);
    )*};
}

operator!(AddRule add_sweep Add add, AddAssignRule add_assign_sweep AddAssign add_assign);
operator!(SubRule sub_sweep Sub sub, SubAssignRule sub_assign_sweep SubAssign sub_assign);
operator!(MulRule mul_sweep Mul mul, MulAssignRule mul_assign_sweep MulAssign mul_assign);
operator!(DivRule div_sweep Div div, DivAssignRule div_assign_sweep DivAssign div_assign);
operator!(RemRule rem_sweep Rem rem, RemAssignRule rem_assign_sweep RemAssign rem_assign);

#[diagnostic::on_unimplemented(
    message = "negation has no derivative for `{Self}`",
    note = "put `#[grad]` on the `impl Neg` block",
    note = "if you mean to drop the derivative, wrap the expression in `tangent::constant(..)`"
)]
pub trait NegRule: Neg {
    const FINGERPRINT: u64 = 0;
    type Left: ?Sized;
    type Seed;

    fn neg_sweep(self)
    -> (Self::Output, impl FnOnce(Slot<'_, Self::Left>, Self::Seed) + 'static + use<Self>);
}

macro_rules! neg_rule {
    ([$($T:ident)?] $Operand:ty => $Output:ty, $Adjoint:ty, |$seed:ident| $derivative:expr) => {
        #[diagnostic::do_not_recommend]
        impl<$($T: Scalar)?> NegRule for $Operand {
            type Left = AdjointOf<$Output>;
            type Seed = AdjointOf<$Output>;

            #[inline(always)]
            fn neg_sweep(self) -> ($Output, impl FnOnce(Slot<'_, AdjointOf<$Output>>, AdjointOf<$Output>) + 'static + use<$($T)?>) {
                (-self, |d: Slot<'_, $Adjoint>, $seed: $Adjoint| d.add($derivative))
            }
        }
    };
    ($($integer:ty)*) => {$(
        neg_rule!([] $integer => $integer, Inert, |seed| seed);
        neg_rule!([] &$integer => $integer, Inert, |seed| seed);
    )*};
}
neg_rule!([T] T => T, T, |seed| opposite(seed));
neg_rule!([] &f64 => f64, f64, |seed| opposite(seed));
neg_rule!([] &f32 => f32, f32, |seed| opposite(seed));
neg_rule!(i8 i16 i32 i64 i128 isize);
