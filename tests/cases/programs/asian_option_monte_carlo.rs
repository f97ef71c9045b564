//! kind: Monte Carlo price of an Asian option with its own generator and a Black-Scholes control variate
//! x: 100.0, 0.03, 0.25, 97.0, 1.5
//! value: 14.644461359896741
//! gradient: 0.464155105807105, 16.0988847649954, 61.259273113659, -0.327536589905296, 5.42691712143816

use std::f64::consts::TAU;
use tangent::{Differentiable, grad};

struct XorShift(u64);

impl XorShift {
    fn uniform(&mut self) -> f64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        ((self.0 >> 11) as f64 + 0.5) / (1u64 << 53) as f64
    }

    fn normal(&mut self) -> f64 {
        (-2.0 * self.uniform().ln()).sqrt() * (TAU * self.uniform()).cos()
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Call,
    Put,
}

#[derive(Clone)]
#[derive(Differentiable)]
struct Market {
    spot: f64,
    rate: f64,
    vol: f64,
}

#[derive(Clone)]
#[derive(Differentiable)]
struct Contract {
    strike: f64,
    expiry: f64,
    fixings: usize,
    #[constant]
    side: Side,
}

#[grad]
fn normal_cdf(z: f64) -> f64 {
    if z < 0.0 {
        return 1.0 - normal_cdf(-z);
    }
    const TAIL: [f64; 5] = [0.319381530, -0.356563782, 1.781477937, -1.821255978, 1.330274429];
    let t = 1.0 / (1.0 + 0.2316419 * z);
    1.0 - f64::exp(-0.5 * z * z) / TAU.sqrt() * TAIL.iter().rev().fold(0.0, |acc, c| (acc + c) * t)
}

#[grad]
impl Contract {
    fn payoff(&self, level: f64) -> f64 {
        match self.side {
            Side::Call => (level - self.strike).max(0.0),
            Side::Put => f64::max(self.strike - level, 0.0),
        }
    }

    fn european(&self, market: &Market) -> f64 {
        let Market { spot, rate, vol } = *market;
        let spread = vol * self.expiry.sqrt();
        let d1 = ((spot / self.strike).ln() + rate * self.expiry) / spread + 0.5 * spread;
        let w = if self.side == Side::Call { 1.0 } else { -1.0 };
        w * (spot * normal_cdf(w * d1)
            - self.strike * (-rate * self.expiry).exp() * normal_cdf(w * (d1 - spread)))
    }
}

#[grad(wrt(contract, market))]
fn simulate(contract: &Contract, market: &Market, paths: u32, rng: &mut XorShift) -> f64 {
    assert!(market.vol > 0.0, "volatility must be positive, got {:?}", market.vol);
    let dt = contract.expiry / contract.fixings as f64;
    let drift = (market.rate - 0.5 * market.vol.powi(2)) * dt;
    let mut excess = 0.0;
    for _ in 0..paths {
        let path: Vec<f64> = (0..contract.fixings)
            .scan(market.spot, |level, _| {
                *level *= (drift + market.vol * dt.sqrt() * rng.normal()).exp();
                Some(*level)
            })
            .collect();
        let average = path.iter().sum::<f64>() / path.len() as f64;
        excess += contract.payoff(average) - 0.5 * contract.payoff(*path.last().unwrap());
    }
    (-market.rate * contract.expiry).exp() * excess / f64::from(paths) + 0.5 * contract.european(market)
}

#[grad]
pub fn asian_option_monte_carlo(x: &[f64]) -> f64 {
    let market = Market { spot: x[0], rate: x[1], vol: x[2] };
    let call = Contract { strike: x[3], expiry: x[4], fixings: 6, side: Side::Call };
    let put = Contract { strike: 0.9 * call.strike, side: Side::Put, ..call.clone() };
    let mut rng = XorShift(0x2545_f491_4f6c_dd1d);
    simulate(&call, &market, 24, &mut rng) + simulate(&put, &market, 24, &mut rng)
}
