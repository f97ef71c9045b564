//! The formulas of the distributions, by their parameters in the order of `new`.

use crate::integrations::special::Unary::{Gamma as GammaFunction, LnGamma, NormalCdf};
use crate::integrations::special::{beta_fraction, incomplete_beta, incomplete_gamma, ln_beta};
use crate::interface::{Dual, Number, Real};
use core::f64::consts::{LN_2, PI, TAU};
use statrs::distribution::*;

const INFINITY: f64 = f64::INFINITY;
const EULER: f64 = 0.577_215_664_901_532_9;

pub trait Family: 'static {
    fn support<S: Real>(p: &[Dual<S>]) -> (f64, f64);
    /// The density as up to two powers, whose bases may be 0, and the logarithm of the rest.
    fn factors<S: Real>(p: &[Dual<S>], x: Dual<S>) -> ([Option<(Dual<S>, Dual<S>)>; 2], Dual<S>);
    /// The probabilities up to `x` and above it.
    fn tails<S: Real>(p: &[Dual<S>], x: Dual<S>) -> (Dual<S>, Dual<S>);
    /// The mean and the variance, where they exist.
    fn moments<S: Real>(p: &[Dual<S>]) -> (Dual<S>, Dual<S>);

    #[inline]
    fn ln_density<S: Real>(p: &[Dual<S>], x: Dual<S>) -> Dual<S> {
        let (powers, rest) = Self::factors(p, x);
        powers
            .into_iter()
            .flatten()
            .filter(|power| !power.1.vanishes())
            .fold(rest, |sum, (base, exponent)| sum + exponent * base.ln())
    }

    fn density<S: Real>(p: &[Dual<S>], x: Dual<S>) -> Dual<S> {
        let (powers, rest) = Self::factors(p, x);
        match powers.iter().flatten().any(|power| power.0 == 0.0) {
            true => {
                powers.into_iter().flatten().map(|(base, exponent)| base.powf(exponent)).product::<Dual<S>>()
                    * rest.exp()
            }
            false => Self::ln_density(p, x).exp(),
        }
    }
}

macro_rules! families {
    ($(
        $Type:ident [$($parameter:ident)*] $x:ident in $least:expr, $most:expr;
        density $([$base:expr, $exponent:expr])* => $rest:expr; tails $tails:expr; moments $mean:expr, $variance:expr;
    )*) => {$(
        #[allow(unused_variables, reason = "not every formula has every parameter")]
        impl Family for $Type {
            #[inline]
            fn support<S: Real>(p: &[Dual<S>]) -> (f64, f64) {
                let [$($parameter),*] = core::array::from_fn(|at| p[at].primal());
                ($least, $most)
            }

            #[inline]
            fn factors<S: Real>(p: &[Dual<S>], $x: Dual<S>) -> ([Option<(Dual<S>, Dual<S>)>; 2], Dual<S>) {
                let [$($parameter),*] = core::array::from_fn(|at| p[at]);
                let powers = [$(Some(($base, $exponent)),)* None, None];
                ([powers[0], powers[1]], $rest)
            }

            fn tails<S: Real>(p: &[Dual<S>], $x: Dual<S>) -> (Dual<S>, Dual<S>) {
                let [$($parameter),*] = core::array::from_fn(|at| p[at]);
                $tails
            }

            fn moments<S: Real>(p: &[Dual<S>]) -> (Dual<S>, Dual<S>) {
                let [$($parameter),*] = core::array::from_fn(|at| p[at]);
                ($mean, $variance)
            }
        }
    )*};
}

fn swapped<N>((below, above): (N, N)) -> (N, N) {
    (above, below)
}

fn normal<S: Real>(z: Dual<S>) -> (Dual<S>, Dual<S>) {
    (NormalCdf.of(z), NormalCdf.of(-z))
}

fn ln_normal<S: Real>(z: Dual<S>, deviation: Dual<S>) -> Dual<S> {
    -0.5 * z * z - deviation.ln() - 0.5 * TAU.ln()
}

