//! Finds the slide that takes a bead from rest to a given point soonest, with `argmin`'s L-BFGS, and checks that
//! it is the cycloid. Run it with `cargo run --release --example brachistochrone --features argmin`.

use argmin::core::{Error, Executor, State};
use argmin::solver::{linesearch::MoreThuenteLineSearch, quasinewton::LBFGS};
use std::f64::consts::PI;
use tangent::{argmin_problem, grad};

const GRAVITY: f64 = 9.81;
const SEGMENTS: usize = 24;
/// The goal lies on a cycloid of radius 1 m, at this angle of its wheel. That is past its lowest point.
const TURN: f64 = 1.4 * PI;

/// The distance and the depth.
fn cycloid(angle: f64) -> (f64, f64) {
    (angle - angle.sin(), 1.0 - angle.cos())
}

/// Along straight segments, on each of which the acceleration is constant. The unknowns are the logarithms of
/// the depths between the ends, so that the bead cannot rise above its start.
#[grad(wrt(log_depths))]
fn travel_time(log_depths: &[f64], distances: &[f64], final_depth: f64) -> f64 {
    let mut depths = vec![0.0];
    depths.extend(log_depths.iter().map(|log| log.exp()));
    depths.push(final_depth);
    let speed = |depth: f64| (2.0 * GRAVITY * depth).sqrt();
    let segments = distances.windows(2).zip(depths.windows(2));
    segments.map(|(x, y)| 2.0 * (x[1] - x[0]).hypot(y[1] - y[0]) / (speed(y[0]) + speed(y[1]))).sum()
}

fn draw(distances: &[f64], depths: &[f64]) {
    let mut canvas = [[' '; 72]; 13];
    for (x, y) in distances.iter().zip(depths) {
        canvas[(y * 6.0).round() as usize][(x * 13.0).round() as usize] = 'o';
    }
    canvas.iter().for_each(|line| println!("{}", String::from_iter(line).trim_end()));
}

fn main() -> Result<(), Error> {
    let (distances, exact): (Vec<f64>, Vec<f64>) =
        (0..=SEGMENTS).map(|i| cycloid(TURN * i as f64 / SEGMENTS as f64)).unzip();
    let (length, drop) = cycloid(TURN);
    let ramp: Vec<f64> = distances[1..SEGMENTS].iter().map(|x| (drop * x / length).ln()).collect();
    let ramp_time = travel_time(&ramp, &distances, drop);

    let problem = argmin_problem!(|log_depths: &Vec<f64>| travel_time(log_depths, &distances, drop));
    let solver = LBFGS::new(MoreThuenteLineSearch::new(), 10).with_tolerance_grad(1e-6)?;
    let state =
        Executor::new(problem, solver).configure(|state| state.param(ramp).max_iters(1000)).run()?.state;

    let depths: Vec<f64> = state.get_best_param().into_iter().flatten().map(|log| log.exp()).collect();
    draw(&distances[1..], &depths);
    let (time, least) = (state.get_best_cost(), TURN / GRAVITY.sqrt());
    let gap = depths.iter().zip(&exact[1..]).map(|(found, exact)| (found - exact).abs()).fold(0.0, f64::max);
    println!("\nFrom rest to {length:.2} m across and {drop:.2} m down:");
    println!("{ramp_time:.5} s  on a straight ramp");
    println!("{time:.5} s  on the best {SEGMENTS} segments, after {} steps of L-BFGS", state.get_iter());
    println!("{least:.5} s  on the cycloid, from which no corner is more than {:.1} mm", 1e3 * gap);
    assert!(least < time && time < 1.002 * least && gap < 0.01, "this is not the cycloid");
    Ok(())
}
