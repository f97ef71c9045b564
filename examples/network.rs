//! Trains a small network on `ndarray` to tell three spirals apart, and tests it on points that it has not seen.
//! Run it with `cargo run --release --example network --features ndarray`.

use fastrand::Rng;
use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use std::f64::consts::TAU;
use tangent::{Differentiable, grad};

const CLASSES: usize = 3;
const BATCH: usize = 30;

#[derive(Differentiable)]
struct Layer {
    weights: Array2<f64>,
    bias: Array1<f64>,
}

#[derive(Differentiable)]
struct Network {
    hidden: Vec<Layer>,
    output: Layer,
}

#[grad]
impl Layer {
    fn apply(&self, inputs: &Array2<f64>) -> Array2<f64> {
        inputs.dot(&self.weights) + &self.bias
    }
}

#[grad]
impl Network {
    fn scores(&self, #[constant] points: ArrayView2<f64>) -> Array2<f64> {
        let mut activations = points.to_owned();
        for layer in &self.hidden {
            activations = layer.apply(&activations).mapv(f64::tanh);
        }
        self.output.apply(&activations)
    }

    /// The mean cross-entropy.
    fn loss(&self, #[constant] points: ArrayView2<f64>, labels: &[usize]) -> f64 {
        let scores = self.scores(points);
        let log_totals = scores.exp().sum_axis(Axis(1)).ln();
        labels.iter().enumerate().map(|(i, &label)| log_totals[i] - scores[[i, label]]).sum::<f64>()
            / labels.len() as f64
    }
}

fn random_layer(inputs: usize, outputs: usize, rng: &mut Rng) -> Layer {
    let weights =
        Array2::from_shape_simple_fn((inputs, outputs), || 4.0 * (rng.f64() - 0.5) / (inputs as f64).sqrt());
    Layer { weights, bias: Array1::zeros(outputs) }
}

fn spirals(count: usize, rng: &mut Rng) -> (Array2<f64>, Vec<usize>) {
    let labels: Vec<usize> = (0..count).map(|i| i % CLASSES).collect();
    let point = |&label: &usize| {
        let radius = 0.1 + 0.9 * rng.f64();
        let angle = TAU * label as f64 / CLASSES as f64 + 4.0 * radius + rng.f64();
        [radius * angle.cos(), radius * angle.sin()]
    };
    (Array2::from(labels.iter().map(point).collect::<Vec<_>>()), labels)
}

fn classify(network: &Network, points: &Array2<f64>) -> Vec<usize> {
    let best = |row: ndarray::ArrayView1<f64>| (0..CLASSES).max_by(|&a, &b| row[a].total_cmp(&row[b]));
    network.scores(points.view()).outer_iter().filter_map(best).collect()
}

fn main() {
    let rng = &mut Rng::with_seed(1);
    let ((points, labels), (unseen, answers)) = (spirals(300, rng), spirals(300, rng));
    let hidden = vec![random_layer(2, 12, rng), random_layer(12, 12, rng)];
    let mut network = Network { hidden, output: random_layer(12, CLASSES, rng) };

    println!("epoch    loss  right on unseen points");
    let mut accuracy = 0.0;
    for epoch in 1..=50 {
        for (batch, start) in labels.chunks(BATCH).zip((0..).step_by(BATCH)) {
            let gradient = network.loss_grad(points.slice(s![start..start + BATCH, ..]), batch);
            network.add_scaled_gradient(-0.4, &gradient);
        }
        if epoch % 10 == 0 {
            let right = classify(&network, &unseen).iter().zip(&answers).filter(|(a, b)| a == b).count();
            accuracy = 100.0 * right as f64 / answers.len() as f64;
            println!("{epoch:5}{:8.4}{accuracy:7.1}%", network.loss(points.view(), &labels));
        }
    }

    println!("\nIts map of the plane:");
    for row in 0..=20 {
        let line = Array2::from_shape_fn((51, 2), |(i, axis)| {
            [i as f64 / 25.0 - 1.0, 1.0 - row as f64 / 10.0][axis]
        });
        println!(
            "{}",
            classify(&network, &line).into_iter().map(|class| ['#', '.', 'o'][class]).collect::<String>()
        );
    }
    assert!(accuracy > 95.0, "the network has not learned the spirals");
}
