//! Hands a workload's data to its C++ objective, which ADOL-C traces once and then replays.

use crate::cases::{Call, Field};
use std::ffi::{CString, c_char, c_int};

unsafe extern "C" {
    fn trace_objective(name: *const c_char, data: *const f64, size: usize, x: *const f64, n: usize) -> bool;
    fn replay_gradient(x: *const f64, gradient: *mut f64, n: usize) -> c_int;
}

/// The scalars in order, then each array after its length.
fn flatten(fields: &[Field]) -> Vec<f64> {
    let (mut scalars, mut arrays) = (Vec::new(), Vec::new());
    for field in fields {
        match *field {
            Field::Real(real) => scalars.push(real),
            Field::Count(count) => scalars.push(count as f64),
            Field::Reals(reals) => arrays.extend([reals.len() as f64].iter().chain(reals)),
            Field::Indices(indices) => {
                arrays.extend([indices.len()].iter().chain(indices).map(|&i| i as f64))
            }
        }
    }
    [scalars, arrays].concat()
}

/// ADOL-C holds one trace, so only the latest contender is valid.
pub fn contender<'a>(workload: &str, x: &'a [f64], fields: &[Field]) -> Call<'a> {
    let (name, data) = (CString::new(workload).expect("an identifier"), flatten(fields));
    // SAFETY: each pointer goes with its length, and none is kept.
    let in_memory = unsafe { trace_objective(name.as_ptr(), data.as_ptr(), data.len(), x.as_ptr(), x.len()) };
    assert!(in_memory, "ADOL-C wrote its trace of {workload} to a file");
    Box::new(|gradient| {
        assert_eq!(gradient.len(), x.len());
        // SAFETY: both arrays have the length given, which ADOL-C checks against the trace.
        let status = unsafe { replay_gradient(x.as_ptr(), gradient.as_mut_ptr(), x.len()) };
        assert!(status >= 0, "ADOL-C refused the replay");
        None
    })
}
