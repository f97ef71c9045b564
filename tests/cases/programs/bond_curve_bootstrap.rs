//! kind: discount curve bootstrapped from quotes by the secant method, with errors passed up by the question mark
//! x: 0.031, 0.034, 0.0365, 0.039, 0.0425, 0.012
//! value: 68.02150438379067
//! gradient: -6.58468028960761, -13.430341107867, 49.7502445837247, -7.69137718071097, -391.060050011142, -521.585745661967
//! third: -40.373808716276606, -55.65431414123279, -314.9205215831264, 5397.1435141843085, 123.49744197946097, 8621.829846199782

// `third` is from nested dual numbers with 60 digits. Differences of `hvp` miss it by 2.8e-6 at any precision: the last
// bond takes five secant steps at `x` and four at some of their points, and `hvp` jumps where that count changes.

use tangent::{Differentiable, grad};

#[derive(Debug)]
pub enum CurveError {
    BeyondLastPillar,
    NoConvergence,
}

#[derive(Clone)]
#[derive(Differentiable)]
enum Quote {
    Deposit { months: u32, rate: f64 },
    ParBond { years: u32, coupon: f64 },
}

/// Pairs of time and log discount factor, interpolated linearly.
#[derive(Clone)]
#[derive(Differentiable)]
struct Curve {
    pillars: Vec<(f64, f64)>,
}

#[grad]
impl Curve {
    fn discount(&self, t: f64) -> Result<f64, CurveError> {
        let span = self.pillars.windows(2).find(|w| t <= w[1].0).ok_or(CurveError::BeyondLastPillar)?;
        let ((t0, v0), (t1, v1)) = (span[0], span[1]);
        Ok((v0 + (v1 - v0) * (t - t0) / (t1 - t0)).exp())
    }

    /// Price for unit face value, with two coupons a year.
    fn bond_price(&self, years: u32, coupon: f64, spread: f64) -> Result<f64, CurveError> {
        let risky = |t: f64| self.discount(t).map(|d| d * (-spread * t).exp());
        let annuity = (1..=2 * years).map(|k| risky(f64::from(k) / 2.0)).sum::<Result<f64, _>>()?;
        Ok(0.5 * coupon * annuity + risky(years.into())?)
    }

    fn extend(&mut self, quote: &Quote) -> Result<(), CurveError> {
        match *quote {
            Quote::Deposit { months, rate } => {
                let t = months as f64 / 12.0;
                self.pillars.push((t, -(rate * t).ln_1p()));
            }
            Quote::ParBond { years, coupon } => {
                let t = years as f64;
                self.pillars.push((t, 0.0));
                let mut previous = (0.0, self.bond_price(years, coupon, 0.0)? - 1.0);
                let mut guess = -coupon * t;
                let mut tries = 0;
                while previous.1.abs() > 1e-13 {
                    if let Some(last) = self.pillars.last_mut() {
                        last.1 = guess;
                    }
                    let miss = self.bond_price(years, coupon, 0.0)? - 1.0;
                    let slope = (miss - previous.1) / (guess - previous.0);
                    previous = (guess, miss);
                    guess -= miss / slope;
                    tries += 1;
                    if tries > 30 {
                        return Err(CurveError::NoConvergence);
                    }
                }
            }
        }
        Ok(())
    }
}

#[grad]
fn portfolio_value(quotes: &[Quote], spread: f64) -> Result<f64, CurveError> {
    let mut curve = Curve { pillars: vec![(0.0, 0.0)] };
    for quote in quotes {
        curve.extend(quote)?;
    }
    let corporate = curve.bond_price(6, 0.055, spread)?;
    let hedge = curve.bond_price(3, 0.02, 0.0)?;
    Ok(100.0 * corporate - 60.0 * hedge + 25.0 * curve.discount(0.75)?)
}

#[grad]
pub fn bond_curve_bootstrap(x: &[f64]) -> f64 {
    let mut quotes =
        vec![Quote::Deposit { months: 6, rate: x[0] }, Quote::Deposit { months: 12, rate: x[1] }];
    quotes
        .extend([2, 4, 7].into_iter().zip(&x[2..5]).map(|(years, &coupon)| Quote::ParBond { years, coupon }));
    portfolio_value(&quotes, x[5]).unwrap_or_else(|error| {
        eprintln!("bootstrap failed: {error:?}");
        f64::NAN
    })
}
