//! `Option` and `Result`, with `?` and their combinators. Each function meets both variants.

use crate::mixing::digest;
use tangent::grad;

#[grad]
fn root(v: f64) -> Option<f64> {
    if v > 0.0 { Some(v.sqrt()) } else { None }
}

#[grad]
fn logarithm(v: f64) -> Result<f64, String> {
    if v > 0.0 { Ok(v.ln()) } else { Err(format!("{v} is not positive")) }
}

#[grad]
fn roots(a: f64, b: f64) -> Option<f64> {
    Some(root(a)? * root(b)?)
}

#[grad]
fn replace_by_logarithms(values: &mut [f64]) -> Result<(), String> {
    for v in values {
        *v = logarithm(*v)?;
    }
    Ok(())
}

#[grad]
fn question_mark_on_option(x: &[f64]) -> f64 {
    roots(x[0], x[1]).unwrap_or(x[2])
}

#[grad]
fn question_mark_keeps_earlier_writes(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let failed = replace_by_logarithms(&mut v).is_err();
    if failed { digest(&v) } else { 0.0 }
}

#[grad]
fn unwrap_and_expect(x: &[f64]) -> f64 {
    root(x[0] * x[0]).unwrap() * logarithm(x[1].abs()).expect("a positive argument")
}

#[grad]
fn unwrap_or_drops_a_singular_default(x: &[f64]) -> f64 {
    root(x[0]).unwrap_or((-x[0]).sqrt())
}

#[grad]
fn unwrap_or_else(x: &[f64]) -> f64 {
    root(x[0]).unwrap_or_else(|| x[1].sin()) * logarithm(x[1]).unwrap_or_else(|_| x[2].sin())
}

#[grad]
fn unwrap_or_default(x: &[f64]) -> f64 {
    root(x[0]).unwrap_or_default() + logarithm(x[1]).unwrap_or_default()
}

#[grad]
fn map(x: &[f64]) -> f64 {
    root(x[0]).map(|v| v * x[1]).unwrap_or(x[2]) * logarithm(x[1]).map(f64::sin).unwrap_or(x[3])
}

#[grad]
fn map_or(x: &[f64]) -> f64 {
    root(x[0]).map_or(x[1], |v| v * x[2]) * logarithm(x[1]).map_or(x[3], |v| v * v)
}

#[grad]
fn map_or_else(x: &[f64]) -> f64 {
    root(x[0]).map_or_else(|| x[1].sin(), |v| v * x[2])
}

#[grad]
fn and_then(x: &[f64]) -> f64 {
    root(x[0]).and_then(|v| root(v * x[1])).unwrap_or(x[2])
        * logarithm(x[0]).and_then(logarithm).unwrap_or(x[3])
}

#[grad]
fn or_and_or_else(x: &[f64]) -> f64 {
    root(x[0]).or(root(x[1])).unwrap() * root(x[1]).or_else(|| root(x[2])).unwrap()
}

#[grad]
fn filter(x: &[f64]) -> f64 {
    root(x[0]).filter(|v| *v > 1.0).unwrap_or(x[1])
}

#[grad]
fn zip(x: &[f64]) -> f64 {
    root(x[0]).zip(root(x[1])).map_or(x[2], |(a, b)| a * b)
}

#[grad]
fn between_option_and_result(x: &[f64]) -> f64 {
    root(x[0]).ok_or("negative").unwrap_or(x[1]) * logarithm(x[1]).ok().unwrap_or(x[2])
        + root(x[2]).ok_or_else(|| x.len().to_string()).unwrap_or(x[3])
}

#[grad]
fn map_err(x: &[f64]) -> f64 {
    logarithm(x[0]).map_err(|message| message.len()).unwrap_or(x[1])
}

#[grad]
fn queries(x: &[f64]) -> f64 {
    let r = root(x[0]);
    if r.is_some_and(|v| v > 1.0) {
        x[1] * x[2]
    } else if r.is_none() && logarithm(x[1]).is_ok() {
        x[3]
    } else {
        x[4] * x[0]
    }
}

#[grad]
fn as_ref_and_as_mut(x: &[f64]) -> f64 {
    let mut r = root(x[0]);
    if let Some(v) = r.as_mut() {
        *v *= v.sin() * x[1];
    }
    r.as_ref().map_or(x[2], |v| v.sin())
}

#[grad]
fn take_and_replace(x: &[f64]) -> f64 {
    let mut r = root(x[0]);
    let taken = r.take().unwrap_or(x[1]);
    r.replace(taken * x[2]);
    let old = r.replace(x[3]).unwrap();
    old * r.unwrap()
}

#[grad]
#[allow(clippy::obfuscated_if_else)]
fn then_and_then_some(x: &[f64]) -> f64 {
    (x[0] > 0.0).then(|| x[0].ln()).unwrap_or(x[1]) * (x[1] > 0.0).then_some(x[2]).unwrap_or(x[3])
}

#[grad]
fn previous_item_in_an_option(x: &[f64]) -> f64 {
    let mut previous: Option<f64> = None;
    let mut total = 0.0;
    for &v in x {
        if let Some(p) = previous {
            total += p * v;
        }
        previous = root(v);
    }
    total
}

check! {
    question_mark_on_option,
    question_mark_keeps_earlier_writes,
    unwrap_and_expect,
    unwrap_or_drops_a_singular_default,
    unwrap_or_else,
    unwrap_or_default,
    map,
    map_or,
    map_or_else,
    and_then,
    or_and_or_else,
    filter,
    zip,
    between_option_and_result,
    map_err,
    queries,
    as_ref_and_as_mut,
    take_and_replace,
    then_and_then_some,
    previous_item_in_an_option,
}
