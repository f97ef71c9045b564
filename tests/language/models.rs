//! Models that hold settings, generators, trees and errors beside their parameters.

use crate::mixing::stir;
use tangent::{Differentiable, grad};

#[derive(Clone, Differentiable)]
struct Node {
    w: f64,
    kids: Vec<Node>,
}

#[grad]
impl Node {
    fn total(&self) -> f64 {
        self.w * (1.0 + self.kids.iter().map(Node::total).sum::<f64>())
    }
    fn scale(&mut self, k: f64) {
        self.w *= k;
        for c in &mut self.kids {
            c.scale(k * 0.5);
        }
    }
}

#[grad]
fn tree(x: &[f64]) -> f64 {
    let mut n = Node {
        w: x[0],
        kids: vec![
            Node { w: x[1], kids: vec![] },
            Node { w: x[2], kids: vec![Node { w: x[3], kids: Vec::new() }] },
        ],
    };
    n.scale(x[4]);
    n.total()
}

#[derive(Differentiable)]
struct Link {
    v: f64,
    next: Option<Box<Link>>,
}

#[grad]
fn linked(x: &[f64]) -> f64 {
    let mut head: Option<Box<Link>> = None;
    for &v in x {
        head = Some(Box::new(Link { v, next: head }));
    }
    let mut a = 0.5;
    let mut cur = &head;
    while let Some(n) = cur {
        a = stir(a, n.v);
        cur = &n.next;
    }
    a
}
struct Rng(u64);

impl Rng {
    fn next(&mut self) -> f64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.0 >> 11) as f64 / (1u64 << 53) as f64
    }
    fn below(&mut self, n: usize) -> usize {
        (self.next() * n as f64) as usize
    }
}

#[derive(Differentiable)]
struct Simulation<'a> {
    s: f64,
    #[constant]
    table: &'a [f64],
    #[constant]
    settings: Settings,
}

#[derive(Clone)]
struct Settings {
    dt: f64,
    n: usize,
}

impl Settings {
    fn half(&self) -> f64 {
        self.dt / 2.0
    }
    fn steps(&self) -> std::ops::Range<usize> {
        0..self.n
    }
    fn weights(&self) -> Vec<f64> {
        vec![1.0, 2.0]
    }
    fn at(&self, i: usize) -> f64 {
        i as f64
    }
}

#[grad]
impl<'a> Simulation<'a> {
    fn run(&mut self, k: f64) -> f64 {
        for i in self.settings.steps() {
            self.s += self.settings.half() * k * self.table[i] * self.s.sin() + self.settings.at(1);
        }
        for w in self.settings.weights() {
            self.s *= w;
        }
        for t in self.table {
            self.s += t * k;
        }
        self.s * self.table.iter().sum::<f64>() * self.settings.dt.sqrt()
    }
}

#[grad]
fn constant_fields(x: &[f64]) -> f64 {
    let t = [0.3, 0.4];
    let mut s = Simulation { s: x[0], table: &t, settings: Settings { dt: 0.1, n: 2 } };
    s.run(x[1])
}

#[grad(wrt(v))]
fn noisy(v: f64, rng: &mut Rng) -> f64 {
    v * rng.next() + if rng.next() < v { v } else { 0.0 }
}

#[grad]
fn rng_shared(x: &[f64]) -> f64 {
    let mut rng = Rng(1);
    let mut a = noisy(x[0], &mut rng);
    a += x[rng.below(6)] * rng.next();
    if rng.next() < 0.9 {
        a *= noisy(x[1], &mut rng);
    }
    let noise: Vec<f64> = (0..3).map(|_| rng.next()).collect();
    a + noise[1] * x[2]
}

#[grad]
fn split(v: &[f64]) -> (Vec<f64>, usize, f64) {
    (v.iter().map(|a| a * a).collect(), v.len() / 2, v[0])
}

#[grad]
fn tuple_result(x: &[f64]) -> f64 {
    let (sq, h, f) = split(x);
    let mut t = 0.0;
    for i in 0..h {
        t += sq[i + h] * f;
    }
    t / (h - 1) as f64 + sq[h * 2 - 1] + sq[..h].iter().sum::<f64>()
}

#[derive(Debug)]
#[allow(dead_code)]
enum Failure {
    Negative(f64),
    Other(String),
}

impl From<std::num::ParseIntError> for Failure {
    fn from(e: std::num::ParseIntError) -> Failure {
        Failure::Other(e.to_string())
    }
}

#[grad]
fn checked(v: f64) -> Result<f64, Failure> {
    let k: i32 = "2".parse()?;
    if v < 0.0 {
        return Err(Failure::Negative(v));
    }
    if !v.is_finite() {
        Err(Failure::Other(format!("{v}")))?
    }
    Ok(v.sqrt().powi(k + 1))
}

#[grad]
fn boxed(v: f64) -> Result<f64, Box<dyn std::error::Error>> {
    if v > 1.0 {
        return Err("big".into());
    }
    Ok(checked(v).map_err(|e| format!("{e:?}"))? * v)
}

#[grad]
fn errors(x: &[f64]) -> f64 {
    match boxed(x[0]) {
        Ok(v) => v,
        Err(e) => {
            eprintln!("{e}");
            x[1] * x[2]
        }
    }
}

#[grad]
trait Model {
    type State;
    const K: f64;
    fn init(&self) -> Self::State;
    fn step(&self, s: Self::State) -> Self::State;
    fn out(&self, s: &Self::State) -> f64;
}

#[derive(Differentiable)]
struct Oscillator(f64);

#[grad]
impl Model for Oscillator {
    type State = [f64; 2];
    const K: f64 = 0.1;
    fn init(&self) -> [f64; 2] {
        [self.0, 0.0]
    }
    fn step(&self, [p, q]: [f64; 2]) -> [f64; 2] {
        [p + Self::K * q, q - self.0 * p]
    }
    fn out(&self, s: &[f64; 2]) -> f64 {
        s[0] * s[1]
    }
}

#[grad]
fn simulate<M: Model>(m: &M) -> f64 {
    let mut s = m.init();
    for _ in 0..3 {
        s = m.step(s);
    }
    m.out(&s) * M::K
}

#[grad]
fn associated_state(x: &[f64]) -> f64 {
    simulate(&Oscillator(x[0]))
}

check! {
    tree,
    linked,
    constant_fields,
    rng_shared,
    tuple_result,
    errors,
    associated_state,
}
