//! A function that calls only pure ones runs in plain arithmetic first. No other may run twice.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use tangent::grad;

struct Generator(u64);

impl Generator {
    fn uniform(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.0 >> 11) as f64 / (1_u64 << 53) as f64
    }
}

fn season(day: usize) -> f64 {
    let table = [0.5, 1.0, 2.0];
    table.iter().take(1 + day % 3).sum::<f64>().sqrt()
}

#[grad]
fn with_pure_calls(x: &[f64]) -> f64 {
    let (mut generator, mut state) = (Generator(7), 0.0);
    for (day, v) in x.iter().enumerate() {
        state = (state * v + season(day) * generator.uniform()).sin();
    }
    state
}

#[derive(Clone, Default, tangent::Differentiable)]
struct Tank {
    name: String,
    level: f64,
    inflow: f64,
}

#[grad]
fn with_defaults_and_patterns(x: &[f64]) -> f64 {
    let mut tank = Tank { name: "upper".into(), inflow: 0.5, ..Default::default() };
    for (day, v) in x.iter().enumerate() {
        let weight = if matches!(day % 7, 5 | 6) { season(day) } else { 1.0 };
        tank.level = (tank.level * v + weight * tank.inflow).sin();
    }
    tank.level
}

check!("rt::times" applies: ; stays_out: with_pure_calls with_defaults_and_patterns;);

static CALLS: AtomicUsize = AtomicUsize::new(0);
static DROPS: AtomicUsize = AtomicUsize::new(0);
static COMPARISONS: AtomicUsize = AtomicUsize::new(0);

fn counted() -> f64 {
    let _ = CALLS.fetch_add(1, Relaxed);
    0.0
}

fn two_calls_away() -> f64 {
    [(); 1].map(|()| counted())[0]
}

struct Guard;

impl Drop for Guard {
    fn drop(&mut self) {
        DROPS.fetch_add(1, Relaxed);
    }
}

fn guarded() -> f64 {
    let _guard = Guard;
    0.0
}

struct Key(u8);

impl PartialEq for Key {
    fn eq(&self, other: &Key) -> bool {
        COMPARISONS.fetch_add(1, Relaxed);
        self.0 == other.0
    }
}

fn compared() -> f64 {
    if [Key(1)].contains(&Key(2)) { 1.0 } else { 0.0 }
}

static DEFAULTS: AtomicUsize = AtomicUsize::new(0);

struct Settings {
    gain: f64,
    offset: f64,
}

impl Default for Settings {
    fn default() -> Self {
        DEFAULTS.fetch_add(1, Relaxed);
        Settings { gain: 0.0, offset: 0.0 }
    }
}

#[grad]
fn defaults(x: &[f64]) -> f64 {
    let settings = Settings { offset: 1.0, ..Default::default() };
    settings.gain * x[0].sqrt() + x[1] + settings.offset
}

struct Source {
    draws: Cell<usize>,
}

impl Source {
    fn draw(&self) -> f64 {
        self.draws.replace(1 + self.draws.take()) as f64
    }
}

#[grad]
fn counts(x: &[f64]) -> f64 {
    two_calls_away() * x[0].sqrt() + x[1]
}

#[grad]
fn drops(x: &[f64]) -> f64 {
    guarded() * x[0].sqrt() + x[1]
}

#[grad]
fn compares(x: &[f64]) -> f64 {
    compared() * x[0].sqrt() + x[1]
}

#[grad(wrt(x))]
fn draws(x: &[f64], source: &Source) -> f64 {
    source.draw() * x[0].sqrt() + x[1]
}

#[grad(wrt(x))]
fn calls_back(x: &[f64], weight: &dyn Fn() -> f64) -> f64 {
    weight() * x[0].sqrt() + x[1]
}

#[grad(wrt(x))]
fn calls_a_generic(x: &[f64], weight: &impl Fn() -> f64) -> f64 {
    weight() * x[0].sqrt() + x[1]
}

#[test]
fn split_motion_takes_a_borrowed_closure() {
    let (x, level) = ([4.0, 2.0], 3.0);
    let weight = || level;
    let (_, tape) = calls_a_generic::forward(&x, &weight);
    assert_eq!(calls_a_generic::backward(tape, &x, &weight, 1.0), [0.75, 1.0]);
}

#[test]
fn a_hidden_effect_happens_once_at_an_edge() {
    // The plain formulas give NaN here, so a repeatable function would run again.
    let (x, source) = ([0.0, 2.0], Source { draws: Cell::new(0) });
    let [other, third] = [(); 2].map(|()| Source { draws: Cell::new(0) });
    let gradients = [
        counts::grad(&x),
        drops::grad(&x),
        compares::grad(&x),
        defaults::grad(&x),
        draws::grad(&x, &source),
        calls_a_generic::grad(&x, &|| third.draw()),
        calls_back::grad(&x, &|| other.draw()),
    ];
    assert!(gradients.iter().all(|it| it[1] == 1.0), "{gradients:?}");
    assert_eq!([&CALLS, &DROPS, &COMPARISONS, &DEFAULTS].map(|it| it.load(Relaxed)), [1; 4]);
    assert_eq!([source, other, third].map(|it| it.draws.get()), [1; 3]);
}
