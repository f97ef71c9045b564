//! `&mut` parameters are outputs too, and end up as the plain call leaves them.

use tangent::grad;

#[test]
fn one_parameter_takes_the_whole_seed() {
    #[grad]
    fn square(x: &mut f64) {
        *x *= *x;
    }
    let mut x = 3.0;
    assert_eq!(square::vjp(&mut x, 0.5), ((), 3.0));
    assert_eq!(x, 9.0);
}

#[test]
fn an_untouched_element_passes_its_seed_on() {
    #[grad]
    fn scale_first(x: &mut [f64], factor: f64) {
        x[0] *= factor;
    }
    let mut x = [2.0, 5.0];
    assert_eq!(scale_first::vjp(&mut x, 3.0, vec![1.0, 10.0]), ((), (vec![3.0, 10.0], 2.0)));
    assert_eq!(x, [6.0, 5.0]);
}

#[test]
fn several_parameters_take_a_tuple() {
    #[grad]
    fn step(position: &mut f64, speed: &mut f64) {
        *speed -= 0.5 * *position;
        *position *= *speed;
    }
    let (mut position, mut speed) = (2.0, 4.0);
    assert_eq!(step::vjp(&mut position, &mut speed, (1.0, 10.0)), ((), (-3.0, 12.0)));
    assert_eq!((position, speed), (6.0, 3.0));
}

#[grad]
fn drain(level: &mut f64) -> f64 {
    let flow = *level * *level;
    *level *= 0.5;
    flow
}

#[test]
fn grad_differentiates_the_result_alone() {
    let mut level = 3.0;
    assert_eq!(drain::value_and_grad(&mut level), (9.0, 6.0));
    assert_eq!(level, 1.5);
}

#[test]
fn the_result_comes_first_in_the_seed() {
    let mut level = 3.0;
    assert_eq!(drain::vjp(&mut level, (1.0, 10.0)), (9.0, 11.0));
    assert_eq!(level, 1.5);
}

#[test]
fn a_vec_may_grow() {
    #[grad]
    fn append_product(x: &mut Vec<f64>) {
        x.push(x[0] * x[1]);
    }
    let mut x = vec![2.0, 3.0];
    assert_eq!(append_product::vjp(&mut x, vec![1.0, 10.0, 100.0]), ((), vec![301.0, 210.0]));
    assert_eq!(x, [2.0, 3.0, 6.0]);
}

#[test]
fn out_has_no_entry_in_the_gradient() {
    #[grad(out(residuals))]
    fn fill(x: &[f64], residuals: &mut [f64]) {
        residuals[0] = x[0] * x[1];
        residuals[1] = residuals[0] * x[0];
    }
    let mut residuals = [f64::NAN; 2];
    assert_eq!(fill::vjp(&[2.0, 3.0], &mut residuals, vec![1.0, 10.0]), ((), vec![123.0, 42.0]));
    assert_eq!(residuals, [6.0, 12.0]);
}

#[test]
fn out_serves_as_scratch_space() {
    #[grad(wrt(x), out(scratch))]
    fn fourth_power(x: f64, scratch: &mut [f64]) -> f64 {
        scratch[0] = x * x;
        scratch[0] *= scratch[0];
        scratch[0]
    }
    let mut scratch = [f64::NAN];
    assert_eq!(fourth_power::value_and_grad(2.0, &mut scratch), (16.0, 32.0));
    assert_eq!(scratch, [16.0]);
}
