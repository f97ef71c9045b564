//! A shared borrow that is stored on its way has no derivative of its own, if it only ever borrows from one sequence.

use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Reader<'a> {
    rest: &'a [f64],
}

#[grad]
impl<'a> Reader<'a> {
    fn new(rest: &'a [f64]) -> Self {
        Reader { rest }
    }

    fn take(&mut self, count: usize) -> &'a [f64] {
        let (taken, rest) = self.rest.split_at(count);
        self.rest = rest;
        taken
    }

    fn scalar(&mut self) -> f64 {
        self.take(1)[0]
    }

    fn try_take(&mut self, count: usize) -> Option<&'a [f64]> {
        if self.rest.len() < count {
            return None;
        }
        Some(self.take(count))
    }
}

#[derive(Clone, Copy, Differentiable)]
struct Strided<'a> {
    values: &'a [f64],
    stride: usize,
    scale: f64,
}

#[grad]
impl<'a> Strided<'a> {
    fn at(&self, i: usize) -> f64 {
        self.scale * self.values[i * self.stride]
    }

    fn skip(self, count: usize) -> Strided<'a> {
        Strided { values: &self.values[count..], ..self }
    }
}

#[derive(Differentiable)]
struct Pair<'a> {
    left: Strided<'a>,
    right: &'a [f64],
}

#[derive(Clone, Differentiable)]
struct Layer {
    id: usize,
    weights: Vec<f64>,
}

#[derive(Debug)]
struct Missing;

#[grad]
fn layers(x: &[f64]) -> Vec<Layer> {
    x.windows(3).enumerate().map(|(id, it)| Layer { id, weights: vec![it[0] * it[1], it[2]] }).collect()
}

#[grad]
#[allow(clippy::needless_lifetimes, reason = "a named lifetime is under test")]
fn clipped<'a>(values: &'a [f64], start: usize) -> &'a [f64] {
    if start + 2 > values.len() {
        return &values[values.len() - 2..];
    }
    &values[start..]
}

#[grad]
fn rising(values: &[f64], after: usize) -> Result<&[f64], Missing> {
    let pair = values[after..].windows(2).find(|it| it[0] < it[1]).ok_or(Missing)?;
    Ok(pair)
}

#[grad]
#[inline(never)]
fn squares(values: &[f64]) -> f64 {
    values.iter().map(|it| it * it).sum()
}

#[grad]
fn read_in_turn(x: &[f64]) -> f64 {
    let mut reader = Reader::new(x);
    let mut state = reader.scalar();
    while let Some(pair) = reader.try_take(2) {
        state = (state * pair[0] + squares(pair)).sin();
    }
    state + squares(reader.rest)
}

#[grad]
fn views_of_views(x: &[f64]) -> f64 {
    let (mut view, mut total) = (Strided { values: x, stride: 2, scale: x[1] }, 0.0);
    while view.values.len() > 2 {
        let both = Pair { left: view, right: &x[1..] };
        total += (both.left.at(1) * both.right[0] + view.at(0)).sin();
        view = view.skip(1);
    }
    total
}

#[grad]
fn returned_early(x: &[f64]) -> f64 {
    (0..x.len()).map(|i| clipped(x, i)[1] * x[i]).sum()
}

#[grad]
fn searched(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        if let Ok(pair) = rising(x, i) {
            total += pair[0] * pair[1].sin();
        }
    }
    total
}

#[grad]
fn best_so_far(x: &[f64]) -> f64 {
    let mut best: Option<&[f64]> = None;
    let mut total = 0.0;
    for pair in x.chunks_exact(2) {
        if let Some(known) = best {
            total += known[1] * pair[0];
        }
        if best.is_none_or(|known| pair[0] > known[0]) {
            best = Some(pair);
        }
    }
    total + best.map_or(0.0, |known| known[0] * known[1])
}

#[grad]
fn swapped(x: &[f64]) -> f64 {
    let (mut near, mut far, mut state): (&[f64], &[f64], f64) = (&x[..3], &x[3..], 0.0);
    for i in 0..3 {
        state = (state + near[i] - 2.0 * far[2 - i]).sin();
        std::mem::swap(&mut near, &mut far);
    }
    state
}

#[grad]
fn matched(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..x.len() {
        let part = match i % 3 {
            0 => &x[..2],
            1 => &x[i - 1..],
            _ => x,
        };
        total += (part[1] * x[i]).sin();
    }
    total
}

#[grad]
fn split_and_unwrapped(x: &[f64]) -> f64 {
    let (mut rest, mut state) = (x, 0.0_f64);
    while rest.len() > 1 {
        let (last, others) = rest.split_last().unwrap();
        state = (state + last * others[0]).sin();
        rest = others;
    }
    state
}

#[grad]
fn ends_of_rows(x: &[f64]) -> f64 {
    let mut history: Vec<Vec<f64>> = vec![vec![x[0], x[1], x[2], x[3]]];
    for i in 0..3 {
        let (old, first) = (history.last().unwrap()[i], history.first().map_or(0.0, |row| row[i + 1]));
        let middle = history.get(1).map_or(1.0, |row| row[0]);
        history.push(vec![old * first, first.sin(), middle * old]);
    }
    history[3][0] + history[2][2]
}

