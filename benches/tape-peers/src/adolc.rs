//! Hands a workload's data to its C++ objective, which ADOL-C traces once and then replays.

use crate::contenders::Contender;
use crate::workloads::*;
use std::ffi::{CString, c_char, c_int};

unsafe extern "C" {
    fn trace_objective(name: *const c_char, data: *const f64, size: usize, x: *const f64, n: usize);
    fn replay_gradient(x: *const f64, gradient: *mut f64, n: usize) -> c_int;
}

/// The data's numbers, in the order that `adolc.cpp` reads them. An array follows its length.
pub trait Flatten {
    fn flatten(&self) -> Vec<f64>;
}

macro_rules! flatten {
    ($($name:ident |$data:pat_param| [$($scalar:expr),*] [$($array:expr),*];)*) => {$(
        impl Flatten for $name::Data {
            fn flatten(&self) -> Vec<f64> {
                let $data = self;
                [&[$($scalar as f64),*][..], $(&[$array.len() as f64], &$array[..]),*].concat()
            }
        }
    )*};
}

fn floats(indices: &[usize]) -> Vec<f64> {
    indices.iter().map(|&index| index as f64).collect()
}

flatten! {
    bundle |d| [d.cameras] [floats(&d.camera_of), floats(&d.point_of), d.pixels.as_flattened()];
    det |d| [d.n] [];
    gmm |d| [d.d, d.k, d.gamma, d.m] [d.points];
    heat |d| [d.steps] [d.target];
    lennard_jones |d| [d.epsilon, d.sigma] [];
    llsq |d| [] [d.t, d.y];
    logistic |d| [d.features, d.ridge] [d.rows, d.labels];
    lse |_| [] [];
    lstm |d| [d.layers, d.width] [d.sequence];
    mlp |d| [d.inputs, d.hidden] [d.samples, d.targets];
    pendulum |d| [d.dt] [d.observed];
    rosenbrock |_| [] [];
}

/// ADOL-C holds one trace, so only the latest contender is valid.
pub fn contender(name: &str, data: &impl Flatten, start: &[f64]) -> Contender<'static> {
    let (name, data) = (CString::new(name).expect("an identifier"), data.flatten());
    // SAFETY: each pointer goes with its length, and none is kept.
    unsafe { trace_objective(name.as_ptr(), data.as_ptr(), data.len(), start.as_ptr(), start.len()) };
    let replay = |x: &[f64]| {
        let mut gradient = vec![0.0; x.len()];
        // SAFETY: both arrays have the length given, which ADOL-C checks against the trace.
        let status = unsafe { replay_gradient(x.as_ptr(), gradient.as_mut_ptr(), x.len()) };
        assert!(status >= 0, "ADOL-C refused the replay");
        gradient
    };
    ("ADOL-C replay", Box::new(replay))
}
