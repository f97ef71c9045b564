//! Mean squared error of a 64-64-1 tanh network on a batch of 32.

use crate::random::Lcg;
use tangent::grad;

/// `x` holds the hidden weights (one row for each unit) and biases, then the output weights and bias.
pub struct Data {
    pub inputs: usize,
    pub hidden: usize,
    pub samples: Vec<f64>,
    pub targets: Vec<f64>,
}

pub fn setup(scale: usize) -> (Vec<f64>, Data) {
    let mut rng = Lcg(10);
    let (inputs, hidden, batch) = (64, 64, 32 * scale);
    let x = rng.vector(hidden * inputs + 2 * hidden + 1, -0.2, 0.2);
    let samples = rng.vector(batch * inputs, -1.0, 1.0);
    (x, Data { inputs, hidden, samples, targets: rng.vector(batch, -1.0, 1.0) })
}

#[grad(order = 2)]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let mut sum = 0.0;
    for i in 0..a.len() {
        sum += a[i] * b[i];
    }
    sum
}

#[grad(order = 2)]
fn tanh_layer(weights: &[f64], biases: &[f64], input: &[f64], output: &mut [f64]) {
    let n = input.len();
    for i in 0..output.len() {
        output[i] = (dot(&weights[i * n..(i + 1) * n], input) + biases[i]).tanh();
    }
}

#[grad(wrt(x), order = 2)]
pub fn objective(x: &[f64], data: &Data) -> f64 {
    let (n, h) = (data.inputs, data.hidden);
    let w1 = &x[..h * n];
    let b1 = &x[h * n..h * n + h];
    let w2 = &x[h * n + h..h * n + 2 * h];
    let b2 = x[h * n + 2 * h];
    let mut activations = vec![0.0; h];
    let mut loss = 0.0;
    for s in 0..data.targets.len() {
        tanh_layer(w1, b1, &data.samples[s * n..(s + 1) * n], &mut activations);
        let error = dot(w2, &activations) + b2 - data.targets[s];
        loss += error * error;
    }
    loss / data.targets.len() as f64
}

/// Backpropagation on four samples at a time, so that each row of weights is loaded once for all four.
pub fn by_hand(x: &[f64], data: &Data, grad: &mut [f64]) -> f64 {
    assert_eq!(data.targets.len() % 4, 0);
    let (n, h) = (data.inputs, data.hidden);
    let (w1, b1, w2, b2) = (&x[..h * n], &x[h * n..][..h], &x[h * n + h..][..h], x[h * n + 2 * h]);
    grad.fill(0.0);
    let (d_w1, rest) = grad.split_at_mut(h * n);
    let (d_b1, rest) = rest.split_at_mut(h);
    let (d_w2, d_b2) = rest.split_at_mut(h);
    let mean = 1.0 / data.targets.len() as f64;
    let mut columns = vec![[0.0; 4]; n];
    let mut activations = vec![[0.0; 4]; h];
    let mut loss = 0.0;
    for (block, targets) in data.samples.chunks_exact(4 * n).zip(data.targets.chunks_exact(4)) {
        let s = [&block[..n], &block[n..][..n], &block[2 * n..][..n], &block[3 * n..][..n]];
        for (j, column) in columns.iter_mut().enumerate() {
            *column = [s[0][j], s[1][j], s[2][j], s[3][j]];
        }
        assert_eq!(h % 2, 0);
        for (rows, out) in w1.chunks_exact(2 * n).zip(activations.chunks_exact_mut(2)) {
            let mut sums = [[0.0; 4]; 2];
            for ((p, q), column) in rows[..n].iter().zip(&rows[n..]).zip(&columns) {
                for l in 0..4 {
                    sums[0][l] += p * column[l];
                    sums[1][l] += q * column[l];
                }
            }
            out.copy_from_slice(&sums);
        }
        let mut outputs = [0.0; 4];
        for ((a, bias), w) in activations.iter_mut().zip(b1).zip(w2) {
            for l in 0..4 {
                a[l] = (a[l] + bias).tanh();
                outputs[l] += w * a[l];
            }
        }
        let mut d_outputs = [0.0; 4];
        for l in 0..4 {
            let error = outputs[l] + b2 - targets[l];
            loss += error * error;
            d_outputs[l] = 2.0 * mean * error;
            d_b2[0] += d_outputs[l];
        }
        for (i, (d_row, a)) in d_w1.chunks_exact_mut(n).zip(&activations).enumerate() {
            let d: [f64; 4] = std::array::from_fn(|l| d_outputs[l] * w2[i] * (1.0 - a[l] * a[l]));
            d_w2[i] += (0..4).map(|l| d_outputs[l] * a[l]).sum::<f64>();
            d_b1[i] += d.iter().sum::<f64>();
            for j in 0..n {
                d_row[j] += (d[0] * s[0][j] + d[1] * s[1][j]) + (d[2] * s[2][j] + d[3] * s[3][j]);
            }
        }
    }
    loss * mean
}
