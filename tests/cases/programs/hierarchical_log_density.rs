//! kind: log posterior of a hierarchical count model, with distributions behind a generic trait
//! x: 1.1, -0.6, 1.4, 0.35, -0.8, 0.5, 1.2
//! value: -26.835379615277912
//! gradient: 0.192559014427703, 1.73457454976265, 0.896758425896398, -0.65625257564246, 0.14197605734001, 0.0160661048595563, -0.855772686494297

use std::collections::BTreeMap;
use std::f64::consts::PI;
use tangent::{Differentiable, grad};

/// Stirling's series, after shifting the argument upwards.
#[grad]
fn ln_gamma(mut z: f64) -> f64 {
    let mut product = 1.0;
    while z < 12.0 {
        product *= z;
        z += 1.0;
    }
    let w = z.powi(-2);
    let series = (1.0 / 12.0 - w * (1.0 / 360.0 - w * (1.0 / 1260.0 - w / 1680.0))) / z;
    (z - 0.5) * z.ln() - z + 0.5 * (2.0 * PI).ln() + series - f64::ln(product)
}

#[grad]
trait Density<X: Copy> {
    fn ln_pdf(&self, at: X) -> f64;

    fn ln_pdf_all(&self, sample: &[X]) -> f64 {
        sample.iter().map(|&at| self.ln_pdf(at)).sum()
    }
}

#[derive(Clone)]
#[derive(Differentiable)]
struct Normal {
    mean: f64,
    sd: f64,
}

#[derive(Clone)]
#[derive(Differentiable)]
struct HalfCauchy(f64);

#[derive(Clone)]
#[derive(Differentiable)]
struct NegativeBinomial {
    mean: f64,
    shape: f64,
}

#[grad]
impl NegativeBinomial {
    fn new(mean: f64, shape: f64) -> Option<Self> {
        (mean > 0.0 && shape.is_finite()).then_some(Self { mean, shape })
    }
}

#[grad]
impl Density<f64> for Normal {
    fn ln_pdf(&self, at: f64) -> f64 {
        -0.5 * ((at - self.mean) / self.sd).powi(2) - (self.sd * (2.0 * PI).sqrt()).ln()
    }
}

#[grad]
impl Density<f64> for HalfCauchy {
    fn ln_pdf(&self, at: f64) -> f64 {
        if at < 0.0 { f64::NEG_INFINITY } else { (2.0 / (PI * self.0)).ln() - (at / self.0).powi(2).ln_1p() }
    }
}

#[grad]
impl Density<u32> for NegativeBinomial {
    fn ln_pdf(&self, count: u32) -> f64 {
        let (k, r) = (count as f64, self.shape);
        let p = r / (r + self.mean);
        ln_gamma(k + r) - ln_gamma(r) - ln_gamma(k + 1.0) + r * p.ln() + k * (-p).ln_1p()
    }
}

/// Prior on a positive quantity that is sampled on the log scale.
#[grad]
fn on_log_scale<D: Density<f64>>(prior: &D, log_value: f64) -> f64 {
    prior.ln_pdf(log_value.exp()) + log_value
}

const VISITS: [(&str, f64, u32); 7] = [
    ("north", 0.0, 2),
    ("south", 1.0, 9),
    ("north", 1.0, 4),
    ("harbour", 0.5, 7),
    ("south", 0.0, 3),
    ("harbour", 2.0, 14),
    ("north", 2.0, 0),
];

#[grad]
pub fn hierarchical_log_density(x: &[f64]) -> f64 {
    let (globals, offsets) = x.split_at(4);
    let [intercept, log_spread, log_shape, slope]: [f64; 4] = globals.try_into().unwrap();
    let clinics: BTreeMap<&str, f64> = ["north", "south", "harbour"]
        .into_iter()
        .zip(offsets.iter().map(|z| intercept + log_spread.exp() * z))
        .collect();

    let mut lp = Normal { mean: 0.0, sd: 2.5 }.ln_pdf_all(&[intercept, slope]);
    lp += Normal { mean: 0.0, sd: 1.0 }.ln_pdf_all(offsets);
    lp += on_log_scale(&HalfCauchy(1.0), log_spread) + on_log_scale(&HalfCauchy(5.0), log_shape);
    for (clinic, dose, count) in VISITS {
        match NegativeBinomial::new((clinics[clinic] + slope * dose).exp(), log_shape.exp()) {
            Some(model) => lp += model.ln_pdf(count),
            None => return f64::NEG_INFINITY,
        }
    }
    lp
}