/// From the logarithm of the upper tail.
fn surviving<S: Real>(logarithm: Dual<S>) -> (Dual<S>, Dual<S>) {
    (-logarithm.exp_m1(), logarithm.exp())
}

fn from_below<S: Real>(below: Dual<S>) -> (Dual<S>, Dual<S>) {
    (below, 1.0 - below)
}

/// From the probability beyond `z`, on its own side.
fn symmetric<S: Real>(z: Dual<S>, tail: Dual<S>) -> (Dual<S>, Dual<S>) {
    if z < 0.0 { from_below(tail) } else { swapped(from_below(tail)) }
}

fn ln_student<S: Real>(z: Dual<S>, scale: Dual<S>, freedom: Dual<S>) -> Dual<S> {
    match freedom == INFINITY {
        true => ln_normal(z, scale),
        false => {
            -0.5 * ((freedom + 1.0) * (z * z / freedom).ln_1p() + freedom.ln())
                - ln_beta(Dual::of(0.5), 0.5 * freedom)
                - scale.ln()
        }
    }
}

fn student<S: Real>(z: Dual<S>, freedom: Dual<S>) -> (Dual<S>, Dual<S>) {
    let (half, total) = (Dual::of(0.5), freedom + z * z);
    match z * z {
        _ if freedom == INFINITY => normal(z),
        // The usual form takes the root of `z²`, which has no derivative at the centre.
        square if square < 1.0 && square < freedom.primal() => from_below(
            0.5 + z
                * ln_student(z, Dual::of(1.0), freedom).exp()
                * beta_fraction(half, half * freedom, square / total),
        ),
        square => {
            symmetric(z, 0.5 * incomplete_beta(half * freedom, half, freedom / total, square / total).0)
        }
    }
}

fn binomial<S: Real>(p: Dual<S>, n: Dual<S>, k: Dual<S>) -> (Dual<S>, Dual<S>) {
    if k >= n.primal() { from_below(Dual::of(1.0)) } else { incomplete_beta(n - k, k + 1.0, 1.0 - p, p) }
}

