//! Times `jacobian` and `hessian` against num-dual's fixed-size types, after checking that they agree.

// The functions are timed in the spelling that numerical code has.
#![allow(clippy::needless_range_loop)]

mod dual;
mod plain;
#[path = "../../support/timing.rs"]
mod timing;

use nalgebra::{SMatrix, SVector};
use std::hint::black_box;
use tangent::Matrix;

/// One call is too short for the clock.
const CALLS: usize = 50;
const POINTS: usize = 32;

/// A matrix, row by row.
trait Entries {
    fn entries(&self) -> &[f64];
}

impl Entries for Matrix {
    fn entries(&self) -> &[f64] {
        self.as_slice()
    }
}

impl<const M: usize> Entries for [[f64; 8]; M] {
    fn entries(&self) -> &[f64] {
        self.as_flattened()
    }
}

/// Like num-dual, it returns the matrix on the stack.
fn on_stack<const M: usize>(into: impl Fn(&[f64; 8], &mut [f64])) -> impl Fn(&[f64; 8]) -> [[f64; 8]; M] {
    move |x| {
        let mut matrix = [[0.0; 8]; M];
        into(x, matrix.as_flattened_mut());
        matrix
    }
}

/// Gives the ratio of the times, if the command line chooses this function.
fn compare<Found: Entries, const M: usize, const N: usize>(
    name: &str,
    generated: impl Fn(&[f64; N]) -> Found,
    peer: impl Fn(&SVector<f64, N>) -> SMatrix<f64, M, N>,
) -> Option<f64> {
    timing::is_chosen(name).then(|| {
        let x: [f64; N] = std::array::from_fn(|i| 1.2 + (1.7 * i as f64).sin());
        let vector = SVector::from(x);
        timing::assert_close(name, generated(&x).entries(), peer(&vector).transpose().as_slice(), 1e-12);
        let [ours, theirs] = timing::fastest([
            &mut || (0..CALLS).for_each(|_| _ = black_box(&generated(black_box(&x)))),
            &mut || (0..CALLS).for_each(|_| _ = black_box(&peer(black_box(&vector)))),
        ])
        .map(|seconds| seconds * 1e9 / CALLS as f64);
        println!("{name:24}{ours:14.0}{theirs:14.0}{:8.2}", ours / theirs);
        ours / theirs
    })
}

fn jacobian<const M: usize>(
    function: impl Fn(&[dual::First; 8]) -> [dual::First; M],
) -> impl Fn(&SVector<f64, 8>) -> SMatrix<f64, M, 8> {
    move |x| num_dual::jacobian(|x: SVector<dual::First, 8>| SVector::from(function(x.as_ref())), x).1
}

fn hessian(
    function: impl Fn(&[dual::Second; 16]) -> dual::Second,
) -> impl Fn(&SVector<f64, 16>) -> SMatrix<f64, 16, 16> {
    move |x| num_dual::hessian(|x: SVector<dual::Second, 16>| function(x.as_ref()), x).2
}

fn main() {
    let data: [(f64, f64); POINTS] = std::array::from_fn(|i| (0.1 * i as f64, (0.3 * i as f64).cos()));
    let data = black_box(&data[..]);
    let peaks = |p: &[dual::First; 8]| <[dual::First; POINTS]>::try_from(dual::peaks(p, data)).unwrap();
    let planets = |state: &[dual::First; 8]| {
        let mut rates = [dual::First::from(0.0); 8];
        dual::planets(state, &mut rates);
        rates
    };

    println!("{:24}{:>14}{:>14}{:>8}", "matrix", "#[grad], ns", "num-dual, ns", "ratio");
    let ratios = [
        compare("jacobian broyden", plain::broyden::jacobian, jacobian(dual::broyden)),
        compare("jacobian arm", plain::arm::jacobian, jacobian(dual::arm)),
        compare("jacobian peaks", |p| plain::peaks::jacobian(p, data), jacobian(peaks)),
        compare(
            "jacobian planets",
            |state| plain::planets::jacobian(state, &mut [0.0; 8]),
            jacobian(planets),
        ),
        compare(
            "jacobian_into broyden",
            on_stack::<8>(plain::broyden::jacobian_into),
            jacobian(dual::broyden),
        ),
        compare("jacobian_into arm", on_stack::<3>(plain::arm::jacobian_into), jacobian(dual::arm)),
        compare(
            "jacobian_into peaks",
            on_stack::<POINTS>(|p, into| plain::peaks::jacobian_into(p, data, into)),
            jacobian(peaks),
        ),
        compare(
            "jacobian_into planets",
            on_stack::<8>(|state, into| plain::planets::jacobian_into(state, &mut [0.0; 8], into)),
            jacobian(planets),
        ),
        compare("hessian rosenbrock", plain::rosenbrock::hessian, hessian(dual::rosenbrock)),
        compare("hessian ackley", |x| plain::ackley::hessian(x), hessian(|x| dual::ackley(x))),
        compare("hessian cluster", |x| plain::cluster::hessian(x), hessian(|x| dual::cluster(x))),
    ];
    println!(
        "{:52}{:8.2}",
        "geometric mean",
        timing::geometric_mean(&Vec::from_iter(ratios.into_iter().flatten()))
    );
}