#[grad]
fn found_by_name(x: &[f64]) -> f64 {
    let (mut all, mut total): (Vec<Layer>, f64) = (layers(x), 0.0);
    for i in 0..3 {
        let layer = all.iter().find(|it| it.id == 2 - i).expect("there are four");
        total += layer.weights[0] * layer.weights[1];
        all[2 - i].weights[0] = total.sin();
    }
    total + all[1].weights[0]
}

const FIXED: [f64; 3] = [0.5, 1.5, 2.5];

#[grad]
fn sometimes_constant(x: &[f64]) -> f64 {
    let (mut rest, mut total) = (x, 0.0);
    for i in 0..4 {
        total += rest[1] * x[i];
        rest = if i == 1 { &FIXED } else { &x[i..] };
    }
    total
}

#[grad]
fn constant_in_an_option(x: &[f64]) -> f64 {
    let mut total = 0.0;
    for i in 0..4 {
        let part: Option<&[f64]> = if i % 2 == 1 { Some(&FIXED) } else { Some(&x[i..]) };
        total += part.map_or(0.0, |it| it[1] * x[i]);
    }
    total
}

#[grad]
fn two_sequences(x: &[f64]) -> f64 {
    let sines: Vec<f64> = x.iter().map(|it| it.sin()).collect();
    let (mut view, mut total) = (Reader::new(x), 0.0);
    for i in 0..4 {
        let before = &view.rest[..2];
        view = Reader { rest: if i % 2 == 0 { &sines[i..] } else { &x[i..] } };
        total += before[1] * view.rest[0];
    }
    total
}

#[grad]
fn copy_outlives_the_borrow(x: &[f64]) -> f64 {
    let mut values = x.to_vec();
    let part = if x[0] > x[1] { &values[..3] } else { &values[2..5] };
    let copy = part.to_vec();
    values[2] = x[5] * x[5];
    copy[0] * copy[2] + values[2]
}

#[grad]
fn source_made_in_the_loop(x: &[f64]) -> f64 {
    let (rows, mut total): (Vec<Vec<f64>>, f64) = (x.chunks(2).map(|it| it.to_vec()).collect(), 0.0);
    let mut kept: Vec<&[f64]> = Vec::new();
    let mut last = &x[..1];
    for row in &rows {
        kept.push(last);
        last = row;
        total += kept[kept.len() - 1][0] * last[0];
    }
    total
}

#[grad]
#[inline(never)]
fn first_of(view: &Strided<'_>) -> f64 {
    view.at(0)
}

#[grad]
fn passed_as_a_whole(x: &[f64]) -> f64 {
    (0..3).map(|i| first_of(&Strided { values: &x[i..], stride: 1, scale: x[4] }).sin()).sum()
}

#[grad]
fn next(rest: &mut &[f64]) -> f64 {
    let first = rest[0];
    *rest = &rest[1..];
    first
}

#[grad]
fn moved_by_a_helper(x: &[f64]) -> f64 {
    let mut rest = x;
    next(&mut rest) * next(&mut rest).sin() + rest[0]
}

#[grad]
#[inline(never)]
fn with_elided_lifetimes(by_value: Strided, borrowed: &Strided) -> f64 {
    by_value.at(1) * borrowed.at(0)
}

#[grad]
fn passed_twice(x: &[f64]) -> f64 {
    let view = Strided { values: &x[1..], stride: 2, scale: x[0] };
    with_elided_lifetimes(view, &view)
}

#[grad]
fn in_a_work_list(x: &[f64]) -> f64 {
    let (mut pending, mut total) = (vec![x], 0.0_f64);
    while let Some(part) = pending.pop() {
        let (left, right) = part.split_at(part.len() / 2);
        total = (total + part[0] * right[0]).sin();
        if !left.is_empty() {
            pending.push(left);
            pending.push(right);
        }
    }
    total
}

/// Forward mode copies the tangent of a borrow that has one of its own.
macro_rules! check_copies {
    ($copies:literal: $($name:ident)*) => {$(
        #[test]
        fn $name() {
            let is_copy = |line: &&str| line.contains("rt::copy(") && (line.contains('[') || line.contains("d_x"));
            let text = super::$name::JVP_EMITTED;
            assert_eq!(text.lines().any(|it| is_copy(&it)), $copies, "{text}");
            for x in crate::points() {
                crate::support::entry_points!(super::$name).check_against_differences(&x);
            }
        }
    )*};
}

mod check {
    check_copies!(false: read_in_turn returned_early searched best_so_far swapped matched split_and_unwrapped found_by_name);
    check_copies!(false: views_of_views ends_of_rows moved_by_a_helper passed_as_a_whole passed_twice in_a_work_list);
    check_copies!(true: sometimes_constant constant_in_an_option two_sequences copy_outlives_the_borrow);
    check_copies!(true: source_made_in_the_loop);
}
