//! What the steps share: slices, structs, callees and checkpoints.

use crate::support::{assert_close, entry_points};
use crate::{check, probe};
use rayon::prelude::*;
use tangent::{Differentiable, grad};

#[grad]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[grad]
fn layer(weights: &[f64], input: &[f64], output: &mut [f64]) {
    output
        .par_iter_mut()
        .zip(weights.par_chunks(2))
        .for_each(|(out, row)| *out += probe(dot(row, input)).tanh());
}

#[derive(Clone, Differentiable)]
struct Swarm {
    positions: Vec<f64>,
    speeds: Vec<f64>,
    drag: f64,
    #[constant]
    masses: Vec<f64>,
}

#[grad]
impl Swarm {
    fn pull(&self, at: f64) -> f64 {
        self.positions.iter().map(|other| (other - at).sin()).sum::<f64>() * self.drag
    }

    fn step(&mut self) {
        let pulls: Vec<f64> = self.positions.par_iter().map(|&at| probe(self.pull(at))).collect();
        self.positions.par_iter_mut().zip(self.speeds.par_iter_mut()).zip(&pulls).for_each(
            |((at, speed), pull)| {
                *speed += 0.01 * probe(pull - self.drag * *speed);
                *at += 0.1 * *speed;
            },
        );
    }

    fn energy(&self) -> f64 {
        self.speeds.par_iter().zip(&self.masses).map(|(speed, mass)| probe(mass * speed * speed)).sum()
    }
}

crate::in_parallel! {
    fn steps_reach_past_both_ends_of_their_chunk(x) {
        let n = x.len();
        let mut y: Vec<f64> = x.iter().map(|v| v.sin()).collect();
        y[0] *= x[1];
        let total: f64 = (0..n - 2)
            .into_par_iter()
            .map(|i| {
                let around = dot(&x[i..i + 3], &y[i..i + 3]) + dot(&x[i..n], &y[i / 2..n]);
                probe(around * x[n - 1 - i] + x[i.saturating_sub(1)] + y[i] * y[i + 2]).sin()
            })
            .sum();
        // This gives the adjoint of `y` some of its elements before the loop's turn.
        total * y[n / 2]
    }

    fn callees_with_constant_and_varying_slices(x) {
        let mut hidden = vec![x[0]; x.len() / 2];
        layer(x, &[0.5, -1.0], &mut hidden);
        layer(&[0.25; 40], &x[1..3], &mut hidden);
        layer(x, &x[2..], &mut hidden);
        x.par_chunks(2).map(|row| probe(dot(row, row) * dot(&hidden, x)).sin()).sum::<f64>() * 0.1
    }

    fn fields_and_methods(x) {
        let mut swarm =
            Swarm { positions: x.to_vec(), speeds: x.to_vec(), drag: x[1], masses: vec![2.0; x.len()] };
        swarm.step();
        swarm.step();
        swarm.energy() + swarm.positions[0]
    }

    fn methods_of_the_items(x) {
        let swarm = |x: &[f64]| Swarm { positions: x.to_vec(), speeds: x.to_vec(), drag: x[0], masses: vec![2.0; 2] };
        let mut swarms: Vec<Swarm> = x.chunks(2).map(swarm).collect();
        swarms.par_iter_mut().for_each(|swarm| swarm.step());
        swarms.par_iter_mut().for_each(Swarm::step);
        swarms.par_iter().map(Swarm::energy).sum()
    }

    fn halves_of_one_vector(x) {
        let mut y = x.to_vec();
        let (low, high) = y.split_at_mut(x.len() / 2);
        high.par_iter_mut().zip(low.par_iter()).for_each(|(high, mate)| *high *= probe(mate + low[0]));
        y.iter().enumerate().map(|(i, y)| y * i as f64).sum()
    }

    fn a_checkpoint_in_each_step(x) {
        x.par_iter()
            .map(|&start| {
                let mut y = start;
                #[checkpoint]
                for _ in 0..10 {
                    y = probe(y * x[0]).cos();
                }
                y
            })
            .sum()
    }

    fn in_a_fused_loop(x) {
        let mut total = 0.0;
        for k in 0..3 {
            total += x.par_iter().map(|v| probe(v * x[k]).exp()).sum::<f64>().ln();
        }
        total
    }
}

#[test]
fn in_a_checkpointed_loop() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let mut u = x.to_vec();
        #[checkpoint]
        for _ in 0..7 {
            let old = u.clone();
            u.par_iter_mut().enumerate().for_each(|(i, u)| *u += 0.1 * (old[i / 2] * x[i]).sin());
        }
        dot(&u, &u)
    }
    check(entry_points!(f));
}

#[test]
fn a_sum_in_a_checkpointed_loop_is_replayed_to_the_bit() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        let mut u = x.to_vec();
        #[checkpoint]
        for _ in 0..30 {
            let field: f64 = u.par_iter().map(|u| u.sin()).sum();
            u.iter_mut().for_each(|u| *u += 0.01 * field * u.cos());
        }
        dot(&u, x)
    }
    check(entry_points!(f));
}

#[test]
fn a_closure_parameter_keeps_its_loop_on_one_thread() {
    #[grad]
    fn square(term: &impl Fn(f64) -> f64, v: f64) -> f64 {
        term(v).powi(2)
    }
    #[grad]
    fn total(term: impl Fn(f64) -> f64 + Sync, x: &[f64]) -> f64 {
        x.par_iter().map(|&v| term(v)).sum::<f64>() + x.par_iter().map(|&v| square(&term, v)).sum::<f64>()
    }
    #[grad]
    fn f(x: &[f64]) -> f64 {
        total(|v| (v * x[1]).sin(), x)
    }
    check(entry_points!(f));
}

#[test]
fn a_trait_method_keeps_its_tape_on_one_thread() {
    #[grad]
    trait Curve: Sync {
        fn at(&self, t: f64) -> f64;
    }
    #[derive(Differentiable)]
    struct Wave(f64);

    #[grad]
    impl Curve for Wave {
        fn at(&self, t: f64) -> f64 {
            (self.0 * t).sin()
        }
    }
    #[grad]
    fn total<C: Curve>(curve: &C, times: &[f64]) -> f64 {
        times.par_iter().map(|&t| curve.at(t)).sum()
    }
    #[grad]
    fn f(x: &[f64]) -> f64 {
        total(&Wave(x[0]), x)
    }
    check(entry_points!(f));
}

#[test]
fn constant_samples_and_generic_floats() {
    struct Samples<T> {
        all: Vec<(T, T)>,
    }
    #[grad(wrt(slope))]
    fn loss<T>(slope: T, samples: &Samples<f32>) -> T
    where
        T: num_traits::Float + Send + Sync + std::iter::Sum,
    {
        samples
            .all
            .par_iter()
            .map(|&(x, y)| (slope * T::from(x).unwrap() - T::from(y).unwrap()).powi(2))
            .sum()
    }
    let samples = Samples { all: vec![(1.0, 1.0), (2.0, 1.0), (3.0, 5.0)] };
    assert_close("the slope", &[loss::grad(2.0, &samples)], &[20.0], 0.0);
}

#[test]
fn a_tape_counts_what_other_threads_recorded() {
    #[grad]
    fn f(x: &[f64]) -> f64 {
        x.par_iter().map(|v| v.exp()).sum()
    }
    assert!((8000..9000).contains(&f::forward(&[0.5; 1000]).1.size_in_bytes()));
}
