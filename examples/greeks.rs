//! All first-order Greeks of a European call from one differentiated Monte Carlo run, beside the formulas of
//! Black and Scholes. Run it with `cargo run --release --example greeks --features special`.

use fastrand::Rng;
use std::f64::consts::TAU;
use tangent::special::normal_cdf;
use tangent::{Differentiable, grad};

const BATCHES: usize = 40;
const PATHS: usize = 2000;
const STEPS: usize = 4;

#[derive(Differentiable)]
struct Call {
    spot: f64,
    volatility: f64,
    rate: f64,
    years: f64,
    strike: f64,
}

/// By the Box-Muller transform.
fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos()
}

/// The derivatives follow each path with its draws held fixed. That gives no gamma: the payoff's slope is a step.
#[grad(wrt(call))]
fn simulated_price(call: &Call, rng: &mut Rng) -> f64 {
    let step = call.years / STEPS as f64;
    let drift = (call.rate - 0.5 * call.volatility.powi(2)) * step;
    let mut total = 0.0;
    for _ in 0..PATHS {
        let mut price = call.spot;
        for _ in 0..STEPS {
            price *= (drift + call.volatility * step.sqrt() * normal(rng)).exp();
        }
        total += (price - call.strike).max(0.0);
    }
    (-call.rate * call.years).exp() * total / PATHS as f64
}

/// The price, and its derivative by each field.
fn closed_form(&Call { spot, volatility, rate, years, strike }: &Call) -> (f64, Call) {
    let spread = volatility * years.sqrt();
    let d1 = ((spot / strike).ln() + rate * years) / spread + 0.5 * spread;
    let owed = strike * (-rate * years).exp() * normal_cdf(d1 - spread);
    let vega = spot * years.sqrt() * (-0.5 * d1 * d1).exp() / TAU.sqrt();
    let greeks = Call {
        spot: normal_cdf(d1),
        volatility: vega,
        rate: years * owed,
        years: 0.5 * vega * volatility / years + rate * owed,
        strike: -owed / strike,
    };
    (spot * normal_cdf(d1) - owed, greeks)
}

fn main() {
    let call = Call { spot: 100.0, volatility: 0.25, rate: 0.03, years: 1.5, strike: 105.0 };
    let listed = |(price, greeks): (f64, Call)| [vec![price], greeks.to_scalars()].concat();
    let mut rng = Rng::with_seed(1);
    let batches: Vec<_> =
        (0..BATCHES).map(|_| listed(simulated_price::value_and_grad(&call, &mut rng))).collect();

    println!("{} paths{:>18}{:>12}{:>13}", BATCHES * PATHS, "Monte Carlo", "std. error", "closed form");
    let names = ["price", "delta", "vega", "rho", "-theta", "dual delta"];
    for (i, (name, exact)) in names.into_iter().zip(listed(closed_form(&call))).enumerate() {
        let count = BATCHES as f64;
        let mean = batches.iter().map(|batch| batch[i]).sum::<f64>() / count;
        let variance = batches.iter().map(|batch| (batch[i] - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let error = (variance / count).sqrt();
        println!("{name:11}{mean:18.4}{error:12.4}{exact:13.4}");
        assert!((mean - exact).abs() < 4.0 * error, "{name} is more than four standard errors off");
    }
}
