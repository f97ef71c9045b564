//! kind: epidemic model integrated by a Runge-Kutta step that takes the right-hand side as a closure
//! x: 0.9, 0.35, 0.22, 0.55, 18.0, -6.5
//! value: 4475.204398514428
//! gradient: 26713.3529913209, 28430.4849882931, -52851.3364926394, -10720.8937397785, 667.611060620726, 3447.05320550917

use tangent::grad;

const POPULATION: f64 = 50_000.0;
const WEEKLY_CASES: [u32; 6] = [161, 702, 1893, 1710, 1405, 1010];

#[grad]
fn shifted(y: &[f64], h: f64, slope: &[f64]) -> Vec<f64> {
    y.iter().zip(slope).map(|(y, k)| y + h * k).collect()
}

#[grad]
fn rk4_step<F>(rhs: &F, t: f64, y: &mut [f64], h: f64)
where
    F: Fn(f64, &[f64]) -> Vec<f64>,
{
    let k1 = rhs(t, y);
    let k2 = rhs(t + h / 2.0, &shifted(y, h / 2.0, &k1));
    let k3 = rhs(t + h / 2.0, &shifted(y, h / 2.0, &k2));
    let k4 = rhs(t + h, &shifted(y, h, &k3));
    for (i, yi) in y.iter_mut().enumerate() {
        *yi += h / 6.0 * (k1[i] + 2.0 * (k2[i] + k3[i]) + k4[i]);
    }
}

/// The state at time zero and after each of `reports` intervals.
#[grad]
fn integrate(
    rhs: impl Fn(f64, &[f64]) -> Vec<f64>,
    mut y: Vec<f64>,
    interval: f64,
    reports: usize,
) -> Vec<Vec<f64>> {
    const SUBSTEPS: usize = 8;
    let h = interval / SUBSTEPS as f64;
    let mut history = vec![y.clone()];
    for step in 0..reports * SUBSTEPS {
        rk4_step(&rhs, step as f64 * h, &mut y, h);
        if (step + 1) % SUBSTEPS == 0 {
            history.push(y.clone());
        }
    }
    history
}

#[grad]
pub fn seir_rk4(x: &[f64]) -> f64 {
    let &[beta, incubation, recovery, reduction, lockdown_day, log_seed] = x else {
        panic!("expected six parameters, got {}", x.len());
    };
    let contact = |t: f64| beta * (1.0 - reduction / (1.0 + (lockdown_day - t).exp()));
    let seir = |t: f64, y: &[f64]| {
        let (s, e, i) = (y[0], y[1], y[2]);
        let infections = contact(t) * s * i;
        // The last entry counts everyone who has ever become infectious.
        vec![-infections, infections - incubation * e, incubation * e - recovery * i, incubation * e]
    };
    let seed = log_seed.exp();
    let history = integrate(seir, vec![1.0 - 2.0 * seed, seed, seed, 0.0], 7.0, WEEKLY_CASES.len());

    // Poisson deviance, with a third of the cases reported.
    history
        .windows(2)
        .map(|pair| POPULATION * (pair[1][3] - pair[0][3]) / 3.0)
        .zip(WEEKLY_CASES.iter().map(|&n| f64::from(n)))
        .map(|(expected, seen)| 2.0 * (seen * (seen / expected).ln() - seen + expected))
        .sum()
}
