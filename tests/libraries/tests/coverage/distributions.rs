use statrs::distribution::*;
use statrs::function::beta::{beta, beta_inc, beta_reg, ln_beta};
use statrs::function::erf::{erf, erf_inv, erfc, erfc_inv};
use statrs::function::gamma::{digamma, gamma, gamma_li, gamma_lr, gamma_ui, gamma_ur, ln_gamma};
use statrs::function::logistic::{logistic, logit};
use statrs::statistics::Distribution as _;

crate::covered! {
    /// On the whole line
    fn unbounded(x: 4) {
        let (location, scale, at, mut total) = (x[1], x[0], x[2], 0.0);
        let it = Normal::new(location, scale).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        let it = Cauchy::new(location, scale).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        let it = Laplace::new(location, scale).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        let it = Gumbel::new(location, scale).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        let it = StudentsT::new(location, scale, 4.0 * x[3]).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        let it = StudentsT::new(location, 4.0 * scale, 4.0 * x[3]).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        total
    }

    /// Bounded
    fn bounded(x: 4) {
        let (a, b, at, mut total) = (3.0 * x[0], 2.0 * x[2], 0.5 * x[3], 0.0);
        let it = Exp::new(a).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        let it = Gamma::new(a, b).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        let it = Gamma::new(a, 9.0 * b).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        let it = ChiSquared::new(a).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        let it = InverseGamma::new(a, b).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        let it = LogNormal::new(x[1], b).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        let it = Weibull::new(a, b).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        let it = Pareto::new(0.1 * b, a).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        let it = Beta::new(a, b).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        let it = Uniform::new(x[1], a).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        let it = FisherSnedecor::new(a, b).unwrap();
        total += it.pdf(at) * it.ln_pdf(at) + it.cdf(at) + it.sf(at).powi(2);
        total
    }

    /// Discrete
    fn counts(x: 3) {
        let (p, mut total) = (0.5 * x[0], 0.0);
        let it = Poisson::new(4.0 * p).unwrap();
        total += it.pmf(3) * it.ln_pmf(3) + it.cdf(3) + it.sf(3).powi(2);
        let it = Binomial::new(p, 7).unwrap();
        total += it.pmf(2) * it.ln_pmf(2) + it.cdf(2) + it.sf(2).powi(2);
        let it = Bernoulli::new(p).unwrap();
        total += it.pmf(0) * it.ln_pmf(0) + it.cdf(0) + it.sf(0).powi(2);
        let it = Geometric::new(p).unwrap();
        total += it.pmf(3) * it.ln_pmf(3) + it.cdf(3) + it.sf(3).powi(2);
        let it = NegativeBinomial::new(3.0 * x[2], p).unwrap();
        total += it.pmf(4) * it.ln_pmf(4) + it.cdf(4) + it.sf(4).powi(2);
        total
    }

    /// Quantiles and moments
    fn summaries(x: 4) {
        let (normal, weibull, wide) = (Normal::new(x[1], x[0]).unwrap(), Weibull::new(2.0 * x[2], x[0]).unwrap(), LogNormal::new(x[1], x[2]).unwrap());
        normal.inverse_cdf(0.5 * x[3]) * wide.inverse_cdf(1.0 - 0.1 * x[3]) + weibull.mean().unwrap() * weibull.std_dev().unwrap() + wide.variance().unwrap()
    }

    /// Functions
    fn functions(x: 4) {
        let (a, b, p) = (3.0 * x[0], 2.0 * x[2], 0.5 * x[3]);
        erf(x[1]) * erfc(p) + erf_inv(p) * erfc_inv(p) + gamma(a) * ln_gamma(b) + digamma(a) + beta(a, b) * ln_beta(a, b) + logistic(a) * logit(p)
            + gamma_lr(a, b) * gamma_ur(b, 3.0 * a) + gamma_li(a, p) * gamma_ui(a, b) + beta_reg(a, b, p) * beta_inc(b, a, p)
    }
}

mod samples {
    use rand::{SeedableRng, rngs::SmallRng};
    use rand_distr::*;

    crate::covered! {
        /// Samples, from `rand_distr`
        fn families(x: 3) {
            let (rng, location, scale) = (&mut SmallRng::seed_from_u64(4), x[1], x[0]);
            Normal::new(location, scale).unwrap().sample(rng).sin() + LogNormal::new(location, scale).unwrap().sample(rng) + Exp::new(scale).unwrap().sample(rng)
                + Cauchy::new(location, scale).unwrap().sample(rng).atan() + Gumbel::new(location, x[2]).unwrap().sample(rng).powi(2)
                + Uniform::new(location, scale).unwrap().sample(rng).exp()
        }
    }
}
