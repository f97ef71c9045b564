//! The order in which operands, indices and arguments are evaluated.
#![allow(clippy::double_ended_iterator_last, clippy::suspicious_map, reason = "the spellings under test")]

use super::{draw, tick};
use crate::mixing::{digest, stir};
use tangent::{Differentiable, grad};

#[derive(Clone, Copy, Differentiable)]
struct Pair {
    a: f64,
    b: f64,
}

#[grad]
fn indices_and_assignments(x: &[f64]) -> f64 {
    let mut v = x.to_vec();
    let mut m = [[x[0]; 3]; 3];
    v[tick(1) % 6] = x[tick(2) % 6] * draw(3);
    v[tick(4) % 6] *= x[tick(5) % 6];
    m[tick(6) % 3][tick(7) % 3] = draw(8);
    (v[tick(9) % 6], v[tick(10) % 6]) = (draw(11), x[1] * draw(12));
    v.swap(tick(13) % 6, tick(14) % 6);
    v.insert(tick(15) % 6, x[2] * draw(16));
    digest(&v[tick(17) % 2..4 + tick(18) % 2]) * digest(&v) * digest(&m[1])
}

#[grad]
fn arguments_and_fields(x: &[f64]) -> f64 {
    let pair = Pair { b: draw(1), a: x[0] * draw(2) };
    let rest = Pair { a: draw(3), ..Pair { a: x[1], b: x[2] * draw(4) } };
    let (p, _, q) = (draw(5), draw(6), x[3] * draw(7));
    let filled = vec![draw(8) * x[4]; 1 + tick(9) % 2];
    let scale = |a: f64, _: f64, c: f64| a - c;
    stir(draw(10), pair.a * draw(11)).mul_add(draw(12), rest.b * draw(13))
        + scale(draw(14), draw(15), p * q) * digest(&filled) * pair.b * rest.a
}

#[grad]
fn arguments_of_adaptors(x: &[f64]) -> f64 {
    let items = x[tick(1) % 2..].iter().map(|v| v * draw(2)).skip(tick(3) % 2).take(2 + tick(4) % 2);
    let folded = items.chain([draw(5)]).fold(draw(6), stir);
    let chosen = x.iter().map(|v| v * draw(7)).nth(tick(8) % 3).unwrap_or(draw(9));
    let last = x.iter().map(|v| v * draw(10)).last().map_or(draw(11), |v| v * draw(12));
    let count = x.iter().map(|v| v * draw(13)).count();
    folded * chosen * last + count as f64
}

#[grad]
fn operands_that_write(x: &[f64]) -> f64 {
    let mut a = x[0];
    let mut v = vec![x[1], x[2]];
    let sum = a + {
        a *= x[3];
        a
    };
    let pair = (v[0], {
        v[0] = a * a;
        v[0]
    });
    v.push(v[0] * draw(1));
    sum * pair.0 * pair.1 * digest(&v)
}

check_effects! {
    indices_and_assignments,
    arguments_and_fields,
    arguments_of_adaptors,
    operands_that_write,
}
