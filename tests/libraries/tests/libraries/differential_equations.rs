//! `ode::solve`.

use crate::heap::peak;
use crate::support::{assert_close, assert_panics};
use tangent::{check, grad, ode};

const TIGHT: ode::Options = ode::Options { relative: 1e-12, absolute: 1e-14, max_steps: 100_000 };

#[grad]
fn hunt(time: f64, y: &[f64], p: &[f64], rate: &mut [f64], #[constant] season: &[f64]) {
    let meetings = y[0] * y[1];
    rate[0] = p[0] * y[0] * (1.0 + season[0] * (season[1] * time).sin()) - p[1] * meetings;
    rate[1] = p[2] * meetings - y[1];
}

#[grad]
fn populations(start: &[f64], p: &[f64], times: &[f64]) -> Result<Vec<Vec<f64>>, ode::Failure> {
    ode::solve(&ode::system!(hunt, vec![0.3, 2.0]), start, p, times, TIGHT)
}

#[test]
fn both_modes_agree_with_differences_by_the_start_the_parameters_and_the_times() {
    check!(populations(&[1.0, 0.5], &[1.1, 0.9, 0.7], &[0.2, 0.5, 1.5]));
    check!(populations(&[1.0, 0.5], &[1.1, 0.9, 0.7], &[0.3, -0.4]));
}

#[test]
fn times_may_repeat_or_be_only_the_start() {
    let by_start = |times: &[f64]| {
        populations::vjp(&[1.0, 0.5], &[1.0; 3], times, vec![vec![1.0, 2.0]; times.len()]).unwrap().1.0
    };
    assert_eq!(by_start(&[3.0]), [1.0, 2.0]);
    let twice: Vec<f64> = by_start(&[0.0, 1.0]).iter().map(|it| 2.0 * it).collect();
    assert_close("the gradient", &by_start(&[0.0, 0.0, 1.0, 1.0]), &twice, 1e-11);
}

#[grad]
fn swing(_: f64, y: &[f64], p: &[f64], rate: &mut [f64]) {
    rate[0] = p[0] * y[1];
    rate[1] = -p[0] * y[0];
}

#[grad(wrt(frequency))]
fn position(frequency: f64, end: f64, options: ode::Options) -> Result<f64, ode::Failure> {
    Ok(ode::solve(&ode::system!(swing), &[0.0, 1.0], &[frequency], &[0.0, end], options)?[1][0])
}

#[test]
fn a_long_run_has_the_gradient_in_the_memory_of_a_short_one() {
    // About 100 steps, and enough for checkpoints between the checkpoints.
    let [short, long] = [10.0, 2000.0].map(|end| {
        peak(|| {
            let slope = position::grad(1.0, end, ode::Options::default()).unwrap();
            assert_close("the slope", &[slope], &[end * end.cos()], 1e-4);
        })
    });
    assert_eq!(short, long);
}

#[test]
fn a_parameter_that_acts_briefly_on_a_steady_state_is_not_stepped_over() {
    #[grad]
    fn pulse(time: f64, _: &[f64], p: &[f64], rate: &mut [f64]) {
        rate[0] = p[0] / (1.0 + (30.0 * (time - 4.0)).powi(2));
    }
    #[grad]
    fn total(height: f64) -> f64 {
        ode::solve(&ode::system!(pulse), &[1.0], &[height], &[0.0, 10.0], ode::Options::default()).unwrap()[1]
            [0]
    }
    let exact = (180.0_f64.atan() + 120.0_f64.atan()) / 30.0;
    assert_close("the slopes", &[total::grad(0.0), total::jvp(0.0, 1.0).1], &[exact; 2], 1e-6);
}

#[test]
fn a_solution_that_cannot_be_followed_is_an_error_and_bad_input_panics() {
    let few = ode::Options { max_steps: 5, ..TIGHT };
    assert!(position::grad(1.0, 10.0, few).unwrap_err().to_string().contains("`max_steps`"));
    assert!(position::grad(f64::NAN, 10.0, TIGHT).unwrap_err().to_string().contains("may not be finite"));
    assert_panics("all rise or all fall", || populations(&[1.0; 2], &[1.0; 3], &[0.0, 2.0, 1.0]));
    assert_panics("`times` is empty", || populations(&[1.0; 2], &[1.0; 3], &[]));
    assert_panics("tolerances must be above 0", || {
        position(1.0, 1.0, ode::Options { absolute: 0.0, ..TIGHT })
    });
}