families! {
    Beta [a b] x in 0.0, 1.0;
    density [x, a - 1.0] [1.0 - x, b - 1.0] => -ln_beta(a, b);
    tails incomplete_beta(a, b, x, 1.0 - x);
    moments a / (a + b), a * b / ((a + b) * (a + b) * (a + b + 1.0));

    Cauchy [location scale] x in -INFINITY, INFINITY;
    density => -((x - location) / scale).powi(2).ln_1p() - (PI * scale).ln();
    tails (scale.atan2(location - x) / PI, scale.atan2(x - location) / PI);
    moments location * f64::NAN, scale * f64::NAN;

    ChiSquared [freedom] x in 0.0, INFINITY;
    density [x, 0.5 * freedom - 1.0] => -0.5 * (x + freedom * LN_2) - LnGamma.of(0.5 * freedom);
    tails incomplete_gamma(0.5 * freedom, 0.5 * x);
    moments freedom, 2.0 * freedom;

    Exp [rate] x in 0.0, INFINITY;
    density => rate.ln() - rate * x;
    tails surviving(-rate * x);
    moments rate.recip(), rate.powi(-2);

    FisherSnedecor [m n] x in 0.0, INFINITY;
    density [x, 0.5 * m - 1.0] => 0.5 * (m * (m / n).ln() - (m + n) * (m * x / n).ln_1p()) - ln_beta(0.5 * m, 0.5 * n);
    tails incomplete_beta(0.5 * m, 0.5 * n, m * x / (m * x + n), n / (m * x + n));
    moments n / (n - 2.0), 2.0 * n * n * (m + n - 2.0) / (m * (n - 2.0).powi(2) * (n - 4.0));

    Gamma [shape rate] x in 0.0, INFINITY;
    density [x, shape - 1.0] => shape * rate.ln() - rate * x - LnGamma.of(shape);
    tails incomplete_gamma(shape, rate * x);
    moments shape / rate, shape / (rate * rate);

    Gumbel [location scale] x in -INFINITY, INFINITY;
    density => (location - x) / scale - ((location - x) / scale).exp() - scale.ln();
    tails swapped(surviving(-((location - x) / scale).exp()));
    moments location + EULER * scale, (PI * scale).powi(2) / 6.0;

    InverseGamma [shape rate] x in f64::MIN_POSITIVE, INFINITY;
    density [x, -shape - 1.0] => shape * rate.ln() - rate / x - LnGamma.of(shape);
    tails swapped(incomplete_gamma(shape, rate / x));
    moments rate / (shape - 1.0), (rate / (shape - 1.0)).powi(2) / (shape - 2.0);

    Laplace [location scale] x in -INFINITY, INFINITY;
    density => -(x - location).abs() / scale - (2.0 * scale).ln();
    tails symmetric(x - location, 0.5 * (if x < location.primal() { x - location } else { location - x } / scale).exp());
    moments location, 2.0 * scale * scale;

    LogNormal [location scale] x in f64::MIN_POSITIVE, INFINITY;
    density => ln_normal((x.ln() - location) / scale, scale * x);
    tails normal((x.ln() - location) / scale);
    moments (location + 0.5 * scale * scale).exp(), (scale * scale).exp_m1() * (2.0 * location + scale * scale).exp();

    Normal [mean deviation] x in -INFINITY, INFINITY;
    density => ln_normal((x - mean) / deviation, deviation);
    tails normal((x - mean) / deviation);
    moments mean, deviation * deviation;

    Pareto [scale shape] x in scale, INFINITY;
    density => (shape / x).ln() + shape * (scale / x).ln();
    tails surviving(shape * (scale / x).ln());
    moments shape * scale / (shape - 1.0), (scale / (shape - 1.0)).powi(2) * shape / (shape - 2.0);

    StudentsT [location scale freedom] x in -INFINITY, INFINITY;
    density => ln_student((x - location) / scale, scale, freedom);
    tails student((x - location) / scale, freedom);
    moments location, scale * scale / (1.0 - 2.0 / freedom);

    Uniform [least most] x in least, most;
    density => -(most - least).ln();
    tails from_below((x - least) / (most - least));
    moments 0.5 * (least + most), (most - least).powi(2) / 12.0;

    Weibull [shape scale] x in 0.0, INFINITY;
    density [x / scale, shape - 1.0] => (shape / scale).ln() - (x / scale).powf(shape);
    tails surviving(-(x / scale).powf(shape));
    moments scale * GammaFunction.of(1.0 + shape.recip()),
        scale * scale * (GammaFunction.of(1.0 + 2.0 / shape) - GammaFunction.of(1.0 + shape.recip()).powi(2));

    Bernoulli [p] k in 0.0, 1.0;
    density [p, k] [1.0 - p, 1.0 - k] => Dual::of(0.0);
    tails swapped(from_below(p * (1.0 - k)));
    moments p, p * (1.0 - p);

    Binomial [p n] k in 0.0, n;
    density [p, k] [1.0 - p, n.primal() - k] => -ln_beta(k + 1.0, n - k + 1.0) - (n + 1.0).ln();
    tails binomial(p, n, k);
    moments n * p, n * p * (1.0 - p);

    Geometric [p] k in 1.0, INFINITY;
    density [1.0 - p, k - 1.0] => p.ln();
    tails swapped(from_below((1.0 - p).powf(k)));
    moments p.recip(), (1.0 - p) / (p * p);

    NegativeBinomial [r p] k in 0.0, INFINITY;
    density [p, r] [1.0 - p, k] => -ln_beta(r, k + 1.0) - (r + k).ln();
    tails incomplete_beta(r, k + 1.0, p, 1.0 - p);
    moments r * (1.0 - p) / p, r * (1.0 - p) / (p * p);

    Poisson [rate] k in 0.0, INFINITY;
    density [rate, k] => -rate - LnGamma.of(k + 1.0);
    tails swapped(incomplete_gamma(k + 1.0, rate));
    moments rate, rate;
}
