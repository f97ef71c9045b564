//! `grad_into` overwrites the caller's buffers, and checks all their lengths first.

use crate::support::panic_message;
use tangent::grad;

#[grad]
fn firsts(a: &[f64], b: &[f64]) -> f64 {
    a[0] * b[0]
}

#[track_caller]
fn assert_panics_with_lengths<T>(lengths: [usize; 2], call: impl FnOnce() -> T) {
    let message = panic_message(call);
    let numbers: Vec<usize> = message.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect();
    assert!(lengths.iter().all(|length| numbers.contains(length)), "{lengths:?} are not both in {message:?}");
}

#[test]
fn every_entry_is_overwritten_on_every_call() {
    let (mut d_a, mut d_b) = ([f64::NAN; 2], [f64::NAN; 1]);
    for _ in 0..2 {
        assert_eq!(firsts::grad_into(&[2.0, 5.0], &[3.0], &mut d_a, &mut d_b), 6.0);
        assert_eq!((d_a, d_b), ([3.0, 0.0], [2.0]));
    }
}

#[test]
fn a_short_buffer_panics_unwritten() {
    let (mut d_a, mut d_b) = ([9.0; 5], [9.0; 3]);
    assert_panics_with_lengths([5, 7], || firsts::grad_into(&[2.0; 7], &[4.0; 3], &mut d_a, &mut d_b));
    assert_eq!((d_a, d_b), ([9.0; 5], [9.0; 3]));
}

#[test]
fn a_long_second_buffer_leaves_the_first_unwritten() {
    let (mut d_a, mut d_b) = ([9.0; 7], [9.0; 5]);
    assert_panics_with_lengths([5, 3], || firsts::grad_into(&[2.0; 7], &[4.0; 3], &mut d_a, &mut d_b));
    assert_eq!((d_a, d_b), ([9.0; 7], [9.0; 5]));
}

#[test]
fn inner_lengths_are_checked() {
    #[grad]
    fn corner(rows: &[Vec<f64>]) -> f64 {
        rows[0][0]
    }
    let mut d_rows = vec![vec![9.0; 3], vec![9.0; 5]];
    assert_panics_with_lengths([5, 7], || corner::grad_into(&[vec![2.0; 3], vec![2.0; 7]], &mut d_rows));
    assert_eq!(d_rows, [vec![9.0; 3], vec![9.0; 5]]);
}

#[test]
fn the_function_does_not_run_with_a_wrong_buffer() {
    #[grad]
    fn bump(x: &mut [f64]) -> f64 {
        x[0] += 1.0;
        x[0]
    }
    let mut x = [2.0; 3];
    assert_panics_with_lengths([3, 5], || bump::grad_into(&mut x, &mut [0.0; 5]));
    assert_eq!(x, [2.0; 3]);
}

#[test]
fn a_seed_of_the_wrong_length_panics() {
    #[grad]
    fn repeat(x: f64) -> Vec<f64> {
        vec![x; 3]
    }
    assert_panics_with_lengths([3, 5], || repeat::vjp(2.0, vec![1.0; 5]));
}
