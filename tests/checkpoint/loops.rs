//! Every kind of loop, and every way out of one.

use crate::support::entry_points;
use tangent::grad;

crate::same_as_taped! {
    fn counted(x) {
        let mut u = x.to_vec();
        let dt = 0.05;
        MARK for step in 0..37 {
            for i in 0..u.len() {
                u[i] += dt * (u[(i + 1) % 4] * x[i] + step as f64).sin();
            }
        }
        u.iter().map(|u| u * u).sum()
    }

    fn over_a_vec_that_it_consumes(x) {
        let (mut y, rates) = (x[0], Vec::from([0.3, 0.9, 0.5, 0.7, 0.2, 0.8, 0.4]));
        MARK for rate in rates {
            y = (y * x[1] + rate).cos();
        }
        y
    }

    fn over_iterators_that_are_variables(x) {
        let (mut y, steps, signs) = (x[0], (0..20).step_by(2), [1.0, -1.0].into_iter().cycle());
        MARK for (step, sign) in steps.rev().zip(signs) {
            y = (y * x[step % 4] + sign).cos();
        }
        let rest = 3..12;
        MARK for step in rest {
            y = (y + x[step % 4]).sin();
        }
        y
    }

    fn over_borrows_that_are_variables(x) {
        let (mut y, rates) = (x[0], Vec::from([0.3, 0.9, 0.5, 0.7, 0.2, 0.8, 0.4]));
        let all = rates.as_slice();
        MARK for rate in all {
            y = (y * x[1] + rate).cos();
        }
        MARK for rate in rates.iter().rev() {
            y = (y * rate + x[2]).sin();
        }
        y
    }

    fn over_a_constant_that_changes_afterwards(x) {
        let (mut y, mut names) = (x[0], String::from("derivative"));
        MARK for letter in names.bytes() {
            y = (y * x[1] + f64::from(letter)).cos();
        }
        names.clear();
        y + names.len() as f64
    }

    fn reversed_and_signed(x) {
        let mut y = x[0];
        MARK for k in (-9..=20).rev() {
            y = (y * x[1] + f64::from(k)).cos();
        }
        y
    }

    fn no_steps_and_one(x) {
        let mut y = x[0];
        MARK for _ in 4..x.len() {
            y *= y;
        }
        MARK for _ in 3..x.len() {
            y *= y.exp();
        }
        y
    }

    fn unknown_count(x) {
        let (mut t, mut y, mut steps) = (0.0, x[0], 0);
        MARK while t < 3.0 {
            let dt = 0.1 / (1.0 + y * y);
            y += dt * (x[1] * y + x[2]).sin();
            t += dt;
            steps += 1;
        }
        y * t / steps as f64
    }

    fn break_and_continue(x) {
        let mut y = x[0];
        MARK for k in 0..usize::MAX {
            y = (y + x[1]).sin();
            if k % 3 == 0 {
                continue;
            }
            if k > 20 {
                break;
            }
            y *= x[2];
        }
        y
    }

    fn loop_with_a_value(x) {
        let (mut y, mut k) = (x[0], 0);
        let last = MARK loop {
            y = (y * x[1]).cos();
            k += 1;
            if k == 11 {
                break y * x[2];
            }
        };
        last * y
    }

    fn early_return(x) {
        let mut y = x[0];
        MARK for k in 0..30 {
            y = (y * x[1]).cos();
            if k == 17 {
                return y * x[3];
            }
        }
        y
    }

    fn while_let(x) {
        let (mut waiting, mut y) = (vec![x[0], x[1], x[2], x[3], 1.0, 2.0], 1.0_f64);
        MARK while let Some(next) = waiting.pop() {
            y = (y * next).sin() + 1.0;
        }
        y
    }

    fn constant_iterator(x) {
        let (mut y, divisor) = (x[0], 3);
        MARK for k in (0..60).filter(|k| k % divisor != 0) {
            y = (y * x[1] + f64::from(k)).sin();
        }
        y
    }

    fn adaptors_with_state(x) {
        let mut y = 0.5_f64;
        MARK for (k, a) in x.iter().chain(x).filter(|a| **a > 0.0).enumerate() {
            y = (y * a + k as f64).sin();
        }
        y
    }

    fn through_references(x) {
        let mut all = x.to_vec();
        let start = x.len() / 2;
        let (rates, u) = (&x[start..], &mut all[1..3]);
        MARK for _ in 0..20 {
            u[0] += 0.1 * rates[0] * u[1];
            u[1] -= 0.1 * rates[1] * u[0];
        }
        all.iter().product()
    }

    fn swapped_buffers(x) {
        let (mut old, mut new) = (x.to_vec(), vec![0.0; 4]);
        let forcing = |k: usize| (k as f64 * 0.3).cos();
        MARK for k in 0..20 {
            for i in 0..4 {
                new[i] = (old[i] * old[3 - i]).tanh() + forcing(k);
            }
            std::mem::swap(&mut old, &mut new);
        }
        old[0] * new[1]
    }

    fn growing_history(x) {
        let (mut history, mut y) = (Vec::new(), x[0]);
        MARK for _ in 0..12 {
            y = (y + x[1]).sin();
            history.push(y);
        }
        history[3] * history[11]
    }

    fn input_overwritten_later(x) {
        let (mut rates, mut y) = (x.to_vec(), 1.0_f64);
        MARK for k in 0..12 {
            y = (y * rates[k % 4]).cos();
        }
        rates[0] = y;
        rates[0] * rates[1]
    }
}

#[test]
fn nested() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let mut y = x[0];
        #[checkpoint]
        'days: for day in 0..9 {
            let rate = x[day % 2] * y;
            #[checkpoint(snapshots = day + 1)]
            for hour in 0..7 {
                y = (y + rate).sin() + 0.5;
                if hour == day {
                    continue 'days;
                }
            }
            y *= x[1];
        }
        y
    }
    entry_points!(f).check_against_differences(&[0.3, 0.8]);
}

#[test]
fn inside_other_loops() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let (mut total, mut carried) = (0.0, 1.0);
        for start in x {
            let mut y = *start;
            #[checkpoint]
            for _ in 0..10 {
                y = (y * x[0]).cos();
            }
            total += y * y;
        }
        for start in x {
            #[checkpoint]
            for _ in 0..5 {
                carried = (carried * start).cos();
            }
        }
        total * carried
    }
    entry_points!(f).check_against_differences(&[0.3, 0.8, -0.4]);
}

#[test]
fn more_variables_than_a_tuple_holds() {
    #[grad(optimize = false)]
    fn f(x: &[f64]) -> f64 {
        let [mut a, mut b, mut c, mut d, mut e, mut g, mut h] = [x[0]; 7];
        let [mut i, mut j, mut k, mut l, mut m, mut n] = [x[1]; 6];
        #[checkpoint]
        for _ in 0..20 {
            (a, b, c, d, e, g, h, i, j, k, l, m, n) = (b, c, d, e, g, h, i, j, k, l, m, n, (a * n).cos());
        }
        a * n
    }
    entry_points!(f).check_against_differences(&[0.3, 0.8]);
}

#[test]
fn a_constant_loop_ignores_its_mark() {
    #[grad]
    fn f(x: f64, snapshots: usize) -> f64 {
        let mut scale = 1.0;
        #[checkpoint(snapshots = snapshots)]
        for _ in 0..3 {
            scale *= 2.0;
        }
        scale * x
    }
    assert_eq!(f::grad(1.0, 2), 8.0);
}
