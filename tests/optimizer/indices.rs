//! A helper that computes an index is inlined though nothing in it varies, so that the loop around it can be cut into runs.

use tangent::grad;

fn at(row: usize, column: usize, width: usize) -> usize {
    row * width + column
}

#[inline(never)]
fn called(row: usize, column: usize, width: usize) -> usize {
    row * width + column
}

#[derive(Clone, Copy)]
struct Shape {
    width: usize,
}

impl Shape {
    fn at(&self, row: usize, column: usize) -> usize {
        row * self.width + column
    }

    fn width(self) -> usize {
        self.width
    }
}

struct Settings {
    shape: Box<Shape>,
    gain: f64,
}

#[grad]
impl Settings {
    fn amplified(#[constant] &self, value: f64) -> f64 {
        value * self.gain
    }
}

#[derive(Clone, Copy)]
enum Activation {
    Linear,
    Scaled(f64),
}

#[grad]
impl Activation {
    fn apply(#[constant] self, value: f64) -> f64 {
        match self {
            Activation::Linear => value,
            Activation::Scaled(factor) => (factor * value).sin(),
        }
    }
}

#[grad]
fn free(x: &[f64]) -> f64 {
    let (width, mut state) = (x.len() / 2, x.to_vec());
    for column in 0..width {
        state[at(1, column, width)] *= x[at(0, column, width)];
    }
    state[width] * state[width + 1]
}

#[grad]
fn method(x: &[f64]) -> f64 {
    let (cfg, mut state) =
        (Settings { shape: Box::new(Shape { width: x.len() / 2 }), gain: 1.5 }, x.to_vec());
    for column in 0..cfg.shape.width() {
        state[cfg.shape.at(1, column)] *= cfg.amplified(x[cfg.shape.at(0, column)]);
    }
    state[cfg.shape.width] * state[cfg.shape.width + 1]
}

#[grad]
fn not_inlined(x: &[f64]) -> f64 {
    let (width, mut state) = (x.len() / 2, x.to_vec());
    for column in 0..width {
        state[called(1, column, width)] *= x[called(0, column, width)];
    }
    state[width] * state[width + 1]
}

/// Each call must see the width of its own time.
#[grad]
fn changing(x: &[f64]) -> f64 {
    let (mut shape, mut state) = (Shape { width: 1 }, 0.5_f64);
    for column in 0..3 {
        state = (state * x[shape.at(1, column)]).sin();
        shape.width = 3 - shape.width;
        state += x[shape.at(1, column)];
    }
    state
}

check!("_run" applies: free method; stays_out: not_inlined changing;);

#[grad]
fn spring(stretch: f64, #[constant] cfg: &Settings) -> f64 {
    cfg.gain * stretch * stretch
}

#[grad]
fn constant_receivers(x: &[f64]) -> f64 {
    let cfg = Settings { shape: Box::new(Shape { width: 1 }), gain: 1.5 };
    let mut state = x[0];
    for activation in &[Activation::Linear, Activation::Scaled(0.7)] {
        state = activation.apply(state * spring(cfg.amplified(x[1]), &cfg));
    }
    state
}

#[test]
fn a_constant_receiver_needs_no_derive_and_a_variable_may_be_named_cfg() {
    assert!(!constant_receivers::EMITTED.contains("sweep"), "{}", constant_receivers::EMITTED);
    crate::support::entry_points!(constant_receivers).check_against_differences(&[0.3, -0.8]);
}

struct Cursor {
    at: usize,
}

struct Run {
    cursor: Cursor,
    table: Vec<f64>,
}

impl Cursor {
    fn position(&self) -> usize {
        self.at
    }
}

impl Run {
    fn cursor_mut(&mut self) -> &mut Cursor {
        &mut self.cursor
    }

    fn row(&self, row: usize) -> &[f64] {
        &self.table[2 * row..2 * row + 2]
    }
}

#[grad]
fn through_getters(x: &[f64]) -> f64 {
    let mut run = Run { cursor: Cursor { at: 0 }, table: vec![0.5, -1.0, 2.0, 0.25] };
    let mut par_rate: f64 = run.row(1).iter().zip(x).map(|(entry, x)| entry * x).sum();
    let cursor = run.cursor_mut();
    for _ in 0..3 {
        par_rate *= x[cursor.position()];
        cursor.at += 1;
    }
    par_rate
}

#[test]
fn an_index_follows_a_receiver_that_changes_through_a_borrow() {
    crate::points()
        .for_each(|x| crate::support::entry_points!(through_getters).check_against_differences(&x));
}
