//! What derivatives through solvers, and sparse Jacobians, cost in calls of the plain function.

#[path = "../tests/support/heap.rs"]
mod heap;
#[path = "../examples/influenza/model.rs"]
mod influenza;
#[allow(dead_code, reason = "each benchmark uses its own part")]
#[path = "support/timing.rs"]
mod timing;

use std::hint::black_box;
use tangent::{Pattern, grad, implicit, ode};

const SIDE: usize = 100;

fn report<const N: usize>(title: &str, contenders: [(&str, &mut dyn FnMut()); N]) {
    if !timing::is_chosen(title) {
        return;
    }
    let names = contenders.each_ref().map(|it| it.0);
    let times = timing::fastest(contenders.map(|it| it.1));
    println!("{title}");
    for (name, time) in names.iter().zip(times) {
        println!("  {name:<28}{:>10.1} µs{:>8.2}", time * 1e6, time / times[0]);
    }
}

/// Five points on a square grid, whose edges are held at 0.
#[grad]
fn diffusion(k: f64, u: &[f64]) -> Vec<f64> {
    let mut out = vec![0.0; SIDE * SIDE];
    for i in 0..SIDE {
        for j in 0..SIDE {
            let at = i * SIDE + j;
            let above = if i > 0 { u[at - SIDE] } else { 0.0 };
            let below = if i + 1 < SIDE { u[at + SIDE] } else { 0.0 };
            let left = if j > 0 { u[at - 1] } else { 0.0 };
            let right = if j + 1 < SIDE { u[at + 1] } else { 0.0 };
            out[at] = k * (4.0 * u[at] - above - below - left - right);
        }
    }
    out
}

fn conjugate_gradients(k: f64, heat: &[f64], tolerance: f64) -> Vec<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (mut u, mut r, mut p, mut square) =
        (vec![0.0; heat.len()], heat.to_vec(), heat.to_vec(), dot(heat, heat));
    let enough = tolerance * tolerance * square;
    while square > enough {
        let image = diffusion(k, &p);
        let length = square / dot(&p, &image);
        u.iter_mut().zip(&p).for_each(|(u, p)| *u += length * p);
        r.iter_mut().zip(&image).for_each(|(r, image)| *r -= length * image);
        let before = std::mem::replace(&mut square, dot(&r, &r));
        p.iter_mut().zip(&r).for_each(|(p, r)| *p = r + square / before * *p);
    }
    u
}

#[grad(wrt(k, heat))]
fn misfit(k: f64, heat: &[f64], tolerance: f64) -> f64 {
    let u = implicit::linear!(conjugate_gradients(k, heat, tolerance), |u: &[f64]| diffusion(k, u), heat)
        .unwrap();
    u.iter().map(|u| (u - 1.0).powi(2)).sum()
}

#[grad]
fn bratu(u: &[f64]) -> Vec<f64> {
    let mut out = diffusion(1.0, u);
    for at in 0..u.len() {
        out[at] -= 6e-4 * u[at].exp();
    }
    out
}

#[grad]
fn cubic(u: &[f64]) -> Vec<f64> {
    let mut out = diffusion(1.0, u);
    for at in 0..u.len() {
        out[at] += u[at] * u[at] * u[at];
    }
    out
}

/// The same number of entries, in no order.
#[grad(wrt(u))]
fn network(u: &[f64], neighbours: &[[usize; 4]]) -> Vec<f64> {
    (0..u.len()).map(|at| neighbours[at].iter().map(|&other| u[other]).sum::<f64>() - u[at].exp()).collect()
}

macro_rules! sparse {
    ($function:ident($($argument:expr),*)) => {{
        let first = $function::sparse_jacobian($($argument,)* &Pattern::unknown());
        report(&format!("{}: {} entries, {} directions", stringify!($function), first.values().len(), first.directions()), [
            ("plain", &mut || _ = black_box($function($(black_box($argument)),*))),
            ("pattern and first Jacobian", &mut || _ = black_box($function::sparse_jacobian($($argument,)* &Pattern::unknown()))),
            ("later Jacobian", &mut || _ = black_box($function::sparse_jacobian($($argument,)* first.pattern()))),
        ]);
    }};
}

fn main() {
    let mut random = fastrand::Rng::with_seed(1);
    let u: Vec<f64> = (0..SIDE * SIDE).map(|_| 0.5 + random.f64()).collect();
    for tolerance in [1e-6, 1e-12] {
        let bytes = heap::peak(|| misfit::grad(400.0, &u, tolerance));
        report(
            &format!("conjugate gradients to {tolerance:e}: the gradient holds {bytes} bytes"),
            [
                ("solve", &mut || _ = black_box(conjugate_gradients(400.0, black_box(&u), tolerance))),
                ("gradient", &mut || _ = black_box(misfit::grad(400.0, black_box(&u), tolerance))),
            ],
        );
    }

    let x: Vec<f64> = (0..=influenza::KNOTS).map(|at| 0.3 * (0.04 * at as f64).cos()).collect();
    for relative in [1e-6, 1e-8, 1e-11] {
        let options = ode::Options { relative, absolute: 0.01 * relative, ..Default::default() };
        let bytes = heap::peak(|| influenza::misfit::grad(&x, options));
        report(
            &format!("influenza to {relative:e}: the gradient holds {bytes} bytes"),
            [
                ("solve", &mut || _ = black_box(influenza::misfit(black_box(&x), options))),
                ("gradient", &mut || _ = black_box(influenza::misfit::grad(black_box(&x), options))),
            ],
        );
    }

    let neighbours: Vec<[usize; 4]> = u.iter().map(|_| [(); 4].map(|()| random.usize(..u.len()))).collect();
    sparse!(bratu(&u));
    sparse!(cubic(&u));
    sparse!(network(&u, &neighbours));
}
