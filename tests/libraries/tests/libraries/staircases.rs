//! Programs whose own derivative is not their model's, each with the line or two that make it so.

use crate::support::assert_close;
use nalgebra::Vector3;
use tangent::{check, grad, implicit};

#[grad(order = 2)]
fn bond_yield(x: &[f64]) -> f64 {
    let (coupon, price) = (x[0], x[1]);
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..64 {
        let middle: f64 = 0.5 * (low + high);
        if coupon / (1.0 + middle) + (1.0 + coupon) / (1.0 + middle).powi(2) > price {
            low = middle;
        } else {
            high = middle;
        }
    }
    implicit::root!(0.5 * (low + high), |y: f64| coupon / (1.0 + y) + (1.0 + coupon) / (1.0 + y).powi(2)
        - price)
    .unwrap()
}

#[test]
fn bisection_names_its_equation() {
    let x = [0.0625, 0.9375];
    assert_close("the gradient", &bond_yield::grad(&x), &[1.0507585029775088, -0.6041668710139935], 1e-11);
    assert_close(
        "the Hessian",
        bond_yield::hessian(&x).as_slice(),
        &[0.015693916870190783, -0.8623825720468679, -0.8623825720468679, 0.9865198597975104],
        1e-11,
    );
    check!(bond_yield(&x));
}

#[grad(order = 2)]
fn kepler(x: &[f64]) -> f64 {
    let (eccentricity, mean) = (x[0], x[1]);
    let mut anomaly = mean;
    while (anomaly - eccentricity * anomaly.sin() - mean).abs() > 1e-15 {
        anomaly -= (anomaly - eccentricity * anomaly.sin() - mean) / (1.0 - eccentricity * anomaly.cos());
    }
    let anomaly = implicit::root!(anomaly, |a: f64| a - eccentricity * a.sin() - mean).unwrap();
    anomaly.sin()
}

#[test]
fn so_does_a_newton_iteration_that_starts_at_its_root() {
    let x = [0.0, 1.25];
    assert_close("the gradient", &kepler::grad(&x), &[0.2992360720519783, 0.3153223623952687], 1e-11);
    assert_close(
        "the Hessian",
        kepler::hessian(&x).as_slice(),
        &[-0.6659171438956544, -0.8011436155469337, -0.8011436155469337, -0.9489846193555862],
        1e-11,
    );
    check!(kepler(&x));
}

#[grad(order = 2)]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[grad(order = 2)]
fn apply(k: f64, u: &[f64]) -> Vec<f64> {
    vec![(1.0 + 2.0 * k) * u[0] - k * u[1], (1.0 + k) * u[1] - k * u[0]]
}

#[grad(order = 2)]
fn plate(x: &[f64]) -> f64 {
    let (k, oven) = (x[0], x[1]);
    let mut u = vec![1.0, 1.0];
    let b = [u[0] + k * oven, u[1]];
    let mut r: Vec<f64> = b.iter().zip(apply(k, &u)).map(|(b, au)| b - au).collect();
    let mut p = r.clone();
    let mut rr = dot(&r, &r);
    while rr.sqrt() > 1e-13 {
        let ap = apply(k, &p);
        let alpha = rr / dot(&p, &ap);
        for i in 0..2 {
            u[i] += alpha * p[i];
            r[i] -= alpha * ap[i];
        }
        let next = dot(&r, &r);
        for i in 0..2 {
            p[i] = r[i] + next / rr * p[i];
        }
        rr = next;
    }
    let u = implicit::linear!(u, |u: &[f64]| apply(k, u), b).unwrap();
    u[0] + u[1]
}

#[test]
fn and_conjugate_gradients_that_start_at_their_solution() {
    let x = [0.7, 1.0];
    assert_close("the gradient", &plate::grad(&x), &[0.0, 0.467966573816], 1e-11);
    check!(plate(&x));
}

#[grad(order = 2)]
fn bessel_series(x: &[f64]) -> f64 {
    let (order, z) = (x[0], x[1]);
    let (mut sum, mut term) = (1.0, 1.0);
    for k in 1..40 {
        let odd = (2 * k - 1) as f64;
        term *= (4.0 * order * order - odd * odd) / (8.0 * k as f64 * z);
        if k >= 24 && term.abs() < 1e-17 {
            break;
        }
        sum += term;
    }
    sum
}

#[test]
fn a_series_runs_on_past_a_term_that_is_zero() {
    let x = [1.5, 30.0];
    assert_close(
        "the gradient",
        &bessel_series::grad(&x),
        &[0.050815543415555026, -0.0011111111111111111],
        1e-11,
    );
    assert_close(
        "the Hessian",
        bessel_series::hessian(&x).as_slice(),
        &[0.03634992057871876, -0.0017204661841211145, -0.0017204661841211145, 7.407407407407407e-05],
        1e-11,
    );
    check!(bessel_series(&x));
}

#[grad(order = 2)]
fn rotate(w: Vector3<f64>, p: Vector3<f64>) -> Vector3<f64> {
    let theta = w.norm();
    if theta < 1e-12 {
        return p + w.cross(&p) + w.cross(&w.cross(&p)) * 0.5;
    }
    let k = w / theta;
    p * theta.cos() + k.cross(&p) * theta.sin() + k * (k.dot(&p) * (1.0 - theta.cos()))
}

#[grad(order = 2)]
fn rotated(x: &[f64]) -> f64 {
    rotate(Vector3::new(x[0], x[1], x[2]), Vector3::new(1.0, 2.0, 3.0)).x
}

#[test]
fn a_small_angle_keeps_the_first_terms_of_its_series() {
    let x = [0.0; 3];
    assert_close("the gradient", &rotated::grad(&x), &[0.0, 3.0, -2.0], 1e-11);
    check!(rotated(&x));
}
