//! kind: small neural network with layer structs, an activation enum and weights drawn from an iterator
//! x: 0.8, -0.6, 0.45, 1.1, 0.15, -0.3, 1.3, -0.9, 0.2, 0.7, -0.1, 0.12
//! value: 0.6646834533816839
//! gradient: -0.0644563171655784, -0.0987094648383919, 0.0328148298059954, 0.022398952365789, -0.01213841864, 0.0252374565685672, 0.0151075864419788, -0.0219825378272174, -0.0510674968453677, -0.0823226913988384, -0.0718836890060426, 0.115533328272285

use tangent::{Differentiable, grad};

#[derive(Clone, Copy)]
#[derive(Differentiable)]
enum Activation {
    Identity,
    Tanh,
    Leaky { slope: f64 },
}

#[grad]
impl Activation {
    fn apply(self, z: f64) -> f64 {
        match self {
            Self::Identity => z,
            Self::Tanh => z.tanh(),
            Self::Leaky { slope } if z < 0.0 => slope * z,
            Self::Leaky { .. } => z,
        }
    }
}

#[derive(Clone)]
#[derive(Differentiable)]
struct Dense {
    weights: Vec<Vec<f64>>,
    bias: Vec<f64>,
    activation: Activation,
}

#[grad]
impl Dense {
    fn load(
        source: &mut impl Iterator<Item = f64>,
        inputs: usize,
        outputs: usize,
        activation: Activation,
    ) -> Self {
        let weights = (0..outputs).map(|_| source.by_ref().take(inputs).collect()).collect();
        let bias = source.take(outputs).collect();
        Dense { weights, bias, activation }
    }

    fn forward(&self, input: &[f64]) -> Vec<f64> {
        debug_assert_eq!(input.len(), self.weights[0].len());
        self.weights
            .iter()
            .zip(&self.bias)
            .map(|(row, b)| b + row.iter().zip(input).map(|(w, v)| w * v).sum::<f64>())
            .map(|z| self.activation.apply(z))
            .collect()
    }
}

#[derive(Clone, Default)]
#[derive(Differentiable)]
struct Network {
    layers: Vec<Dense>,
}

#[grad]
impl Network {
    fn with(mut self, layer: Dense) -> Self {
        self.layers.push(layer);
        self
    }

    fn forward(&self, input: &[f64]) -> Vec<f64> {
        self.layers.iter().fold(input.to_vec(), |signal, layer| layer.forward(&signal))
    }

    fn weight_decay(&self) -> f64 {
        self.layers.iter().flat_map(|layer| layer.weights.iter().flatten()).map(|w| w * w).sum()
    }
}

struct Example {
    features: [f64; 2],
    positive: bool,
}

const BATCH: [Example; 5] = [
    Example { features: [0.5, 1.2], positive: false },
    Example { features: [-1.0, 0.3], positive: true },
    Example { features: [1.4, -0.7], positive: true },
    Example { features: [-0.6, -1.1], positive: false },
    Example { features: [0.9, 0.4], positive: true },
];

#[grad(wrt(net))]
fn cross_entropy(net: &Network, batch: &[Example]) -> f64 {
    let mut total = 0.0;
    for Example { features, positive } in batch {
        let logit = net.forward(features)[0];
        let margin = if *positive { logit } else { -logit };
        total += (-margin).max(0.0) + (-margin.abs()).exp().ln_1p();
    }
    total / batch.len() as f64
}

#[grad]
pub fn mlp_classifier(x: &[f64]) -> f64 {
    let (&slope, flat) = x.split_last().expect("no parameters");
    let mut source = flat.iter().copied();
    let net = Network::default()
        .with(Dense::load(&mut source, 2, 2, Activation::Leaky { slope }))
        .with(Dense::load(&mut source, 2, 1, Activation::Tanh))
        .with(Dense::load(&mut source, 1, 1, Activation::Identity));
    cross_entropy(&net, &BATCH) + 1e-2 * net.weight_decay()
}
