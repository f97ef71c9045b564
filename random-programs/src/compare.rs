//! Runs inside a batch: compares one program's derivatives with the oracle's.

use crate::oracle::dual::{self, Dual};
use crate::oracle::effects;
use std::time::Duration;

/// The arguments of a program: `f(x, y, s, c, k)`. Its derivatives are by `x`, `y` and `s`.
pub struct Input {
    pub at: Varying,
    /// It has zeros.
    pub along: Varying,
    pub c: [f64; 4],
    pub k: usize,
}

pub type Varying = (Vec<f64>, f64, Vec<f64>);

fn inputs() -> [Input; 4] {
    let input = |k, x: [f64; 4], y, length: u32, c| {
        let s = (0..length).map(|at| 1.3 * f64::from(at * at + length).sin()).collect();
        let d_s = (0..length).map(|at| 0.5 * f64::from(at * 3 % 5) - 1.0).collect();
        Input { at: (x.to_vec(), y, s), along: (vec![0.5, -1.0, 0.0, 0.25], 2.0, d_s), c, k }
    };
    [
        input(0, [0.71, -1.23, 0.37, 1.57], 0.93, 9, [0.21, 1.13, -0.67, 0.83]),
        input(1, [-0.43, 0.89, 1.31, -0.19], -0.61, 35, [1.41, -0.29, 0.53, -1.07]),
        input(2, [1.09, 0.23, -0.79, 0.59], 1.37, 16, [-0.97, 0.47, 0.11, 1.19]),
        input(3, [-1.49, -0.31, 0.13, 1.01], 0.17, 22, [0.73, 0.41, -1.27, -0.07]),
    ]
}

/// Beyond this, rounding hides a missing term.
const LARGEST: f64 = 1e5;

/// What a mode computes.
#[derive(Clone, Copy)]
pub enum Quantity {
    Gradient,
    /// Along the input's direction.
    Slope,
    /// The Hessian times the input's direction.
    Curvature,
}

