//! The distributions of `statrs`. The scalars of one are the floats that its `new` takes.
//!
//! No valid distribution has zeros for its parameters, so there is no gradient by one.

mod families;

use crate::interface::forms::Listed;
use crate::interface::maps::Moves;
use crate::interface::{Dual, Formula, Number, Operand, Outputs, Real, Results, Traced, rules, varying};
use core::marker::PhantomData;
use families::Family;
use statrs::distribution::*;
use statrs::statistics::Distribution;

/// What a formula of a family is asked for.
#[derive(Clone, Copy)]
enum Asked {
    LnDensity,
    Density,
    Below,
    Above,
    /// With the library's answer.
    Quantile(f64),
    Mean,
    Variance,
    Deviation,
}

/// The point is the second operand, or else this count.
struct Of<F>(Asked, u64, PhantomData<F>);

fn asked<F: Family>(asked: Asked, count: u64) -> Traced<Of<F>> {
    Traced(Of(asked, count, PhantomData))
}

impl<F: Family> Formula for Of<F> {
    const NAME: &'static str = "a distribution";

    #[inline]
    fn evaluate<S: Real>(&self, [p, x, ..]: [&[Dual<S>]; 6], out: &mut Results<'_, Dual<S>>) {
        let x = x.first().copied().unwrap_or(Dual::of(self.1 as f64));
        let (least, most) = F::support(p);
        let is_inside = x >= least && x <= most && x.primal().is_finite();
        let y = match self.0 {
            Asked::LnDensity | Asked::Density | Asked::Below | Asked::Above if !is_inside && !x.has_nan() => {
                Dual::of(0.0)
            }
            Asked::LnDensity => F::ln_density(p, x),
            Asked::Density => F::density(p, x),
            Asked::Below => F::tails(p, x).0,
            Asked::Above => F::tails(p, x).1,
            // Each Newton step gives the library's answer one more order of derivatives.
            Asked::Quantile(y) => (0..=S::DEPTH).fold(Dual::of(y), |y, _| {
                let (below, above) = F::tails(p, y);
                let excess = if x < 0.5 { below - x } else { -above - x };
                y - (excess - excess.primal()) / F::density(p, y)
            }),
            Asked::Mean => F::moments(p).0,
            Asked::Variance => F::moments(p).1,
            Asked::Deviation => F::moments(p).1.sqrt(),
        };
        y.write(out);
    }
}

macro_rules! distributions {
    ($($Type:ident $Error:ident $N:literal ($($parameter:ident)* $(; $count:ident)?) |$this:ident| $scalars:expr;)*) => {$(
        impl Operand<f64> for $Type {
            type Form = Listed<$N>;

            #[inline(always)]
            fn form(&self) -> Self::Form {
                Listed
            }

            #[inline]
            fn scalars(&self) -> [f64; $N] {
                let $this = self;
                $scalars
            }
        }

        varying!(impl[] $Type, f64);

        #[rules(inline)]
        impl $Type {
            fn new($($parameter: f64,)* $(#[constant] $count: u64)?) -> Result<$Type, $Error> { Moves(|at, _| Some(at)) }
        }
    )*};
}

distributions! {
    Beta BetaError 2 (a b) |it| [it.shape_a(), it.shape_b()];
    Cauchy CauchyError 2 (location scale) |it| [it.location(), it.scale()];
    ChiSquared GammaError 1 (freedom) |it| [it.freedom()];
    Exp ExpError 1 (rate) |it| [it.rate()];
    FisherSnedecor FisherSnedecorError 2 (first second) |it| [it.freedom_1(), it.freedom_2()];
    Gamma GammaError 2 (shape rate) |it| [it.shape(), it.rate()];
    Gumbel GumbelError 2 (location scale) |it| [it.location(), it.scale()];
    InverseGamma InverseGammaError 2 (shape rate) |it| [it.shape(), it.rate()];
    Laplace LaplaceError 2 (location scale) |it| [it.location(), it.scale()];
    LogNormal LogNormalError 2 (location scale) |it| [it.location(), it.scale()];
    Normal NormalError 2 (mean deviation) |it| [it.mean(), it.std_dev()].map(|it| it.unwrap_or(f64::NAN));
    Pareto ParetoError 2 (scale shape) |it| [it.scale(), it.shape()];
    StudentsT StudentsTError 3 (location scale freedom) |it| [it.location(), it.scale(), it.freedom()];
    Uniform UniformError 2 (least most) |it| [it.min(), it.max()];
    Weibull WeibullError 2 (shape scale) |it| [it.shape(), it.scale()];
    Bernoulli BinomialError 1 (p) |it| [it.p()];
    Binomial BinomialError 2 (p; n) |it| [it.p(), it.n() as f64];
    Geometric GeometricError 1 (p) |it| [it.p()];
    NegativeBinomial NegativeBinomialError 2 (r p) |it| [it.r(), it.p()];
    Poisson PoissonError 1 (rate) |it| [it.lambda()];
}

#[rules(inline)]
impl<D: Family + Operand<f64> + Continuous<f64, f64> + ContinuousCDF<f64, f64>> D {
    fn ln_pdf(&self, x: f64) -> f64 {
        asked::<D>(Asked::LnDensity, 0)
    }
    fn pdf(&self, x: f64) -> f64 {
        asked::<D>(Asked::Density, 0)
    }
    fn cdf(&self, x: f64) -> f64 {
        asked::<D>(Asked::Below, 0)
    }
    fn sf(&self, x: f64) -> f64 {
        asked::<D>(Asked::Above, 0)
    }
    fn inverse_cdf(&self, p: f64) -> f64 {
        |&y| asked::<D>(Asked::Quantile(y), 0)
    }
}

#[rules(inline)]
impl<D: Family + Operand<f64> + Discrete<u64, f64> + DiscreteCDF<u64, f64>> D {
    fn ln_pmf(&self, #[constant] k: u64) -> f64 {
        asked::<D>(Asked::LnDensity, k)
    }
    fn pmf(&self, #[constant] k: u64) -> f64 {
        asked::<D>(Asked::Density, k)
    }
    fn cdf(&self, #[constant] k: u64) -> f64 {
        asked::<D>(Asked::Below, k)
    }
    fn sf(&self, #[constant] k: u64) -> f64 {
        asked::<D>(Asked::Above, k)
    }
}

#[rules(inline)]
impl<D: Family + Operand<f64> + Distribution<f64>> D {
    fn mean(&self) -> Option<f64> {
        asked::<D>(Asked::Mean, 0)
    }
    fn variance(&self) -> Option<f64> {
        asked::<D>(Asked::Variance, 0)
    }
    fn std_dev(&self) -> Option<f64> {
        asked::<D>(Asked::Deviation, 0)
    }
}
