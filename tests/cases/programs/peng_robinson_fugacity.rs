//! kind: fugacity of a gas mixture from a cubic equation of state, generic over the float type
//! x: 3.1, 2.4, 0.7, 0.2, 0.1, 0.09
//! value: 2.231042595827667
//! gradient: 0.1688971014212, 0.8641551602197, 2.300278554131, 2.169616933025, 1.869242213313, 0.08398366100834

use num_traits::Float;
use tangent::grad;

struct Species {
    critical_temperature: f64,
    critical_pressure: f64,
    acentric: f64,
}

/// Methane, carbon dioxide and propane, in kelvin and megapascals.
static MIXTURE: [Species; 3] = [
    Species { critical_temperature: 190.6, critical_pressure: 4.599, acentric: 0.011 },
    Species { critical_temperature: 304.1, critical_pressure: 7.377, acentric: 0.224 },
    Species { critical_temperature: 369.8, critical_pressure: 4.248, acentric: 0.152 },
];

fn lit<T: Float>(value: f64) -> T {
    T::from(value).unwrap()
}

impl Species {
    /// The dimensionless attraction and covolume.
    #[grad(wrt(temperature, pressure))]
    fn reduced<T: Float>(&self, temperature: T, pressure: T) -> (T, T) {
        let tr = temperature / lit(self.critical_temperature);
        let pr = pressure / lit(self.critical_pressure);
        let kappa: T = lit(0.37464 + 1.54226 * self.acentric - 0.26992 * self.acentric.powi(2));
        let alpha = (T::one() + kappa * (T::one() - tr.sqrt())).powi(2);
        (lit::<T>(0.45724) * alpha * pr / (tr * tr), lit::<T>(0.0778) * pr / tr)
    }
}

/// The vapour root, by Newton's method from the ideal gas.
#[grad]
fn compressibility<T: Float>(a: T, b: T) -> T {
    let (one, two, three) = (T::one(), lit::<T>(2.0), lit::<T>(3.0));
    let c = [b * (b * b + b - a), a - b * (three * b + two), b - one];
    let mut z = one;
    let mut iterations = 0;
    loop {
        let step = (((z + c[2]) * z + c[1]) * z + c[0]) / ((three * z + two * c[2]) * z + c[1]);
        z = z - step;
        iterations += 1;
        if step.abs() <= T::epsilon().sqrt() * lit(1e-4) || iterations == 50 {
            break z;
        }
    }
}

#[grad(wrt(temperature, pressure, moles, interaction))]
fn ln_fugacity_coefficients<T>(
    species: &[Species],
    temperature: T,
    pressure: T,
    moles: &[T],
    interaction: T,
) -> Vec<T>
where
    T: Float + std::iter::Sum,
{
    let total: T = moles.iter().copied().sum();
    let y: Vec<T> = moles.iter().map(|&n| n / total).collect();
    let (a, b): (Vec<T>, Vec<T>) = species.iter().map(|s| s.reduced(temperature, pressure)).unzip();
    let cross = |i: usize, j: usize| {
        let k = if (i == 1) != (j == 1) { interaction } else { T::zero() };
        (T::one() - k) * Float::sqrt(a[i] * a[j])
    };
    let partial: Vec<T> = (0..y.len()).map(|i| (0..y.len()).map(|j| y[j] * cross(i, j)).sum()).collect();
    let a_mix = y.iter().zip(&partial).fold(T::zero(), |s, (&yi, &p)| s + yi * p);
    let b_mix = y.iter().zip(&b).fold(T::zero(), |s, (&yi, &bi)| yi.mul_add(bi, s));

    let z = compressibility(a_mix, b_mix);
    let two = T::one() + T::one();
    let root2 = two.sqrt();
    let log_term = ((z + (T::one() + root2) * b_mix) / (z + (T::one() - root2) * b_mix)).ln();
    partial
        .into_iter()
        .zip(b)
        .map(|(p, bi)| {
            let ratio = bi / b_mix;
            ratio * (z - T::one())
                - (z - b_mix).ln()
                - a_mix / (two * root2 * b_mix) * (two * p / a_mix - ratio) * log_term
        })
        .collect()
}

/// Temperature in hundreds of kelvin, pressure, three amounts, and the interaction with carbon dioxide.
#[grad]
pub fn peng_robinson_fugacity(x: &[f64]) -> f64 {
    let ln_phi = ln_fugacity_coefficients(&MIXTURE, 100.0 * x[0], x[1], &x[2..5], x[5]);
    ln_phi.iter().zip(&x[2..5]).map(|(ln_phi, n)| n * x[1] * ln_phi.exp()).sum()
}
