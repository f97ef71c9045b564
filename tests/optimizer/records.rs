//! Structs whose fields a tuned function knows, and their methods in place of calls.

use tangent::{Differentiable, grad};

#[derive(Differentiable)]
struct Layer {
    weights: Vec<f64>,
    bias: f64,
    inputs: usize,
    #[constant]
    slopes: Vec<f64>,
}

#[derive(Differentiable)]
struct Net {
    layers: Vec<Layer>,
    gain: Gain,
}

#[derive(Clone, Copy, Differentiable)]
struct Gain {
    factor: f64,
    pair: [f64; 2],
}

#[grad]
impl Layer {
    fn new(x: &[f64], inputs: usize) -> Self {
        Self { weights: x[..2 * inputs].to_vec(), bias: x[5], inputs, slopes: vec![0.5, 1.5] }
    }

    fn unit(&self, row: usize, input: &[f64]) -> f64 {
        let mut sum = self.bias;
        for j in 0..self.inputs {
            sum += self.weights[row * self.inputs + j] * input[j];
        }
        (self.slopes[row] * sum).tanh()
    }

    fn forward(&self, input: &[f64]) -> Vec<f64> {
        (0..2).map(|row| self.unit(row, input)).collect()
    }

    fn shift(&mut self, by: f64) {
        self.bias += by;
        self.weights[1] *= self.bias;
    }
}

#[grad]
impl Gain {
    fn doubled(mut self) -> Gain {
        self.factor *= 2.0 * self.pair[1];
        self
    }

    fn of(self, v: f64) -> f64 {
        self.factor * v + self.pair[0]
    }
}

#[grad]
fn output(net: &Net, input: &[f64]) -> f64 {
    let hidden = net.layers[0].forward(input);
    net.gain.of(net.layers[1].unit(1, &hidden))
}

#[grad(tune = true)]
fn records_inside_a_record(x: &[f64]) -> f64 {
    let gain = Gain { factor: x[0], pair: [x[1], x[2]] };
    let net = Net { layers: vec![Layer::new(x, 3), Layer::new(x, 2)], gain };
    x.windows(3).map(|input| output(&net, input).powi(2)).sum()
}

#[grad(tune = true)]
fn one_record_for_every_sample(x: &[f64]) -> f64 {
    let (layer, samples) =
        (Layer::new(x, 3), [0.3, -0.2, 0.9, 0.5, -0.7, 0.1, 0.4, 0.8, -0.6, 0.2, 1.1, -0.9]);
    samples.windows(3).map(|input| layer.unit(0, input) * layer.unit(1, input)).sum()
}

#[grad(tune = true)]
fn receiver_that_changes(x: &[f64]) -> f64 {
    let mut layer = Layer::new(x, 2);
    let mut total = 0.0;
    for i in 0..3 {
        layer.shift(layer.bias * 0.5);
        layer.shift(layer.unit(0, &x[i..]));
        total += layer.unit(1, x) * layer.weights[1];
    }
    total
}

#[grad(tune = true)]
fn receiver_by_value(x: &[f64]) -> f64 {
    let gain = Gain { factor: x[0], pair: [x[1], x[2]] };
    let (borrowed, doubled) = (&gain, gain.doubled());
    doubled.of(borrowed.of(x[3])) * Gain::of(gain, x[4])
}

#[grad(tune = true)]
fn receiver_in_a_box(x: &[f64]) -> f64 {
    let layer = Box::new(Layer::new(x, 2));
    layer.unit(0, x)
}

check! {
    "rt::lend("
    applies: receiver_in_a_box;
    stays_out: records_inside_a_record one_record_for_every_sample receiver_that_changes receiver_by_value;
}

#[grad(tune = true)]
impl Net {
    fn penalty(&self) -> f64 {
        self.layers.iter().map(|layer| layer.unit(0, &layer.weights)).sum::<f64>() * self.gain.factor
    }
}

#[test]
fn gradient_by_a_record() {
    let gain = Gain { factor: 0.7, pair: [0.0; 2] };
    let net = Net { layers: vec![Layer::new(&[0.1, -0.4, 0.3, 0.2, 0.6, 0.25], 2)], gain };
    let (gradient, unit) = (net.penalty_grad(), net.layers[0].unit(0, &net.layers[0].weights));
    let slope = 0.7 * 0.5 * (1.0 - unit * unit);
    let Layer { weights, bias, .. } = &gradient.layers[0];
    let found = [weights[0], weights[1], weights[2], *bias, gradient.gain.factor];
    crate::support::assert_close(
        "the gradient",
        &found,
        &[0.2 * slope, -0.8 * slope, 0.0, slope, unit],
        1e-14,
    );
}
