//! Numbers that travel in an `Err` keep their derivatives, and errors without the derive still compile.

#![allow(clippy::unnecessary_unwrap, reason = "the spellings under test")]

use std::ops::ControlFlow;
use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Debug, Differentiable)]
struct Stalled {
    best: f64,
    rounds: usize,
}

#[derive(Debug, Differentiable)]
enum Trouble {
    Stalled(Stalled),
    Negative { value: f64, history: Vec<f64> },
}

#[grad(order = 3)]
impl From<Stalled> for Trouble {
    fn from(stalled: Stalled) -> Trouble {
        Trouble::Stalled(Stalled { best: stalled.best.sin(), rounds: stalled.rounds })
    }
}

#[grad(order = 3)]
fn root(v: f64) -> Result<f64, Stalled> {
    if v > 0.0 { Ok(v.sqrt()) } else { Err(Stalled { best: v * v * v, rounds: 3 }) }
}

#[grad(order = 3)]
fn small(v: f64) -> Result<f64, f64> {
    if v < 1.0 { Ok(v.exp()) } else { Err(v.ln() * v) }
}

#[grad(order = 3)]
fn both(a: f64, b: f64) -> Result<f64, Trouble> {
    if a < 0.0 {
        return Err(Trouble::Negative { value: a * b, history: vec![a, b.cos()] });
    }
    Ok(a * root(b)?)
}

#[grad(order = 3)]
fn converted_by_question_mark(x: &[f64]) -> f64 {
    match both(x[0], x[1]) {
        Ok(v) => v * x[2],
        Err(Trouble::Stalled(Stalled { best, rounds })) => best * x[2] * rounds as f64,
        Err(Trouble::Negative { value, history }) => value * history[0] * history[1],
    }
}

#[grad(order = 3)]
fn try_fold_leaves_early(x: &[f64]) -> f64 {
    match x.iter().try_fold(0.0, |s, v| if s > 2.0 { Err(s * v) } else { Ok(s + v * v) }) {
        Ok(total) | Err(total) => total * total,
    }
}

#[grad(order = 3)]
fn mapped(x: &[f64]) -> f64 {
    let unseen = root(x[1]).map(|v| v * x[2]);
    let seen: Result<f64, f64> = small(x[0]);
    unseen.unwrap_or_else(|e| e.best * x[3]) * seen.map(f64::sin).map_err(|e| e * x[4]).unwrap_or_else(|e| e)
}

#[grad]
fn product(a: f64, b: f64) -> Result<f64, f64> {
    Ok(small(a)? * small(b)?)
}

#[grad]
fn question_mark(x: &[f64]) -> f64 {
    product(x[0], x[3]).unwrap_or_else(|e| e * x[1])
}

#[grad]
fn let_else(x: &[f64]) -> f64 {
    let Err(stalled) = root(x[0]) else { return x[1] * x[2] };
    stalled.best * x[1]
}

#[grad]
fn and_then_or_else(x: &[f64]) -> f64 {
    let chained = small(x[0]).and_then(|v| small(v * x[1])).or_else(|e| root(e - 1.0)).or(small(x[3]));
    chained.unwrap_or_else(|e| e * x[2]) + root(x[1]).map_or_else(|e| e.best, |v| v * x[0])
}

#[grad]
fn unwrap_err_and_err(x: &[f64]) -> f64 {
    root(-x[0].abs()).unwrap_err().best * small(x[3]).err().unwrap_or(x[1])
        + small(x[2] * x[2] + 1.0).expect_err("it is at least 1")
}

#[grad]
fn ok_or(x: &[f64]) -> f64 {
    let positive = (x[0] > 0.0).then_some(x[1]);
    positive.ok_or(x[2] * x[3]).unwrap_or_else(|e| e)
        * positive.ok_or_else(|| x[4].sin()).unwrap_or_else(|e| e)
}

#[grad]
fn collect_and_sum(x: &[f64]) -> f64 {
    let roots = match x.iter().map(|&v| root(v)).collect::<Result<Vec<f64>, _>>() {
        Ok(roots) => roots[0],
        Err(stalled) => stalled.best,
    };
    roots * x.iter().map(|&v| small(v)).sum::<Result<f64, f64>>().unwrap_or_else(|e| e)
}