/// A name, and a function that gives the value, if the mode does, and the derivatives.
pub type Mode = (&'static str, Quantity, fn(&Input) -> (Option<f64>, Vec<f64>));

pub type Program<T> = fn(&[T], T, &[T], &[T], usize) -> T;

pub fn flat((x, y, s): &Varying) -> Vec<f64> {
    [x, &[*y][..], s].concat()
}

/// A matrix, by rows, times a vector.
pub fn product(matrix: &[f64], vector: &Varying) -> Vec<f64> {
    let vector = flat(vector);
    matrix.chunks(vector.len()).map(|row| row.iter().zip(&vector).map(|(a, b)| a * b).sum()).collect()
}

/// Not 1, which would pass code that ignores the seed.
pub const SEED: f64 = -2.0;

pub fn unseeded(gradient: &Varying) -> Vec<f64> {
    flat(gradient).iter().map(|entry| entry / SEED).collect()
}

#[doc(hidden)]
#[macro_export]
macro_rules! lean_modes {
    ($f:path) => {{
        use $crate::compare::{Input, Mode, Quantity::*, SEED, flat, unseeded};
        use $f as f;
        let modes: [Mode; 3] = [
            ("value_and_grad", Gradient, |Input { at: (x, y, s), c, k, .. }| {
                let (value, gradient) = f::value_and_grad(x, *y, s, c, *k);
                (Some(value), flat(&gradient))
            }),
            ("forward and backward", Gradient, |Input { at: (x, y, s), c, k, .. }| {
                let (value, tape) = f::forward(x, *y, s, c, *k);
                (Some(value), unseeded(&f::backward(tape, x, *y, s, c, *k, SEED)))
            }),
            ("jvp", Slope, |Input { at: (x, y, s), along: (d_x, d_y, d_s), c, k }| {
                let (value, slope) = f::jvp(x, *y, s, c, *k, d_x, *d_y, d_s);
                (Some(value), vec![slope])
            }),
        ];
        modes
    }};
}

#[doc(hidden)]
#[macro_export]
macro_rules! all_modes {
    ($f:path) => {{
        use $crate::compare::{Input, Mode, Quantity::*, SEED, flat, product, unseeded};
        use $f as f;
        let modes: [Mode; 5] = [
            ("vjp", Gradient, |Input { at: (x, y, s), c, k, .. }| {
                let (value, gradient) = f::vjp(x, *y, s, c, *k, SEED);
                (Some(value), unseeded(&gradient))
            }),
            ("grad_into", Gradient, |Input { at: (x, y, s), along, c, k }| {
                let mut out = along.clone();
                (Some(f::grad_into(x, *y, s, c, *k, &mut out.0, &mut out.1, &mut out.2)), flat(&out))
            }),
            ("jacobian", Gradient, |Input { at: (x, y, s), c, k, .. }| {
                (None, f::jacobian(x, *y, s, c, *k).as_slice().to_vec())
            }),
            ("hvp", Curvature, |Input { at: (x, y, s), along: (d_x, d_y, d_s), c, k }| {
                (None, flat(&f::hvp(x, *y, s, c, *k, d_x, *d_y, d_s)))
            }),
            ("hessian", Curvature, |Input { at: (x, y, s), along, c, k }| {
                (None, product(f::hessian(x, *y, s, c, *k).as_slice(), along))
            }),
        ];
        [&$crate::lean_modes!($f)[..], &modes].concat()
    }};
}

/// Checks the program in the modules of this name, and prints the verdict.
#[macro_export]
macro_rules! compare {
    ($program:ident, $modes:ident) => {
        $crate::compare::report(
            optimised::$program::f,
            dual::$program::f,
            [&$crate::$modes!(optimised::$program::f), &$crate::$modes!(unoptimised::$program::f)],
        )
    };
}

/// These may run the function many times, so they are compared only where it has no side effects.
const REPEATING: [&str; 2] = ["jacobian", "hessian"];

pub fn report(plain: Program<f64>, oracle: Program<Dual>, modes: [&[Mode]; 2]) {
    std::thread::spawn(|| {
        std::thread::sleep(Duration::from_secs(600));
        println!("it does not end");
        std::process::exit(1);
    });
    let mut verdict = Ok("overflows");
    for input in &inputs() {
        let expected = Expected::at(input, oracle);
        let applies = |(name, quantity, _): &&Mode| {
            expected.scale(*quantity) < LARGEST && (expected.effects.is_empty() || !REPEATING.contains(name))
        };
        let (x, y, s) = &input.at;
        let (value, effects) = effects::observe(|| plain(x, *y, s, &input.c, input.k));
        if !value.is_nan() {
            let outcome = expected.check_run(Some(value), effects);
            verdict = outcome.map_err(|how| format!("the plain function: {how}")).and(verdict);
        }
        for (form, modes) in ["optimised", "unoptimised"].iter().zip(modes) {
            for mode in modes.iter().filter(applies) {
                let failure = |how| format!("{form} {}, with k = {}: {how}", mode.0, input.k);
                verdict = verdict.and(expected.check(input, mode).map(|()| "agrees").map_err(failure));
            }
        }
    }
    println!("{}", verdict.map_or_else(|how| how, str::to_owned));
}

struct Expected {
    value: f64,
    effects: Vec<u32>,
    /// For each scalar of the input, the result with that scalar and the input's direction as its two directions.
    results: Vec<Dual>,
    /// The largest first and second derivatives on the way.
    peaks: [f64; 2],
}

impl Expected {
    fn at(input: &Input, oracle: Program<Dual>) -> Expected {
        let (point, direction, mut effects) = (flat(&input.at), flat(&input.along), Vec::new());
        let run = |along: usize| {
            let seed = |at: usize| Dual::new(point[at], f64::from(at == along), direction[at], 0.0);
            let (seeded, c) = ((0..point.len()).map(seed).collect::<Vec<_>>(), input.c.map(Dual::from));
            let result;
            (result, effects) =
                effects::observe(|| oracle(&seeded[..4], seeded[4], &seeded[5..], &c, input.k));
            result
        };
        let (results, peaks): (Vec<Dual>, _) = dual::with_peaks(|| (0..point.len()).map(run).collect());
        Expected { value: results[0].value, effects, results, peaks }
    }

    fn derivatives(&self, quantity: Quantity) -> Vec<f64> {
        match quantity {
            Quantity::Gradient => self.results.iter().map(|result| result.a).collect(),
            Quantity::Slope => vec![self.results[0].b],
            Quantity::Curvature => self.results.iter().map(|result| result.ab).collect(),
        }
    }

    /// The size of the numbers whose rounding errors end up in the derivatives.
    fn scale(&self, quantity: Quantity) -> f64 {
        let is_finite =
            self.derivatives(quantity).iter().chain([&self.value]).all(|number| number.is_finite());
        match quantity {
            _ if !is_finite => f64::INFINITY,
            Quantity::Gradient | Quantity::Slope => self.peaks[0].max(1.0),
            Quantity::Curvature => self.peaks[0].max(self.peaks[1]).max(1.0),
        }
    }

    fn check_run(&self, value: Option<f64>, effects: Vec<u32>) -> Result<(), String> {
        if value.is_some_and(|value| value.to_bits() != self.value.to_bits()) {
            Err(format!("the value is {value:?}, not {:?}", self.value))
        } else if effects != self.effects {
            Err(format!("the effects are {effects:?}, not {:?}", self.effects))
        } else {
            Ok(())
        }
    }

    fn check(&self, input: &Input, (_, quantity, run): &Mode) -> Result<(), String> {
        let ((value, found), effects) = effects::observe(|| run(input));
        self.check_run(value, effects)?;
        let (wanted, tolerance) = (self.derivatives(*quantity), 1e-10 * self.scale(*quantity));
        let is_close = |(found, wanted): (&f64, &f64)| (found - wanted).abs() <= tolerance;
        if found.len() != wanted.len() || !found.iter().zip(&wanted).all(is_close) {
            return Err(format!("the derivatives are {found:?}, not {wanted:?}"));
        }
        Ok(())
    }
}

#[test]
fn each_kind_of_disagreement_is_caught() {
    let input = &inputs()[0];
    let expected = Expected::at(input, |x, y, _, _, _| x[0] * y);
    let check = |run| expected.check(input, &("test", Quantity::Gradient, run));
    fn right(Input { at: (x, y, s), .. }: &Input) -> (Option<f64>, Vec<f64>) {
        (Some(x[0] * y), flat(&(vec![*y, 0.0, 0.0, 0.0], x[0], vec![0.0; s.len()])))
    }
    assert_eq!(check(right), Ok(()));
    assert!(check(|input| (right(input).0.map(f64::next_up), right(input).1)).unwrap_err().contains("value"));
    assert!(check(|input| (None, right(input).1.iter().map(|d| d + 1e-8).collect())).is_err());
    assert!(check(|input| (None, vec![f64::NAN; right(input).1.len()])).unwrap_err().contains("derivatives"));
    assert!(check(|input| (effects::note(1), right(input)).1).unwrap_err().contains("effects"));
}
