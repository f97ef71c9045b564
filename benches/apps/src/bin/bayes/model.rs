use crate::data::{Dataset, Repair};
use crate::dist::{Distribution, Half, NegBinomial, Normal, StudentT};
use crate::error::ModelError;
use crate::transform::Reader;
use anyhow::{ensure, Context};
use std::collections::HashMap;

#[tangent::grad]
pub trait LogDensity {
    fn dim(&self) -> usize;
    fn ln_density(&self, theta: &[f64]) -> anyhow::Result<f64>;
}

pub struct Failures {
    pub data: Dataset,
    pub slope_prior: Box<dyn Distribution<Value = f64>>,
}

impl LogDensity for Failures {
    fn dim(&self) -> usize {
        8 + self.data.sites.len()
    }

    fn ln_density(&self, theta: &[f64]) -> anyhow::Result<f64> {
        ensure!(theta.iter().all(|t| t.is_finite()), "a parameter is not finite: {theta:?}");
        let mut reader = Reader::new(theta);
        let intercept = reader.real()?;
        let slopes = reader.vector(3)?;
        let tau = reader.positive()?;
        let shape = reader.positive()?;
        let repair_mean = reader.real()?;
        let repair_sd = reader.positive()?;
        let raw = reader.vector(self.data.sites.len()).context("reading the site effects")?;

        let scale_prior = Half(StudentT { dof: 3.0, scale: 2.5 });
        let mut lp = reader.ln_jacobian;
        lp += Normal::new(0.0, 5.0)?.ln_likelihood(&[intercept, repair_mean]);
        lp += self.slope_prior.ln_likelihood(slopes);
        lp += scale_prior.ln_likelihood(&[tau, shape, repair_sd]);
        lp += Normal::STANDARD.ln_likelihood(raw);
        log::debug!("prior {lp:.3} at tau = {tau}");

        let effects: HashMap<&str, f64> =
            self.data.sites.iter().map(String::as_str).zip(raw.iter().map(|z| tau * z)).collect();
        let mut per_site: HashMap<&str, f64> = HashMap::new();
        for (site, records) in self.data.by_site() {
            let effect = *effects.get(site).ok_or_else(|| ModelError::UnknownSite(site.to_owned()))?;
            let repair =
                Normal::new(repair_mean + effect, repair_sd).with_context(|| format!("repairs at {site}"))?;
            for record in records {
                let eta: f64 = record.features.iter().zip(slopes).map(|(x, b)| x * b).sum();
                let counts =
                    NegBinomial::new((intercept + effect + eta).exp(), shape)?.ln_pdf(record.failures);
                let hours = match record.repair {
                    Some(Repair::Finished(t)) => repair.ln_pdf(t.ln()) - t.ln(),
                    Some(Repair::StillOpenAfter(t)) => repair.ln_survival(t.ln()),
                    None => 0.0,
                };
                *per_site.entry(site).or_insert(0.0) += counts + hours;
            }
        }
        log::trace!("likelihood by site: {per_site:?}");
        lp += per_site.values().sum::<f64>();
        if !lp.is_finite() {
            anyhow::bail!("the log density is {lp}");
        }
        Ok(lp)
    }
}

tangent::differentiable!();
