//! Robertson's stiff reactions by diffsol's BDF method, which gets all its products from one `#[grad]` function.

use diffsol::{DenseMatrix, DiffsolError, NalgebraLU, NalgebraMat, OdeBuilder, SensitivitiesOdeSolverMethod};

const RATES: [f64; 3] = [0.04, 1e4, 3e7];
const END: f64 = 40.0;

#[tangent::grad(wrt(y, k), out(rate))]
fn reactions(y: &[f64], k: &[f64], rate: &mut [f64]) {
    let (decay, recovery, pairing) = (k[0] * y[0], k[1] * y[1] * y[2], k[2] * y[1] * y[1]);
    rate[0] = recovery - decay;
    rate[1] = decay - recovery - pairing;
    rate[2] = pairing;
}

/// The amounts at the end, and the derivatives of the first by the rates.
fn solve(rates: [f64; 3]) -> Result<[[f64; 3]; 2], DiffsolError> {
    let product = |y: &[f64], k: &[f64], d_y: &[f64], d_k: &[f64], out: &mut [f64]| {
        let ((), tangent) = reactions::jvp(y, k, out, d_y, d_k);
        out.copy_from_slice(&tangent);
    };
    let problem = OdeBuilder::<NalgebraMat<f64>>::new()
        .rhs_sens_implicit(
            |y, k, _, rate| reactions(y, k, rate),
            |y, k, _, direction, out| product(y, k, direction, &[0.0; 3], out),
            |y, k, _, direction, out| product(y, k, &[0.0; 3], direction, out),
        )
        .init_sens(|_, _, y| y.copy_from_slice(&[1.0, 0.0, 0.0]), |_, _, _, d_y| d_y.fill(0.0), 3)
        .p(rates)
        .rtol(1e-10)
        .atol([1e-14])
        .build()?;
    let (amounts, slopes, _) = problem.bdf_sens::<NalgebraLU<f64>>()?.solve_dense_sensitivities(&[END])?;
    Ok([[0, 1, 2].map(|at| amounts.get_index(at, 0)), [0, 1, 2].map(|by| slopes[by].get_index(0, 0))])
}

fn main() -> Result<(), DiffsolError> {
    let [amounts, slopes] = solve(RATES)?;
    println!(
        "The amounts at the time {END} are {amounts:.7?}.\n\nrate      slope of the first    by differences"
    );
    assert!((amounts.iter().sum::<f64>() - 1.0).abs() < 1e-9, "the reactions keep the total");
    for (by, (rate, slope)) in RATES.into_iter().zip(slopes).enumerate() {
        let moved = |share: f64| {
            let mut rates = RATES;
            rates[by] *= 1.0 + share;
            solve(rates).map(|[amounts, _]| amounts[0])
        };
        let difference = (moved(1e-3)? - moved(-1e-3)?) / (2e-3 * rate);
        println!("{rate:<8.0e}  {slope:18.6e}  {difference:16.6e}");
        assert!((slope / difference - 1.0).abs() < 1e-4, "the slope disagrees with differences");
    }
    Ok(())
}
