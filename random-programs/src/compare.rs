//! Runs inside a batch: compares one program's derivatives with the oracle's.

use crate::oracle::dual::{self, Dual};
use crate::oracle::effects;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The arguments of a program: `f(x, y, c, k)`. Its derivatives are by `x` and `y`.
pub struct Input {
    pub x: [f64; 4],
    pub y: f64,
    pub c: [f64; 4],
    pub k: usize,
}

const INPUTS: [Input; 4] = [
    Input { x: [0.71, -1.23, 0.37, 1.57], y: 0.93, c: [0.21, 1.13, -0.67, 0.83], k: 0 },
    Input { x: [-0.43, 0.89, 1.31, -0.19], y: -0.61, c: [1.41, -0.29, 0.53, -1.07], k: 1 },
    Input { x: [1.09, 0.23, -0.79, 0.59], y: 1.37, c: [-0.97, 0.47, 0.11, 1.19], k: 2 },
    Input { x: [-1.49, -0.31, 0.13, 1.01], y: 0.17, c: [0.73, 0.41, -1.27, -0.07], k: 3 },
];

/// A direction in `x` and `y`, with a zero.
pub const DIRECTION: [f64; 5] = [0.5, -1.0, 0.0, 0.25, 2.0];

/// Beyond this, rounding hides a missing term.
const LARGEST: f64 = 1e5;

/// What a mode computes.
#[derive(Clone, Copy)]
pub enum Quantity {
    Gradient,
    /// Along [`DIRECTION`].
    Slope,
    /// The Hessian times [`DIRECTION`].
    Curvature,
}

/// A name, and a function that gives the value, if the mode does, and the derivatives.
pub type Mode = (&'static str, Quantity, fn(&Input) -> (Option<f64>, Vec<f64>));

pub type Oracle = fn(&[Dual], Dual, &[Dual], usize) -> Dual;

pub fn flat((mut d_x, d_y): (Vec<f64>, f64)) -> Vec<f64> {
    d_x.push(d_y);
    d_x
}

#[doc(hidden)]
#[macro_export]
macro_rules! modes {
    ($form:ident::$program:ident $(, $hvp:ident)?) => {{
        use $crate::compare::{DIRECTION, Input, Quantity::*, flat};
        use $form::$program::f;
        [
            (concat!(stringify!($form), " value_and_grad"), Gradient, |Input { x, y, c, k }| {
                let (value, gradient) = f::value_and_grad(x, *y, c, *k);
                (Some(value), flat(gradient))
            }),
            (concat!(stringify!($form), " forward and backward"), Gradient, |Input { x, y, c, k }| {
                let (value, tape) = f::forward(x, *y, c, *k);
                (Some(value), flat(f::backward(tape, x, *y, c, *k, -2.0)).iter().map(|d| d / -2.0).collect())
            }),
            (concat!(stringify!($form), " jvp"), Slope, |Input { x, y, c, k }| {
                let (value, slope) = f::jvp(x, *y, c, *k, &DIRECTION[..4], DIRECTION[4]);
                (Some(value), vec![slope])
            }),
            $((concat!(stringify!($form), " hvp"), Curvature, |Input { x, y, c, k }| {
                (None, flat(f::$hvp(x, *y, c, *k, &DIRECTION[..4], DIRECTION[4])))
            }),)?
        ]
    }};
}

/// Checks the program in the modules of this name, and prints the verdict.
#[macro_export]
macro_rules! compare {
    ($program:ident $(, $hvp:ident)?) => {
        $crate::compare::report(
            stringify!($program),
            plain::$program::f,
            dual::$program::f,
            [&$crate::modes!(optimised::$program $(, $hvp)?), &$crate::modes!(unoptimised::$program $(, $hvp)?)],
        )
    };
}

pub fn report(name: &str, plain: fn(&[f64], f64, &[f64], usize) -> f64, oracle: Oracle, modes: [&[Mode]; 2]) {
    let mut verdict = Ok("overflows");
    for input in &INPUTS {
        let (value, effects) = effects::observe(|| plain(&input.x, input.y, &input.c, input.k));
        let expected = Expected::at(input, oracle, value, effects);
        for mode in modes.concat().iter().filter(|(_, quantity, _)| expected.scale(*quantity) < LARGEST) {
            verdict = verdict.and(expected.check(input, mode).map(|()| "agrees"));
        }
    }
    println!("{name} {}", verdict.map_or_else(|how| how, str::to_owned));
}

struct Expected {
    value: f64,
    effects: Vec<u32>,
    /// For each scalar of the input, the result with that scalar and [`DIRECTION`] as its two directions.
    results: Vec<Dual>,
    /// The largest first and second derivatives on the way.
    peaks: [f64; 2],
}

impl Expected {
    fn at(input: &Input, oracle: Oracle, value: f64, effects: Vec<u32>) -> Expected {
        let point = flat((input.x.to_vec(), input.y));
        let run = |along: usize| {
            let seed = |at: usize| Dual::new(point[at], f64::from(at == along), DIRECTION[at], 0.0);
            let seeded: Vec<Dual> = (0..point.len()).map(seed).collect();
            effects::observe(|| oracle(&seeded[..4], seeded[4], &input.c.map(Dual::from), input.k)).0
        };
        let (results, peaks) = dual::with_peaks(|| (0..point.len()).map(run).collect());
        Expected { value, effects, results, peaks }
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

    fn check(&self, input: &Input, (name, quantity, run): &Mode) -> Result<(), String> {
        let failure = |how: String| Err(format!("{name}, with k = {}: {how}", input.k));
        let Ok(((value, found), effects)) =
            catch_unwind(AssertUnwindSafe(|| effects::observe(|| run(input))))
        else {
            return failure("it panics".to_owned());
        };
        let (wanted, tolerance) = (self.derivatives(*quantity), 1e-10 * self.scale(*quantity));
        let is_close = |(found, wanted): (&f64, &f64)| (found - wanted).abs() <= tolerance;
        if value.is_some_and(|value| value.to_bits() != self.value.to_bits()) {
            failure(format!("the value is {value:?}, not {:?}", self.value))
        } else if effects != self.effects {
            failure(format!("the effects are {effects:?}, not {:?}", self.effects))
        } else if found.len() != wanted.len() || !found.iter().zip(&wanted).all(is_close) {
            failure(format!("the derivatives are {found:?}, not {wanted:?}"))
        } else {
            Ok(())
        }
    }
}

#[test]
fn each_kind_of_disagreement_is_caught() {
    let input = &INPUTS[0];
    let expected = Expected::at(input, |x, y, _, _| x[0] * y, input.x[0] * input.y, Vec::new());
    let check = |run| expected.check(input, &("test", Quantity::Gradient, run));
    fn right(Input { x, y, .. }: &Input) -> (Option<f64>, Vec<f64>) {
        (Some(x[0] * y), vec![*y, 0.0, 0.0, 0.0, x[0]])
    }
    assert_eq!(check(right), Ok(()));
    assert!(check(|input| (right(input).0.map(f64::next_up), right(input).1)).unwrap_err().contains("value"));
    assert!(check(|input| (None, right(input).1.iter().map(|d| d + 1e-8).collect())).is_err());
    assert!(check(|_| (None, vec![f64::NAN; 5])).unwrap_err().contains("derivatives"));
    assert!(check(|input| (effects::note(1), right(input)).1).unwrap_err().contains("effects"));
}