#[grad]
fn in_a_vector(x: &[f64]) -> f64 {
    let mut results: Vec<Result<f64, Stalled>> = x.iter().map(|&v| root(v)).collect();
    results.swap(0, 1);
    let mut total = results.pop().unwrap().unwrap_or_else(|e| e.best);
    for result in &results {
        total *= match result {
            Ok(v) => *v,
            Err(e) => e.best + 1.0,
        };
    }
    total
}

#[derive(Differentiable)]
struct Attempts {
    first: Result<f64, f64>,
    second: Option<Result<f64, Stalled>>,
}

#[grad]
impl Attempts {
    fn score(&self) -> f64 {
        match (&self.first, self.second) {
            (Err(a), Some(Err(Stalled { best, .. }))) => a * best,
            (_, Some(Err(e))) => e.best * self.first.unwrap(),
            (&Err(a), _) => a * self.second.unwrap().unwrap(),
            _ => self.first.unwrap_or(0.0),
        }
    }
}

#[grad]
fn in_a_struct(x: &[f64]) -> f64 {
    let mut attempts = Attempts { first: small(x[3]), second: Some(root(x[1])) };
    if let Err(e) = &mut attempts.first {
        *e *= x[0];
    }
    if attempts.first.is_ok() {
        *attempts.first.as_mut().unwrap() *= x[2];
    }
    attempts.score()
}

#[grad]
fn nested(x: &[f64]) -> f64 {
    match small(x[0]).map(|v| root(v * x[1])) {
        Ok(Ok(v)) => v,
        Ok(Err(stalled)) => stalled.best,
        Err(e) => e * x[2],
    }
}

#[grad]
fn validate(v: f64) -> Result<(), Stalled> {
    if v > 0.0 { Ok(()) } else { Err(Stalled { best: v.exp(), rounds: 0 }) }
}

#[grad]
fn only_the_error_varies(x: &[f64]) -> f64 {
    if let Err(e) = validate(x[0] * x[1]) { e.best * x[2] } else { x[3] }
}

#[grad]
fn control_flow(x: &[f64]) -> f64 {
    let step =
        |s: f64, v: f64| if s > 2.0 { ControlFlow::Break(s * v) } else { ControlFlow::Continue(s + v * v) };
    match x.iter().try_fold(0.0, |s, v| step(s, *v)) {
        ControlFlow::Continue(total) => total,
        ControlFlow::Break(total) => total * x[0],
    }
}

#[grad]
fn vec_of_the_wrong_length(x: &[f64]) -> f64 {
    let kept: Vec<f64> = x.iter().filter(|v| **v > 0.75).map(|v| v * v).collect();
    let triple: Result<[f64; 3], Vec<f64>> = kept.try_into();
    match triple {
        Ok([a, b, c]) => a * b * c,
        Err(others) => others[0] * others[1],
    }
}

#[grad(order = 3)]
fn doubled<E>(outcome: Result<f64, E>) -> Result<f64, E> {
    let v = outcome?;
    Ok(2.0 * v)
}

#[grad(order = 3)]
fn through_generic_code(x: &[f64]) -> f64 {
    doubled(small(x[0])).unwrap_or_else(|e| e * x[1]) * doubled(root(x[1])).unwrap_or_else(|e| e.best)
}

#[derive(Debug)]
enum Failure {
    Negative(f64),
    Short { found: usize, norm: f64 },
    Inner(Box<Failure>),
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Failure::Inner(inner) => inner.fmt(f),
            other => write!(f, "{other:?}"),
        }
    }
}

impl std::error::Error for Failure {}

impl Failure {
    fn code(&self) -> u8 {
        2 + u8::from(matches!(self, Failure::Negative(_)))
    }
}

fn plain_norm(v: f64) -> f64 {
    v.abs()
}

fn report(_: &Failure) {}

#[grad(order = 3)]
fn logarithm(v: f64) -> Result<f64, Failure> {
    if v < -1.0 {
        return Err(Failure::Negative(2.0 * v));
    }
    if v < 0.0 {
        return Err(Failure::Short { found: 2, norm: plain_norm(v) });
    }
    Ok(v.ln())
}

