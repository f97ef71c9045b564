//! The rules for operators and conversions, called as generated code calls them.

use tangent_runtime::__private::*;

fn pull<A: Adjoint>(pullback: impl FnOnce(Slot<'_, A>, Slot<'_, A>, A), seed: A) -> (A, A) {
    let (mut left, mut right) = (A::nothing(), A::nothing());
    pullback(lend(&mut left), lend(&mut right), seed);
    (left, right)
}

#[test]
fn partial_derivatives() {
    assert_eq!(pull(AddRule::add_sweep(6.0, 4.0).1, 2.0), (2.0, 2.0));
    assert_eq!(pull(SubRule::sub_sweep(&6.0_f64, 4.0).1, 2.0), (2.0, -2.0));
    assert_eq!(pull(MulRule::mul_sweep(6.0, &4.0_f32).1, 2.0), (8.0, 12.0));
    assert_eq!(pull(DivRule::div_sweep(&6.0_f64, &4.0).1, 2.0), (0.5, -0.75));
    assert_eq!(pull(RemRule::rem_sweep(1.0, 0.1).1, 2.0), (2.0, -18.0));
    let mut d = 0.0;
    NegRule::neg_sweep(&3.0_f64).1(lend(&mut d), 2.0);
    assert_eq!(d, -2.0);
}

#[test]
fn edges() {
    assert_eq!(pull(MulRule::mul_sweep(f64::NAN, f64::INFINITY).1, 0.0), (0.0, 0.0));
    assert_eq!(pull(DivRule::div_sweep(1.0, 0.0).1, -0.0), (0.0, 0.0));
    assert_eq!(pull(DivRule::div_sweep(1e200, 1e200).1, 1.0), (1e-200, -1e-200));
    assert_eq!(size_of_val(&AddRule::add_sweep(1.0, 2.0).1), 0);
    assert_eq!(size_of_val(&SubAssignRule::sub_assign_sweep(&mut 1.0_f64, &2.0).1), 0);
}

#[test]
fn assignment_transforms_the_left_adjoint() {
    let (mut a, mut d_a, mut d_b) = (6.0, 2.0, 1.0);
    let ((), pullback) = MulAssignRule::mul_assign_sweep(&mut a, 4.0);
    assert_eq!(a, 24.0);
    pullback(lend(&mut d_a), lend(&mut d_b), Inert);
    assert_eq!((d_a, d_b), (8.0, 13.0));
}

#[test]
fn a_pullback_outlives_its_borrowed_operands() {
    fn sweep(b: &f64) -> (f64, impl FnOnce(f64) -> (f64, f64) + use<>) {
        let mut a = 3.0_f64;
        let mut stack = Stack::empty();
        let (y, pullback) = MulRule::mul_sweep(&a, b);
        stack.push(pullback);
        a = y;
        (a, move |seed| pull(stack.pop(), seed))
    }
    let (value, pullback) = sweep(&5.0);
    assert_eq!((value, pullback(1.0)), (15.0, (5.0, 3.0)));
}

#[test]
fn literals_take_the_type_of_the_other_operand() {
    fn square<T: tangent_runtime::Scalar>(x: T) -> (T, T) {
        pull(MulRule::mul_sweep(x, x).1, T::one())
    }
    assert_eq!(MulRule::mul_sweep(2.0, 1.5_f32).0.sqrt(), 3.0_f32.sqrt());
    assert_eq!(MulRule::mul_sweep(2.0, &8.0_f64).0.sqrt(), 4.0);
    assert_eq!(MulRule::mul_sweep(8.0_f32, 2.0).0.sqrt(), 4.0);
    assert_eq!(AddRule::add_sweep(&3_usize, 1).0, 4);
    assert_eq!(square(3.0_f32), (3.0, 3.0));
}

#[test]
fn conversions_infer_their_target() {
    let (mut d_narrow, mut d_array) = (0.0_f32, [1.0, 1.0]);
    let (wide, pullback): (f64, _) = into_sweep(1.5_f32);
    pullback(lend(&mut d_narrow), 2.0);
    let (vector, pullback): (Vec<f64>, _) = into_sweep([3.0, 4.0]);
    pullback(lend(&mut d_array), Seq::from(vec![5.0, 6.0, 0.0]));
    assert_eq!((wide, d_narrow, vector, d_array), (1.5, 2.0, vec![3.0, 4.0], [6.0, 7.0]));
}

#[test]
fn a_conversion_does_not_hold_its_source() {
    fn sweep(x: &[f64]) -> impl FnOnce(&mut Seq<f64>) + use<> {
        let (_, pullback): (Vec<f64>, _) = FromRule::from_sweep(x);
        move |d| pullback(lend(d), Seq::from(vec![1.0]))
    }
    let mut d = Seq::nothing();
    sweep(&[2.0])(&mut d);
    assert_eq!(d.0[..], [1.0]);
}

#[test]
fn question_mark_converts_the_error() {
    let core::ops::ControlFlow::Break(residual) = branch(Err::<f64, u8>(7)) else { panic!() };
    assert_eq!(from_residual::<Result<f32, u32>, _>(residual), Err(7));
    assert_eq!(branch(Some(1.0)).continue_value(), Some(1.0));
}
