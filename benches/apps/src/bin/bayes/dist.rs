use crate::error::{positive, Result};
use statrs::consts::LN_SQRT_2PI;
use statrs::function::erf::erfc;
use statrs::function::gamma::ln_gamma;
use std::f64::consts::{PI, SQRT_2};

#[tangent::grad]
pub trait Distribution {
    type Value: Copy;

    fn ln_pdf(&self, x: Self::Value) -> f64;

    fn ln_likelihood(&self, xs: &[Self::Value]) -> f64 {
        xs.iter().map(|&x| self.ln_pdf(x)).sum()
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Normal {
    mean: f64,
    sd: f64,
}

impl Normal {
    pub const STANDARD: Normal = Normal { mean: 0.0, sd: 1.0 };

    pub fn new(mean: f64, sd: f64) -> Result<Self> {
        Ok(Self { mean, sd: positive("sd", sd)? })
    }

    pub fn ln_survival(&self, x: f64) -> f64 {
        (0.5 * erfc((x - self.mean) / (self.sd * SQRT_2))).ln()
    }
}

impl Distribution for Normal {
    type Value = f64;

    fn ln_pdf(&self, x: f64) -> f64 {
        let z = (x - self.mean) / self.sd;
        -0.5 * z * z - self.sd.ln() - LN_SQRT_2PI
    }
}

#[derive(Debug, Clone, Copy)]
pub struct StudentT {
    pub dof: f64,
    pub scale: f64,
}

impl Distribution for StudentT {
    type Value = f64;

    fn ln_pdf(&self, x: f64) -> f64 {
        let Self { dof, scale } = *self;
        ln_gamma(0.5 * (dof + 1.0))
            - ln_gamma(0.5 * dof)
            - 0.5 * (dof * PI).ln()
            - scale.ln()
            - 0.5 * (dof + 1.0) * ((x / scale).powi(2) / dof).ln_1p()
    }
}

/// A distribution that is symmetric about 0, folded onto the positive half.
pub struct Half<D>(pub D);

impl<D: Distribution<Value = f64>> Distribution for Half<D> {
    type Value = f64;

    fn ln_pdf(&self, x: f64) -> f64 {
        if x < 0.0 {
            return f64::NEG_INFINITY;
        }
        self.0.ln_pdf(x) + std::f64::consts::LN_2
    }
}

#[derive(Debug, Clone, Copy)]
pub struct NegBinomial {
    mean: f64,
    shape: f64,
}

impl NegBinomial {
    pub fn new(mean: f64, shape: f64) -> Result<Self> {
        Ok(Self { mean: positive("mean", mean)?, shape: positive("shape", shape)? })
    }
}

impl Distribution for NegBinomial {
    type Value = u64;

    fn ln_pdf(&self, k: u64) -> f64 {
        let (k, r) = (k as f64, self.shape);
        let total = (r + self.mean).ln();
        statrs::function::gamma::ln_gamma(k + r) - ln_gamma(r) - ln_gamma(k + 1.0)
            + r * (r.ln() - total)
            + k * (self.mean.ln() - total)
    }
}

tangent::differentiable!();
