//! The C interface through which `driver/native.py` makes, checks and times contenders.
//!
//! Every pointer that these functions take is one that they gave out, or a C string. A case outlives its
//! contenders.

// The objectives are timed in the spelling that numerical code has.
#![allow(clippy::needless_range_loop)]

mod adolc;
mod cases;
mod number;
mod objectives;
mod tapes;

#[path = "../../workloads"]
#[allow(dead_code)]
mod workloads {
    pub mod bundle;
    pub mod det;
    pub mod gmm;
    pub mod heat;
    pub mod lennard_jones;
    pub mod lennard_jones_vec3;
    pub mod llsq;
    pub mod logistic;
    pub mod logistic_iter;
    pub mod lse;
    pub mod lstm;
    pub mod mlp;
    pub mod pendulum;
    pub mod pendulum_closure;
    pub mod random;
    pub mod rosenbrock;
    pub mod rosenbrock_iter;
}

use cases::{Call, Case, Field};
use std::ffi::{CStr, c_char};
use std::hint::black_box;
use std::time::Instant;
use workloads::*;

struct Contender<'a> {
    call: Call<'a>,
    gradient: Vec<f64>,
}

impl<'a> Contender<'a> {
    fn new(case: &Case, call: Call<'a>) -> Box<Self> {
        Box::new(Self { call, gradient: vec![f64::NAN; case.x.len()] })
    }
}

unsafe fn text<'a>(pointer: *const c_char) -> &'a str {
    unsafe { CStr::from_ptr(pointer) }.to_str().expect("names are ASCII")
}

#[unsafe(no_mangle)]
unsafe extern "C" fn case_new(workload: *const c_char, scale: usize) -> Option<Box<Case>> {
    cases::case(unsafe { text(workload) }, scale).map(Box::new)
}

/// Describes `x` for index 0, and then the fields. Returns a letter for the type, or 0 after the last. The
/// words are a scalar's bits, or an array's address and length.
#[unsafe(no_mangle)]
extern "C" fn case_argument(case: &Case, index: usize, words: &mut [u64; 2]) -> u8 {
    let letter;
    (letter, *words) = match [Field::Reals(&case.x)].into_iter().chain(case.data.fields()).nth(index) {
        Some(Field::Real(real)) => (b'r', [real.to_bits(), 0]),
        Some(Field::Count(count)) => (b'c', [count as u64, 0]),
        Some(Field::Reals(reals)) => (b'R', [reals.as_ptr() as u64, reals.len() as u64]),
        Some(Field::Indices(indices)) => (b'C', [indices.as_ptr() as u64, indices.len() as u64]),
        None => (0, [0, 0]),
    };
    letter
}

#[unsafe(no_mangle)]
unsafe extern "C" fn contender_new(case: &Case, name: *const c_char) -> Option<Box<Contender<'_>>> {
    Some(Contender::new(case, case.data.contender(unsafe { text(name) }, &case.x)?))
}

/// A contender of `function(arguments, gradient)`, so that one loop times Enzyme and Rust.
#[unsafe(no_mangle)]
unsafe extern "C" fn contender_foreign(
    case: &Case,
    function: unsafe extern "C" fn(*const u64, *mut f64) -> f64,
    arguments: *const u64,
) -> Box<Contender<'_>> {
    Contender::new(case, Box::new(move |out| Some(unsafe { function(arguments, out.as_mut_ptr()) })))
}

/// Makes one call. Returns the gradient's address, and says whether it wrote `value`.
#[unsafe(no_mangle)]
extern "C" fn contender_call(contender: &mut Contender, value: &mut f64, has_value: &mut bool) -> *const f64 {
    let len = contender.gradient.len();
    let returned = (contender.call)(&mut contender.gradient);
    assert_eq!(contender.gradient.len(), len, "the gradient has another length than the input");
    (*value, *has_value) = (returned.unwrap_or_default(), returned.is_some());
    contender.gradient.as_ptr()
}

/// The seconds that the fastest of `calls` calls takes.
#[unsafe(no_mangle)]
extern "C" fn contender_time(contender: &mut Contender, calls: usize) -> f64 {
    let time_one = |_| {
        let start = Instant::now();
        black_box((contender.call)(black_box(&mut contender.gradient)));
        start.elapsed().as_secs_f64()
    };
    (0..calls).map(time_one).fold(f64::INFINITY, f64::min)
}

#[unsafe(no_mangle)]
extern "C" fn contender_free(_: Box<Contender>) {}
