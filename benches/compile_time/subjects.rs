//! The source of the crates that are compiled. `#[grad]` and `::grad` mark what the plain crate leaves out.

const PRELUDE: &str = "\
#![allow(unused)]
use tangent::{Differentiable, grad};

#[derive(Clone, Differentiable)]
pub struct Model { pub rate: f64, pub scale: f64, pub weights: Vec<f64>, pub steps: usize }

#[grad]
fn softplus(x: f64) -> f64 { if x > 30.0 { x } else { x.exp().ln_1p() } }
";

/// Pieces of numerical code, of five lines each. `K` stands for a constant.
const PIECES: [&str; 12] = [
    "for i in 0..data.len() {
        let predicted = x[0] * (-model.rate * i as f64).exp() + x[1];
        let residual = (predicted - data[i]) / K;
        total += 0.5 * residual * residual;
    }",
    "let mean = x.iter().sum::<f64>() / x.len() as f64;
    let variance = x.iter().map(|v| (v - mean).powi(2)).sum::<f64>() / x.len() as f64;
    let spread = (variance + K).sqrt();
    total += (mean - model.scale).abs() / spread;
    total += spread.ln();",
    "let (mut angle, mut speed) = (x[0], x[1]);
    for _ in 0..model.steps {
        speed -= K * (angle.sin() + model.rate * speed);
        angle += K * speed; }
    total += angle * angle + speed * speed;",
    "let distance = (x[0] - K).hypot(x[1] - model.scale);
    let inverse = 1.0 / distance;
    let sixth = inverse.powi(6);
    let energy = 4.0 * model.rate * (sixth * sixth - sixth);
    total += energy;",
    "if total > K {
        total = K + (total - K).ln_1p();
    } else if total < -K {
        total *= model.scale;
    }",
    "let mut hidden = vec![0.0; model.weights.len()];
    for (i, weight) in model.weights.iter().enumerate() {
        hidden[i] = softplus(weight * x[i % x.len()] + K);
    }
    total += hidden.iter().zip(data).map(|(h, d)| h * d).sum::<f64>();",
    "let largest = x.iter().fold(f64::NEG_INFINITY, |a, b| a.max(*b));
    let mut sum = 0.0;
    for v in x {
        sum += (K * (v - largest)).exp(); }
    total += largest + sum.ln();",
    "let mut root = model.scale + K;
    while (root * root - x[0]).abs() > 1e-9 {
        root = 0.5 * (root + x[0] / root);
    }
    total += root;",
    "for i in 0..x.len() {
        for j in 0..i {
            let gap = x[i] - x[j];
            total += model.scale / (gap * gap + K); }
    }",
    "let penalty = match model.steps % 3 {
        0 => x[0].abs(),
        1 => x[0] * x[0],
        _ => (x[0] * K).cosh().ln() };
    total += model.rate * penalty;",
    "let discount = (-model.rate * K).exp();
    if discount < 1e-12 {
        return total;
    }
    total = total * discount + x[1].tanh();",
    "let forward = x[0] * (model.rate * K).exp();
    let deviation = model.scale * f64::sqrt(K);
    let upper = (forward / data[0]).ln() / deviation + 0.5 * deviation;
    let lower = upper - deviation;
    total += forward * upper.tanh() - data[0] * lower.tanh();",
];

fn function(name: &str, body: impl Iterator<Item = String>) -> String {
    let (parameters, body) =
        ("x: &[f64], model: &Model, data: &[f64]", body.collect::<Vec<_>>().join("\n    "));
    format!(
        "\n#[grad(wrt(x, model))]\npub fn {name}({parameters}) -> f64 {{\n    let mut total = 0.0_f64;\n    \
         let count = data.len() as f64;\n    {body}\n    total / count\n}}\n\
         pub fn call_{name}({parameters}) -> impl Sized + use<> {{ {name}::grad(x, model, data) }}\n"
    )
}

/// `count` functions of `lines` lines each, from the signature to the closing brace.
pub fn functions(count: usize, lines: usize) -> String {
    let mut state = 1_u32;
    let mut piece = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let draw = (state >> 16) as usize;
        PIECES[draw % PIECES.len()].replace('K', &format!("0.{}", 1 + draw % 997))
    };
    let functions = (0..count).map(|at| function(&format!("loss{at}"), (1..lines / 5).map(|_| piece())));
    PRELUDE.to_owned() + &functions.collect::<String>()
}

pub fn early_returns(count: usize) -> String {
    let step = |at| format!("if total > x[{at}] {{ return total; }} total = total * model.rate + x[{at}];");
    PRELUDE.to_owned() + &function("f", (0..count).map(step))
}

/// The same crate with no derivatives.
pub fn plain(source: &str) -> String {
    let lines = source.lines().filter(|line| !line.starts_with("#[grad"));
    lines.map(|line| line.replace("::grad(", "(").replace(", Differentiable", "") + "\n").collect()
}