#[grad(order = 3)]
fn boxed(a: f64, b: f64) -> Result<f64, Box<dyn std::error::Error>> {
    if a > 1.0 {
        return Err(Failure::Negative(a).into());
    }
    let first = logarithm(a).map_err(|e| Failure::Inner(Box::new(e)))?;
    Ok(first * logarithm(b)? * small(a).map_err(Failure::Negative)?)
}

#[grad(order = 3)]
fn without_the_derive(x: &[f64]) -> f64 {
    let mut failures = Vec::new();
    let mut total = boxed(x[0], x[2]).unwrap_or(x[3]);
    for &v in x {
        match logarithm(v) {
            Ok(v) => total += v * v,
            Err(Failure::Negative(v)) if v < -1.0 => total *= x[0],
            Err(Failure::Short { found, norm }) if norm < 0.5 => total *= found as f64,
            Err(e) => {
                report(&e);
                total *= x[1];
            }
        }
        if let Err(e) = logarithm(v) {
            failures.push(e);
        }
    }
    total * failures.len() as f64 * logarithm(x[1]).unwrap_or_else(|e| x[2] * e.code() as f64)
}

#[grad(order = 2)]
fn kept_for_later(x: &[f64]) -> f64 {
    let (mut last, mut all) = (None, Vec::new());
    let mut found = 0;
    for &v in x {
        if let Err(e) = root(v) {
            last = Some(e);
            all.push(e);
        }
        if let Err(Failure::Short { found: count, .. }) = logarithm(v) {
            found += count + 1;
        }
    }
    last.map_or(x[0], |e| e.best) * all[0].best * found as f64
}

#[grad]
fn lent_through_a_result(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let mut scale = |at: usize| -> Result<f64, Failure> {
        *v.get_mut(at).ok_or(Failure::Negative(x[1]))? *= x[0];
        Ok(x[2])
    };
    let factor = scale(3).unwrap_or(1.0) * scale(9).unwrap_or(x[4]);
    factor * v[3]
}

check! {
    converted_by_question_mark,
    try_fold_leaves_early,
    mapped,
    question_mark,
    let_else,
    and_then_or_else,
    unwrap_err_and_err,
    ok_or,
    collect_and_sum,
    in_a_vector,
    in_a_struct,
    nested,
    only_the_error_varies,
    control_flow,
    vec_of_the_wrong_length,
    through_generic_code,
    without_the_derive,
    kept_for_later,
    lent_through_a_result,
}

#[test]
fn jacobian_through_an_error() {
    #[grad]
    fn pair(a: f64, b: f64) -> Result<[f64; 2], String> {
        let picked: Result<f64, f64> = if a < 1.0 { Ok(a) } else { Err(a * b) };
        match picked {
            Ok(_) => Err("small".to_owned()),
            Err(e) => Ok([e, e * b]),
        }
    }
    assert_eq!(pair::jacobian(2.0, 3.0).unwrap().as_slice(), [3.0, 2.0, 9.0, 12.0]);
    assert_eq!(pair::jacobian(0.5, 3.0).unwrap_err(), "small");
}

#[test]
fn the_jvp_of_a_fallible_function_can_be_differentiated() {
    #[grad]
    fn slope(v: f64) -> f64 {
        match small::jvp(v, 1.0) {
            Ok((value, slope)) => value + slope,
            Err(e) => e,
        }
    }
    assert_eq!((slope::grad(0.0), slope::jvp(0.0, 1.0).1), (2.0, 2.0));
    assert_eq!((slope::grad(1.0), slope::jvp(1.0, 1.0).1), (1.0, 1.0));
}

#[test]
#[should_panic(expected = "a gradient cannot hold the derivative of an error")]
fn a_gradient_by_an_error_panics() {
    #[grad]
    fn either(result: Result<f64, f64>) -> f64 {
        result.unwrap_or_else(|e| e)
    }
    let _ = either::grad(Err(2.0));
}

#[test]
#[should_panic(expected = "a number in an error has lost its derivative")]
fn a_number_put_in_a_generic_error_cannot_be_read() {
    #[grad]
    fn rejected<E: From<f64>>(v: f64) -> Result<f64, E> {
        Err(v.into())
    }

    #[grad]
    fn f(v: f64) -> f64 {
        rejected::<f64>(v).unwrap_or_else(|e| e)
    }
    f::grad(2.0);
}
