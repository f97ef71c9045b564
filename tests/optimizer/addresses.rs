//! Slices in collections, and in what goes to a callee or comes back, cost no more than an index.

use crate::growth::{Item, items};
use std::collections::VecDeque;
use tangent::{Differentiable, grad};

#[grad(order = 2)]
fn stacked(x: &[f64]) -> f64 {
    let all: Vec<Item> = items(x);
    let (mut stack, mut state) = (vec![&all[..]], 0.0_f64);
    while let Some(part) = stack.pop() {
        if part.len() == 1 {
            state = (state + part[0].0).sin();
        } else {
            let (left, right) = part.split_at(1);
            stack.push(right);
            stack.push(left);
        }
    }
    state
}

#[grad]
fn queued(x: &[f64]) -> f64 {
    let all: Vec<Item> = items(x);
    let (mut queue, mut state) = (VecDeque::new(), 0.0_f64);
    queue.push_back((&all[..], 1_usize));
    while let Some((part, depth)) = queue.pop_front() {
        state = (state + part[part.len() - 1].0 / depth as f64).sin();
        if part.len() > 1 {
            queue.push_back((&part[..1], depth + 1));
            queue.push_back((&part[1..], depth + 1));
        }
    }
    state
}

#[grad]
fn suffixes(x: &[f64]) -> f64 {
    let all: Vec<Item> = items(x);
    let rows: Vec<&[Item]> = (0..x.len()).map(|at| &all[at..]).collect();
    let ends: f64 = rows.iter().map(|row| row[0].0 * row[row.len() - 1].0).sum();
    (ends / x.len() as f64).sin() * rows[1][0].0
}

#[derive(Clone, Copy, Differentiable)]
struct Curve<'a, T> {
    knots: &'a [T],
    rates: &'a [T],
    scale: f64,
}

#[grad(order = 2)]
impl<'a> Curve<'a, Item> {
    #[inline(never)]
    fn at(&self, at: usize) -> f64 {
        self.knots[at].0 * self.rates[self.rates.len() - 1].0 * self.scale
    }

    #[inline(never)]
    fn later(self) -> Curve<'a, Item> {
        Curve { knots: &self.knots[1..], scale: self.scale.cos(), ..self }
    }
}

#[grad(order = 2)]
fn halves(curve: Curve<Item>) -> f64 {
    if curve.knots.len() == 1 {
        return curve.at(0);
    }
    let (left, right) = curve.knots.split_at(curve.knots.len() / 2);
    (halves(Curve { knots: left, ..curve }) + halves(Curve { knots: right, ..curve })).sin()
}

#[grad(order = 2)]
fn viewed(x: &[f64]) -> f64 {
    let (all, others): (Vec<Item>, Vec<Item>) = (items(x), items(x));
    let mut state = 0.0_f64;
    for at in 0..x.len() {
        let one_source = Curve { knots: &all[at..], rates: &all, scale: x[at] };
        let two_sources = Curve { knots: &others, rates: &all[..=at], scale: state };
        state = (one_source.at(0) + two_sources.at(at)).sin();
    }
    state
}

#[grad]
fn handed_on(x: &[f64]) -> f64 {
    let all: Vec<Item> = items(x);
    let (mut curve, mut state) = (Curve { knots: &all, rates: &all[1..], scale: x[0] }, 0.0_f64);
    for _ in 0..x.len() {
        state = (state + curve.at(0)).sin();
        curve = curve.later();
    }
    state
}

#[grad(order = 2)]
fn recursive(x: &[f64]) -> f64 {
    let all: Vec<Item> = items(x);
    halves(Curve { knots: &all, rates: &all, scale: x[1] })
}

#[grad(order = 2)]
fn parse(rest: &mut &[Item], depth: usize) -> f64 {
    let Some((first, tail)) = rest.split_first() else { return 0.5 };
    *rest = tail;
    if depth == 0 { first.0 } else { (first.0 * parse(rest, depth - 1) + parse(rest, depth - 1)).sin() }
}

#[grad(order = 2)]
fn cursor(x: &[f64]) -> f64 {
    let all: Vec<Item> = items(x);
    let (mut rest, mut state) = (&all[..], 0.0_f64);
    while !rest.is_empty() {
        state = (state + parse(&mut rest, 2)).cos();
    }
    state
}

#[grad(tune = false)]
fn take(values: &[Item]) -> Option<(f64, &[Item])> {
    let (first, rest) = values.split_first()?;
    Some((first.0.exp(), rest))
}

#[grad(tune = false)]
fn returned(x: &[f64]) -> f64 {
    let all: Vec<Item> = items(x);
    let (mut rest, mut state) = (&all[..], 0.0_f64);
    while let Some((value, later)) = take(rest) {
        state = (state + value).sin();
        rest = later;
    }
    state
}

#[grad]
#[inline(never)]
fn weight(weights: Option<&[Item]>, at: usize) -> f64 {
    match weights {
        Some(weights) => weights[at].0,
        None => 1.0,
    }
}

#[grad]
fn optional(x: &[f64]) -> f64 {
    let all: Vec<Item> = items(x);
    let mut state = 0.0_f64;
    for at in 0..x.len() {
        let weights = if at % 3 == 0 { None } else { Some(&all[..]) };
        state = (state + weight(weights, at) * weight(None, at)).sin();
    }
    state
}

#[grad]
#[inline(never)]
fn split_first_part<'a>(work: &mut Vec<&'a [Item]>, part: &'a [Item]) -> f64 {
    if part.len() > 1 {
        work.push(&part[1..]);
    }
    part[0].0
}

#[grad]
fn shared_stack(x: &[f64]) -> f64 {
    let all: Vec<Item> = items(x);
    let (mut work, mut state) = (vec![&all[..]], 0.0_f64);
    while let Some(part) = work.pop() {
        state = (state + split_first_part(&mut work, part)).sin();
    }
    state
}

mod grow {
    crate::growth::grow_in_proportion!(stacked queued suffixes viewed handed_on recursive cursor returned optional shared_stack);
}
