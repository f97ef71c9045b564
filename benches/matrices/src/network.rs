//! A dense network with ReLU and a cross-entropy loss, on ndarray and on candle.

use crate::{entry, race};
use candle_core::{Device, Result, Tensor, Var};
use ndarray::{Array1, Array2, Axis};
use std::hint::black_box;
use tangent::{Differentiable, grad};

const BATCH: usize = 64;
const SHAPES: [&[usize]; 3] = [&[32, 64, 64, 10], &[784, 128, 10], &[784, 512, 512, 10]];

macro_rules! network {
    ($module:ident $float:ident) => {
        mod $module {
            use super::*;

            #[derive(Differentiable)]
            struct Layer {
                weights: Array2<$float>,
                bias: Array1<$float>,
            }

            #[grad(wrt(layers))]
            fn loss(layers: &[Layer], inputs: &Array2<$float>, targets: &Array2<$float>) -> $float {
                let mut scores = inputs.dot(&layers[0].weights) + &layers[0].bias;
                for layer in &layers[1..] {
                    scores = scores.mapv(|score| score.max(0.0)).dot(&layer.weights) + &layer.bias;
                }
                (scores.exp().sum_axis(Axis(1)).ln().sum() - (&scores * targets).sum()) / BATCH as $float
            }

            pub fn run(widths: &[usize]) -> Result<()> {
                let table = |shape, scale: f64| {
                    Array2::from_shape_fn(shape, |(i, j)| (scale * entry(i + 1, j)) as $float)
                };
                let layer = |pair: &[usize]| Layer {
                    weights: table((pair[0], pair[1]), (pair[0] as f64).sqrt().recip()),
                    bias: table((1, pair[1]), 0.1).remove_axis(Axis(0)),
                };
                let layers: Vec<Layer> = widths.windows(2).map(layer).collect();
                let inputs = table((BATCH, widths[0]), 1.0);
                let targets = Array2::from_shape_fn((BATCH, 10), |(i, j)| $float::from(i % 10 == j));

                let tensor = |array: ndarray::ArrayViewD<$float>| {
                    Tensor::from_iter(array.iter().copied(), &Device::Cpu)?.reshape(array.shape())
                };
                let parts = layers
                    .iter()
                    .flat_map(|layer| [layer.weights.view().into_dyn(), layer.bias.view().into_dyn()]);
                let variables =
                    parts.map(|part| Var::from_tensor(&tensor(part)?)).collect::<Result<Vec<_>>>()?;
                let data = (tensor(inputs.view().into_dyn())?, tensor(targets.view().into_dyn())?);
                let on_candle = || candle_loss(&variables, &data.0, &data.1)?.backward();

                let (found, store) = (loss::grad(&layers, &inputs, &targets).to_scalars(), on_candle()?);
                let mut expected: Vec<$float> = Vec::new();
                for gradient in variables.iter().filter_map(|variable| store.get(variable)) {
                    expected.extend(gradient.flatten_all()?.to_vec1::<$float>()?);
                }
                let expected = expected.to_scalars();
                let largest = expected.iter().fold(0.0, |largest, x| x.abs().max(largest));
                assert_eq!(found.len(), expected.len());
                assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3 * largest));

                let [plain, ours, theirs] = race([
                    &mut || _ = black_box(loss(&layers, &inputs, &targets)),
                    &mut || _ = black_box(loss::grad(&layers, &inputs, &targets)),
                    &mut || _ = black_box(on_candle()),
                ]);
                let float = stringify!($float);
                println!(
                    "| {widths:?}, `{float}` | {plain:.3} | {ours:.3} | {theirs:.3} | {:.2} |",
                    ours / theirs
                );
                Ok(())
            }
        }
    };
}

network!(single f32);
network!(double f64);

/// The variables are each layer's weights, then its bias.
fn candle_loss(variables: &[Var], inputs: &Tensor, targets: &Tensor) -> Result<Tensor> {
    let mut scores = inputs.matmul(&variables[0])?.broadcast_add(&variables[1])?;
    for layer in variables[2..].chunks(2) {
        scores = scores.relu()?.matmul(&layer[0])?.broadcast_add(&layer[1])?;
    }
    (scores.exp()?.sum(1)?.log()?.sum_all()? - (&scores * targets)?.sum_all()?)? / BATCH as f64
}

pub fn run() -> Result<()> {
    println!("\n| Widths | Loss, ms | Gradient, ms | candle's, ms | Ratio |\n|---|---|---|---|---|");
    SHAPES.into_iter().try_for_each(|widths| single::run(widths).and_then(|()| double::run(widths)))
}
