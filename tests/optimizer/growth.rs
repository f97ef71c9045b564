//! The work of a derivative grows as that of its function does. Each element carries a value whose derivative counts what
//! is done to it.

use std::cell::Cell;
use std::collections::VecDeque;
use tangent::__private::{Adjoint, Carrier, Concrete, Size, Varying};
use tangent::{Differentiable, grad};

thread_local! {
    pub static OPERATIONS: Cell<usize> = const { Cell::new(0) };
}

fn count() -> Tally {
    OPERATIONS.set(OPERATIONS.get() + 1);
    Tally
}

#[derive(Clone, Copy)]
pub struct Counted;

pub struct Tally;

impl Varying for Counted {
    type Adjoint = Tally;
}

impl Clone for Tally {
    fn clone(&self) -> Self {
        count()
    }
}

impl Carrier for Tally {}
impl Concrete for Tally {}

impl Adjoint for Tally {
    fn nothing() -> Self {
        count()
    }

    fn merge(&mut self, _: Self) {
        count();
    }

    fn scale(&mut self, _: f64) {
        count();
    }

    fn all_finite(&self) -> bool {
        true
    }

    fn measure(&self, _: &mut Size) {}
}

pub type Item = (f64, Counted);

#[grad(order = 2)]
pub fn items(x: &[f64]) -> Vec<(f64, Counted)> {
    x.iter().map(|&it| (it, Counted)).collect()
}

#[grad]
fn shrinking(x: &[f64]) -> f64 {
    let all: Vec<(f64, Counted)> = items(x);
    let (mut rest, mut state) = (&all[..], 0.0_f64);
    while let Some((first, tail)) = rest.split_first() {
        state = (state + first.0).sin();
        rest = tail;
    }
    state
}

#[grad]
fn chosen(x: &[f64]) -> f64 {
    let (even, odd): (Vec<Item>, Vec<Item>) = (items(x), items(x));
    let mut state = 0.0_f64;
    for i in 0..x.len() {
        let source: &[Item] = if i % 2 == 0 { &even } else { &odd };
        state = (state + source[i].0).sin();
    }
    state
}

#[grad]
fn tail(values: &[f64], start: usize) -> &[f64] {
    &values[start..]
}

#[derive(Differentiable)]
struct Table {
    cells: Vec<f64>,
    width: usize,
}

#[grad]
impl Table {
    fn row(&self, at: usize) -> &[f64] {
        &self.cells[at * self.width..(at + 1) * self.width]
    }

    fn larger(&self, at: usize) -> &f64 {
        if self.cells[at] > self.cells[0] {
            return &self.cells[at];
        }
        &self.cells[0]
    }
}

#[grad(tune = true)]
fn returned(x: &[f64]) -> f64 {
    let (table, mut state) = (Table { cells: x.to_vec(), width: 1 }, 0.0_f64);
    for i in 0..x.len() {
        let mirrored = {
            let source: &[f64] = if i % 2 == 0 { x } else { &table.cells };
            source[x.len() - 1 - i]
        };
        state = (state + tail(x, i)[0] * table.row(i)[0] + mirrored * table.larger(i)).sin();
    }
    state
}

#[test]
fn a_returned_slice_has_no_derivative_of_its_own() {
    for name in ["tail::sweep", "row_sweep", "d_source"] {
        assert!(!returned::EMITTED.contains(name), "{name}");
    }
    let x = [0.3, 0.8, -0.4, 1.1];
    crate::support::entry_points!(returned).check(&x, &crate::support::differences(returned, &x), 1e-7);
}

#[derive(Differentiable)]
struct View<'a, T> {
    values: &'a [T],
}

#[grad]
fn viewed(x: &[f64]) -> f64 {
    let all: Vec<Item> = items(x);
    let mut state = 0.0_f64;
    for i in 0..x.len() {
        let view = View { values: &all };
        state = (state + view.values[i].0).sin();
    }
    state
}

#[grad]
fn halves(all: &[Item]) -> f64 {
    if let [only] = all {
        return only.0;
    }
    let (left, right) = all.split_at(all.len() / 2);
    (halves(left) * halves(right)).cos()
}

#[grad]
fn recursive(x: &[f64]) -> f64 {
    halves(&items(x))
}

#[grad]
fn queued(x: &[f64]) -> f64 {
    let mut queue: VecDeque<Item> = items(x).into_iter().collect();
    while queue.len() > 2 {
        let (a, b) = (queue.pop_front().unwrap(), queue.pop_front().unwrap());
        let c = queue.pop_back().unwrap();
        queue.push_front(((a.0 + c.0).sin(), Counted));
        queue.push_back(((b.0 * queue[0].0).cos(), Counted));
    }
    queue[0].0 * queue[1].0
}

#[derive(Differentiable)]
struct Columns<T> {
    knots: Vec<T>,
    rates: Vec<T>,
}

#[grad]
#[inline(never)]
fn product_at(knots: &[Item], rates: &[Item], at: usize) -> f64 {
    knots[at].0 * rates[rates.len() - 1].0
}

#[grad]
fn two_fields(x: &[f64]) -> f64 {
    let (table, mut state) = (Columns { knots: items(x), rates: items(x) }, 0.0_f64);
    for at in 0..x.len() {
        let ranged = product_at(&table.rates, &table.knots[at..], at);
        state = (state + product_at(&table.knots, &table.rates, at) + ranged).sin();
    }
    state
}

#[grad]
fn matched(x: &[f64]) -> f64 {
    let (table, third, mut state) = (Columns { knots: items(x), rates: items(x) }, items(x), 0.0_f64);
    for i in 0..x.len() {
        let source: &Vec<Item> = match i % 3 {
            0 => &table.knots,
            1 if state > 0.2 => &table.rates,
            _ => &third,
        };
        state = (state + source[i].0).sin();
    }
    state
}

#[grad]
fn stacked(x: &[f64]) -> f64 {
    let mut stack: Vec<Item> = items(x);
    for i in 0..x.len() {
        stack.push(((stack[i].0 * stack[0].0).sin(), Counted));
        stack.swap_remove(i);
        stack.push((x[i], Counted));
        stack.truncate(x.len());
    }
    stack.iter().map(|it| it.0).sum()
}

#[grad]
fn taken(x: &[f64]) -> f64 {
    let mut table = Columns { knots: items(x), rates: items(x) };
    for i in 1..x.len() {
        let mut knots = std::mem::take(&mut table.knots);
        knots[i].0 = (knots[i - 1].0 + knots[i].0).sin();
        table.knots = std::mem::replace(&mut table.rates, knots);
        std::mem::swap(&mut table.knots, &mut table.rates);
    }
    table.knots[x.len() - 1].0 * table.rates[1].0
}

macro_rules! grow_in_proportion {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            use super::$name as f;
            let operations = |len: usize| {
                let (x, before) = (vec![0.7; len], crate::growth::OPERATIONS.get());
                let (_, between) = (f::grad(&x), crate::growth::OPERATIONS.get());
                f::jvp(&x, &x);
                [between - before, crate::growth::OPERATIONS.get() - between]
            };
            for (short, long) in operations(200).into_iter().zip(operations(2000)) {
                assert!(short > 0 && long < 20 * short, "{short} and then {long}");
            }
            for x in crate::points() {
                crate::support::entry_points!(f).check(&x, &crate::support::differences(f, &x), 1e-7);
            }
        }
    )*};
}

pub(crate) use grow_in_proportion;

mod check {
    grow_in_proportion!(shrinking chosen viewed recursive queued two_fields matched stacked taken);
}
