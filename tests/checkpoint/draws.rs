//! Replays that reach the same state with other derivatives, and replays that differ only by rounding.

use crate::support::{about_one, assert_close, assert_panics, draw};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tangent::{grad, on_gradient};

const DIFFERENTLY: &str = "ran differently";

fn pair(source: fn() -> f64) -> [f64; 2] {
    [1.0, source()]
}

/// Only step 7 of 30 reads the source, in the way that `way` picks.
#[grad(wrt(sigma), order = 2)]
fn walk(sigma: f64, way: u8, source: fn() -> f64) -> f64 {
    let mut y = 1e9;
    #[checkpoint(snapshots = 3)]
    for step in 0..30 {
        match if step == 7 { way } else { 9 } {
            0 => y += sigma * source(),
            1 => {
                let noise = pair(source);
                for z in noise {
                    y += 0.5 * sigma * z;
                }
            }
            2 => {
                let mut k: f64 = source();
                k *= sigma;
                y += k;
            }
            3 if source() < 1.5 => y += sigma,
            _ => y = y.abs(),
        }
    }
    y
}

#[test]
fn a_draw_in_any_step_is_noticed_where_the_state_hides_it() {
    for way in [3, 0, 1, 2] {
        assert_panics(DIFFERENTLY, || walk::grad(0.0, way, draw));
    }
    assert_panics(DIFFERENTLY, || walk::grad(1e-12, 0, draw));
    assert_panics(DIFFERENTLY, || walk::hvp(0.0, 0, draw, 1.0));
    for way in 0..4 {
        assert_close("the slope", &[walk::grad(0.5, way, about_one)], &[1.0], 1e-14);
    }
}

#[grad(wrt(u, sigma))]
fn kick(u: &mut [f64], sigma: f64, source: fn() -> f64) {
    u[0] += sigma * source();
}

#[grad(wrt(p))]
fn kicked(p: &[f64], source: fn() -> f64) -> f64 {
    let (mut u, mut steps) = (p.to_vec(), 0);
    #[checkpoint]
    while steps < 20 {
        kick(&mut u, p[1], source);
        steps += 1;
    }
    u[0]
}

#[test]
fn so_is_one_in_a_callee() {
    assert_panics(DIFFERENTLY, || kicked::grad(&[1.0, 0.0], draw));
    assert_close("the gradient", &kicked::grad(&[1.0, 0.0], about_one), &[1.0, 20.0], 1e-14);
    assert_close("the gradient", &kicked::grad(&[-3.0, 0.3], about_one), &[1.0, 20.0], 1e-14);
}

#[test]
fn a_hook_in_a_callee_still_runs_once_for_each_step() {
    static HOOKS: AtomicUsize = AtomicUsize::new(0);
    #[grad]
    fn watched(x: f64) -> f64 {
        on_gradient(x, |d| {
            HOOKS.fetch_add(1, Relaxed);
            d
        })
    }
    #[grad]
    fn f(mut x: f64) -> f64 {
        #[checkpoint]
        for _ in 0..16 {
            x = 2.0 * watched(x);
        }
        x
    }
    assert_eq!((f::grad(1.0), HOOKS.load(Relaxed)), (65536.0, 16));
}

#[test]
fn rounding_that_is_all_of_a_value_passes_and_so_does_a_clock_that_only_watches() {
    #[grad]
    fn f(x: f64) -> f64 {
        let (mut y, mut rest) = (x, 0.0);
        #[checkpoint]
        for _ in 0..100 {
            let time = draw();
            if time < 0.0 {
                break;
            }
            rest = x * (about_one() - 1.0);
            y = y * about_one() + rest;
        }
        y + rest
    }
    assert_close("the slope", &[f::grad(2.0)], &[1.0], 1e-12);
}
