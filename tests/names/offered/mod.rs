//! A program of several files, in which only the wanted functions and a trait have attributes.

mod geometry;
mod orbit;

use crate::support::{assert_close, differences, entry_points};
use geometry::Vector;
use orbit::{Drag, Force, Gravity, Settings, State};
use tangent::grad;

#[grad(order = 2)]
fn miss(x: &[f64]) -> f64 {
    let forces: Vec<Box<dyn Force>> = vec![Box::new(Gravity { mass: x[0] }), Box::new(Drag(x[1]))];
    let mut state = State::launch(Vector::new(x[2], x[3]));
    orbit::fly(&mut state, &forces, &Settings::default()).expect("it stays outside");
    geometry::total([state.position, -Vector::new(0.0, 1.0)].into_iter()).norm()
}

#[test]
fn every_mode_goes_through_the_files() {
    entry_points!(miss).check_against_differences(&[1.5, 0.25, 0.1, 0.9]);
}

#[grad]
fn speed(state: &State) -> f64 {
    fn doubled(velocity: Vector) -> f64 {
        geometry::power(velocity.norm(), 2)
    }
    doubled(state.velocity)
}

#[test]
fn a_gradient_by_a_struct_without_a_derive() {
    let gradient = speed::grad(&State::launch(Vector::new(3.0, 4.0)));
    assert_close("velocity", &[gradient.velocity.x, gradient.velocity.y], &[6.0, 8.0], 1e-15);
    assert_eq!((gradient.position.x, gradient.steps), (0.0, 0));
}

#[test]
fn a_closure_parameter_varies_only_where_it_is_reached() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        geometry::midpoint_rule(|t| x[0] * t * t, x[1], 4)
    }
    assert_close("f", &f::grad(&[2.0, 3.0]), &differences(f, &[2.0, 3.0]), 1e-7);
}

#[test]
fn what_is_not_reached_may_do_anything() {
    assert_eq!(orbit::checksum(&State::launch(Vector::new(0.0, 0.0))), 1.0_f64.to_bits());
}

#[test]
fn what_is_reached_has_its_source_with_its_own_lines() {
    let statement = "state.position += state.velocity * settings.step;";
    for source in [orbit::fly::SOURCE, orbit::fly::JVP_SOURCE, orbit::fly::HVP_SOURCE] {
        assert!(source.contains(&format!("// {statement}")), "{source}");
    }
    let line = include_str!("orbit.rs").lines().position(|it| it.trim() == statement).unwrap() + 1;
    let quotes = |it: &str| it.starts_with(&format!("line {line} ")) && it.ends_with(statement);
    assert!(orbit::fly::explain().lines().any(quotes), "{}", orbit::fly::explain());
    assert!(State::LAUNCH_SOURCE.contains("d_velocity"), "{}", State::LAUNCH_SOURCE);
    assert!(Drag::WEIGHT_SOURCE.contains("// self.0 * self.0"), "{}", Drag::WEIGHT_SOURCE);
}

mod checked {
    fn distance(a: f64, b: f64) -> f64 {
        (a - b).sqrt()
    }

    fn prior(x: f64) -> f64 {
        2.0 * distance(x, 1.0)
    }

    #[tangent::grad(check_finite)]
    fn objective(x: f64) -> f64 {
        prior(x) + x
    }

    tangent::differentiable!();

    #[test]
    fn check_finite_follows_the_calls_and_names_the_line() {
        let line = include_str!("mod.rs").lines().position(|it| it.trim() == "(a - b).sqrt()").unwrap() + 1;
        let panic = std::panic::catch_unwind(|| objective::grad(1.0)).unwrap_err();
        let message = panic.downcast_ref::<String>().unwrap();
        assert!(message.contains("`sqrt` at ") && message.contains(&format!("mod.rs:{line}:")), "{message}");
        assert_eq!(objective::grad(2.0), 2.0);
    }
}
