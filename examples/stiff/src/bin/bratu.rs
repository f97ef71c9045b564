//! Bratu's problem on a square, by Newton's method. Tangent finds the Jacobian's pattern, and faer factorises it.

use faer::linalg::solvers::Solve;
use faer::sparse::SparseColMat;
use nalgebra_sparse::CscMatrix;
use tangent::Pattern;

const SIDE: usize = 41;

#[tangent::grad(wrt(u))]
fn residual(u: &[f64], heat: f64) -> Vec<f64> {
    let (mut residual, spacing) = (u.to_vec(), 1.0 / (SIDE - 1) as f64);
    for i in 1..SIDE - 1 {
        for at in i * SIDE + 1..(i + 1) * SIDE - 1 {
            let neighbours = u[at - SIDE] + u[at - 1] + u[at + 1] + u[at + SIDE];
            residual[at] = 4.0 * u[at] - neighbours - heat * spacing * spacing * u[at].exp();
        }
    }
    residual
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut u, mut pattern, heat) = (vec![0.0; SIDE * SIDE], Pattern::unknown(), 6.0);
    let size = |u: &[f64]| residual(u, heat).iter().fold(0.0, |size, it| it.abs().max(size));
    for _ in 0..6 {
        let jacobian = residual::sparse_jacobian(&u, heat, &pattern);
        pattern = jacobian.pattern().clone();
        let right = residual(&u, heat);
        let step = SparseColMat::from(&jacobian).sp_lu()?.solve(faer::ColRef::from_slice(&right));
        u.iter_mut().zip(step.iter()).for_each(|(u, step)| *u -= step);
        println!(
            "{} entries from {} directions leave {:.1e}",
            jacobian.values().len(),
            jacobian.directions(),
            size(&u)
        );
    }
    assert!(size(&u) < 1e-14, "Newton's method has not converged");

    let jacobian = residual::sparse_jacobian(&u, heat, &pattern);
    let converted = CscMatrix::from(&jacobian);
    assert_eq!(converted.nnz(), jacobian.values().len());
    assert!(converted.triplet_iter().all(|(row, col, value)| jacobian.get(row, col) == *value));
    Ok(())
}
