//! A derivative in `f32` is as accurate as the function's own sums. Term by term, each of these is off by over 1e-3.

use tangent::{Differentiable, grad};

const COUNT: usize = 400_000;
const TENTH: f32 = 0.1;

#[track_caller]
fn assert_accurate(found: f32) {
    assert!((found / (TENTH * COUNT as f32) - 1.0).abs() < 1e-5, "{found}");
}

#[derive(Differentiable)]
struct Model {
    gain: f32,
}

#[grad]
fn widened(gain: f32) -> f64 {
    f64::from(gain * TENTH)
}

#[test]
fn a_total_in_double_precision() {
    #[grad]
    fn cast(gains: &[f32], model: &Model) -> f64 {
        let mut total = 0.0;
        for _ in 0..COUNT {
            total += ((gains[1] + model.gain) * TENTH) as f64;
        }
        total
    }
    #[grad(tune = false)]
    fn in_a_callee(gain: f32) -> f64 {
        (0..COUNT).map(|_| widened(gain)).sum()
    }
    let (model, gains) = (Model { gain: 2.0 }, [1.0, 3.0]);
    for (by_gains, by_model) in
        [cast::grad(&gains, &model), cast::backward(cast::forward(&gains, &model).1, &gains, &model, 1.0)]
    {
        assert_eq!(by_gains[0], 0.0);
        [by_gains[1], by_model.gain].into_iter().for_each(assert_accurate);
    }
    assert_accurate(in_a_callee::grad(2.0));
}

#[test]
fn a_sum_in_blocks() {
    #[grad]
    fn f(gain: f32) -> f32 {
        (0..COUNT / 200).map(|_| (0..200).map(|_| gain * TENTH).sum::<f32>()).sum()
    }
    assert_accurate(f::grad(2.0));
}

#[test]
fn a_compensated_sum() {
    #[grad]
    fn f(gains: &[f32]) -> f32 {
        let (mut sum, mut lost) = (0.0, 0.0);
        for _ in 0..COUNT {
            let term = gains[0] * TENTH - lost;
            let next = sum + term;
            lost = (next - sum) - term;
            sum = next;
        }
        sum
    }
    assert_accurate(f::grad(&[2.0])[0]);
}
